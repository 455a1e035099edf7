"""Real services on loopback, in this process or in their own, and a client for them."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import requests

import ontodex
from ontodex.index.requests import IndexSettings
from ontodex.web.server import running
from ontodex.web.settings import ServerSettings

ONTODEX = [sys.executable, "-m", "ontodex"]


class Client(requests.Session):
    """Paths are under /api."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, path, **options):
        return super().request(method, f"{self.url}/api{path}", timeout=300, **options)

    def ok(self, method, path, **options):
        reply = self.request(method, path, **options)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None

    def select(self, collection, query):
        """The rows of a SELECT, as sorted tuples of strings."""
        answer = self.ok("POST", f"/collections/{collection}/sparql", data={"query": query})
        names, rows = answer["head"]["vars"], answer["results"]["bindings"]
        return sorted(tuple(row[name]["value"] for name in names) for row in rows)

    def found(self, collection, q):
        parameters = {"q": q, "limit": 10_000, "facets": False}
        hits = self.ok("GET", f"/collections/{collection}/search", params=parameters)["hits"]
        return sorted(hit["id"] for hit in hits)

    def finished(self, job):
        while job["status"] in ("queued", "running"):
            time.sleep(0.02)
            job = self.ok("GET", f"/jobs/{job['id']}")
        return job


@contextmanager
def serving(folder, **settings):
    """In this process. The client also has the `index`."""
    wanted = ServerSettings.parse({"port": 0} | settings)
    own = wanted.model_dump(include=set(IndexSettings.model_fields))
    with ontodex.open(folder, **own) as index, running(index, wanted) as url, Client(url) as client:
        client.index = index
        yield client


class Process:
    """`ontodex serve` or `ontodex demo`, in a process of its own."""

    def __init__(self, *arguments, command=ONTODEX, log=subprocess.DEVNULL, **options):
        self.process = subprocess.Popen(
            [*command, *map(str, arguments), "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
            **options,
        )
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if line.startswith("Ontodex is running"):
                self.client = Client(line.split()[-1].rstrip("/"))
                return
        raise AssertionError(f"It ended with status {self.process.wait()}: {self.output}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        if self.process.poll() is None:
            self.stop()

    def stop(self, sent=signal.SIGTERM):
        os.kill(self.process.pid, sent)
        self.process.stdout.close()
        return self.process.wait(60)


def problem(reply, status):
    """The detail of an RFC 9457 reply that must have this status."""
    assert reply.status_code == status, reply.text
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json()["status"] == status
    return reply.json()["detail"]
