"""Published thesauri, unedited. The counts are those that come with the data."""

import pytest

from ontodex.ontology.compiler import compile_graph
from ontodex_loaders.rdf.read import read_ontology
from ontodex_loaders.source import Source
from ontology.graphs import ancestors


def load(path):
    return read_ontology([Source(path.name, path.read_bytes())]).store


@pytest.mark.parametrize(
    ("file", "declared", "name", "above"),
    [
        ("acm-ccs2012.xml", 2113, "Decision diagrams", {"Mathematics of computing": 3}),
        ("agrovoc-en.rdf.gz", 28174, "Xenobarbus loveridgei", {"Cyprinidae": 1, "Pisces": 3}),
        ("doid-cancer-slim.obo", 730, "lung cancer", {"cancer": 1}),
        ("edam-1.25.owl", 3473, "Raw NMR data", {"Protein structure raw data": 1, "Data": 3}),
        ("iptc-mediatopic-2022.ttl", 1361, "photography", {"visual arts": 1}),
        ("pizza.owl", 99, "vegetarian topping", {"pizza topping": 1, "food": 2}),
        ("schemaorg-30.0.jsonld", 1010, "motorized bicycle", {"Vehicle": 1, "Thing": 3}),
        ("stw-9.06.ttl", 6244, "Madagascar", {"East Africa": 1, "Africa": 2}),
        ("uat-2014-skosxl.nt", 1909, "Mercury", {"Inner planets": 1, "Solar system": 3}),
        ("uat-5.1.rdf", 2372, "Michelson interferometers", {"Observational astronomy": 3}),
        ("yso-archaeology.ttl", 130, "experimental archeology", {"archaeology": 1}),
    ],
)
def test_a_published_thesaurus_has_its_concepts_and_ancestors(data, file, declared, name, above):
    concepts, report = compile_graph(load(data / "thesauri" / file))
    assert report.declared == declared
    assert ancestors(concepts, name).items() >= above.items()
    assert not {"Found", "Concept Scheme", "Obsolete concept (EDAM)"} & set(concepts.labels.text)
