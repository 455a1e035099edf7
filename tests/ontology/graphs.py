"""Small ontologies written in Turtle, and compiled concepts read back by name."""

from pyoxigraph import RdfFormat, Store

from ontodex.ontology import namespaces
from ontodex.ontology.compiler import compile_graph

EX = "http://example.org/a#"
PREFIXES = f"PREFIX : <{EX}> PREFIX b: <http://example.org/b#> PREFIX c: <http://example.org/c#>\n"
PREFIXES += "".join(
    f"PREFIX {name.lower()}: <{iri}>\n"
    for name, iri in vars(namespaces).items()
    if name.isupper() and isinstance(iri, str)
)


def store_of(*files):
    store = Store()
    for turtle in files:
        store.load(PREFIXES + turtle, RdfFormat.TURTLE)
    return store


def compiled(*files, **options):
    return compile_graph(store_of(*files), **options)


def row(concepts, matrix, name):
    found = matrix[[concepts.names.index(name)]]
    return {concepts.names[i]: v.item() for i, v in zip(found.indices, found.data, strict=True)}


def ancestors(concepts, name):
    return row(concepts, concepts.closure, name)


def labels(concepts, name):
    rows = zip(concepts.labels.text, concepts.labels.concept, strict=True)
    return {text for text, concept in rows if concepts.names[concept] == name}
