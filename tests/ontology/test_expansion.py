import pytest

from ontodex.errors import InvalidInput, NotFound
from ontodex.ontology.branches import find, restrict
from ontodex.ontology.expansion import path, reach
from ontodex.settings import Link
from ontology.graphs import EX, ancestors, compiled, labels, row


@pytest.fixture(scope="module")
def world():
    return compiled("""
        :Paris a :City ; :locatedIn :France ; owl:sameAs :Lutetia ; :near :France ; b:near :France .
        :France a :Country ; :locatedIn :Europe . :Europe a :Place .
        :City rdfs:subClassOf :Place . :Country rdfs:subClassOf :Place, :State .
        :locatedIn rdfs:label "lies within" .""")[0]


def test_broader_alone_is_cut_to_depth_and_decays(world):
    assert row(world, reach(world, [Link(depth=1)]).distances, "paris") == {"city": 1}
    assert row(world, reach(world, [Link(decay=0.5)]).weights, "paris") == {
        "city": 0.5,
        "place": 0.25,
    }
    assert reach(world, []).distances.nnz == 0


@pytest.mark.parametrize("name", [EX + "locatedIn", "locatedIn", "located-in", "Lies within"])
def test_paths_mix_relations_each_within_its_depth(world, name):
    follow = [Link(), Link(relation=name, depth=1, decay=0.5)]
    weights = row(world, reach(world, follow).weights, "paris")
    assert weights == {"city": 1, "place": 1, "france": 0.5, "country": 0.5, "state": 0.5}
    paris, state, europe = (world.names.index(name) for name in ("paris", "state", "europe"))
    steps = [world.names[concept] for concept in path(world, follow, paris, state)]
    assert steps == ["paris", "france", "country", "state"]
    assert path(world, follow, paris, europe) == []


@pytest.mark.parametrize(("name", "message"), [("in", "broader.*locatedIn"), ("near", "Several")])
def test_an_unclear_relation_is_answered_with_the_choices(world, name, message):
    with pytest.raises(InvalidInput, match=message):
        reach(world, [Link(relation=name)])


@pytest.mark.parametrize("setting", [{"depth": -1}, {"decay": 1.5}, {"decay": float("nan")}])
def test_depth_and_decay_have_ranges(setting):
    with pytest.raises(InvalidInput):
        Link.parse(setting)


def test_concepts_are_found_by_iri_alias_or_label(world):
    for name in (EX + "Paris", EX + "Lutetia", "LUTETIA"):
        assert find(world, name) == [world.names.index("paris")]
    with pytest.raises(NotFound, match="Did you mean 'france'"):
        find(world, "Frnace")


def test_branches_are_kept_and_excluded(world):
    part = restrict(world, keep=["place"], exclude=["state"])
    assert part.names == ["city", "europe", "paris", "place"]
    assert ancestors(part, "paris") == {"city": 1, "place": 2}
    assert labels(part, "paris") == {"paris", "lutetia"}
    assert part.aliases == {EX + "Lutetia": 2}
    assert part.closure.indices.dtype == "int32"
    with pytest.raises(InvalidInput, match="leaves no concepts"):
        restrict(world, keep=["city"], exclude=["place"])
