"""What changed between two versions of an ontology, for a person to read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from ontodex.compute import Longs
from ontodex.ontology.concepts import Concepts
from ontodex.text.languages import read_words, stem

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Listing(Generic[_Item]):
    """How many there are, and the first few by label."""

    count: int
    examples: list[_Item]


@dataclass(frozen=True)
class Placed:
    concept: str
    label: str
    broader: list[str]  # its parents' labels


@dataclass(frozen=True)
class Moved(Placed):
    broader_before: list[str]


@dataclass(frozen=True)
class Relabelled:
    concept: str
    label: str
    label_before: str
    labels_added: list[str]
    labels_removed: list[str]


@dataclass(frozen=True)
class Succeeded:
    """The old version's `concept_before` is the new version's `concept`."""

    concept: str
    label: str
    concept_before: str
    label_before: str


@dataclass(frozen=True)
class Changes:
    """A change of case alone is not a change of label."""

    added: Listing[Placed]
    removed: Listing[Placed]
    moved: Listing[Moved]
    relabelled: Listing[Relabelled]
    replaced: Listing[Succeeded]  # retired, with a stated replacement
    new_iri: Listing[Succeeded]  # known again only by a label
    unchanged: int


_Labelled = TypeVar("_Labelled", bound=Placed | Relabelled | Succeeded)


def compare_concepts(old: Concepts, new: Concepts, *, language: str, limit: int) -> Changes:
    """Concepts are paired by IRI, then by stated replacement, name, any label, and name's stems."""
    old_labels, new_labels = _labels(old), _labels(new)
    heir = namesakes(old, new)
    stated = counterparts(old, new) >= 0
    _pair_by_label(heir, old_labels, new_labels)
    _pair_by_label(heir, _stemmed(old, language), _stemmed(new, language))
    heirs = heir.tolist()
    same_iri = [to >= 0 and iri == new.iris[to] for iri, to in zip(old.iris, heirs, strict=True)]
    replaced = np.flatnonzero(stated & ~np.array(same_iri, np.bool_)).tolist()
    renamed = np.flatnonzero(~stated & (heir >= 0)).tolist()
    lasting = sorted([*np.flatnonzero(same_iri).tolist(), *renamed])

    def succeeded(at: int) -> Succeeded:
        return Succeeded(new.iris[heirs[at]], new.names[heirs[at]], old.iris[at], old.names[at])

    moved: list[Moved] = []
    relabelled: list[Relabelled] = []
    unchanged = 0
    for at in lasting:
        to, listed = heirs[at], len(moved) + len(relabelled)
        if {heirs[parent] for parent in _parents(old, at)} != set(_parents(new, to)):
            moved.append(Moved(**vars(_placed(new, to)), broader_before=_placed(old, at).broader))
        before, after = old_labels[at], new_labels[to]
        if before.keys() != after.keys() or old.names[at].casefold() != new.names[to].casefold():
            gained = [after[key] for key in after if key not in before]
            lost = [before[key] for key in before if key not in after]
            relabelled.append(Relabelled(new.iris[to], new.names[to], old.names[at], gained, lost))
        unchanged += listed == len(moved) + len(relabelled)

    def listing(items: Iterable[_Labelled]) -> Listing[_Labelled]:
        ordered = sorted(items, key=lambda item: item.label.casefold())
        return Listing(len(ordered), ordered[:limit])

    added = np.setdiff1d(np.arange(len(new.iris)), heir[lasting]).tolist()
    return Changes(
        added=listing(_placed(new, at) for at in added),
        removed=listing(_placed(old, at) for at in np.flatnonzero(heir < 0).tolist()),
        moved=listing(moved),
        relabelled=listing(relabelled),
        replaced=listing(map(succeeded, replaced)),
        new_iri=listing(map(succeeded, renamed)),
        unchanged=unchanged,
    )


def counterparts(old: Concepts, new: Concepts, *, aliases: bool = True) -> Longs:
    """Each old concept's number in `new`, by its IRI or, with `aliases`, its replacement, or -1."""
    found = (
        new.numbers.get(iri, -1) if aliases or iri not in new.aliases else -1 for iri in old.iris
    )
    return np.fromiter(found, np.int64)


def namesakes(old: Concepts, new: Concepts) -> Longs:
    """As `counterparts`, or else the one new concept with the same name, in any case."""
    heir = counterparts(old, new)
    _pair_by_label(heir, [[n.casefold()] for n in old.names], [[n.casefold()] for n in new.names])
    return heir


def _pair_by_label(
    heir: Longs, old_labels: Iterable[Iterable[str]], new_labels: Iterable[Iterable[str]]
) -> None:
    """Among the concepts left over on both sides, pair those that alone have some label."""
    taken = set(heir.tolist())
    owners: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, labels in enumerate((old_labels, new_labels)):
        for at, texts in enumerate(labels):
            if at not in taken if side else heir[at] < 0:
                for text in texts:
                    owners[text][side].append(at)
    for olds, news in owners.values():
        if len(olds) == len(news) == 1 and heir[olds[0]] < 0 and news[0] not in taken:
            heir[olds[0]] = news[0]
            taken.add(news[0])


def _labels(concepts: Concepts) -> list[dict[str, str]]:
    """Each concept's labels, by their case-folded form."""
    labels: list[dict[str, str]] = [{} for _ in concepts.iris]
    for text, at in zip(concepts.labels.text, concepts.labels.concept.tolist(), strict=True):
        labels[at].setdefault(text.casefold(), text)
    return labels


def _stemmed(concepts: Concepts, language: str) -> list[list[str]]:
    tokens = read_words(concepts.names, language)
    stems = stem(tokens.words, language)
    stream = [stems[word] for word in tokens.word.tolist()]
    return [[" ".join(stream[start:stop])] for start, stop in pairwise(tokens.bounds.tolist())]


def _parents(concepts: Concepts, at: int) -> list[int]:
    broader = concepts.broader
    return list(broader.indices[broader.indptr[at] : broader.indptr[at + 1]].tolist())


def _placed(concepts: Concepts, at: int) -> Placed:
    parents = sorted(concepts.names[parent] for parent in _parents(concepts, at))
    return Placed(concepts.iris[at], concepts.names[at], parents)
