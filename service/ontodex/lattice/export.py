"""A context in Burmeister's format, and a lattice's line diagram in Graphviz's."""

import re

import numpy as np

from ontodex.lattice.context import Context
from ontodex.lattice.lattice import ConceptLattice

_LINE_BREAKS_AND_CONTROLS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
# Graphviz reads backslash escapes and HTML entities even in quoted labels.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def to_cxt(context: Context) -> str:
    """The .cxt file. It has no escapes, so a line break in a name becomes a space."""
    names = map(_one_line, [*context.objects, *context.attributes])
    rows = (row.tobytes().decode() for row in np.where(context.incidence, b"X", b"."))
    sizes = map(str, context.incidence.shape)
    return "\n".join(["B", "", *sizes, "", *names, *rows, ""])


def to_dot(lattice: ConceptLattice) -> str:
    """The line diagram with reduced labels: a node's own attributes, then its own objects."""
    context = lattice.context
    lines = ["digraph lattice {", "  rankdir=BT;", "  node [shape=box, style=rounded];"]
    lines.append("  edge [dir=none];")
    if lattice.is_iceberg:
        lines.append(f'  label="Iceberg: nodes with at least {lattice.min_support} objects";')
    for node in range(len(lattice)):
        names = [context.attributes[index] for index in lattice.own_attributes(node)]
        names += [f"[{context.objects[index]}]" for index in lattice.own_objects(node)]
        # A string for each line, as some Graphviz versions refuse one of more than 16 kB.
        label = '\\n" + "'.join(_one_line(name).translate(_DOT_ESCAPES) for name in names)
        lines.append(f'  {node} [label="{label}"{"" if names else ", shape=point"}];')
    lines += [f"  {lower} -> {upper};" for lower, upper in lattice.edges.tolist()]
    return "\n".join([*lines, "}", ""])


def _one_line(name: str) -> str:
    return _LINE_BREAKS_AND_CONTROLS.sub(" ", name)
