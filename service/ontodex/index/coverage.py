"""How well a collection's ontology fits its documents."""

from dataclasses import dataclass

import numpy as np

from ontodex.compute import Bools, Ints, Longs
from ontodex.index.browsing import ConceptName
from ontodex.index.rows import first_batch
from ontodex.index.search.facets import commonest
from ontodex.index.search.results import ConceptCount
from ontodex.index.search.views import View
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.ontology import Ontology
from ontodex.text.scanning import BREAK
from ontodex.vectors.analysis import Analysis

SAMPLE = 25_000


@dataclass(frozen=True)
class Missing:
    text: str
    count: int  # of sampled documents


@dataclass(frozen=True)
class Coverage:
    documents: int
    matched: int  # the documents that name a concept
    share_matched: float
    concepts: int
    used: int  # the concepts that a document names, itself or through a narrower one
    unused: int
    most_used: list[ConceptCount]  # by the documents that name the concept itself
    unused_examples: list[ConceptName]  # the tops of the largest unused branches
    sampled: int  # the documents that were read for missing words and phrases
    missing_words: list[Missing]
    missing_phrases: list[Missing]


def coverage_of(snapshot: Snapshot, view: View, limit: int) -> Coverage:
    ontology, documents = snapshot.ontology, snapshot.document_count
    every = np.arange(len(ontology) + 1, dtype=np.int32)
    direct, matched = np.zeros(len(ontology), np.int64), 0
    for part in view.parts:
        direct += part.segment.concepts.count_groups(every, every[:-1], part.live)
        matched += len(part.segment.concepts.find(every[:-1], part.live).documents)
    used = direct > 0
    used[ontology.reach.distances[np.flatnonzero(used)].indices] = True
    analysis = snapshot.analyse(first_batch(snapshot.drawn(view.numbers, SAMPLE)))
    return Coverage(
        documents=documents,
        matched=matched,
        share_matched=round(matched / max(documents, 1), 4),
        concepts=len(ontology),
        used=int(used.sum()),
        unused=int((~used).sum()),
        most_used=commonest(ontology, np.arange(len(ontology)), direct, limit),
        unused_examples=_unused_tops(ontology, used, limit),
        sampled=len(analysis),
        missing_words=_missing_words(analysis, limit),
        missing_phrases=_missing_phrases(analysis, limit),
    )


def _unused_tops(ontology: Ontology, used: Bools, limit: int) -> list[ConceptName]:
    below, tops = ontology.descendants, ~used
    tops[below[np.flatnonzero(~used)].indices] = False
    largest = np.argsort(-np.diff(below.indptr), kind="stable")
    iris, names = ontology.concepts.iris, ontology.concepts.names
    return [ConceptName(iris[at], names[at]) for at in largest[tops[largest]][:limit].tolist()]


def _match_of_token(analysis: Analysis) -> Longs:
    """The match that each token is in, or -1."""
    _, first, length, _ = analysis.matches
    match = np.repeat(np.arange(len(first)), length)
    of_token = np.full(len(analysis.tokens.word), -1)
    of_token[first[match] + np.arange(len(match)) - np.searchsorted(match, match)] = match
    return of_token


def _missing_words(analysis: Analysis, limit: int) -> list[Missing]:
    """Words outside every match, unless a form of them is a match by itself elsewhere."""
    (_, first, length, _), stems = analysis.matches, _content_stems(analysis)
    known = np.zeros(len(analysis.stems.names) + 1, np.bool_)
    known[stems[first[length == 1]]] = known[-1] = True
    places = np.flatnonzero(~known[stems] & (_match_of_token(analysis) < 0))
    return _frequent(analysis, places, stems[places].astype(np.int64), 1, limit)


def _missing_phrases(analysis: Analysis, limit: int) -> list[Missing]:
    """Pairs of words with no punctuation between, of which neither is in a longer label."""
    stems, match = _content_stems(analysis), _match_of_token(analysis)
    free = (stems >= 0) & (np.append(analysis.matches.length, 1)[match] == 1)
    places = np.flatnonzero(free[:-1] & free[1:] & (analysis.tokens.flags[1:] & BREAK == 0))
    pairs = stems[places].astype(np.int64) * len(analysis.stems.names) + stems[places + 1]
    return _frequent(analysis, places, pairs, 2, limit)


def _content_stems(analysis: Analysis) -> Ints:
    return analysis.stems.of_word[analysis.tokens.word]


def _frequent(
    analysis: Analysis, places: Longs, keys: Longs, length: int, limit: int
) -> list[Missing]:
    """The keys that are in the most documents, and at least two, in their commonest spelling."""
    tokens, order = analysis.tokens, np.argsort(keys, kind="stable")
    keys, places = keys[order], places[order]
    new_key = np.diff(keys, prepend=-1) != 0
    new_text = np.diff(tokens.bounds.searchsorted(places, "right"), prepend=0) != 0
    counts = np.bincount(new_key.cumsum() - 1, new_key | new_text).astype(np.int64)
    starts = np.append(np.flatnonzero(new_key), len(keys))

    def spelling(key: int) -> str:
        own = places[starts[key] : starts[key + 1], None] + np.arange(length)
        forms, uses = np.unique(tokens.word[own], axis=0, return_counts=True)
        return " ".join(tokens.words[word] for word in forms[uses.argmax()])

    best = np.argsort(-counts, kind="stable")[: min(limit, int((counts > 1).sum()))]
    return [Missing(spelling(key), int(counts[key])) for key in best.tolist()]
