"""The manual's `sh` and `python` blocks run as they stand, against a real service."""

import csv
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loaders.documents.samples import pdf
from ontodex.web.app import ROUTES
from servers import serving
from thesauri import stories

ROOT = Path(__file__).parents[2]
STRICT = 'set -euo pipefail; curl() { command curl -sS --noproxy "*" --fail-with-body "$@"; }\n'


def run_page(page, folder):
    text = (ROOT / page).read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    with serving(folder / "served") as api:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        run = subprocess.run(
            ["bash", "-c", STRICT + script.replace("http://localhost:8000", api.url)],
            cwd=folder,
            env=os.environ | {"PATH": path, "ONTODEX_URL": api.url},
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout[-2000:] + run.stderr
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, {})
    return run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    if not (shutil.which("curl") and shutil.which("jq")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install curl and jq.")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_readme(folder):
    with (folder / "stories.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, stories()[0])
        writer.writeheader()
        writer.writerows(stories())
    assert '"value":"Indonesia"' in run_page("README.md", folder).stdout


def test_the_http_guide(folder):
    output = run_page("docs/http.md", folder).stdout
    assert "coffee,2" in output
    assert '"label":"Kenya","size":2' in output


def test_the_weekly_routine(folder):
    output = run_page("docs/routine.md", folder).stdout
    assert '"label": "First desk"' in output
    assert '"affected": 2' in output


def test_the_tutorial(folder, data):
    shutil.copy(data / "thesauri/uat-5.1.rdf", folder / "UAT.rdf")
    (folder / "papers").mkdir()
    papers = {
        "quasars": "We measure the brightest quasars.",
        "spirals": "Spiral galaxies rotate faster than expected.",
        "dwarfs": "Dwarf galaxies are hard to count.",
        "comets": "Comets shed dust as they near the Sun.",
    }
    for name, text in papers.items():
        (folder / "papers" / f"{name}.pdf").write_bytes(pdf([text]))
    (folder / "papers/scan.pdf").write_bytes(pdf([]))
    run = run_page("docs/tutorial.md", folder)
    assert re.search(r"comets\.pdf +.*Comets", run.stdout)
    assert "Skipped scan.pdf" in run.stderr
    hits = json.loads((folder / "hits.json").read_text())["hits"]
    assert sorted(hit["id"] for hit in hits) == ["quasars.pdf", "spirals.pdf"]


@pytest.mark.parametrize("page", ["clustering.md", "descriptions.md"])
def test_the_python_examples_of_a_page(page, folder):
    text, names = (ROOT / "docs" / page).read_text(encoding="utf-8"), {}
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert any("assert" in block for block in blocks)
    for block in blocks:
        exec(block, names)


def test_the_settings_page_is_current():
    page = runpy.run_path(str(ROOT / "scripts/settings_page.py"))["page"]()
    assert (ROOT / "docs/settings.md").read_text(encoding="utf-8") == page + "\n"


def test_the_http_guide_lists_every_route():
    table = (ROOT / "docs/http.md").read_text(encoding="utf-8").partition("## Routes")[2]
    names = {[p for p in route.path.split("/") if "{" not in p][-1] for route in ROUTES}
    assert [name for name in names if f"/{name}" not in table] == []


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)
