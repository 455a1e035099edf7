"""Each cluster's row of the formal context, from its centroid.

A term is a concept's number or, counting on from the last concept, a stem's.
"""

from math import hypot

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Ints, Longs
from ontodex.lattice.evidence import Candidates, Evidence
from ontodex.lattice.hierarchy import Row, ancestors, fold, inherit
from ontodex.lattice.salience import heaviest
from ontodex.lattice.usage import NOUN

_USUAL_TERMS = 5  # before ancestors are added
_MOST_TERMS = 6
_FAINTEST = 0.3  # of a cluster's heaviest term
_LEAST_SALIENT = 0.1  # of a cluster's most salient term
_ECHO = 0.7  # the share of an ancestor's weight that makes one child stand for it


def rows_above(weights: csr_array, theta: float, most: int | None = None) -> list[Row]:
    """The entries of each row that are above `theta`, or the `most` heaviest of them."""
    places = np.flatnonzero(weights.data > theta)
    parts = weights.data[places], weights.indices[places], places.searchsorted(weights.indptr)
    kept = csr_array(parts, weights.shape)
    ranked = heaviest(kept, int(np.diff(kept.indptr).max(initial=1)) if most is None else most)
    return [
        dict(zip(terms[terms >= 0].tolist(), scores.tolist(), strict=False))
        for terms, scores in zip(*ranked, strict=True)
    ]


def by_term(centroids: csr_array, term_of: Ints | Longs, terms: int) -> csr_array:
    """The centroids with their columns renumbered as terms."""
    parts = centroids.data, term_of[centroids.indices].astype(np.int32), centroids.indptr
    # SciPy sorts a matrix in place when it needs to, which must not reorder the centroids.
    return csr_array(parts, (centroids.shape[0], terms), copy=True)


def readable_rows(evidence: Evidence, weights: csr_array, theta: float | None) -> list[Row]:
    """Rows with no filler, in which a concept has also the weight of the words that name it."""
    size, lexical = len(evidence.concepts.iris), evidence.concepts.lexical
    # Two twins that are each under theta can be above it together.
    heavy = rows_above(weights, 1.0 if theta is None else theta / 2)
    rows, weight = [], np.zeros(weights.shape[1])
    for cluster, extra in enumerate(heavy):
        own = slice(weights.indptr[cluster], weights.indptr[cluster + 1])
        weight[weights.indices[own]] = weights.data[own]
        stems = _strong(evidence.salient_words[cluster], _MOST_TERMS + 2)
        stems += [t - size for t in extra if t >= size and evidence.usage.fitness(t - size) >= NOUN]
        # Most of a general lexicon's weight lies on abstractions, so there the words lead.
        concepts = [] if lexical or not size else _strong(evidence.salient_concepts[cluster], None)
        concepts += [term for term in extra if term < size and not lexical]
        row = {concept: float(weight[concept]) for concept in concepts}
        for stem in dict.fromkeys(stems):
            sense = evidence.sense(cluster, stem) if size else -1
            term, start = (sense, weight[sense]) if sense >= 0 else (size + stem, 0.0)
            row[term] = min(1.0, hypot(row.get(term, start), weight[size + stem]))
        rows.append({term: value for term, value in row.items() if value > 0})
        weight[weights.indices[own]] = 0
    return rows


def choose_theta(rows: list[Row]) -> float:
    """The weight above which the usual cluster has a few terms, and each has at least two."""
    ranked = [sorted(row.values(), reverse=True) for row in rows if row] or [[0.0]]
    usual = np.median([weights[:_USUAL_TERMS][-1] for weights in ranked])
    least = min(usual, *(weights[:2][-1] for weights in ranked))
    return max(0.0, float(np.ceil(least * 1000) - 1) / 1000)


def leading(evidence: Evidence, rows: list[Row]) -> list[Row]:
    """The few terms that carry each row. An ancestor that mostly echoes a child is not one."""
    above = ancestors(evidence.distances, _concepts_in(evidence, rows), None)
    kept = []
    for row in rows:
        echoes = {up for t in row for up in above.get(t, ()) if row.get(up, 2) * _ECHO <= row[t]}
        terms = sorted(row.keys() - echoes or row, key=lambda term: (-row[term], term))
        strong = sum(row[term] >= _FAINTEST * row[terms[0]] for term in terms)
        kept.append({term: row[term] for term in terms[: min(max(strong, 2), _MOST_TERMS)]})
    return kept


def with_shared_ancestors(evidence: Evidence, rows: list[Row], labelled: set[int]) -> list[Row]:
    """Add the ancestors under which clusters meet. Those in `labelled` are never folded away."""
    distances, own = evidence.distances, _concepts_in(evidence, rows)
    near = ancestors(distances, own, evidence.steps, evidence.specific)
    meeting = _concepts_in(evidence, fold(inherit(rows, near), distances, labelled))
    present = np.zeros(distances.shape[0], np.bool_)
    present[[at for at in meeting if at in own or at in labelled or evidence.is_familiar(at)]] = (
        True
    )
    # A concept that is in the context at all belongs to every row that has something below it.
    above = ancestors(distances, own, None, present & evidence.specific)
    return fold(inherit(rows, above), distances, labelled)


def _strong(found: Candidates, most: int | None) -> list[int]:
    strong = found.terms[found.scores >= _LEAST_SALIENT * found.scores.max(initial=0)]
    return list(strong[:most].tolist())


def _concepts_in(evidence: Evidence, rows: list[Row]) -> set[int]:
    return {term for row in rows for term in row if term < len(evidence.concepts.iris)}
