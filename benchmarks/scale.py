"""The figures of docs/scale.md.

python benchmarks/scale.py FOLDER STEP [SIZE]

FOLDER keeps the generated input. `placing` and `ward` read the public corpora.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch

import corpora
import numpy as np
import orjson
import peers
import psutil
import synthetic
from sklearn.metrics import normalized_mutual_info_score as nmi

import ontodex
from ontodex.pipeline.placement import Placer
from ontodex.pipeline.sampling import Sample

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from browsers import chromium, open_tab, settle, watched  # noqa: E402
from schedulers import dask_cluster  # noqa: E402
from servers import ONTODEX, Process  # noqa: E402

K = len(synthetic.BRANCHES)
NEWS = "/collections/news"
SEEDS = range(3)
_EXAMPLES = re.findall(r"```sparql\n(.*?)```", (ROOT / "docs/rdf.md").read_text(), re.DOTALL)
CLUSTER_QUERIES = [query for query in _EXAMPLES if "?document" not in query]


@contextmanager
def measured(name: str) -> Iterator[None]:
    """Wall time, and the peak of resident memory summed over this process and all below it."""
    done, peak = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                every = [psutil.Process(), *psutil.Process().children(recursive=True)]
                peak.append(sum(one.memory_info().rss for one in every))

    start = time.perf_counter()
    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    print(f"{name}: {time.perf_counter() - start:.1f} s, {max(peak) / 1e9:.2f} GB", flush=True)


def latency(name: str, call: Callable[[], object]) -> None:
    times = []
    for _ in range(6):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    print(f"  {name}: {statistics.median(times[1:]):.0f} ms, first {times[0]:.0f}", flush=True)


def corpus(folder: Path, size: int) -> list[Path]:
    """Written by another process, so that its memory is not counted."""
    subprocess.run([sys.executable, synthetic.__file__, folder / "corpus", str(size)], check=True)
    return sorted((folder / "corpus").iterdir())[: size // synthetic.PER_FILE]


def service(folder: Path, size: int) -> None:
    files = corpus(folder, size)
    with tempfile.TemporaryDirectory(dir=folder) as data, Process("serve", "--data", data) as run:
        api = run.client

        def get(path: str, **parameters: object) -> dict:
            return api.ok("GET", NEWS + path, params=parameters)

        def job(method: str, path: str, **body: object) -> None:
            started = api.ok(method, NEWS + path, json=body, headers={"Prefer": "respond-async"})
            while started["status"] in ("queued", "running"):
                time.sleep(0.2)
                started = api.ok("GET", f"/jobs/{started['id']}")
            assert not started.get("error"), started

        for ontology in ("places", "wordnet"):
            api.ok("PUT", NEWS, json={"ontology": ontology})
        with measured("post, until a search answers"):
            subprocess.run([*ONTODEX, "post", "-c", "news", "--url", api.url, *files], check=True)
            get("/search", q="beverage")
        with measured("cluster"):
            job("POST", "/clusterings", k=K)
        with measured("evaluate, search, query and browse"):
            print(f"  NMI {get('/clusterings/current/evaluation', field='topic')['nmi']:.4f}")
            for branch in synthetic.BRANCHES[:3]:
                q = f"<urn:ontodex:wordnet:{branch}>"
                latency(f"search {branch}", partial(get, "/search", q=q, facets=False))
                latency("  with facets", partial(get, "/search", q=q))
            for at, query in enumerate(CLUSTER_QUERIES):
                ask = partial(api.post, f"{NEWS}/sparql", data={"query": query})
                latency(f"SPARQL {at}", lambda ask=ask: ask().raise_for_status())
            for view in ("", "/lattice", "/map", "/tree", "/assignments?cluster=0"):
                latency(f"clustering{view}", partial(get, f"/clusterings/current{view}"))
            for path in ("/search", "/documents/0000-0001", "/concepts?roots"):
                latency(path, partial(get, path))
        with measured("the explorer in Chromium"):
            _explore(api.url)
        with measured("swap to places and rerun, until a search answers"):
            job("PUT", "", ontology="places")
            get("/search", q="Africa")
        with measured("compare the two runs"):
            get("/clusterings/current/compare/1")
        stored = sum(path.stat().st_size for path in Path(data).rglob("*") if path.is_file())
        print(f"data folder: {stored / 1e9:.2f} GB")


def _explore(url: str) -> None:
    with chromium() as browser, watched(browser, url) as page:
        page.goto(f"{url}/#/news/search")
        settle(page)
        for title in ("Clusters", "Lattice", "Map", "Dendrogram", "Ontology", "Search", "SPARQL"):
            start = time.perf_counter()
            open_tab(page, title)
            print(f"  {title}: {time.perf_counter() - start:.1f} s", flush=True)


def _cluster(name: str, folder: Path, files: list[Path], *flags: str) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as output, measured(name):
        command = [*ONTODEX, "cluster", "-k", str(K), "--evaluate", "topic", *flags, *files]
        command += ["--format", "parquet", "-o", output]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def files(folder: Path, size: int) -> None:
    _cluster("cluster files", folder, corpus(folder, size))


def dask(folder: Path, size: int) -> None:
    for workers in (2, 1):
        with dask_cluster(folder, workers) as (client, _):
            flags = "--scheduler", client.scheduler.address
            _cluster(f"{workers} workers", folder, corpus(folder, size), *flags)


def _read(folder: Path, size: int) -> tuple[list[str], list[str]]:
    texts, topics = [], []
    for path in corpus(folder, size):
        for record in map(orjson.loads, path.read_bytes().splitlines()):
            texts.append(f"{record['title']}\n\n{record['text']}")
            topics.append(record["topic"])
    return texts, topics


def peer(folder: Path, size: int) -> None:
    texts, topics = _read(folder, size)
    with measured("TF-IDF, LSA and KMeans, without reading"):
        labels = peers.lsa(texts, K, 0)
    print(f"  NMI {nmi(topics, labels):.4f}")


def whole(folder: Path, size: int) -> None:
    texts, topics = _read(folder, size)
    with measured("ontodex.cluster, with no sampling"):
        labels = ontodex.cluster(texts, K).labels
    print(f"  NMI {nmi(topics, labels):.4f}")


def ontology(folder: Path, size: int) -> None:
    path = folder / "deep.ttl"
    synthetic.write_ontology(path, size)
    words = np.random.default_rng(0).integers(size, size=(10_000, 50)).tolist()
    texts = [" and the ".join(map(synthetic.invented, own)) for own in words]
    with tempfile.TemporaryDirectory(dir=folder) as cache:
        os.environ["ONTODEX_CACHE"] = cache
        with measured("load for the first time"):
            loaded = ontodex.load_ontology(path)
            loaded.analyser()
        print(f"  {len(loaded):,} concepts, depth {loaded.concepts.closure.max()}")
        with measured("subjects of 10,000 texts"):
            assert all(ontodex.subjects(texts, loaded))
        with measured("expand and cluster them"):
            ontodex.cluster(texts, K, loaded)


def placing(_folder: Path, _size: int) -> None:
    """Mean NMI of a whole run, and of a run that is fitted on half."""
    for name in ("20newsgroups", "agnews", "stackoverflow"):
        known, sample, scores = corpora.read_labelled(name), Sample(str), []
        with patch("ontodex.pipeline.sampling.MOST_TEXTS", len(known.texts) // 2):
            sample.add(known.texts)
        for seed in SEEDS:
            half = ontodex.cluster(sample.items, known.k, seed=seed)
            placed = Placer.of(half).place(known.texts).clusters[:, 0]
            full = ontodex.cluster(known.texts, known.k, seed=seed).labels
            scores.append([nmi(known.classes, labels) for labels in (full, placed)])
        print(name, np.mean(scores, axis=0).round(3), flush=True)


def ward(_folder: Path, _size: int) -> None:
    known = corpora.read_labelled("20newsgroups")
    for name, limit in (("exact", len(known.texts)), ("approximate", 0)):
        with patch("ontodex.clustering.methods.DISTINCT_LIMIT", limit):
            runs = (ontodex.cluster(known.texts, known.k, linkage="ward", seed=s) for s in SEEDS)
            print(name, [round(nmi(known.classes, run.labels), 3) for run in runs], flush=True)


STEPS = {
    step.__name__: step for step in (service, files, dask, peer, whole, ontology, placing, ward)
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[2] not in STEPS:
        sys.exit(f"{__doc__}The steps are: {', '.join(STEPS)}.")
    STEPS[sys.argv[2]](Path(sys.argv[1]).absolute(), int((sys.argv[3:] or [1_000_000])[0]))
