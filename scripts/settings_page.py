"""Prints docs/settings.md from the settings' own declarations."""

import json
from typing import Any

from ontodex.index.requests import ClusteringRequest
from ontodex.settings import PRESETS, ClusterSettings, OntologySettings, Settings
from ontodex.web.settings import ServerSettings

INTRODUCTION = """# Settings

A setting has one name: a keyword in Python, a key in JSON, and a flag with hyphens for underscores.
`python scripts/settings_page.py > docs/settings.md` writes this page."""
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def values(field: dict[str, Any]) -> str:
    kind = field.get("anyOf", [field])[0]
    if "enum" in kind:
        return ", ".join(f"`{one}`" for one in kind["enum"])
    bounds = [f"{sign} {kind[name]:,}" for name, sign in BOUNDS.items() if name in kind]
    return " ".join([kind["type"], ", ".join(bounds)]).strip()


def section(title: str, use: str, model: type[Settings], *others: type[Settings]) -> str:
    lines = [f"## {title}\n\n{use}\n\n| Setting | Values | Default | Meaning |\n|---|---|---|---|"]
    for name, field in model.model_json_schema()["properties"].items():
        if all(name not in other.model_fields for other in others):
            default = field.get("default")
            shown = "" if default in (None, []) else f"`{json.dumps(default)}`"
            lines.append(f"| `{name}` | {values(field)} | {shown} | {field['description']} |")
    return "\n".join(lines)


def page() -> str:
    presets = "\n".join(
        f"- `{name}`: {', '.join(f'`{key}={value!r}`' for key, value in bundle.items())}"
        for name, bundle in PRESETS.items()
    )
    parts = (
        INTRODUCTION,
        section(
            "Reading an ontology",
            "For `load_ontology`, `subjects`, `cluster` and a collection.",
            OntologySettings,
        ),
        section(
            "Clustering", "For `cluster`, `describe` and a collection's runs.", ClusterSettings
        ),
        f"The presets are these settings:\n\n{presets}",
        section(
            "A collection's runs",
            "Besides those above. Ontology settings that are given hold for that run alone.",
            ClusteringRequest,
            ClusterSettings,
            OntologySettings,
        ),
        section(
            "The service",
            "For `ontodex serve`, also as `ONTODEX_NAME` variables. `ontodex.open` takes those "
            "from `base_iri` on.",
            ServerSettings,
        ),
    )
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(page())
