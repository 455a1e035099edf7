"""What callers ask of an index: names, pages, and the settings that exist only here."""

import re
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import Field

from ontodex.errors import InvalidInput
from ontodex.settings import ClusterSettings, OntologySettings, Settings, Words

MAX_PAGE = 10_000
_NAME = re.compile(r"\w([\w. -]{0,98}\w)?")

_Item = TypeVar("_Item")


def checked_name(kind: str, name: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{str(name)[:100]!r} cannot name {kind}. Use up to 100 letters, digits, dots, "
            "hyphens and spaces, with a letter or digit at each end."
        )
    return name


class Paging(Settings):
    offset: int = Field(default=0, ge=0, lt=2**62, description="How many items to skip.")
    limit: int = Field(default=100, ge=0, le=MAX_PAGE, description="The most items to return.")


class ConceptFilter(Paging):
    q: str | None = Field(default=None, description="A word of a label starts with this.")
    iri: str | None = Field(default=None, description="Only this concept.")
    parent: str | None = Field(default=None, description="Only those directly under this IRI.")
    roots: bool = Field(default=False, description="Only those with no parent.")


@dataclass(frozen=True)
class Page(Generic[_Item]):
    total: int
    offset: int
    limit: int
    items: list[_Item]


def page_of(items: list[_Item], offset: int, limit: int) -> Page[_Item]:
    check_paging(offset, limit)
    return Page(len(items), offset, limit, items[offset : offset + limit])


def check_paging(offset: int, limit: int) -> None:
    Paging.parse({"offset": offset, "limit": limit})


class CollectionSettings(OntologySettings):
    """What is left out stays as it was, except that another ontology clears `keep`, `exclude`,
    `follow` and `label_language`.
    """

    ontology: Words | None = Field(
        default=None,
        description="An ontology's name, a list of names to combine, or null for words alone. "
        "A new collection starts on `wordnet`.",
    )

    def changes(self) -> dict[str, Any]:
        """The ontology settings that were given."""
        given = self.model_fields_set & OntologySettings.model_fields.keys()
        return {name: getattr(self, name) for name in given}


class ClusteringRequest(CollectionSettings, ClusterSettings):
    """A run's settings. Ontology settings that are given hold for this run only."""

    query: str | None = Field(default=None, description="Cluster only what this search finds.")
    publish: bool = Field(
        default=True,
        description="Make it the current clustering. A run over a search, or through another "
        "ontology than the collection's, never is.",
    )
    resume: bool = Field(
        default=True,
        description="If it repeats the current clustering's settings, carry on from those "
        "clusters unless a fresh start is clearly better.",
    )
    name: str | None = Field(default=None, max_length=200, description="A name to know it by.")

    def cluster_settings(self) -> ClusterSettings:
        return ClusterSettings.parse(self.model_dump(include=set(ClusterSettings.model_fields)))


class ClusteringChanges(Settings):
    """What is left out stays as it was."""

    publish: bool | None = Field(default=None, description="Whether it is the current clustering.")
    pinned: bool | None = Field(default=None, description="A pinned clustering is never pruned.")
    name: str | None = Field(default=None, max_length=200, description="Null removes the name.")
    labels: dict[int, str | None] = Field(
        default={}, description="Labels by cluster id. Null restores the automatic one."
    )


class IndexSettings(Settings):
    base_iri: str = Field(
        default="urn:ontodex:", description="What the IRIs of documents and clusters start with."
    )
    sparql_seconds: float = Field(default=30, gt=0, description="The time limit of one query.")
    sparql_memory_mb: float = Field(default=2048, gt=0, description="The memory for one query.")
    sparql_result_mb: float = Field(default=256, gt=0, description="The size limit of one answer.")
    sparql_workers: int = Field(default=4, ge=1, description="How many queries run at once.")
    parse_seconds: float = Field(default=300, gt=0, description="The time to read one upload.")
    parse_memory_mb: float = Field(default=4096, gt=0, description="The memory to read one upload.")
    max_jobs: int = Field(default=32, ge=1, description="How many jobs may wait or run.")
    keep_clusterings: int = Field(
        default=20,
        ge=1,
        description="How many clusterings a collection keeps, besides those that are current, "
        "pinned, named or relabelled.",
    )
