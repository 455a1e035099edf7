"""The labels that match each concept, and the name that shows it."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from ontodex.ontology.concepts import LabelKind, Labels
from ontodex.ontology.folding import Folding
from ontodex.ontology.identifiers import local_name
from ontodex.ontology.naming import Name, Role, Stated, names_in, stated_labels
from ontodex.ontology.senses import Sense, read_senses
from ontodex.ontology.triples import Triples

_Kinds = dict[tuple[int, str], LabelKind]  # by concept and text


@dataclass(frozen=True)
class Labelling:
    labels: Labels
    names: list[str]
    languages: dict[str, int]  # the number of stated labels by language tag, "" for none
    lexical: bool


def label(graph: Triples, folding: Folding, language: str, label_language: str | None) -> Labelling:
    stated = stated_labels(graph, folding.alias >= 0)
    heads = folding.heads.tolist()
    # Heads come first, then the nodes folded into them, then the nodes that they replace.
    folded = np.flatnonzero((folding.member >= 0) & ~graph.mask(folding.heads)).tolist()
    nodes = heads + folded + folding.heirs[:, 0].tolist()
    owners = folding.member[heads + folded].tolist() + folding.heirs[:, 1].tolist()
    live = len(heads) + len(folded)

    found = names_in(graph, stated, nodes, language)
    for names in found[live:]:  # OBO renames a withdrawn term.
        names[:] = [(role, far, text.removeprefix("obsolete ")) for role, far, text in names]
    kinds = _kinds(owners, found, len(heads))
    senses = read_senses(graph, folding.member, language)
    labels = _columns(kinds, senses)

    shown = _best(owners[:live], found, Role.LOOSE)
    for row in np.flatnonzero(~np.isin(labels.concept, list(shown))).tolist():
        shown.setdefault(int(labels.concept[row]), labels.text[row])
    if label_language:
        translated = names_in(graph, stated, nodes[:live], label_language)
        translated = [[name for name in n if name[0] != Role.IDENTIFIER] for n in translated]
        shown |= _best(owners[:live], translated, Role.SYNONYM)
    return Labelling(
        labels,
        [shown.get(c) or _any_name(graph, stated, head) for c, head in enumerate(heads)],
        dict(sorted(Counter(map(itemgetter(1), chain.from_iterable(stated.values()))).items())),
        lexical=bool(senses),
    )


def property_labels(graph: Triples, iris: list[str], language: str) -> dict[str, str]:
    """The stated label of each property that has one in the language."""
    stated = stated_labels(graph, graph.these(*iris))
    nodes = sorted(stated)
    found = zip(nodes, names_in(graph, stated, nodes, language), strict=True)
    return {graph.iris[node]: n[0][2] for node, n in found if n and n[0][0] < Role.IDENTIFIER}


def _kinds(owners: list[int], found: list[list[Name]], heads: int) -> _Kinds:
    """Each text's best kind. Only the best names of the first `heads` nodes can be preferred."""
    preferred, alternative, loose = LabelKind
    last_preferred, loosest = Role.IDENTIFIER, Role.LOOSE
    kinds: _Kinds = {}
    for place, (concept, names) in enumerate(zip(owners, found, strict=True)):
        for role, distance, text in names:
            kind = loose if role == loosest else alternative
            if role <= last_preferred and place < heads and (role, distance) == names[0][:2]:
                kind = preferred
            if kind < kinds.setdefault((concept, text), kind):
                kinds[concept, text] = kind
    return kinds


def _best(owners: list[int], found: list[list[Name]], worst: Role) -> dict[int, str]:
    """For each concept, the best name of the first of its nodes that has one."""
    pairs = reversed(list(zip(owners, found, strict=False)))
    return {concept: names[0][2] for concept, names in pairs if names and names[0][0] <= worst}


def _any_name(graph: Triples, stated: Stated, node: int) -> str:
    """A label in another language still reads better than a number."""
    iri = graph.iris[node]
    return min(stated[node])[2] if node in stated else local_name(iri) or iri


def _columns(kinds: _Kinds, senses: dict[tuple[int, str], Sense]) -> Labels:
    if senses:
        # A lexicon may write "paris" where the label is "Paris". They make one row.
        unclaimed = {
            (c, text.lower()): (c, text) for c, text in sorted(senses.keys() - kinds.keys())
        }
        for concept, text in kinds.keys() - senses.keys():
            lower = concept, text.lower()
            if (source := unclaimed.get(lower, lower)) in senses:
                senses[concept, text] = senses[source]
        spelled = {(concept, text.lower()) for concept, text in kinds} if unclaimed else set()
        kinds |= {
            key: LabelKind.ALTERNATIVE for low, key in unclaimed.items() if low not in spelled
        }
    rows = sorted([(concept, kind, text) for (concept, text), kind in kinds.items()])
    facts = np.zeros((3, len(rows)), np.int32)
    if senses:
        facts.T[:] = [senses.get((concept, text), (0, 0, 0)) for concept, _, text in rows]
    return Labels(
        text=[row[2] for row in rows],
        concept=np.fromiter(map(itemgetter(0), rows), np.int32),
        kind=np.fromiter(map(itemgetter(1), rows), np.uint8),
        is_verb=facts[0].astype(np.bool_),
        rank=facts[1],
        count=facts[2],
    )
