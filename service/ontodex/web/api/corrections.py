"""People's corrections of subjects and labels."""

from dataclasses import dataclass

from pydantic import Field

from ontodex.index.corrections.evaluation import SubjectScores
from ontodex.index.corrections.requests import CorrectionBatch
from ontodex.index.corrections.table import Correction
from ontodex.index.requests import Page, Paging
from ontodex.pipeline.annotation import SUBJECTS
from ontodex.settings import Settings
from ontodex.web.routing import Call, Routes

routes = Routes()


class Choice(Paging):
    document: str | None = Field(default=None, description="Only those of this document.")


class Judged(Settings):
    limit: int = Field(default=SUBJECTS, ge=1, le=1_000, description="Subjects per document.")


@dataclass(frozen=True)
class Made:
    corrections: list[Correction]


@routes("POST /collections/{c}/corrections", cost="long", creates=True)
def make_corrections(call: Call, c: str, body: CorrectionBatch) -> Made:
    """Accept, reject or add subjects, suppress labels, or add synonyms.

    A change to labels re-indexes the collection, as a swap does.
    """
    call.status = 201
    return Made(call.index.collection(c).correct(body.corrections, progress=call.progress))


@routes("GET /collections/{c}/corrections")
def list_corrections(call: Call, c: str, query: Choice) -> Page[Correction]:
    """List the corrections, oldest first."""
    return call.index.collection(c).corrections(**query.model_dump())


@routes("DELETE /collections/{c}/corrections/{correction}", cost="long")
def undo_correction(call: Call, c: str, correction: int) -> None:
    """Undo a correction."""
    call.index.collection(c).undo(correction, progress=call.progress)


@routes("GET /collections/{c}/evaluation", cost="long")
def evaluate_subjects(call: Call, c: str, query: Judged) -> SubjectScores:
    """Precision, recall and F1 of the automatic subjects, against the accepted ones."""
    return call.index.collection(c).evaluate(query.limit)
