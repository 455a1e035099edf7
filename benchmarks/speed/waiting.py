"""How long a person waits. These have an aim, and no peer."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from servers import ONTODEX, Client, Process
from speed.inputs import REUTERS, WARM, records
from speed.service import BRANCHES, NEWS, QUERIES, batches, post

Figure = tuple[str, float, float | None]  # what, seconds, and the aim


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def _command(*arguments: object, **environment: str) -> float:
    line, settings = [*ONTODEX, *map(str, arguments)], os.environ | environment
    return _seconds(lambda: subprocess.run(line, env=settings, check=True, capture_output=True))


def _commands(folder: Path) -> Iterator[Figure]:
    yield "`ontodex --help`", median(_command("--help") for _ in range(7)), 0.2
    (path := folder / "thousand.json").write_text(json.dumps(records(REUTERS)[:1000]))
    fresh = {"NUMBA_CACHE_DIR": str(folder / "kernels"), "ONTODEX_CACHE": str(folder / "cache")}
    yield "`ontodex cluster`, first ever", _command("cluster", path, **fresh), 30
    runs = (_command("cluster", path, **fresh) for _ in range(5))
    yield "`ontodex cluster` on 1,000 documents", median(runs), 1.5


def _search_times(api: Client, going: Callable[[int], bool]) -> float:
    times: list[float] = []
    while going(len(times)):
        query = {"q": f"<urn:ontodex:wordnet:{BRANCHES[len(times) % len(BRANCHES)]}>"}
        times.append(_seconds(lambda query=query: api.ok("GET", f"{NEWS}/search", params=query)))
    return quantiles(times, n=20)[-1]


def _service(folder: Path) -> Iterator[Figure]:
    arrivals = iter(records(WARM))

    def post_one() -> float:
        one = next(arrivals)
        return _seconds(lambda: api.ok("POST", f"{NEWS}/documents", json={"text": one["text"]}))

    def ask(query: str) -> float:
        return _seconds(lambda: api.select("news", query))

    with Process("serve", "--data", folder) as server:
        api = server.client
        post(api, batches(REUTERS))
        api.ok("POST", f"{NEWS}/clusterings", json={"k": 60})
        yield "First SPARQL answer after a clustering", ask(QUERIES[1]), 3
        documents = "SELECT ?d { ?d odx:mentions <urn:ontodex:wordnet:cocoa.n.01> }"
        yield "First one that needs the documents' triples", ask(documents), None
        yield "One post, with subjects and cluster", median(post_one() for _ in range(50)), 0.01
        after = [(post_one(), ask(documents))[1] for _ in range(15)]
        yield "SPARQL after one more post", median(after), 0.05
        idle = _search_times(api, lambda count: count < 200)
        other = Client(api.url)
        runs = threading.Thread(
            target=lambda: [other.ok("POST", f"{NEWS}/clusterings", json={"k": k}) for k in (9, 59)]
        )
        runs.start()
        busy = _search_times(api, lambda _: runs.is_alive())
        yield "Search's 95th percentile during a clustering (aim: 3x idle)", busy, 3 * idle
    start = perf_counter()
    with Process("serve", "--data", folder) as server:
        server.client.ok("GET", f"{NEWS}/search?q=beverage")
        yield "Restart to the first search's answer", perf_counter() - start, 2


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _commands(Path(folder))
        yield from _service(Path(folder) / "data")
