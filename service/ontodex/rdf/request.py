"""What passes between the endpoint and its workers."""

from dataclasses import dataclass


class Damaged(Exception):
    """A derived store cannot be read, and must be rebuilt."""


@dataclass(frozen=True)
class Limits:
    memory_mb: float
    result_mb: float


@dataclass(frozen=True)
class Request:
    store: str  # the path of a checkpoint
    text: str
    media_types: tuple[str, str]  # for a table, and for a graph
    default_graphs: tuple[str, ...]
    named_graphs: tuple[str, ...]
    limits: Limits
