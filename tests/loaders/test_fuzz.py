"""A damaged file of any format that Ontodex parses itself gives a result or a clear error."""

import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontodex
from ontodex.pipeline.ontology import Ontology
from ontodex.settings import OntologySettings
from ontodex_loaders.cxt import read_cxt
from ontodex_loaders.documents.read import read_documents
from ontodex_loaders.errors import LoadError
from ontodex_loaders.source import Source

EXAMPLES = 10 * int(os.environ.get("ONTODEX_TEST_EXAMPLES", "4"))
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
ONTOLOGIES = {
    "a.obo": 'format-version: 1.2\n\n[Term]\nid: X:1\nname: tea\nsynonym: "chai" EXACT []\n'
    "is_a: X:2 ! drink\nrelationship: part_of X:3\n\n[Typedef]\nid: part_of\n",
    "a.csv": "id,term@en,broader,synonyms,USE\n1,tea,drink,chai;cha,\n2,cuppa,,,tea\n",
    "a.rdf": f'<rdf:RDF {RDF}><rdf:Class rdf:ID="Jet"><rdf:subClassOf rdf:resource="#Craft"/>'
    '<rdf:sameAs rdf:resource="#F-16"/></rdf:Class></rdf:RDF>',
    "a.jsonld": '{"@context": {"s": "http://www.w3.org/2004/02/skos/core#"}, "@id": "urn:a",'
    ' "@type": "s:Concept", "s:prefLabel": "tea"}',
}
DOCUMENTS = {
    "b.csv": 'sep=;\nid;Title;text\n1;One;"Tea; ""green"""\n2;Two;Rice\n',
    "b.jsonl": '{"id": 1, "text": ["a"], "m": {"k": [1.5]}}\n{"text": null}\n',
    "b.md": "---\ntitle: One\n---\n# Tea\n[a](b) *c*\n",
    "b.html": "<html><title>One</title><body><nav>a</nav><p>Tea &amp; rice</p></body></html>",
}
CONTEXT = {"c.cxt": "B\n\n2\n2\n\none\ntwo\na\nb\nX.\nXX\n"}
SAMPLES = ONTOLOGIES | DOCUMENTS | CONTEXT
MARKS = [bytes([mark]) for mark in b"\"'\\\n\r\t\0,;:!<>[]{}#@%&/ -9"]
EDITS = st.tuples(
    st.integers(0, 300), st.integers(0, 12), st.sampled_from(MARKS) | st.binary(max_size=4)
)


def read(name, data):
    source = Source(name, data)
    if name in ONTOLOGIES:
        return Ontology((source,), OntologySettings()).concepts.iris
    return read_cxt(source)[0] if name in CONTEXT else read_documents([source]).documents


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_raises_only_errors_of_our_own(name, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTODEX_CACHE", str(tmp_path))
    assert read(name, SAMPLES[name].encode())

    @settings(max_examples=EXAMPLES)
    @given(st.lists(EDITS, min_size=1, max_size=4))
    def damage(edits):
        data = SAMPLES[name].encode()
        for at, length, inserted in edits:
            start = at % (len(data) + 1)
            data = data[:start] + inserted + data[start + length :]
        with suppress(LoadError, ontodex.OntodexError):
            read(name, data)

    damage()
