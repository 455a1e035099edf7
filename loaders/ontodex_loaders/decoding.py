"""Bytes to text."""

from charset_normalizer import from_bytes

from ontodex_loaders.errors import LoadError


def decode(data: bytes, name: str = "The file") -> str:
    """Read UTF-8, UTF-16 or UTF-32 with a byte-order mark, or Windows-1252. Drops the mark."""
    # Statistics on a short file often favour the wrong code page. With a one-character sample and
    # few candidates, the mark decides, then valid UTF-8, and a large file costs one pass.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise LoadError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)
