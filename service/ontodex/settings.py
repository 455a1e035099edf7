"""Every setting, declared once with its range, default and help.

Validation, command-line flags, the OpenAPI document and the reference page derive from here.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ontodex.errors import InvalidInput

Language = Literal["da", "de", "en", "es", "fi", "fr", "it", "nl", "no", "pt", "ru", "sv", "tr"]
Method = Literal["bisecting", "agglomerative"]
Linkage = Literal["average", "complete", "single", "ward"]
Preset = Literal["hotho", "breaux"]

MAX_CLUSTERS = 5_000
_MOST_FAULTS = 5  # that one error names


def _listed(value: object) -> object:
    """A lone value counts as a list of one, and a set has a fixed order."""
    if isinstance(value, set | frozenset):
        return sorted(value)
    return [value] if isinstance(value, str | Mapping) else value


Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, with an error that names each bad setting."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise InvalidInput(" ".join(_explain(error, cls.model_fields))) from None


def _explain(error: ValidationError, known: Iterable[str]) -> Iterable[str]:
    faults = error.errors()
    for fault in faults[:_MOST_FAULTS]:
        name = ".".join(map(str, fault["loc"]))
        if fault["type"] == "too_short" and len(faults) > 1:  # as its faulty items were dropped
            continue
        if fault["type"] == "extra_forbidden" and len(fault["loc"]) > 1:
            yield f"{name.rpartition('.')[0]} takes no {fault['loc'][-1]!r}."
        elif fault["type"] == "extra_forbidden":
            yield f"There is no setting {name!r}. The settings are: {', '.join(known)}."
        else:
            message = fault["msg"].removeprefix("Value error, ").rstrip(".")
            yield f"Bad setting {name!r}: {message}." if name else f"{message}."


class FileSettings(Settings):
    """How files become documents."""

    text_field: str | None = Field(default=None, description="The column that holds the text.")
    title_field: str | None = Field(default=None, description="The column that holds the title.")
    id_field: str | None = Field(default=None, description="The column that holds the id.")
    skip_bad: bool = Field(
        default=False, description="Leave out bad records and files, and list them."
    )


class Link(Settings):
    """A relation that expansion follows."""

    relation: str = Field(
        default="broader", description="`broader`, `part-of`, or a property by IRI or by name."
    )
    depth: int | None = Field(
        default=None, ge=0, description="The most steps along it. Default: all."
    )
    decay: float = Field(
        default=1.0, gt=0, le=1, description="What each step multiplies a weight by."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"relation": value} if isinstance(value, str) else value


class OntologySettings(Settings):
    """How an ontology is read. A collection keeps one set of these."""

    language: Language = Field(default="en", description="The language of the documents.")
    label_language: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z]{2,3}(-[A-Za-z]{4})?(-([A-Za-z]{2}|[0-9]{3}))?$",
        description="Show concepts by their labels in this language of the ontology.",
    )
    stop_words: Words | None = Field(
        default=None, description="Words to ignore, in place of the language's own list."
    )
    keep: Words = Field(default=(), description="Use only these branches, by IRI or label.")
    exclude: Words = Field(default=(), description="Leave out these branches, by IRI or label.")
    follow: Annotated[tuple[Link, ...], BeforeValidator(_listed)] = Field(
        default=(Link(),),
        description="The relations that expansion follows, each with depth and decay.",
    )


class MatchSettings(Settings):
    """How text becomes words and concepts."""

    matching: Literal["lemma", "stem"] = Field(
        default="lemma",
        description="Compare labels with text by lemma or by stem. Lemmas need English.",
    )
    stemmer: Literal["snowball", "porter"] = Field(
        default="snowball", description="The stemmer for English."
    )
    phrases: bool = Field(default=True, description="Match labels of several words.")
    senses: Literal["context", "first"] = Field(
        default="context",
        description="Settle an ambiguous word by case, part of speech and the text's other "
        "concepts, or always take its first noun sense.",
    )


class VectorSettings(MatchSettings):
    """How words and concepts are weighted."""

    focus: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The weight of concepts against plain words. Default: learnt from the "
        "documents for WordNet, moderate for a large thesaurus, and high for a small ontology, "
        "which then leaves unplaced the documents that it does not touch.",
    )
    depth: int | None = Field(
        default=None, ge=0, description="The most steps of expansion. Default: all."
    )
    decay: float | None = Field(
        default=None,
        gt=0,
        le=1,
        description="What each step of expansion multiplies a weight by. Default: to suit the "
        "ontology.",
    )
    min_count: int = Field(
        default=1, ge=1, description="Drop words that occur fewer times than this."
    )
    tf: Literal["log", "raw"] = Field(
        default="log", description="Damp repeated terms, or count them."
    )
    idf: Literal["smooth", "plain"] = Field(
        default="smooth",
        description="`plain` is log(N / df), which a term in every document makes zero.",
    )
    title_weight: float = Field(
        default=1.5, gt=0, le=100, description="How many times a word in the title counts."
    )


class ClusterSettings(VectorSettings):
    """One clustering run."""

    k: int | None = Field(
        default=None, ge=1, le=MAX_CLUSTERS, description="The number of clusters. Default: chosen."
    )
    preset: Preset | None = Field(
        default=None, description="A paper's settings. Settings given beside it override it."
    )
    method: Method = Field(default="bisecting", description="The back end.")
    linkage: Linkage = Field(
        default="ward", description="How `agglomerative` compares two clusters."
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        description="With `agglomerative`, stop merging above this dissimilarity.",
    )
    split: Literal["best", "largest"] = Field(
        default="best",
        description="How `bisecting` goes on. `best` makes the split that gains most, and merges "
        "back from too many clusters. `largest` splits the largest cluster from one random start.",
    )
    topical: bool = Field(
        default=True, description="Weight terms by how well they mark a topic in these documents."
    )
    dimensions: int | None = Field(
        default=None,
        ge=0,
        le=1_000,
        description="Cluster in a space of this rank, or with 0 on the terms themselves. "
        "Default: to suit k.",
    )
    refine: bool = Field(
        default=True,
        description="End by moving documents to the clusters whose terms explain them best. Off "
        "by default where a linkage or a threshold is given.",
    )
    blend: float = Field(
        default=0.5, ge=0, le=1, description="The weight of the caller's `vectors` against terms."
    )
    seed: int = Field(
        default=0, ge=0, lt=2**32, description="Equal input and seed give an equal result."
    )
    fold: bool = Field(
        default=True,
        description="Leave out of descriptions the ancestors that add nothing to a child.",
    )
    theta: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="Terms above this weight in a unit centroid describe a cluster. "
        "Default: chosen.",
    )
    exclude_labels: Words = Field(
        default=(), description="Words, labels or IRIs to keep out of labels."
    )
    min_support: int = Field(
        default=0, ge=0, description="Keep only the lattice nodes with at least this many clusters."
    )
    max_nodes: int = Field(
        default=2_000, ge=2, le=100_000, description="A lattice with more nodes becomes an iceberg."
    )

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        # `None` means "not given" wherever it is not a value of its own.
        fields = cls.model_fields
        given = {
            name: value
            for name, value in values.items()
            if value is not None or name not in fields or fields[name].default is None
        }
        merges = "linkage" in given or given.get("threshold") is not None
        implied = {"method": "agglomerative", "refine": False} if merges else {}
        return implied | PRESETS.get(str(given.get("preset")), {}) | given

    @model_validator(mode="after")
    def _check_threshold(self) -> Self:
        if self.threshold is not None and self.method != "agglomerative":
            raise ValueError("`threshold` needs method='agglomerative'")
        if self.threshold is not None and self.k is not None:
            raise ValueError("Give `k` or `threshold`, not both")
        return self


_PAPERS = {
    "stemmer": "porter",
    "senses": "first",
    "focus": 1.0,
    "decay": 1.0,
    "tf": "raw",
    "idf": "plain",
    "title_weight": 1.0,
    "fold": False,
    "split": "largest",
    "topical": False,
    "dimensions": 0,
    "refine": False,
}
PRESETS: dict[str, dict[str, Any]] = {
    "hotho": _PAPERS
    | {"phrases": False, "min_count": 5, "depth": 4, "method": "bisecting", "theta": 0.07},
    "breaux": _PAPERS | {"matching": "stem", "method": "agglomerative", "linkage": "average"},
}
