import sqlite3
from contextlib import closing

import pytest

import ontodex


def test_a_second_opener_gets_a_clear_message(index):
    with pytest.raises(ontodex.Conflict, match="open elsewhere"):
        ontodex.open(index.folder)


def test_a_newer_format_is_refused_by_number(index):
    index.close()
    with closing(sqlite3.connect(index.folder / "ontodex.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ontodex.StorageFailure, match="format 99"):
        ontodex.open(index.folder)


def test_a_file_that_is_no_store_is_refused_and_left_alone(tmp_path):
    (tmp_path / "ontodex.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ontodex.StorageFailure):
        ontodex.open(tmp_path)
    assert (tmp_path / "ontodex.sqlite").read_bytes() == b"not a database" * 100


def test_a_full_disk_gives_a_clear_error_and_loses_nothing(news, index):
    with index.state.store.writing() as database:
        database.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size.
    with pytest.raises(ontodex.StorageFailure, match="full"):
        news.add([{"id": n, "text": "wheat " * 5000} for n in range(20)])
    assert len(news) == 90
    index.close()
    with ontodex.open(index.folder) as again:
        assert again.collection("news").documents().total == 90
