import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ontodex
from ontodex_loaders.source import Source
from thesauri import EX, thesaurus

RETIRED = f"""
<{EX}maize> a skos:Concept ; skos:prefLabel "maize"@en ;
    <http://www.w3.org/2002/07/owl#deprecated> true ;
    <http://purl.org/dc/terms/isReplacedBy> <{EX}corn> .
"""


def labels(listing):
    return [one.label for one in listing.examples]


def test_a_comparison_names_each_kind_of_change(index):
    old = thesaurus("drink > tea", "drink > coffee = java", "grain > maize", "grain > rye", "herb")
    new = thesaurus("herb > tea", "drink > coffee = mocha", "grain > corn", "drink > cocoa")
    index.ontologies.put("food", old)
    index.ontologies.put("food", Source("new.ttl", new.data + RETIRED.encode()))
    found = index.ontologies.compare("food", 1, 2)
    assert (labels(found.added), labels(found.removed)) == (["cocoa", "corn"], ["rye"])
    [moved], [relabelled] = found.moved.examples, found.relabelled.examples
    assert (moved.label, moved.broader_before, moved.broader) == ("tea", ["drink"], ["herb"])
    assert (relabelled.labels_added, relabelled.labels_removed) == (["mocha"], ["java"])
    assert [(one.label_before, one.label) for one in found.replaced.examples] == [("maize", "corn")]
    assert found.unchanged == 3
    with pytest.raises(ontodex.NotFound, match="no version 7"):
        index.ontologies.compare("food", 1, 7)


def test_releases_with_different_iris_are_compared_by_label(index, data):
    for file in "uat-2014-skosxl.nt", "uat-5.1.rdf":
        index.ontologies.put("uat", data / "thesauri" / file)
    found = index.ontologies.compare("uat", 1, 2, limit=5000)
    assert found.new_iri.count > 1500 > 3 * found.removed.count
    assert {"Comets", "Abundance ratios"} <= set(labels(found.new_iri))
    assert "Comets" not in labels(found.added) + labels(found.removed)
    assert "Radio transient sources" in labels(found.added)


WORDS = ["amber", "basalt", "cedar", "amber basalt", "basalt cedar", "dune"]
ROWS = st.lists(
    st.tuples(*[st.sampled_from(WORDS)] * 3).map(lambda row: "{} > {} = {}".format(*row)),
    min_size=1,
    max_size=3,
)
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join), min_size=1, max_size=8)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(old=ROWS, new=ROWS, texts=TEXTS)
def test_a_preview_counts_what_the_upload_then_changes(index, old, new, texts):
    index.ontologies.put("things", thesaurus(*old))
    notes = index.collection("notes", ontology="things")
    notes.add([{"id": at, "text": text} for at, text in enumerate(texts)])

    def view():
        found = [notes.get(at) for at in range(len(texts))]
        spans = [[(m.concept, m.start, m.end) for m in one.matches] for one in found]
        ancestors = [[set(notes.ontology.broader(span[0])) for span in own] for own in spans]
        return list(zip(spans, ancestors, strict=True))

    before, version = view(), notes.info().ontology_version
    [impact] = index.ontologies.preview("things", thesaurus(*new)).collections
    assert (view(), index.ontologies.active("things").version) == (before, version)
    index.ontologies.put("things", thesaurus(*new))
    pairs = list(zip(before, view(), strict=True))
    changed = [str(at) for at, (was, now) in enumerate(pairs) if was[0] != now[0]]
    assert (impact.affected, [one.id for one in impact.examples]) == (len(changed), changed)
    assert impact.reexpanded == sum(was != now for was, now in pairs) - len(changed)
    notes.delete()


def test_the_same_file_under_another_name_can_be_clustered_on(index):
    for name in ("first", "second"):
        index.ontologies.put(name, thesaurus("grain > rice", "grain > wheat", name=f"{name}.ttl"))
        notes = index.collection(name, ontology=name)
        notes.add(["Rice fell.", "Wheat rose."])
        assert notes.cluster(2).info().ontology == name
