import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lattice.contexts import contexts, named
from ontodex.errors import InvalidInput, LimitExceeded
from ontodex.lattice import lattice as module
from ontodex.lattice.context import Context
from ontodex.lattice.lattice import build_lattice
from ontodex_loaders.cxt import read_cxt
from ontodex_loaders.source import Source

# Small ones, and ones that need several words of objects or of distinct attributes.
shapes = contexts() | contexts((60, 200), (1, 6)) | contexts((7, 7), (100, 200))
supports = st.sampled_from([0, 0, 1, 2, 3, 20])


def members(mask):
    return frozenset(np.flatnonzero(mask).tolist())


def brute_force(context, min_support=0):
    """Extent -> intent. The extents are all the intersections of attribute extents."""
    top = frozenset(range(len(context.objects)))
    columns = [members(column) for column in context.incidence.T]
    extents = {top}
    for column in columns:
        extents |= {extent & column for extent in extents}
    return {
        extent: frozenset(j for j, column in enumerate(columns) if extent <= column)
        for extent in extents
        if len(extent) >= min_support or extent == top
    }


def nodes(lattice):
    return [
        (frozenset(lattice.extent(node).tolist()), frozenset(lattice.intent(node).tolist()))
        for node in range(len(lattice))
    ]


@given(shapes, supports)
def test_nodes_equal_brute_force_and_fall_in_support(context, min_support):
    lattice = build_lattice(context, min_support=min_support)
    expected = brute_force(context, min_support)
    assert dict(nodes(lattice)) == expected
    sizes = [len(extent) for extent, _ in nodes(lattice)]
    assert sizes == lattice.supports.tolist() == sorted(map(len, expected), reverse=True)
    assert lattice.is_iceberg == (len(expected) < len(brute_force(context)))


@given(shapes, supports)
def test_edges_join_nodes_with_nothing_between(context, min_support):
    lattice = build_lattice(context, min_support=min_support)
    extents = [extent for extent, _ in nodes(lattice)]
    below = np.array([[a < b for b in extents] for a in extents])
    assert lattice.edges.tolist() == np.argwhere(below & ~(below @ below)).tolist()


@given(shapes, supports)
def test_reduced_labels_are_what_no_neighbour_has(context, min_support):
    lattice = build_lattice(context, min_support=min_support)
    found = nodes(lattice)
    for node, (extent, intent) in enumerate(found):
        lower = [other for other, _ in found if other < extent]
        upper = [shared for other, shared in found if other > extent]
        assert set(lattice.own_objects(node)) == extent.difference(*lower)
        assert set(lattice.own_attributes(node)) == intent.difference(*upper)


@given(shapes, supports)
def test_an_object_sits_at_a_node_that_it_labels(context, min_support):
    lattice = build_lattice(context, min_support=min_support)
    for obj in range(len(context.objects)):
        assert obj in lattice.own_objects(lattice.object_node(obj))


@given(contexts(), supports, st.sets(st.integers(0, 6)))
def test_a_new_object_joins_the_smallest_node_whose_intent_it_has(context, min_support, has):
    has &= set(range(len(context.attributes)))
    lattice = build_lattice(context, min_support=min_support)
    found = nodes(lattice)
    fitting = [pair for pair in found if pair[1] <= has] or found[:1]
    extent, intent = found[lattice.node_of(sorted(has))]
    assert (extent, intent) in fitting
    assert (len(extent), -len(intent)) == min((len(a), -len(b)) for a, b in fitting)


@given(shapes, st.integers(1, 30))
def test_past_max_nodes_the_support_is_the_lowest_that_fits(context, max_nodes):
    lattice = build_lattice(context, max_nodes=max_nodes)
    lowest = next(s for s in range(201) if len(brute_force(context, s)) <= max_nodes)
    assert (lattice.min_support, lattice.is_iceberg) == (lowest, lowest > 0)
    assert dict(nodes(lattice)) == brute_force(context, lowest)


def test_a_lattice_of_two_to_the_sixty_nodes_becomes_an_iceberg():
    lattice = build_lattice(named(~np.eye(60, dtype=bool)), max_nodes=2000)
    assert (len(lattice), lattice.min_support) == (1 + 60 + 60 * 59 // 2, 58)
    assert len(lattice.edges) == 60 + 60 * 59


@pytest.mark.parametrize("limit", ["NODE_LIMIT", "INTENT_BYTES_LIMIT"])
def test_without_max_nodes_a_huge_lattice_is_refused(monkeypatch, limit):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(LimitExceeded, match="max_nodes"):
        build_lattice(named(~np.eye(60, dtype=bool)))


def test_edges_of_a_lattice_that_spans_several_tasks_form_a_hypercube():
    lattice = build_lattice(named(~np.eye(14, dtype=bool)))
    codes = np.array([(1 << lattice.intent(node)).sum() for node in range(2**14)])
    lower, upper = codes[lattice.edges.T]
    assert len(np.unique(lattice.edges, axis=0)) == 14 * 2**13
    assert (np.bitwise_count(lower ^ upper) == 1).all()
    assert (lower > upper).all()


@pytest.mark.parametrize(("objects", "attributes"), [([], []), (["g"], []), ([], ["m"])])
def test_an_empty_context_has_one_node_with_every_label(objects, attributes):
    lattice = build_lattice(Context(objects, attributes, []))
    assert (len(lattice), lattice.edges.shape, lattice.node_of([])) == (1, (0, 2), 0)
    assert len(lattice.own_objects(0)) == len(objects)
    assert len(lattice.own_attributes(0)) == len(attributes)


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "mushroom": 238_710,
        "bob-ross": 3463,
        "tealady": 65,
        "livingbeings_en": 19,
        "planets_en": 12,
    }.items(),
)
def test_public_contexts_have_their_published_sizes(data, name, count):
    source = Source(name, (data / "contexts" / f"{name}.cxt").read_bytes())
    assert len(build_lattice(Context(*read_cxt(source)))) == count


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(InvalidInput, match="2 objects"):
        Context(["a", "b"], ["m"], [[True, False]])


@pytest.mark.parametrize(("name", "value"), [("min_support", -1), ("max_nodes", 0)])
def test_limits_out_of_range_are_refused(name, value):
    with pytest.raises(InvalidInput, match=name):
        build_lattice(named([[1]]), **{name: value})
