"""The title in a file's properties."""

import re

_PLACEHOLDER = re.compile(
    r"(untitled|unknown|title|(word )?document)[ -]?\d*|microsoft \w+ - .*|powerpoint presentation"
    r"|.*\.(docx?|dvi|indd|odt|pdf|pptx?|qxd|rtf|tex|txt)",
    re.IGNORECASE,
)


def stated_title(title: str) -> str:
    """The title, or "" if it is only what the authoring program filled in."""
    title = " ".join(title.replace("\0", "").split())
    return "" if _PLACEHOLDER.fullmatch(title) else title
