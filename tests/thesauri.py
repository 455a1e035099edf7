"""Small thesauri and stories that tests of the service share."""

import json
from importlib.resources import files

from ontodex_loaders.source import Source

EX = "http://example.org/"


def thesaurus(*rows, name="thesaurus.ttl"):
    """A SKOS file from rows like "parent > child = synonym = another"."""
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for row in rows:
        path, *synonyms = row.split(" = ")
        names = path.split(" > ")
        iris = [f"<{EX}{name.replace(' ', '_')}>" for name in names]
        for at, (iri, label) in enumerate(zip(iris, names, strict=True)):
            lines.append(f'{iri} a skos:Concept ; skos:prefLabel "{label}"@en .')
            if at:
                lines.append(f"{iri} skos:broader {iris[at - 1]} .")
        lines += [f'{iris[-1]} skos:altLabel "{synonym}"@en .' for synonym in synonyms]
    return Source(name, "\n".join(lines).encode())


def stories():
    """The demo's stories, which cross vehicle, commodity and place."""
    text = (files("ontodex.cli") / "demo-stories.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]
