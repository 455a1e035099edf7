"""How a route is declared. Dispatch and the OpenAPI document both derive from the declaration.

A view is a plain function. It takes a `Call`, its path's variables, and `query` and `body` if it
annotates them with settings classes. It returns what its annotation says, or a `Download`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_type_hints

from ontodex.compute import Progress, lazy
from ontodex.index.catalogue import no_progress
from ontodex.index.index import Index
from ontodex.settings import Settings
from ontodex_loaders.source import Source

Need = Literal["nothing", "read", "write"]
# What waits behind what. A `long` call may also be sent as a job.
Cost = Literal["short", "query", "long"]

_View = TypeVar("_View", bound=Callable[..., Any])


@dataclass
class Call:
    """One request. A job holds it after the request has ended."""

    index: Index
    may_write: bool
    files: list[Source] = field(default_factory=list)
    minimal: bool = False  # `Prefer: return=minimal`
    progress: Progress = no_progress
    status: int = 200


@dataclass(frozen=True)
class Download:
    media_type: str
    body: bytes | Iterable[bytes]
    file_name: str | None = None


@dataclass(frozen=True)
class Route:
    method: str
    path: str  # under /api, as OpenAPI writes it
    view: Callable[..., Any]
    need: Need
    cost: Cost
    takes: Sequence[str]  # the media types of a body that is not settings
    gives: Sequence[str]  # the media types of a `Download`
    creates: bool  # it may answer 201
    reads: type[Settings] | None  # documents the query or form of a view that parses it itself

    @lazy
    def hints(self) -> dict[str, Any]:
        part = "query" if self.method == "GET" else "body"
        return get_type_hints(self.view) | ({part: self.reads} if self.reads else {})


class Routes(list[Route]):
    """The routes of one module."""

    def __call__(
        self,
        line: str,
        *,
        need: Need | None = None,
        cost: Cost = "short",
        takes: Sequence[str] = (),
        gives: Sequence[str] = (),
        creates: bool = False,
        reads: type[Settings] | None = None,
    ) -> Callable[[_View], _View]:
        """`line` is a method and a path. Any method but GET needs "write", unless `need` says."""
        method, path = line.split()

        def declare(view: _View) -> _View:
            needed = need or ("read" if method == "GET" else "write")
            self.append(Route(method, path, view, needed, cost, takes, gives, creates, reads))
            return view

        return declare
