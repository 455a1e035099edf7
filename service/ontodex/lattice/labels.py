"""Chooses each cluster's label: its most salient term, and more only where one is not enough."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ontodex.compute import Bools
from ontodex.lattice.evidence import Candidates, Evidence
from ontodex.lattice.mixture import is_mixed
from ontodex.lattice.usage import NOUN
from ontodex.lattice.wording import general_name, phrases_around

OUTSIDE = "outside the ontology"
NO_TERMS = "no terms"

_MOST_TERMS = 3
_RIVAL = 0.55  # of the best score: beside such a term, the best does not say it all
_LEADING = 6  # words whose senses are looked at
_WEAKEST = 0.3  # of the best score
_GAIN = 0.25  # a further term must add this share to the members that the label covers
_KIND_SHARE, _KIND_GAIN = 1 / 3, 0.05  # of the members: all that it covers, and those that it adds
_SPECIFIC_ENOUGH = 0.85  # a descendant with this share of a concept's members replaces it

Allowed = Callable[[str, int], bool]  # takes a term's text, and its concept or -1


class Label(NamedTuple):
    text: str
    concepts: list[int]  # those that it names
    mixed: bool


class _Draft(NamedTuple):
    terms: list[str]
    spares: Iterator[str]  # to tell it from another cluster
    claim: float  # the strongest keeps a contested label as it is
    concepts: list[int]
    mixed: bool
    remark: str = ""


def choose_labels(evidence: Evidence, touched: Bools, allowed: Allowed) -> list[Label]:
    """Distinct labels. `touched` marks the clusters that a domain ontology can speak for."""
    has_domain = bool(evidence.concepts.iris) and not evidence.concepts.lexical
    drafts = []
    for cluster, is_touched in enumerate(touched.tolist()):
        draft = _by_concepts(evidence, cluster, allowed) if has_domain and is_touched else None
        draft = draft or _by_words(evidence, cluster, allowed)
        drafts.append(draft._replace(remark=OUTSIDE) if has_domain and not is_touched else draft)

    taken: Counter[frozenset[str]] = Counter()
    labels = {}
    for cluster in sorted(range(len(drafts)), key=lambda at: -drafts[at].claim):
        draft = drafts[cluster]
        terms = draft.terms or [NO_TERMS]
        spares = (spare for spare in draft.spares if _is_new(spare, draft.terms))
        options = chain([terms], ([*terms[: _MOST_TERMS - 1], spare] for spare in spares))
        terms = next((option for option in options if not taken[_key(option)]), terms)
        taken[_key(terms)] += 1
        remarks = [draft.remark] * bool(draft.remark) + [taken[_key(terms)]] * (
            taken[_key(terms)] > 1
        )
        text = ", ".join(terms) + "".join(f" ({remark})" for remark in remarks)
        labels[cluster] = Label(text, draft.concepts, draft.mixed)
    return [labels[cluster] for cluster in range(len(drafts))]


def _by_words(evidence: Evidence, cluster: int, allowed: Allowed) -> _Draft:
    found = _without_synonyms(evidence, cluster)
    stems, used = found.terms.tolist(), set[int]()

    def wording(at: int, beside: list[int]) -> str:
        phrases = [] if stems[at] in used else phrases_around(evidence, cluster, stems[at], beside)
        for phrase in reversed(phrases):
            if used.isdisjoint(phrase.stems) and allowed(phrase.text, -1):
                used.update(phrase.stems)
                return phrase.text
        return ""

    usable = np.ones(len(stems), np.bool_)
    terms: list[str] = []
    while usable.any() and not terms:
        chosen = _with_kind(evidence, cluster, found, _select(found, usable, _RIVAL))
        terms = list(filter(None, (wording(at, [stems[i] for i in chosen]) for at in chosen)))
        usable[chosen] = False
    concepts, mixed = [], is_mixed(found.held, found.scores) if stems else False
    if stems and evidence.concepts.lexical and (general := _generalise(evidence, cluster)) >= 0:
        name = general_name(evidence, cluster, general)
        if allowed(name, general):
            terms, concepts, mixed = [name], [general], False
            used.clear()
    fit_first = sorted(range(len(stems)), key=lambda at: evidence.usage.fitness(stems[at]) < NOUN)
    spares = filter(None, (wording(at, []) for at in fit_first))
    return _Draft(terms, spares, found.scores.max(initial=0), concepts, mixed)


def _with_kind(evidence: Evidence, cluster: int, found: Candidates, chosen: list[int]) -> list[int]:
    """A lone word, too narrow for some members, gains their word for its kind: "beef, meat"."""
    [first, *others], held = chosen, found.held
    if others or not evidence.concepts.lexical:
        return chosen
    shares, added = held.mean(axis=0), (held & ~held[:, [first]]).mean(axis=0)
    is_common = (shares >= _KIND_SHARE) & (found.scores >= _GAIN * found.scores[first])
    for at in sorted(np.flatnonzero(is_common & (added >= _KIND_GAIN)), key=lambda at: -shares[at]):
        narrow, kind = (evidence.sense(cluster, found.terms[one]) for one in (first, at))
        if narrow >= 0 and evidence.is_kind(narrow, kind):
            return [first, int(at)]
    return chosen


def _without_synonyms(evidence: Evidence, cluster: int) -> Candidates:
    """The salient words, where "gasoline" also stands for "petrol", and "Israel" for "Israeli"."""
    found = evidence.salient_words[cluster]
    stems, scores, held = found.terms, found.scores.copy(), found.held.copy()
    first_with: dict[int, int] = {}
    usage, kept = evidence.usage, np.ones(len(stems), np.bool_)
    words = [usage.words[usage.word_for(stem)] for stem in stems[:_LEADING].tolist()]
    for at, stem in enumerate(stems[:_LEADING].tolist()):
        sense = evidence.sense(cluster, stem)
        # A word stands for a phrase's concept too, but is no synonym of the phrase's other words.
        is_word = sense >= 0 and " " not in evidence.concepts.names[sense]
        twins = (i for i in range(at) if kept[i] and _is_derived(words[i], words[at]))
        first = next(twins, first_with.setdefault(sense, at) if is_word else at)
        if first != at:
            held[:, first] |= held[:, at]
            scores[first], kept[at] = np.hypot(scores[first], scores[at]), False
    order = np.flatnonzero(kept)[np.argsort(-scores[kept], kind="stable")]
    return Candidates(stems[order], scores[order], held[:, order])


def _is_derived(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) > 4 and len(longer) - len(shorter) < 3 and longer.startswith(shorter)


def _generalise(evidence: Evidence, cluster: int) -> int:
    """The lexicon's concept that says what the leading words are kinds of, or -1."""
    words, concepts = evidence.salient_words[cluster], evidence.salient_concepts[cluster]
    if not len(concepts.terms) or evidence.usage.is_name[evidence.usage.word_for(words.terms[0])]:
        return -1
    best = _most_specific(evidence, cluster, concepts, 0)
    members, leading = concepts.held[:, best].sum(), words.held[:, 0].sum()
    is_wider = members >= max(3, 0.6 * len(words.held), 1.25 * leading)
    if not is_wider or concepts.scores[best] < 1.2 * words.scores[0]:
        return -1
    concept, sense = int(concepts.terms[best]), evidence.sense(cluster, words.terms[0])
    is_kind = sense >= 0 and evidence.is_below(sense, concept)
    if not is_kind and leading > 0.3 * members:
        return -1
    # The texts may have a word of their own for the kind: "oilseed", where the lexicon has "seed".
    senses = [evidence.sense(cluster, stem) for stem in words.terms[:_LEADING].tolist()]
    kinds = [one for one in senses if one >= 0 and evidence.is_below(one, concept)]
    return next((up for up in kinds if any(evidence.is_below(at, up) for at in kinds)), concept)


def _by_concepts(evidence: Evidence, cluster: int, allowed: Allowed) -> _Draft | None:
    found, names = evidence.salient_concepts[cluster], evidence.concepts.names
    usable = np.array([allowed(names[at], at) for at in found.terms.tolist()], np.bool_)
    if not usable.any():
        return None
    found = Candidates(found.terms[usable], found.scores[usable], found.held[:, usable])
    chosen = _select(found, np.ones(len(found.terms), np.bool_), np.inf)
    ranks = [_most_specific(evidence, cluster, found, at) for at in chosen]
    concepts = list({names[at]: at for at in found.terms[ranks].tolist()}.values())
    # "Watercraft" already says "ship". Concepts on a cycle are all below one another.
    widest = [at for at in concepts if not any(evidence.is_below(at, up) for up in concepts)]
    concepts = widest or concepts

    def spares() -> Iterator[str]:
        for at in np.flatnonzero(found.held.mean(axis=0) >= _GAIN).tolist():
            other = int(found.terms[_most_specific(evidence, cluster, found, at)])
            if not any(evidence.is_below(concept, other) for concept in concepts):
                yield names[other]
        words = _by_words(evidence, cluster, allowed)
        yield from chain(words.terms, words.spares)

    mixed = is_mixed(found.held, found.scores)
    return _Draft([names[at] for at in concepts], spares(), found.scores[0], concepts, mixed)


def _select(found: Candidates, usable: Bools, rival: float) -> list[int]:
    """The best term, then those that cover members whom the label would miss."""
    chosen = [int(usable.argmax())]
    scores = usable * found.scores / found.scores[chosen[0]]
    shares = found.held.mean(axis=0)
    # The more members the best term covers, the less it needs company.
    is_rival = (scores >= max(rival, shares[chosen[0]] - 0.1)) & (shares >= _GAIN)
    while len(chosen) < _MOST_TERMS:
        covered = found.held[:, chosen].any(axis=1)
        wanted = found.held[~covered].sum(axis=0) >= _GAIN * covered.sum()
        wanted = (wanted & (scores >= _WEAKEST)) | (is_rival & (len(chosen) == 1))
        wanted[chosen] = False
        if not wanted.any():
            break
        chosen.append(int((wanted * scores * shares).argmax()))
    return chosen


def _most_specific(evidence: Evidence, cluster: int, found: Candidates, rank: int) -> int:
    """A concept that the members name themselves stays: "Spain", though most mention Madrid."""
    sizes = found.held.sum(axis=0)
    for other in np.flatnonzero(sizes >= _SPECIFIC_ENOUGH * sizes[rank]).tolist():
        below, above = found.terms[other], found.terms[rank]
        if evidence.is_below(below, above) and evidence.naming(cluster, above) < sizes[other]:
            rank = other
    return rank


def _key(terms: list[str]) -> frozenset[str]:
    """Equal for labels that differ only in order, case or a plural."""
    return frozenset(term.casefold().removesuffix("s") for term in terms)


def _is_new(spare: str, terms: list[str]) -> bool:
    return _key([spare]).isdisjoint(_key(terms + " ".join(terms).split()))
