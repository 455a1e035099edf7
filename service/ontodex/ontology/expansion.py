"""Which links a concept expands along, how far, and at what weight."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontodex.errors import InvalidInput
from ontodex.ontology.closure import Reach, Route, explore, shortest_path
from ontodex.ontology.concepts import Concepts
from ontodex.ontology.identifiers import local_name, squeezed
from ontodex.settings import Link


def followable(concepts: Concepts) -> dict[str, csr_array]:
    """The direct links of every relation that a `Link` can name."""
    related = {"related": concepts.related} if concepts.related.nnz else {}
    return {"broader": concepts.broader, **related, **concepts.relations}


def reach(concepts: Concepts, follow: Sequence[Link]) -> Reach:
    """Each concept's ancestors. A path may mix the relations, each within its own depth."""
    routes = _routes(concepts, follow)
    if len(routes) > 1 or routes[0].links is not concepts.broader:
        return explore(routes)
    distances = concepts.closure
    if routes[0].depth is not None:
        distances = distances.copy()
        distances.data[distances.data > routes[0].depth] = 0
        distances.eliminate_zeros()
    powers = routes[0].decay ** np.arange(distances.data.max(initial=0) + 1)
    weights = powers.astype(np.float32)[distances.data]
    return Reach(
        distances, csr_array((weights, distances.indices, distances.indptr), distances.shape)
    )


def path(concepts: Concepts, follow: Sequence[Link], start: int, end: int) -> list[int]:
    """A shortest path from `start` up to `end`, both included, or [] if `follow` allows none."""
    return shortest_path(_routes(concepts, follow), start, end)


def _routes(concepts: Concepts, follow: Sequence[Link]) -> list[Route]:
    links = followable(concepts)
    routes = {}
    for step in follow:
        key = _resolve(step.relation, list(links), concepts.relation_labels)
        if key in routes:
            raise InvalidInput(f"The relation {key!r} is followed twice. Name it once.")
        routes[key] = Route(links[key], step.depth, step.decay)
    return [routes[key] for key in sorted(routes)] or [Route(concepts.broader, depth=0)]


def _resolve(name: str, keys: list[str], labels: dict[str, str]) -> str:
    if name in keys:
        return name
    wanted = squeezed(name)
    # "partOf" means the gathered relation, although one of its properties may have that name too.
    found = [key for key in keys if squeezed(key) == wanted] or [
        key for key in keys if wanted in (squeezed(local_name(key)), squeezed(labels.get(key, key)))
    ]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{key} ({labels[key]})" if key in labels else key for key in found or keys)
    if found:
        raise InvalidInput(f"Several relations are called {name!r}. Give one IRI of: {listed}.")
    raise InvalidInput(f"The ontology has no relation {name!r} to follow. It has: {listed}.")
