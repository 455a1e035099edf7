"""Makes explorer.png from `ontodex demo`. It needs Chromium and the development dependencies."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).with_name("explorer.png")


def photograph(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1320, "height": 640})
        page.goto(f"{url}#/demo/lattice")
        page.get_by_role("button", name="beverage crop:").click()
        page.wait_for_selector(".panel [data-document]")
        page.screenshot(path=PICTURE)


def main() -> None:
    command = [sys.executable, "-m", "ontodex", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            last = next(line for line in demo.stdout or () if line.startswith("Ontodex is running"))
            photograph(last.split()[-1])
        finally:
            demo.terminate()


if __name__ == "__main__":
    main()
