from pathlib import Path

import pytest

from ontodex_loaders.errors import LoadError
from ontodex_loaders.files import read_paths

BOTH = ["2023/report.txt", "2024/report.txt"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in [*BOTH, ".git/config", "2023/.DS_Store"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def names(*paths):
    return [source.name for source in read_paths(paths)]


def test_a_folder_gives_its_visible_files_by_relative_path(folder):
    assert [(file.name, file.data.decode()) for file in read_paths([folder])] == [
        (name, name) for name in BOTH
    ]
    assert names("2023") == ["report.txt"]


def test_files_of_one_name_keep_just_enough_of_their_paths(folder):
    assert names(*(folder / name for name in BOTH)) == BOTH
    assert names("2023", "2024") == BOTH
    assert names(folder / BOTH[0]) == ["report.txt"]


def test_a_relative_path_is_kept_so_that_separate_posts_differ(folder):
    assert names("./2023/report.txt") + names("2024/report.txt") == BOTH


def test_a_file_given_twice_or_through_a_loop_of_links_is_read_once(folder):
    Path("2023/loop").symlink_to(folder)
    assert names(".", BOTH[0]) == BOTH


def test_a_missing_path_and_an_empty_folder_are_named(folder):
    with pytest.raises(LoadError, match=r"Cannot read nope\.txt: No such file"):
        names("nope.txt")
    Path("empty").mkdir()
    with pytest.raises(LoadError, match="empty holds no files"):
        names("empty")
