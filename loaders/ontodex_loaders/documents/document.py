"""What the readers return."""

from dataclasses import dataclass, field
from typing import Any

from ontodex_loaders.errors import LoadError


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str  # "" if there is none
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)  # plain JSON values


@dataclass(frozen=True)
class Fields:
    """The columns that hold each part of a document. None means "find it"."""

    text: str | None = None
    title: str | None = None
    id: str | None = None


DEFAULT_FIELDS = Fields()


@dataclass(frozen=True)
class Skipped:
    where: str  # a file, with its sheet, line or record if only that was left out
    cause: str


@dataclass(frozen=True)
class Batch:
    documents: list[Document]
    skipped: list[Skipped]
    guesses: list[str] = field(default_factory=list)  # a note for each text field that was guessed

    def notes(self) -> list[str]:
        """What was guessed, and what was left out."""
        return self.guesses + [f"Skipped {one.where}: {one.cause}" for one in self.skipped]


class NoText(LoadError):
    """A sound file with nothing to index, such as a picture. It does not stop other files."""
