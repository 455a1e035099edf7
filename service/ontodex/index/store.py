"""The SQLite database that holds everything that cannot be derived."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import AcquireReturnProxy, FileLock, Timeout

from ontodex.errors import Conflict, StorageFailure
from ontodex.index.schema import APPLICATION_ID, FORMAT, MIGRATIONS

FILE_NAME = "ontodex.sqlite"

Database = sqlite3.Connection

_STORAGE_CODES = {
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_READONLY,
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def own(folder: Path) -> "AcquireReturnProxy[Any]":
    """Make the folder if need be, and keep other processes out of it until this is released."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return FileLock(folder / "lock", thread_local=False).acquire(timeout=0)
    except Timeout:
        raise Conflict(
            f"The data folder {folder} is open elsewhere. Close that index, or use its "
            "HTTP service."
        ) from None
    except OSError as error:
        raise StorageFailure(f"Cannot use {folder} as a data folder: {error}.") from None


def check_format(path: Path, found: int) -> None:
    if found > FORMAT:
        raise StorageFailure(
            f"{path} has format {found}, and this Ontodex reads up to format {FORMAT}. "
            "Upgrade Ontodex."
        )


class Store:
    """One writer and any number of readers, from any thread. One process may have it open."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._write_lock = threading.Lock()
        self._idle: list[Database] = []
        self._closed = False
        self._owner = own(folder).lock
        try:
            with self._clear_errors():
                self._writer = self._connect()
                try:
                    self._migrate()
                except BaseException:
                    self._writer.close()  # which rolls back a migration that failed
                    raise
        except BaseException:
            self._owner.release()
            raise

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """A snapshot, taken at its first query, that later writes do not change."""
        with self._clear_errors():
            try:
                database = self._idle.pop()
            except IndexError:
                database = self._connect()
            database.execute("BEGIN")
            try:
                yield database
            finally:
                database.rollback()
                self._idle.append(database)
                if self._closed:
                    self._close_idle()

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction that is on disk when the block ends, or else has no effect."""
        with self._write_lock, self._clear_errors(), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def close(self) -> None:
        with self._write_lock:
            self._closed = True
            self._close_idle()
            self._writer.close()
            self._owner.release()

    def _close_idle(self) -> None:
        idle, self._idle = self._idle, []
        for database in idle:
            database.close()

    def _connect(self) -> Database:
        database = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        database.executescript(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            "PRAGMA journal_size_limit = 67108864;"
        )
        return database

    def _migrate(self) -> None:
        application, found, tables = self._writer.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != APPLICATION_ID:
            raise StorageFailure(f"{self.path} is another program's database. Move it away.")
        check_format(self.path, found)
        self._writer.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(MIGRATIONS[found:], found + 1):
            self._writer.executescript(
                f"BEGIN; {script} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {number}; COMMIT;"
            )

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        if self._closed:
            raise Conflict("The index is closed. Open it again with ontodex.open.")
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _STORAGE_CODES:
                raise
            raise StorageFailure(
                f"The store cannot be used: {error}. Nothing was changed. Check that the data "
                "folder is writable and has room, or restore a backup if it is damaged."
            ) from error
