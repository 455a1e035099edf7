import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from servers import ONTODEX, Client, Process, problem, serving
from thesauri import stories

NEWS, TOKEN = "/collections/news", "a-secret-token"
PAGE = Path(__file__).parents[2] / "docs" / "deployment.md"


def test_a_request_under_way_is_answered_before_shutdown_and_logs_hold_no_text(tmp_path):
    settings = os.environ | {"ONTODEX_TOKEN": TOKEN, "ONTODEX_DATA": str(tmp_path / "data")}
    settings["ONTODEX_SPARQL_SECONDS"] = "1.5"
    with (tmp_path / "log").open("w") as log, Process("serve", env=settings, log=log) as server:
        api = server.client
        api.headers["Authorization"] = f"Bearer {TOKEN}"
        api.ok("PUT", NEWS, json={"ontology": "places"})
        api.ok("POST", f"{NEWS}/documents", json={"id": "privy", "text": "privy in Kenya"})
        api.ok("GET", f"{NEWS}/documents/privy")
        api.ok("GET", f"{NEWS}/search?q=privy")
        second = subprocess.run([*ONTODEX, "serve"], env=settings, capture_output=True, text=True)
        assert (second.returncode, "open elsewhere" in second.stderr) == (1, True)
        slow = {"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"}
        with ThreadPoolExecutor(1) as pool:
            pending = pool.submit(api.get, f"{NEWS}/sparql", params=slow)
            time.sleep(0.5)
            assert server.stop(signal.SIGTERM) == 0
        assert "sparql_seconds" in problem(pending.result(), 422)
    written = (tmp_path / "log").read_text()
    entries = [json.loads(line) for line in written.splitlines()]
    assert [one["status"] for one in entries if "status" in one] == [201, 200, 200, 200, 422]
    assert not re.search(f"privy|{TOKEN}", written + server.output)


def test_metrics_count_requests_and_documents(tmp_path):
    with serving(tmp_path) as api:
        api.ok("PUT", NEWS, json={"ontology": "places"})
        api.ok("POST", f"{NEWS}/documents", json=stories())
        api.get(f"{NEWS}/documents/a"), api.get(f"{NEWS}/documents/b")
        families = text_string_to_metric_families(requests.get(f"{api.url}/metrics").text)
    samples = {(s.name, *s.labels.values()): s.value for one in families for s in one.samples}
    assert samples["ontodex_documents", "news"] == 90
    route = "/api/collections/{c}/documents/{document}"
    assert samples["ontodex_requests_total", "GET", route, "404"] == 2


def test_it_works_behind_the_documented_nginx_under_a_prefix(tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install nginx.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    public = f"http://127.0.0.1:{port}/ontodex"
    with serving(tmp_path / "data", public_url=public, token=TOKEN) as direct:
        location = re.search(r"```nginx\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
        location = location.replace("http://127.0.0.1:8000", direct.url.removesuffix("/ontodex"))
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert proxy.poll() is None
                time.sleep(0.02)
            api = Client(public)
            problem(api.get("/collections"), 401)
            api.headers.update(
                {
                    "Authorization": f"Bearer {TOKEN}",
                    "Origin": f"http://127.0.0.1:{port}",
                }
            )
            job = api.put(NEWS, json={"ontology": "places"}, headers={"Prefer": "respond-async"})
            assert job.headers["Location"] == f"/ontodex/api/jobs/{job.json()['id']}"
            api.finished(job.json())
            api.ok("POST", f"{NEWS}/documents", json={"id": "a//b", "text": "Kenya " * 300_000})
            assert api.ok("GET", f"{NEWS}/documents/a%2F%2Fb")["subjects"][0]["label"] == "Kenya"
            assert api.ok("GET", "/openapi.json")["servers"] == [{"url": "/ontodex"}]
            for page in ("/", "/api/docs"):
                for link in re.findall(
                    r'(?:src|href)="([^"#:]+)"', requests.get(public + page).text
                ):
                    assert requests.get(requests.compat.urljoin(public + page, link)).ok, link
        finally:
            proxy.terminate()
            proxy.wait()
