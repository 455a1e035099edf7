"""A file's name and bytes, wherever they came from."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    name: str  # a relative path with forward slashes; never opened, and possibly misleading
    data: bytes = field(repr=False)
