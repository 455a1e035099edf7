"""Long calls that run in the background, report progress and can be cancelled."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

import orjson

from ontodex.compute import Progress
from ontodex.errors import Busy, Cancelled, Conflict, NotFound, OntodexError
from ontodex.index.store import Database, Store, now

Status = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]

_THREADS = 2
_KEPT = 200  # finished jobs
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobError:
    kind: str  # the name of a class in `ontodex.errors`
    detail: str


@dataclass(frozen=True)
class Job:
    """An interrupted job was stopped by a shutdown or a crash. Its work is all stored, or none."""

    id: str
    task: str
    created: str
    status: Status
    stage: str | None = None
    progress: float = 0.0
    result: Any = None  # what the call would have returned, as JSON values
    error: JobError | None = None


@dataclass
class _Live:
    future: Future[None] | None = None
    stage: str | None = None
    progress: float = 0.0
    stop: Status | None = None


def forget_title(database: Database, title: str) -> None:
    """Blank a deleted document's title in the kept results."""
    database.execute(
        "UPDATE jobs SET outcome = CAST(replace(CAST(outcome AS TEXT), ?1, ?2) AS BLOB)"
        " WHERE status = 'done' AND instr(CAST(outcome AS TEXT), ?1)",
        ['"title":' + orjson.dumps(title).decode(), '"title":""'],
    )


def forget_collection(database: Database, name: str) -> None:
    """Drop the finished jobs that worked on a deleted collection, or that report on it."""
    database.execute(
        "DELETE FROM jobs WHERE status IN ('done', 'failed')"
        " AND (instr(task || '/', ?) OR instr(CAST(outcome AS TEXT), ?))",
        [f"/collections/{name}/", '"collection":' + orjson.dumps(name).decode()],
    )


class Jobs:
    def __init__(self, store: Store, limit: int) -> None:
        self._store, self._limit = store, limit
        self._pool = ThreadPoolExecutor(_THREADS, "ontodex-job")
        self._lock = threading.Lock()
        self._live: dict[str, _Live] = {}

    def __len__(self) -> int:
        """How many wait or run."""
        return len(self._live)

    def submit(self, task: str, work: Callable[[Progress], Any]) -> Job:
        """`work` must call its argument now and then, and before it stores anything."""
        id, live = uuid4().hex, _Live()
        with self._lock:
            if len(self._live) >= self._limit:
                raise Busy(f"{self._limit} jobs are waiting, which is max_jobs. Try again later.")
            self._live[id] = live
        try:
            with self._store.writing() as database:
                # The row says what is true if this process never gets to finish the job.
                query = "INSERT INTO jobs VALUES (?, ?, ?, 'interrupted', NULL)"
                row = database.execute(query, [id, task, now()]).lastrowid or 0
                database.execute("DELETE FROM jobs WHERE rowid <= ?", [row - _KEPT - self._limit])
            live.future = self._pool.submit(self._run, id, live, work)
        except BaseException:
            del self._live[id]
            raise
        return self.get(id)

    def get(self, id: str) -> Job:
        live = self._live.get(id)  # Read first: a job leaves `_live` only after its row is final.
        with self._store.reading() as database:
            query = "SELECT task, created, status, outcome FROM jobs WHERE id = ?"
            row = database.execute(query, [id]).fetchone()
        if row is None:
            raise NotFound(f"No job {id!r}. Only the latest {_KEPT} are kept.")
        task, created, status, outcome = row
        if status == "done":
            return Job(id, task, created, "done", None, 1.0, orjson.loads(outcome))
        if status == "interrupted" and live:
            doing: Status = "running" if live.stage else "queued"
            return Job(id, task, created, doing, live.stage, round(live.progress, 3))
        return Job(id, task, created, status, error=outcome and JobError(**orjson.loads(outcome)))

    def cancel(self, id: str) -> Job:
        """A running job stops at its next report, unless it is already storing its result."""
        if (live := self._live.get(id)) is None:
            raise Conflict(f"The job has already ended: it is {self.get(id).status}.")
        live.stop = "cancelled"
        if live.future and live.future.cancel():
            self._finish(id, "cancelled", None)
        return self.get(id)

    def interrupt(self) -> None:
        for live in list(self._live.values()):
            live.stop = live.stop or "interrupted"

    def close(self) -> None:
        self.interrupt()
        self._pool.shutdown(cancel_futures=True)

    def _run(self, id: str, live: _Live, work: Callable[[Progress], Any]) -> None:
        def progress(stage: str, share: float) -> None:
            if live.stop:
                raise Cancelled("The job was cancelled, and changed nothing.")
            live.stage, live.progress = stage, max(live.progress, share)

        status: Status = "failed"
        outcome: bytes | None
        try:
            progress("starting", 0.0)
            outcome = orjson.dumps(work(progress), option=orjson.OPT_NON_STR_KEYS)
            status = "done"
        except OntodexError as error:
            status = live.stop or "failed"
            outcome = (
                None if live.stop else orjson.dumps(JobError(type(error).__name__, str(error)))
            )
        except Exception:
            _log.exception("Job %s failed", id)
            outcome = orjson.dumps(JobError("InternalError", "See the service's log."))
        self._finish(id, status, outcome)

    def _finish(self, id: str, status: Status, outcome: bytes | None) -> None:
        try:
            with self._store.writing() as database:
                query = "UPDATE jobs SET status = ?, outcome = ? WHERE id = ?"
                database.execute(query, [status, outcome, id])
        finally:
            self._live.pop(id, None)
