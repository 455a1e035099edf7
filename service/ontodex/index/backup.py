"""A backup is one SQLite file. Everything else in a data folder is derived from it."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from ontodex.errors import Conflict, InvalidInput, NotFound, StorageFailure
from ontodex.index.schema import APPLICATION_ID
from ontodex.index.store import FILE_NAME, Store, check_format, own


def backup(folder: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """Write the folder's state at one moment to a new file. The service may be running."""
    source, target = Path(folder) / FILE_NAME, Path(target)
    if not source.is_file():
        raise NotFound(f"{folder} is not a data folder: it has no {FILE_NAME}.")
    if target.exists():
        raise Conflict(f"{target} exists. Choose a new name, so that no backup is lost.")
    _copy(source, target)


def restore(
    source: str | os.PathLike[str], folder: str | os.PathLike[str], *, replace: bool = False
) -> None:
    """Make a data folder from a backup. With `replace`, the folder may hold another store."""
    source, folder = Path(source), Path(folder)
    if not source.is_file():
        raise NotFound(f"There is no backup file {source}.")
    _check(source)
    with own(folder):
        path, fresh = folder / FILE_NAME, folder / "restoring"
        if path.exists() and not replace:
            raise Conflict(f"{folder} holds data. Restore to a new folder, or ask to replace it.")
        _copy(source, fresh)
        # Derived files are keyed by revision, and the restored store will reuse those numbers.
        shutil.rmtree(folder / "derived", ignore_errors=True)
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        fresh.replace(path)
    Store(folder).close()


def _open(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))


def _check(path: Path) -> None:
    try:
        with _open(path) as database:
            query = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_quick_check"
            application, format, verdict = database.execute(query).fetchone()
    except sqlite3.Error as error:
        application, format, verdict = None, 0, str(error)
    if verdict != "ok" or application != APPLICATION_ID:
        cause = "it holds something else" if verdict == "ok" else verdict
        raise InvalidInput(f"{path} is not a whole Ontodex backup: {cause}.")
    check_format(path, format)


def _copy(source: Path, target: Path) -> None:
    """The target appears whole or not at all, and holds nothing that was deleted."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch, _open(source) as database:
            copy = Path(scratch) / FILE_NAME
            copy.touch(0o600)
            database.execute("VACUUM INTO ?", [str(copy)])
            with copy.open("rb+") as file:
                os.fsync(file.fileno())  # SQLite does not promise to.
            copy.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageFailure(f"Cannot copy {source} to {target}: {error}.") from None
