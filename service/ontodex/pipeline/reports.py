"""A clustering for people to read: as one web page, in a notebook, and as a pandas table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ontodex.compute import Floats, Ints
from ontodex.errors import InvalidInput
from ontodex.explorer.page import framed, standalone_page
from ontodex.pipeline.evaluation import class_of, evaluate
from ontodex.pipeline.model import Model
from ontodex.pipeline.pictures import TreeInfo, cluster_map, cluster_tree
from ontodex.pipeline.texts import TITLE_SEPARATOR
from ontodex_loaders.documents.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame

Rows = Literal["documents", "clusters"]

# How many documents a page holds. A notebook saves its output, so it gets fewer.
_IN_PAGE, _IN_NOTEBOOK = 3_000, 300
_TYPICAL = 3
OPENING, _TITLE = 600, 80  # characters
_FIELDS, _CLASSES = 8, 200
_FAINTEST_LINK = 0.05


@dataclass(frozen=True)
class Report:
    model: Model
    ontology: list[str]  # names
    documents: Sequence[Document]
    labels: Ints  # one for each document
    strengths: Floats
    document_tree: TreeInfo | None

    def to_html(self) -> str:
        return standalone_page(self._data(_IN_PAGE))

    def for_notebook(self) -> str:
        return framed(standalone_page(self._data(_IN_NOTEBOOK)))

    def to_frame(self, of: Rows) -> "DataFrame":
        try:
            from pandas import DataFrame
        except ImportError:
            raise InvalidInput("A table needs pandas: pip install 'ontodex[pandas]'.") from None
        clusters = self.model.summary.clusters
        if of == "clusters":
            rows = [
                (one.id, one.label, one.size, one.cohesion, [term.label for term in one.concepts])
                for one in clusters
            ]
            columns = ["cluster", "label", "size", "cohesion", "concepts"]
            return DataFrame(rows, columns=columns).set_index("cluster")
        if of != "documents":
            raise InvalidInput(f"A table is of 'documents' or of 'clusters', not of {of!r}.")
        return DataFrame(
            {
                "id": [one.id for one in self.documents],
                "title": [one.title for one in self.documents],
                "cluster": self.labels,
                "label": [clusters[at].label if at >= 0 else None for at in self.labels.tolist()],
                "strength": self.strengths,
            }
        )

    def _data(self, room: int) -> dict[str, Any]:
        """What the API would give for this clustering, with at most about `room` documents."""
        model, summary = self.model, self.model.summary
        is_whole = len(self.documents) <= room
        each = room if is_whole else max(_TYPICAL, room // len(summary.clusters))
        members: dict[int, list[Document]] = defaultdict(list)
        for at in np.argsort(-self.strengths, kind="stable").tolist():
            if len(own := members[int(self.labels[at])]) < each:
                own.append(self.documents[at])
        clusters = [
            vars(cluster)
            | {
                "typical": [{"id": d.id, "title": d.title} for d in members[cluster.id][:_TYPICAL]],
                "similar": model.similar(cluster.id),
                "lattice_node": model.lattice.node_of(cluster.id),
            }
            for cluster in summary.clusters
        ]
        classes = self._classes()
        return {
            "info": {
                "ontology": self.ontology,
                "document_count": len(self.documents),
                "clusters": clusters,
                "unplaced": int((self.labels < 0).sum()),
                "notes": summary.notes,
            },
            "lattice": model.lattice.as_dict(),
            "map": cluster_map(model.similarities, summary.clusters, _FAINTEST_LINK),
            "tree": cluster_tree(model.tree, summary.clusters),
            "document_tree": self.document_tree if is_whole else None,
            "classes": classes,
            "documents": [
                {
                    "id": one.id,
                    "title": one.title,
                    "text": _opening(one.text, OPENING),
                    "cluster": cluster,
                    "metadata": {key: one.metadata[key] for key in classes if key in one.metadata},
                }
                for cluster, own in members.items()
                for one in own
            ],
        }

    def _classes(self) -> dict[str, dict[str, dict[int, int]]]:
        """Documents by value and cluster, for the first few fields whose values repeat."""
        found: dict[str, dict[str, dict[int, int]]] = {}
        fields = dict.fromkeys(key for one in self.documents for key in one.metadata)
        for field in list(fields)[: 4 * _FIELDS]:
            values = [one.metadata.get(field) for one in self.documents]
            distinct = set(map(class_of, values)) - {None}
            if 1 < len(distinct) <= min(_CLASSES, len(values) // 2) and len(found) < _FIELDS:
                found[field] = evaluate(self.labels, values).confusion
        return found


def as_document(place: int, text: str) -> Document:
    """A bare text, known by its place in the input and by its first words."""
    title = text[: _TITLE + len(TITLE_SEPARATOR)].partition(TITLE_SEPARATOR)[0]
    return Document(str(place), _opening(title, _TITLE), text, {})


def _opening(text: str, length: int) -> str:
    # JSON has no lone surrogates.
    return text[:length].encode(errors="replace").decode() + "…" * (len(text) > length)
