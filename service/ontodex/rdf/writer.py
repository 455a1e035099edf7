"""Brings one collection's writable store up to date with a view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Store

from ontodex.rdf import turtle
from ontodex.rdf.loading import load, select
from ontodex.rdf.names import Names
from ontodex.rdf.records import CollectionView, DocumentRecord
from ontodex.rdf.vocabulary import PREFIXES, Odx, expand

_IN_CLUSTER = NamedNode(expand(Odx.inCluster))
_IDENTIFIER = NamedNode(expand("dcterms:identifier"))
# Erasing a document costs about four times as much as writing one.
_ERASE_COST = 4
_FEW = 200


class CheaperToRebuild(Exception):
    """So many documents were replaced or deleted that a new store is quicker."""


@dataclass
class Contents:
    """What a store holds. Documents and memberships may lag behind the clusterings."""

    revision: int = 0
    stamps: dict[str, str] = field(default_factory=dict)  # by clustering id
    created: dict[str, str] = field(default_factory=dict)  # tells a new run from a renamed one
    current: str | None = None
    documents: int | None = None  # the revision of the documents; None before the first load
    joined: list[str] = field(default_factory=list)  # clusterings whose memberships are in

    def serves(self, view: CollectionView, *, documents: bool) -> bool:
        if documents and (self.documents != self.revision or self.revision < view.revision):
            return False
        if documents and len(self.joined) < len(self.stamps):
            return False
        same = self.stamps == view.clusterings and self.current == view.current
        return same or self.revision > view.revision


class Writer:
    """After an exception the store is half-changed, and the writer must be dropped."""

    def __init__(self, store: Store, contents: Contents, ontology: Store, names: Names) -> None:
        self.store = store
        self.contents = contents
        self._ontology = ontology
        self._names = names
        self._iris: dict[str, str] | None = None  # of the documents in the store, by id

    def catch_up(self, view: CollectionView, *, documents: bool) -> None:
        self._update_clusterings(view)
        if documents:
            self._update_documents(view)
        self.contents.revision = view.revision
        self.store.flush()

    def _graph(self, clustering: str) -> NamedNode:
        return NamedNode(self._names.clustering(clustering))

    def _update(self, update: str) -> None:
        self.store.update(update, prefixes=PREFIXES)

    def _add(self, clustering: str, statements: Iterable[str]) -> None:
        """Add to a clustering's graph and, if it is current, to the default graph."""
        if statements := list(statements):
            load(self.store, statements, self._graph(clustering))
            if clustering == self.contents.current:
                load(self.store, statements)

    def _update_clusterings(self, view: CollectionView) -> None:
        held, stamps = self.contents, dict(view.clusterings)
        if held.current != view.current:
            self._publish(None)
        for id in held.stamps.keys() - stamps.keys():
            self._drop(id)
        for id in [id for id in stamps if held.stamps.get(id) != stamps[id]]:
            record, graph = view.clustering(id), self._graph(id)
            if held.created.get(id) == record.created.isoformat():
                old = f"VALUES ?p {{ rdfs:label {Odx.size} }} GRAPH {graph} {{ ?s ?p ?o }}"
                self._update(
                    f"DELETE {{ ?s ?p ?o GRAPH {graph} {{ ?s ?p ?o }} }} WHERE {{ {old} }}"
                )
            else:
                self._drop(id)
                ancestry = turtle.hierarchy(record.labels, record.broader, record.language)
                self.store.add_graph(graph)
                load(self.store, chain(turtle.results(self._names, record), ancestry), graph)
            self._add(id, turtle.overlay(self._names, record))
            held.stamps[id], held.created[id] = stamps[id], record.created.isoformat()
        self._publish(view.current)

    def _drop(self, id: str) -> None:
        held = self.contents
        if id == held.current:
            self._publish(None)
        if id in held.stamps:
            self.store.remove_graph(self._graph(id))
            del held.stamps[id], held.created[id]
            held.joined = [other for other in held.joined if other != id]

    def _publish(self, id: str | None) -> None:
        """Mirror a clustering in the default graph, without its own labels and ancestors."""
        if id == self.contents.current:
            return
        own = f'isBlank(?s) || ?p = {Odx.inCluster} || STRSTARTS(STR(?s), "{self._names.root}")'
        for action, clustering in (("DELETE", self.contents.current), ("INSERT", id)):
            if clustering is not None:
                source = f"GRAPH {self._graph(clustering)} {{ ?s ?p ?o }} FILTER({own})"
                self._update(f"{action} {{ ?s ?p ?o }} WHERE {{ {source} }}")
        self.contents.current = id

    def _update_documents(self, view: CollectionView) -> None:
        held = self.contents
        since = held.documents or 0
        if self._iris is None:
            query = f"?id ?d {{ ?d a {Odx.Document} ; dcterms:identifier ?id }}"
            self._iris = dict(select(self.store, query)) if since else {}
        iris = self._iris
        changes = view.changes(since)
        if iris:
            changes = list(changes)
            if self._erase_documents({id for id, _ in changes} & iris.keys(), iris):
                # Documents that shared an IRI with a changed one were erased along with it.
                changes, since = (change for change in view.changes(0) if change[0] not in iris), 0
        load(self.store, self._statements(changes, iris))
        if held.documents is None:
            load(self.store, map(turtle.label_correction, view.label_corrections()))
        for id in held.stamps:
            members = view.memberships(id, since if id in held.joined else 0)
            self._add(id, turtle.members(self._names, id, members, iris))
        held.documents, held.joined = view.revision, list(held.stamps)

    def _statements(
        self, changes: Iterable[tuple[str, DocumentRecord | None]], iris: dict[str, str]
    ) -> Iterator[str]:
        for id, record in changes:
            if record is not None:
                iris[id] = self._names.document(id, record.metadata)
                yield turtle.document(iris[id], record)

    def _erase_documents(self, ids: set[str], iris: dict[str, str]) -> bool:
        """Take `ids` out of the store and of `iris`. True if others went with them."""
        if len(ids) > max(_FEW, len(iris) // _ERASE_COST):
            raise CheaperToRebuild
        subjects = {iris.pop(id) for id in ids}
        before = len(iris)
        for subject in map(NamedNode, subjects):
            for quad in list(self.store.quads_for_pattern(subject, _IDENTIFIER, None)):
                other = getattr(quad.object, "value", "")
                if iris.get(other) == subject.value:
                    del iris[other]
            self._erase(subject)
        return len(iris) < before

    def _erase(self, subject: NamedNode | BlankNode) -> None:
        """A document's own IRI may also be a concept's, whose triples must stay."""
        for quad in list(self.store.quads_for_pattern(subject, None, None)):
            in_default = isinstance(quad.graph_name, DefaultGraph)
            if quad.predicate == _IN_CLUSTER or (in_default and quad not in self._ontology):
                self.store.remove(quad)
                if isinstance(quad.object, BlankNode):
                    self._erase(quad.object)
