"""Compressed files and archives, told by content and unpacked in memory within limits."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase, BytesIO
from typing import IO

from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source

MAX_BYTES = 1 << 30
FREE_BYTES = 128 << 20  # Below this, any compression ratio is accepted.
MAX_RATIO = 200
MAX_MEMBERS = 100_000
MAX_DEPTH = 5

_STREAMS: list[tuple[re.Pattern[bytes], Callable[[BytesIO], BufferedIOBase]]] = [
    (re.compile(rb"\x1f\x8b"), lambda packed: gzip.GzipFile(fileobj=packed)),
    (re.compile(rb"\xfd7zXZ\x00"), lzma.LZMAFile),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"), bz2.BZ2File),
]
_STREAM_SUFFIX = re.compile(r"\.(gz|gzip|xz|bz2)$", re.IGNORECASE)
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_TAR = (b"ustar\x00", b"ustar  \x00")
_PACKAGE_MARKS = {"[Content_Types].xml", "mimetype"}  # Office Open XML; OpenDocument and EPUB


class Allowance:
    """What may still be unpacked from `packed` bytes of input. One can serve a whole batch."""

    def __init__(self, packed: int) -> None:
        self.limit = min(MAX_BYTES, max(FREE_BYTES, MAX_RATIO * packed))
        self.bytes = self.limit
        self.members = MAX_MEMBERS

    def require(self, size: int, name: str) -> None:
        if size > self.bytes:
            raise TooLarge(
                f"{name} unpacks past the limit of {self.limit >> 20:,} MiB. "
                "Unpack it yourself, or split it."
            )

    def read(self, stream: IO[bytes] | BufferedIOBase, name: str) -> bytes:
        unpacked = BytesIO()
        while chunk := stream.read(1 << 20):
            self.require(len(chunk), name)
            self.bytes -= unpacked.write(chunk)
        return unpacked.getvalue()

    def count_member(self, name: str) -> None:
        self.members -= 1
        if self.members < 0:
            raise TooLarge(f"{name} holds more than {MAX_MEMBERS:,} files. Split it.")


def unpack(
    source: Source, *, prefixed: bool = False, allowance: Allowance | None = None
) -> list[Source]:
    """The plain files in `source`: itself, unless it is gzip, xz, bzip2, zip or tar.

    A compressed file loses its suffix. A member is named by its path in the archive, after the
    archive's own name if that is nested or `prefixed`. Office files stay whole.
    """
    return list(_unpack(source, prefixed, allowance or Allowance(len(source.data)), depth=0))


def is_hidden(part: str) -> bool:
    """Whether a file or folder of this name is an operating system's or an editor's own."""
    return part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini")


def part_names(source: Source) -> set[str]:
    """The paths inside a zip or an Office file; empty for anything else."""
    if not source.data.startswith(_ZIP):
        return set()
    with _intact(source.name), zipfile.ZipFile(BytesIO(source.data)) as archive:
        return set(archive.namelist())


def package_parts(source: Source, allowance: Allowance | None = None) -> list[Source]:
    """The parts of an Office file. Its readers set no limits, so this comes before them."""
    if not source.data.startswith(_ZIP):
        return []
    with _intact(source.name):
        return list(_zip_members(source, allowance or Allowance(len(source.data))))


def _unpack(source: Source, prefixed: bool, allowance: Allowance, depth: int) -> Iterator[Source]:
    opener = next((opener for magic, opener in _STREAMS if magic.match(source.data)), None)
    is_zip = source.data.startswith(_ZIP) and not _PACKAGE_MARKS & part_names(source)
    if not (opener or is_zip or source.data.startswith(_TAR, 257)):
        yield source
        return
    if depth == MAX_DEPTH:
        raise TooLarge(f"{source.name} is packed more than {MAX_DEPTH} deep. Unpack it yourself.")
    with _intact(source.name):
        if opener:
            data = allowance.read(opener(BytesIO(source.data)), source.name)
            inner = Source(_STREAM_SUFFIX.sub("", source.name), data)
            yield from _unpack(inner, prefixed, allowance, depth + 1)
            return
        for member in (_zip_members if is_zip else _tar_members)(source, allowance):
            parts = [
                part for part in re.split(r"[/\\]", member.name) if part not in ("", ".", "..")
            ]
            if not any(map(is_hidden, parts)):
                name = "/".join([source.name, *parts] if prefixed else parts)
                yield from _unpack(Source(name, member.data), True, allowance, depth + 1)


def _zip_members(source: Source, allowance: Allowance) -> Iterator[Source]:
    with zipfile.ZipFile(BytesIO(source.data)) as archive:
        allowance.require(sum(member.file_size for member in archive.infolist()), source.name)
        for member in archive.infolist():
            allowance.count_member(source.name)
            if member.flag_bits & 0x1:
                raise LoadError(f"{source.name} has a password. Unpack it yourself.")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile puts no bound on one read of its other methods.
                raise LoadError(
                    f"{source.name} is not compressed with Deflate. Unpack it yourself."
                )
            name = member.filename
            if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not name.endswith(("/", "\\")):
                yield Source(name, allowance.read(archive.open(member), source.name))


def _tar_members(source: Source, allowance: Allowance) -> Iterator[Source]:
    allowance.bytes += len(source.data)  # A tar does not compress, so its bytes count once.
    with tarfile.open(
        fileobj=BytesIO(source.data), mode="r:", encoding="utf-8", errors="backslashreplace"
    ) as archive:
        for member in archive:
            allowance.count_member(source.name)
            if (member.isfile() or member.islnk()) and (stream := archive.extractfile(member)):
                yield Source(member.name, allowance.read(stream, source.name))
        # tarfile takes a missing or damaged header for the end of the archive.
        if not source.data.startswith(bytes(tarfile.BLOCKSIZE), archive.offset):
            raise EOFError("no end-of-archive mark")


@contextmanager
def _intact(name: str) -> Iterator[None]:
    try:
        yield
    except LoadError:
        raise
    except (
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        ValueError,
        lzma.LZMAError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise LoadError(f"{name} is cut off or damaged ({error}). Get a fresh copy.") from error
