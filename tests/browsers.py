"""Chromium, and what every page in it must satisfy."""

import os
import shutil
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

STORIES = Path(str(files("ontodex.cli") / "demo-stories.jsonl"))
PATIENCE = 120_000  # milliseconds; a first run compiles kernels and ontologies

expect.set_options(timeout=PATIENCE)

_LABEL_FAULTS = """() => {
  const frame = document.querySelector(".room svg").getBoundingClientRect();
  const labels = [...document.querySelectorAll(".room text")].map((element) => {
    const tile = element.closest(".tile")?.querySelector("rect").getBoundingClientRect();
    return { text: element.textContent, box: element.getBoundingClientRect(), room: tile ?? frame };
  });
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  // A box includes the space between lines, which neighbours may share.
  const meet = (a, b) =>
    shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > a.height / 4;
  const isCut = ({ box, room }) =>
    shared(box, room, "left", "right") < box.width - 1 ||
    shared(box, room, "top", "bottom") < box.height - 1;
  return labels.flatMap((one, at) => [
    ...(isCut(one) ? [`clipped: ${one.text}`] : []),
    ...labels.slice(0, at).filter((other) => meet(one.box, other.box))
      .map((other) => `overlapping: ${one.text} / ${other.text}`),
  ]);
}"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def watched(browser, home, expected=(), **options):
    """A page that may log no error but the `expected` ones, and load nothing from elsewhere."""
    context = browser.new_context(viewport={"width": 1440, "height": 860}, **options)
    context.set_default_timeout(PATIENCE)
    page, faults = context.new_page(), []
    own = (home, "blob:", "data:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    try:
        yield page
    finally:
        context.close()
    assert [fault for fault in faults if not any(text in fault for text in expected)] == []


def settle(page):
    """Wait until the view has been drawn."""
    page.wait_for_selector("main[aria-busy=false]")
    page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")


def open_tab(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()
    settle(page)
    assert not page.get_by_text("This cannot be shown").count(), page.inner_text("main")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def label_faults(page):
    """The diagram's labels that overlap, or that stick out of their tile or the picture."""
    settle(page)
    assert page.locator(".room text").count()
    return page.evaluate(_LABEL_FAULTS)


def saved(page, name):
    """The text of the file that a button downloads."""
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text("utf-8")
