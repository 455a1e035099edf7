"""Reads a query through a collection's ontology."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ontodex.compute import Ints
from ontodex.errors import LimitExceeded
from ontodex.index.clusterings import live_clusters
from ontodex.index.search import terms
from ontodex.index.search.fields import read_filter
from ontodex.index.search.labels import is_modifier, named_concepts
from ontodex.index.search.segments import word_keys
from ontodex.index.search.syntax import (
    Node,
    Token,
    fault,
    is_term,
    negated_terms,
    parse,
    scan,
    slip_in,
    unquoted,
)
from ontodex.index.snapshot import Snapshot
from ontodex.pipeline.ontology import UNSPACED_SCRIPT, Ontology
from ontodex.text.lexicon import LONGEST_LABEL
from ontodex.vectors.analysis import Analysis

MAX_TERMS = 100


class Query(NamedTuple):
    tree: Node
    terms: list[terms.QueryTerm]
    negated: list[bool]
    slips: list[str | None]  # see `slip_in`

    @property
    def sought(self) -> list[int]:
        """The terms that score and are highlighted."""
        pairs = enumerate(zip(self.terms, self.negated, strict=True))
        return [at for at, (term, negated) in pairs if not negated and term.kind != "filter"]


def read_query(snapshot: Snapshot, text: str) -> Query:
    scanned, tokens, found, slips = scan(text), [], [], []
    for own, term in _read_tokens(snapshot, scanned):
        tokens.append(own[0])
        if term:
            found.append(term)
            slips.append(slip_in(text, own))
        if len(found) > MAX_TERMS:
            raise LimitExceeded(f"The query has more than {MAX_TERMS} terms. Use broader concepts.")
    if scanned and not tokens:
        raise fault(scanned[0].start, "it has no words. An empty query finds everything.")
    tree = parse(tokens)
    return Query(tree, found, negated_terms(tree), slips)


def _read_tokens(
    snapshot: Snapshot, tokens: list[Token]
) -> Iterator[tuple[list[Token], terms.QueryTerm | None]]:
    """Each term with its tokens, and each bracket or operator with None."""
    for are_words, run in groupby(tokens, lambda token: token.kind == "word"):
        if are_words:
            yield from _read_words(snapshot.ontology, list(run))
        else:
            for one in run:
                yield [one], _read_term(snapshot, one) if is_term(one) else None


def _at_or_below(ontology: Ontology, concepts: Sequence[int]) -> Ints:
    below = ontology.descendants
    rows = (below.indices[below.indptr[at] : below.indptr[at + 1]] for at in concepts)
    # Sorting is far faster than `np.unique` on a few runs that are sorted already.
    every = np.sort(np.concatenate([concepts, *rows]).astype(np.int32), kind="stable")
    return every[np.diff(every, prepend=-1) > 0]


def _read_words(
    ontology: Ontology, run: list[Token]
) -> Iterator[tuple[list[Token], terms.QueryTerm]]:
    """Neighbouring words that make up a label are one term: the leftmost, then the longest."""
    analysis = _analysed(ontology, run)
    bounds, at = analysis.tokens.bounds.tolist(), 0
    while at < len(run):
        words, stop = _words(analysis, at), at + 1
        if words:  # and not punctuation alone
            named = _labels_at(analysis, at, run[at].text)
            ends = [end for end in range(at + 1, len(bounds)) if bounds[end] - bounds[at] in named]
            stop = max(ends, key=bounds.__getitem__, default=stop)
            own = run[at:stop]
            text = " ".join(token.text for token in own)
            keys = word_keys(words, ontology.settings.language)
            if ends:
                yield own, _concept_term(ontology, text, named[bounds[stop] - bounds[at]])
            elif len(words) == 1:
                yield own, terms.WordTerm(text, keys[0])
            else:
                yield own, terms.PhraseTerm(text, words, keys)
        at = stop


def _labels_at(analysis: Analysis, at: int, typed: str) -> dict[int, list[int]]:
    analyser, tokens = analysis.analyser, analysis.tokens
    if analyser.vocabulary is None:
        return {}
    lexicon, words = analyser.vocabulary.lexicon, tokens.word[tokens.bounds[at] :][:LONGEST_LABEL]
    rows = analysis.rows[words].tolist()
    named = named_concepts(lexicon, rows)
    is_acronym = len(typed) > 1 and typed.rstrip("s").isupper()
    is_slight = tokens.words[words[0]] in analyser.stop_words or is_modifier(lexicon, rows[0])
    if is_slight and not is_acronym:
        named.pop(1, None)
    return named


def _read_term(snapshot: Snapshot, token: Token) -> terms.QueryTerm:
    ontology = snapshot.ontology
    if token.kind == "iri":
        if token.value not in ontology.numbers:
            raise fault(token.start, f"the collection's ontology has no concept {token.text}.")
        return _concept_term(ontology, token.text, [ontology.numbers[token.value]])
    if token.kind == "filter":
        return _filter_term(snapshot, token)
    if not (words := _words(_analysed(ontology, [token]), 0)):
        raise fault(token.start, "these quotation marks have no word between them.")
    return terms.PhraseTerm(token.text, words, word_keys(words, ontology.settings.language))


def _filter_term(snapshot: Snapshot, token: Token) -> terms.QueryTerm:
    field, value = token.field.lower(), unquoted(token.value)
    if field in ("title", "text"):
        raise fault(token.start, f"words are sought in title and text alike. Leave out {field}:.")
    if field == "id":
        if token.relation:
            raise fault(token.start, "ids cannot be compared. Give one, as in id:report.pdf.")
        return terms.IdTerm(token.text, [row.number for row in snapshot.rows("id = ?", [value])])
    if field != "cluster":
        return terms.FieldTerm(token.text, read_filter(token))
    if snapshot.current is None:
        raise fault(token.start, "the collection has no current clustering. Cluster it first.")
    ids = [str(cluster.id) for cluster in live_clusters(snapshot, snapshot.current)]
    if token.relation or value not in ids:
        raise fault(token.start, f"give one cluster's id, from 0 to {len(ids) - 1}.")
    return terms.ClusterTerm(token.text, snapshot, int(value))


def _concept_term(ontology: Ontology, text: str, named: list[int]) -> terms.ConceptTerm:
    return terms.ConceptTerm(text, named, _at_or_below(ontology, named))


def _analysed(ontology: Ontology, tokens: list[Token]) -> Analysis:
    analysis = ontology.analyser()([token.value for token in tokens])
    for token, unspaced in zip(tokens, analysis.tokens.unspaced, strict=True):
        if unspaced:
            raise fault(token.start, f"this is {UNSPACED_SCRIPT}")
    return analysis


def _words(analysis: Analysis, at: int) -> list[str]:
    tokens = analysis.tokens
    return [tokens.words[word] for word in tokens.word[tokens.bounds[at] : tokens.bounds[at + 1]]]
