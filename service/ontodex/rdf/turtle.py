"""Records as Turtle statements, which follow `TURTLE_HEADER`.

The store is filled from this text too: Oxigraph parses it faster than Python builds triples.
"""

from collections.abc import Iterable, Iterator, Mapping

from ontodex.rdf.literals import blank_node, double, fields, text
from ontodex.rdf.names import DEFAULT_BASE, Names
from ontodex.rdf.records import ClusteringRecord, CorrectionRecord, DocumentRecord, Term
from ontodex.rdf.vocabulary import TURTLE_HEADER, Odx


def to_turtle(
    documents: Iterable[DocumentRecord],
    clustering: ClusteringRecord | None = None,
    memberships: Iterable[tuple[str, int]] = (),
    *,
    labels: Mapping[str, str] | None = None,
    language: str = "en",
    collection: str = "default",
    base: str = DEFAULT_BASE,
) -> str:
    """Documents, alone or with a clustering, as one Turtle file.

    `memberships` pairs document ids with cluster numbers, where a negative number means none.
    `labels` gives concepts their `skos:prefLabel`, by IRI, in `language`.
    """
    names = Names(base, collection)
    parts = [TURTLE_HEADER]
    iris = {}
    for record in documents:
        iris[record.id] = names.document(record.id, record.metadata)
        parts.append(document(iris[record.id], record))
    if clustering is not None:
        parts += results(names, clustering)
        parts += overlay(names, clustering)
        parts.append("".join(members(names, clustering.id, memberships, iris)))
        parts.append("".join(hierarchy(clustering.labels, clustering.broader, clustering.language)))
    parts.append("".join(hierarchy(labels or {}, (), language)))
    return "\n".join(filter(None, parts))


def document(iri: str, record: DocumentRecord) -> str:
    return _statement(
        iri,
        f"a {Odx.Document}",
        f"dcterms:identifier {text(record.id)}",
        f"dcterms:title {text(record.title)}" if record.title else "",
        _links(Odx.mentions, record.mentions),
        _links("dcterms:subject", [concept for concept, _ in record.subjects]),
        *_weights(record.subjects),
        *(f"{Odx.correction} {_correction(one)}" for one in record.corrections),
        *fields(
            {key: value for key, value in record.metadata.items() if value != iri or key != "iri"}
        ),
    )


def content(iri: str, body: str) -> str:
    return _statement(iri, f"{Odx.content} {text(body)}")


def label_correction(record: CorrectionRecord) -> str:
    return f"{_correction(record)} .\n"


def members(
    names: Names, clustering: str, memberships: Iterable[tuple[str, int]], iris: Mapping[str, str]
) -> Iterator[str]:
    """`iris` holds the IRI of each present document, by id."""
    for id, number in memberships:
        if number >= 0 and id in iris:
            yield f"<{iris[id]}> {Odx.inCluster} <{names.cluster(clustering, number)}> .\n"


def hierarchy(
    labels: Mapping[str, str], broader: Iterable[tuple[str, str]], language: str
) -> Iterator[str]:
    for concept, label in labels.items():
        yield f"<{concept}> skos:prefLabel {text(label, language)} .\n"
    for child, parent in broader:
        yield f"<{child}> skos:broader <{parent}> .\n"


def overlay(names: Names, record: ClusteringRecord) -> Iterator[str]:
    """The part of a clustering that can change after the run: names and sizes."""
    if record.name:
        yield _statement(names.clustering(record.id), f"rdfs:label {text(record.name)}")
    for number, cluster in enumerate(record.clusters):
        yield _statement(
            names.cluster(record.id, number),
            f"rdfs:label {text(cluster.label)}",
            f"{Odx.size} {cluster.size}",
        )


def results(names: Names, record: ClusteringRecord) -> Iterator[str]:
    """The part of a clustering that never changes: the run, its clusters, tree and lattice."""
    run = names.clustering(record.id)
    in_run = f"{Odx.inClustering} <{run}>"
    clusters = [names.cluster(record.id, number) for number in range(len(record.clusters))]
    words: dict[str, str] = {}

    def iri(term: Term) -> str:
        if term.iri is None and term.label not in words:
            words[term.label] = names.word(term.label)
        return term.iri or words[term.label]

    version = record.ontology_version
    yield _statement(
        run,
        f"a {Odx.Clustering}",
        f"dcterms:identifier {text(record.id)}",
        f'prov:generatedAtTime "{record.created.isoformat()}"^^xsd:dateTime',
        f"{Odx.ontology} {text(record.ontology)}" if record.ontology else "",
        f"{Odx.ontologyVersion} {text(version) if isinstance(version, str) else version}"
        if version is not None
        else "",
        f"{Odx.settings} {blank_node(record.settings)}",
        f"{Odx.quality} {blank_node(record.quality)}",
    )
    for number, cluster in enumerate(record.clusters):
        terms = [(iri(term), weight) for term, weight in cluster.terms]
        yield _statement(
            clusters[number],
            f"a {Odx.Cluster}",
            in_run,
            f"{Odx.number} {number}",
            f"{Odx.cohesion} {double(cluster.cohesion)}",
            _links(Odx.describedBy, [term for term, _ in terms]),
            *_weights(terms),
            _links(Odx.similarTo, [clusters[other] for other in cluster.similar]),
        )
    if record.tree is not None:
        nodes = list(clusters)
        for children, height in zip(record.tree.children, record.tree.heights, strict=True):
            node = f"{run}/tree/{len(nodes)}"
            nodes.append(node)
            yield _statement(node, f"a {Odx.TreeNode}", in_run, f"{Odx.height} {double(height)}")
            yield "".join(f"<{nodes[child]}> {Odx.parent} <{node}> .\n" for child in children)
    for number, lattice_node in enumerate(record.lattice):
        yield _statement(
            f"{run}/lattice/{number}",
            f"a {Odx.LatticeNode}",
            in_run,
            _links(Odx.extent, [clusters[cluster] for cluster in lattice_node.extent]),
            _links(Odx.intent, [iri(term) for term in lattice_node.intent]),
            _links(Odx.below, [f"{run}/lattice/{upper}" for upper in lattice_node.covers]),
        )
    for word, word_iri in words.items():
        yield _statement(word_iri, f"a {Odx.Word}", f"skos:prefLabel {text(word, record.language)}")


def _statement(subject: str, *properties: str) -> str:
    return f"<{subject}> " + " ;\n    ".join(filter(None, properties)) + " .\n"


def _correction(record: CorrectionRecord) -> str:
    parts = (
        f"a {Odx.Correction}",
        f"{Odx.action} {text(record.action)}",
        f"{Odx.origin} {text(record.origin)}",
        f'prov:generatedAtTime "{record.created}"^^xsd:dateTime',
        record.concept and f"{Odx.term} <{record.concept}>",
        record.label and f"{Odx.label} {text(record.label)}",
        record.by and f"dcterms:creator {text(record.by)}",
    )
    return f"[ {' ; '.join(filter(None, parts))} ]"


def _links(predicate: str, iris: Iterable[str]) -> str:
    objects = ">, <".join(iris)
    return f"{predicate} <{objects}>" if objects else ""


def _weights(weighted: Iterable[tuple[str, float]]) -> list[str]:
    return [
        f"{Odx.weight} [ {Odx.term} <{term}> ; {Odx.value} {double(value)} ]"
        for term, value in weighted
    ]
