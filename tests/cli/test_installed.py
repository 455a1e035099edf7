import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from servers import Process

ROOT = Path(__file__).parents[2]


def test_a_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    packages = sorted(path.name for path in site.iterdir() if path.suffix != ".dist-info")
    assert packages == ["ontodex", "ontodex_loaders", "ontodex_ontologies"]
    # The path comes before the editable install, so nothing is taken from the checkout.
    settings = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    with Process("demo", **settings) as demo:
        assert re.findall(r"Under the (\w+) ontology", demo.output) == ["vehicles", "commodities"]
        assert demo.client.ok("GET", "/collections/demo")["document_count"] == 90
        assert len(demo.client.select("demo", "SELECT ?c { ?c a odx:Cluster }")) == 6
        assert demo.client.get("/../").text.lower().startswith("<!doctype html")
    assert list(site.rglob("*.nbi"))
