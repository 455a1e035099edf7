"""Any sequence of writes and restarts leaves what a dictionary of texts predicts."""

import json
import tempfile

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import ontodex
from thesauri import EX, thesaurus

PATHS = {
    "food": ["food > drink > tea", "food > drink > coffee", "food > rice"],
    "trade": ["goods > tea", "goods > rice", "goods > metal > tin"],
}
WORDS = ["tea", "coffee", "rice", "tin", "drink", "harbour"]
ids = st.sampled_from("abcdef")
texts = st.lists(st.sampled_from(WORDS), max_size=4).map(" and ".join)


class Service(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.index = ontodex.open(self.folder.name)
        for name, paths in PATHS.items():
            self.index.ontologies.put(name, thesaurus(*paths))
        self.texts, self.verdicts, self.ontology = {}, {}, "food"
        self.notes.use("food")

    @property
    def notes(self):
        return self.index.collection("notes")

    @rule(batch=st.dictionaries(ids, texts, min_size=1))
    def add_or_replace(self, batch):
        self.notes.add([{"id": id, "text": text} for id, text in batch.items()])
        self.texts |= batch

    @precondition(lambda self: self.texts)
    @rule(data=st.data())
    def delete(self, data):
        id = data.draw(st.sampled_from(sorted(self.texts)))
        self.notes.remove(id)
        del self.texts[id]
        self.verdicts.pop(id, None)

    @precondition(lambda self: self.texts)
    @rule(data=st.data(), name=st.sampled_from(["tea", "rice"]), accept=st.booleans())
    def correct(self, data, name, accept):
        id = data.draw(st.sampled_from(sorted(self.texts)))
        self.notes.correct(action="accept" if accept else "reject", document=id, concept=name)
        self.verdicts.setdefault(id, {})[name] = accept

    @rule(name=st.sampled_from(sorted(PATHS)))
    def swap(self, name):
        self.ontology = self.notes.use(name).ontology

    @precondition(lambda self: self.texts)
    @rule(k=st.integers(1, 3))
    def cluster(self, k):
        self.notes.cluster(k)

    @rule()
    def restart(self):
        self.index.close()
        self.index = ontodex.open(self.folder.name)

    def select(self, query):
        rows = json.loads(self.notes.sparql(query).body)["results"]["bindings"]
        return {(row["id"]["value"], row["x"]["value"]) for row in rows}

    @invariant()
    def search_and_sparql_agree_with_the_model(self):
        paths = [path.split(" > ") for path in PATHS[self.ontology]]
        above = {name: path[: at + 1] for path in paths for at, name in enumerate(path)}
        expected = set()
        for id, text in self.texts.items():
            named = dict.fromkeys(text.split(), True) | self.verdicts.get(id, {})
            expected |= {(id, EX + top) for w in named if named[w] for top in above.get(w, [])}
        pattern = "?d dcterms:identifier ?id ; odx:mentions/skos:broader* ?x"
        assert self.select(f"SELECT * {{ {pattern} }}") == expected
        iris = [EX + name for name in above]
        assert {(h.id, iri) for iri in iris for h in self.notes.search(f"<{iri}>").hits} == expected
        placed = {(h.id, str(h.cluster)) for h in self.notes.search().hits if h.cluster is not None}
        pattern = "?d dcterms:identifier ?id ; odx:inCluster/odx:number ?x"
        assert self.select(f"SELECT * {{ {pattern} }}") == placed

    def teardown(self):
        self.index.close()
        self.folder.cleanup()


TestService = Service.TestCase
TestService.settings = settings(max_examples=5, stateful_step_count=20)
