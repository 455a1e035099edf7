"""A small model-written news collection, as the view that an index would hand over."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import numpy as np
from pyoxigraph import RdfFormat, parse
from scipy.sparse import csr_array

from ontodex.clustering.tree import Tree
from ontodex.ontology.concepts import Concepts
from ontodex.rdf.records import (
    ClusteringRecord,
    ClusterRecord,
    DocumentRecord,
    LatticeNodeRecord,
    Term,
)

ROOT = "urn:ontodex:collections/news/"
PARENTS = {
    "beverage": "food",
    "cocoa": "beverage",
    "coffee": "beverage",
    "espresso": "coffee",
    "food": "substance",
    "oil": "substance",
    "substance": None,
    "wheat": "food",
}


def iri(name):
    return f"urn:ontodex:wordnet:{name}.n.01"


def term(name):
    return Term(name, iri(name) if name in PARENTS else None)


# The source says nothing in SKOS, so that labels and hierarchy must come from the concepts.
SOURCE = "".join(
    f"<{iri(name)}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <{iri(parent)}> .\n"
    for name, parent in PARENTS.items()
    if parent
)


def concepts():
    names = list(PARENTS)
    broader = csr_array(np.array([[PARENTS[child] == each for each in names] for child in names]))
    return Concepts(list(map(iri, names)), {}, names, None, broader, None, None, {}, True)


def story(id, *mentions, title=None, **metadata):
    iris = list(map(iri, mentions))
    scores = [(concept, 1 / (rank + 1)) for rank, concept in enumerate(iris[:2])]
    return DocumentRecord(id, title, metadata, iris, scores)


def clustering(id, day=1):
    def cluster(label, size, cohesion, similar):
        terms = [(term(name), 0.5 / 2**rank) for rank, name in enumerate(label.split(", "))]
        return ClusterRecord(label, size, cohesion, terms, similar)

    return ClusteringRecord(
        id=id,
        created=datetime(2024, 3, day, tzinfo=UTC),
        settings={"method": "bisecting", "k": 3, "seed": 0, "preset": None},
        quality={"silhouette": 0.25},
        ontology="wordnet",
        ontology_version=1,
        clusters=[
            cluster("coffee, food, quota", 3, 0.75, [1]),
            cluster("cocoa, food", 2, 0.5, [0]),
            cluster("oil, barrel", 1, 1.0, []),
        ],
        tree=Tree(3, np.array([[0, 1], [3, 2]], np.int32), np.array([0.5, 1.0])),
        lattice=[
            LatticeNodeRecord([0, 1, 2], [], []),
            LatticeNodeRecord([0, 1], [term("food")], [0]),
            LatticeNodeRecord([2], [term("oil"), term("barrel")], [0]),
            LatticeNodeRecord([0], [term("coffee"), term("food"), term("quota")], [1]),
        ],
        labels={iri(name): name for name in PARENTS},
        broader=[(iri(name), iri(parent)) for name, parent in PARENTS.items() if parent],
    )


@dataclass(frozen=True)
class View:
    """Each write returns a new snapshot."""

    name: str = "news"
    generation: str = "first"
    revision: int = 0
    ontology_key: str = "wordnet"
    concepts: Concepts | None = field(default_factory=concepts)
    language: str = "en"
    current: str | None = None
    source: str = SOURCE
    log: dict = field(default_factory=dict)  # id: (revision, record or None)
    runs: dict = field(default_factory=dict)  # id: record
    members: dict = field(default_factory=dict)  # (clustering id, id): (revision, cluster number)
    reads: list = field(default_factory=list)  # shared by all snapshots

    @property
    def clusterings(self):
        return {id: repr((run.created, run.name, run.clusters)) for id, run in self.runs.items()}

    def ontology_quads(self):
        self.reads.append("ontology")
        return parse(self.source, RdfFormat.TURTLE)

    def changes(self, since):
        self.reads.append(since)
        return ((id, record) for id, (at, record) in self.log.items() if at > since)

    def label_corrections(self):
        return []

    def clustering(self, id):
        return self.runs[id]

    def memberships(self, id, since):
        members = self.members.items()
        return ((doc, number) for (run, doc), (at, number) in members if run == id and at > since)

    def written(self, **changes):
        return replace(self, revision=self.revision + 1, **changes)

    def post(self, *records, cluster=0):
        at = self.revision + 1
        members = self.delete(*(record.id for record in records)).members
        if self.current:
            members |= {(self.current, record.id): (at, cluster) for record in records}
        return self.written(log=self.log | {r.id: (at, r) for r in records}, members=members)

    def delete(self, *ids):
        gone = dict.fromkeys(ids, (self.revision + 1, None))
        members = {key: value for key, value in self.members.items() if key[1] not in gone}
        return self.written(log=self.log | gone, members=members)

    def cluster(self, run, numbers):
        present = [id for id, (_, record) in self.log.items() if record]
        members = {key: value for key, value in self.members.items() if key[0] != run.id}
        for id, number in zip(present, numbers, strict=False):
            members[run.id, id] = (self.revision + 1, number)
        return self.written(runs=self.runs | {run.id: run}, members=members, current=run.id)

    def drop(self, id):
        runs = {other: run for other, run in self.runs.items() if other != id}
        return self.written(runs=runs, current=None if self.current == id else self.current)


def news():
    stories = [
        story("1", "coffee", "oil", title="Frost in Brazil", date="2024-01-05", place="brazil"),
        story("2", "espresso", title="Cafés raise prices", date="2024-02-11", place="italy"),
        story("3", "coffee", "cocoa", title="Quota talks", date="2024-02-12", place=["uk", "peru"]),
        story("4", "cocoa", "wheat", title="Ghana's harvest", date="2024-02-20", place="ghana"),
        story("5", "cocoa", "coffee", date="2024-03-01"),
        story("6", "oil", title="Output cut", place="peru"),
    ]
    return View().post(*stories).cluster(clustering("1"), [0, 0, 0, 1, 1, 2])


def rows(endpoint, view, query, **options):
    """The sorted values of a SELECT."""
    answer = json.loads(endpoint.query(view, query, **options).body)
    names = answer["head"]["vars"]
    found = [[row[name]["value"] for name in names] for row in answer["results"]["bindings"]]
    return sorted(row[0] if len(names) == 1 else tuple(row) for row in found)
