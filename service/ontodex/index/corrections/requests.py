"""What a person asks to have corrected."""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ontodex.index.requests import MAX_PAGE
from ontodex.settings import Settings

_NEEDS = {
    "accept": ("document", "concept"),
    "reject": ("document", "concept"),
    "suppress": ("label",),
    "synonym": ("label", "concept"),
}


class CorrectionRequest(Settings):
    action: Literal["accept", "reject", "suppress", "synonym"] = Field(
        description="`accept` also adds a subject that the text does not name."
    )
    document: str | None = Field(default=None, coerce_numbers_to_str=True, description="Its id.")
    concept: str | None = Field(
        default=None,
        description="An IRI, or a label that only one concept has. With `suppress`, it spares the "
        "label's other concepts.",
    )
    label: str | None = Field(
        default=None, max_length=200, description="The label to suppress, or the synonym."
    )
    by: str | None = Field(default=None, max_length=200, description="Who decided.")

    @field_validator("action", mode="before")
    @classmethod
    def _add_is_accept(cls, action: object) -> object:
        return "accept" if action == "add" else action

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        needs = _NEEDS[self.action]
        if not all((getattr(self, name) or "").strip() for name in needs):
            raise ValueError(f"{self.action!r} needs {' and '.join(map(repr, needs))}")
        if getattr(self, other := "label" if "document" in needs else "document") is not None:
            raise ValueError(f"{self.action!r} takes no {other!r}")
        return self


class CorrectionBatch(Settings):
    """All are made, or none. One may be sent on its own, and so may a page of listed ones."""

    corrections: tuple[CorrectionRequest, ...] = Field(min_length=1, max_length=MAX_PAGE)

    @model_validator(mode="before")
    @classmethod
    def _from_one(cls, values: Any) -> Any:
        if not isinstance(values, dict) or "corrections" in values:
            return values
        if not isinstance(items := values.get("items"), list):
            CorrectionRequest.parse(values)  # for a message that lists its fields
            return {"corrections": [values]}
        own = [one for one in items if isinstance(one, dict) and one.get("origin") != "document"]
        made = [one | {"concept": one.get("concept") or one.get("stated_concept")} for one in own]
        fields = CorrectionRequest.model_fields
        return {"corrections": [{name: one.get(name) for name in fields} for one in made]}
