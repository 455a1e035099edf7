"""Jobs, and the state of the service."""

from dataclasses import dataclass
from importlib.metadata import version

from werkzeug.exceptions import ServiceUnavailable

from ontodex.index.jobs import Job
from ontodex.web.routing import Call, Routes

routes = Routes()


@dataclass(frozen=True)
class Health:
    status: str


@dataclass(frozen=True)
class About:
    version: str
    may_write: bool  # with the token that was sent, if one is needed


@routes("GET /jobs/{job}")
def get_job(call: Call, job: str) -> Job:
    """A job's progress and, once it is done, its result."""
    return call.index.jobs.get(job)


@routes("DELETE /jobs/{job}")
def cancel_job(call: Call, job: str) -> Job:
    """Cancel a job. It then changes nothing."""
    return call.index.jobs.cancel(job)


@routes("GET /about")
def about(call: Call) -> About:
    """The version, and what the caller may do."""
    return About(version("ontodex"), call.may_write)


@routes("GET /health", need="nothing")
def health(call: Call) -> Health:
    """Whether the process is answering."""
    return Health("ok")


@routes("GET /ready", need="nothing")
def ready(call: Call) -> Health:
    """Whether the store can be read, and the collections' ontologies are loaded."""
    if not call.index.is_ready():
        raise ServiceUnavailable("The collections' ontologies are still loading.")
    return Health("ready")
