"""Any value that a file or a caller supplies, as an id, a text or JSON metadata."""

import hashlib
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

import orjson

from ontodex_loaders.decoding import decode
from ontodex_loaders.documents.document import Document
from ontodex_loaders.errors import LoadError, TooLarge

MAX_CHARACTERS = 10_000_000
MAX_ID_CHARACTERS = 1_000
MAX_METADATA_BYTES = 10 << 20
MAX_NESTING = 32


def make_document(id: object, title: object, text: object, metadata: dict[Any, Any]) -> Document:
    """A checked document. With no id it gets a hash of its title, text and metadata."""
    title, text = _text(title, "title"), _text(text, "text")
    check_length(len(title) + len(text))
    metadata = _metadata(metadata) if metadata else {}
    name = _id(id)
    if not name:
        content = orjson.dumps([title, text, metadata], option=orjson.OPT_SORT_KEYS)
        name = hashlib.sha256(content).hexdigest()[:24]
    return Document(name, title, text, metadata)


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise TooLarge(f"the text is longer than {MAX_CHARACTERS:,} characters. Split it.")


def is_missing(value: object) -> bool:
    """None, or the NaN that data frames put in its place."""
    return value is None or (isinstance(value, float) and value != value)


def _text(value: object, part: str) -> str:
    if type(value) is str and value.isascii():
        return value
    if is_missing(value):
        return ""
    plain = _plain(value, depth=0)
    if isinstance(plain, list):
        return "\n\n".join(filter(None, (_text(item, part) for item in plain)))
    if isinstance(plain, dict):
        raise LoadError(f"the {part} is an object. Give a string or a list of strings.")
    return str(plain)


def _id(value: object) -> str:
    plain = value if type(value) is str and value.isascii() else _plain(value, depth=0)
    if type(plain) is not str:
        plain = _id_text(plain)
    if len(plain) > MAX_ID_CHARACTERS:
        raise TooLarge(f"the id is longer than {MAX_ID_CHARACTERS:,} characters. Shorten it.")
    return "" if plain.isspace() else plain


def _id_text(plain: object) -> str:
    if is_missing(plain):
        return ""
    if isinstance(plain, dict) and list(plain) == ["$oid"]:  # as MongoDB exports it
        plain = plain["$oid"]
    if isinstance(plain, bool | list | dict):
        raise LoadError(f"the id is {str(plain)[:40]}. Give a string or a number.")
    return str(int(plain) if isinstance(plain, float) and plain.is_integer() else plain)


def _metadata(fields: dict[Any, Any]) -> dict[str, Any]:
    # A round trip through orjson copies and checks ordinary metadata far faster than a walk.
    try:
        encoded = orjson.dumps(fields)
    except TypeError:
        encoded = b""
    if not encoded or encoded.count(b"[") + encoded.count(b"{") > MAX_NESTING:
        encoded = orjson.dumps(_plain(fields, depth=0))
    if len(encoded) > MAX_METADATA_BYTES:
        raise TooLarge(f"the metadata is larger than {MAX_METADATA_BYTES >> 20} MiB. Trim it.")
    metadata: dict[str, Any] = orjson.loads(encoded)
    return metadata


def _plain(value: Any, depth: int) -> Any:
    """The value in JSON's own types."""
    if isinstance(value, str):
        try:
            encoded = value.encode()
            return value if type(value) is str else encoded.decode()
        except UnicodeEncodeError:  # Half an emoji, left by a program that cut the text short.
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**64 else str(Decimal(value))
    if isinstance(value, float):
        return float(value)
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        if depth == MAX_NESTING:
            raise TooLarge(f"a field is nested more than {MAX_NESTING} deep. Flatten it.")
        if isinstance(value, Mapping):
            return {_plain(str(key), 0): _plain(item, depth + 1) for key, item in value.items()}
        items = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [_plain(item, depth + 1) for item in items]
    if isinstance(value, Decimal):
        return _plain(int(value), depth) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return decode(value, "a binary field")
    if not hasattr(value, "tolist"):
        return _plain(str(value), depth)
    return _plain(value.tolist(), depth)  # NumPy's scalars and arrays
