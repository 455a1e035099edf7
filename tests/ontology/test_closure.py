import numpy as np
import owlrl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import RDFS, Graph, URIRef
from scipy.sparse.csgraph import shortest_path as scipy_distances

from ontodex.errors import LimitExceeded
from ontodex.ontology.closure import Route, explore, shortest_path, transitive_closure
from ontodex.ontology.links import as_matrix, as_pairs

SIZE = 7
edges = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=10)


@given(edges)
def test_the_closure_has_owlrls_ancestors_at_scipys_distances(links):
    matrix = as_matrix(as_pairs(links), SIZE)
    closure = transitive_closure(matrix)
    graph = Graph()
    for child, parent in links:
        graph.add((URIRef(f"n:{child}"), RDFS.subClassOf, URIRef(f"n:{parent}")))
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    entailed = {(a, b) for a, b in graph[: RDFS.subClassOf] if a != b and a[:2] == b[:2] == "n:"}
    assert set(zip(*closure.nonzero(), strict=True)) == {
        (int(a[2:]), int(b[2:])) for a, b in entailed
    }
    assert (closure.toarray() == np.nan_to_num(scipy_distances(matrix), posinf=0)).all()
    assert (closure.dtype, closure.indices.dtype) == (np.int16, np.int32)


rules = st.tuples(edges, st.sampled_from([None, 0, 1, 2]), st.sampled_from([1.0, 0.9, 0.3]))


@given(st.lists(rules, min_size=1, max_size=3))
def test_mixed_paths_agree_with_trying_every_path(relations):
    distances, weights = np.zeros((SIZE, SIZE)), np.zeros((SIZE, SIZE))

    def extend(nodes, used, weight):
        if used:
            ends = nodes[0], nodes[-1]
            distances[ends] = min(distances[ends] or SIZE, len(used))
            weights[ends] = max(weights[ends], weight)
        for number, (links, depth, decay) in enumerate(relations):
            for source, target in set(links):
                if source == nodes[-1] and target not in nodes and used.count(number) != depth:
                    extend([*nodes, target], [*used, number], weight * decay)

    for node in range(SIZE):
        extend([node], [], 1.0)
    routes = [Route(as_matrix(as_pairs(links), SIZE), *rest) for links, *rest in relations]
    found = explore(routes)
    assert (found.distances.toarray() == distances).all()
    assert np.allclose(found.weights.toarray(), weights)
    for end in range(1, SIZE):
        assert len(shortest_path(routes, 0, end)[1:]) == distances[0, end]


def test_a_deep_chain_is_closed_up_to_the_limit():
    chain = as_matrix(as_pairs((n, n + 1) for n in range(1499)), 1500)
    closure = transitive_closure(chain)
    assert (closure.toarray() == np.maximum(np.arange(1500) - np.arange(1500)[:, None], 0)).all()
    with pytest.raises(LimitExceeded, match="1,000,000"):
        transitive_closure(chain, limit=1_000_000)
