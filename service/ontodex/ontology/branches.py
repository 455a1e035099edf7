"""Finding concepts by name, and cutting an ontology down to some of its branches."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import compress
from unicodedata import normalize

import numpy as np
from scipy.sparse import csr_array

from ontodex.compute import Bools
from ontodex.errors import InvalidInput, NotFound
from ontodex.ontology.concepts import Concepts, Labels


def find(concepts: Concepts, name_or_iri: str) -> list[int]:
    """The concept with this IRI or alias, or else all that have this label, in any case."""
    name = name_or_iri.strip()
    if name in concepts.numbers:
        return [concepts.numbers[name]]
    wanted = " ".join(normalize("NFC", name).casefold().split())
    texts = concepts.names + concepts.labels.text
    owners = [*range(len(concepts.names)), *concepts.labels.concept.tolist()]
    found = {owner for text, owner in zip(texts, owners, strict=True) if text.casefold() == wanted}
    if found:
        return sorted(found)
    # Comparing with every label would take seconds on a large ontology.
    alike = {text.casefold(): text for text in texts if text[:1].casefold() == wanted[:1]}
    close = " or ".join(repr(alike[key]) for key in get_close_matches(wanted, alike))
    advice = f"Did you mean {close}?" if close else "Give one of its labels, or its full IRI."
    raise NotFound(f"The ontology has no concept {name!r}. {advice}")


def restrict(
    concepts: Concepts, *, keep: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Concepts:
    """Only the branches in `keep` (all, if it is empty), without those in `exclude`.

    A branch is a concept and everything below it, whatever other parents those have.
    """
    if not keep and not exclude:
        return concepts
    kept = ~_branches(concepts, exclude)
    if keep:
        kept &= _branches(concepts, keep)
    if not kept.any():
        raise InvalidInput(
            f"Excluding {', '.join(map(repr, exclude))} leaves no concepts. Exclude fewer branches."
        )
    numbers = (np.cumsum(kept) - 1).astype(np.int32)
    labels = concepts.labels
    rows = kept[labels.concept]

    def cut(matrix: csr_array) -> csr_array:
        return matrix[kept][:, kept].sorted_indices()

    return replace(
        concepts,
        iris=list(compress(concepts.iris, kept)),
        aliases={iri: int(numbers[old]) for iri, old in concepts.aliases.items() if kept[old]},
        names=list(compress(concepts.names, kept)),
        labels=Labels(
            text=list(compress(labels.text, rows)),
            concept=numbers[labels.concept[rows]],
            kind=labels.kind[rows],
            is_verb=labels.is_verb[rows],
            rank=labels.rank[rows],
            count=labels.count[rows],
        ),
        broader=cut(concepts.broader),
        # A path between two kept concepts has only kept concepts on it, so distances stand.
        closure=cut(concepts.closure),
        related=cut(concepts.related),
        relations={key: cut(links) for key, links in concepts.relations.items()},
    )


def _branches(concepts: Concepts, names: Sequence[str]) -> Bools:
    tops = np.zeros(len(concepts.iris), np.bool_)
    for name in names:
        tops[find(concepts, name)] = True
    return np.asarray(tops | (concepts.closure @ tops.astype(np.float32) > 0))
