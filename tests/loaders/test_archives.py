import bz2
import gzip
import io
import lzma
import tarfile

import pytest

from loaders.documents.samples import xlsx, zipped
from ontodex_loaders import archives
from ontodex_loaders.archives import unpack
from ontodex_loaders.errors import LoadError, TooLarge
from ontodex_loaders.source import Source

FILES = {"2023/a.txt": b"first " * 200, "2024/é.txt": b"second " * 200}


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def unpacked(name, data):
    return {file.name: file.data for file in unpack(Source(name, data))}


PACKED = {
    "zip": zipped(FILES),
    "tar": tarred(FILES),
    "tar.gz": gzip.compress(tarred(FILES)),
    "tar.xz": lzma.compress(tarred(FILES)),
    "tar.bz2": bz2.compress(tarred(FILES)),
}


@pytest.mark.parametrize("kind", PACKED)
def test_archives_are_told_by_content(kind):
    assert unpacked("misleading.csv", PACKED[kind]) == FILES


@pytest.mark.parametrize("data", [b"", b"BZh is a word", b"x" * 256 + b"mustard", xlsx(a=[[1]])])
def test_plain_and_office_files_stay_whole(data):
    assert unpacked("a.zip", data) == {"a.zip": data}


def test_a_compressed_file_loses_its_suffix_and_keeps_every_stream():
    assert unpacked("a.ttl.GZ", gzip.compress(b"1") + gzip.compress(b"2")) == {"a.ttl": b"12"}


def test_a_nested_archive_lends_its_name_to_its_members():
    data = zipped({"x/in.zip": zipped({"a.txt.gz": gzip.compress(b"1")}), "a.txt": b"2"})
    assert unpacked("out.zip", data) == {"x/in.zip/a.txt": b"1", "a.txt": b"2"}


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_hidden_files_go_and_names_become_relative(pack):
    names = ["__MACOSX/a", ".git/config", "x/.DS_Store", "~$a.docx", "./a", "/b", "../c", "d\\e"]
    assert list(unpacked("x", pack(dict.fromkeys(names, b"1")))) == ["a", "b", "c", "d/e"]


def test_utf8_names_that_are_not_flagged_are_read():
    data = zipped({"cafXX.txt": b"1"}).replace(b"XX", "é".encode())
    assert list(unpacked("mac.zip", data)) == ["café.txt"]


@pytest.mark.parametrize("kind", PACKED)
@pytest.mark.parametrize("share", [0.2, 0.25, 0.3])
def test_a_cut_off_archive_is_refused(kind, share):
    with pytest.raises(LoadError, match="docs is cut off"):
        unpacked("docs", PACKED[kind][: int(len(PACKED[kind]) * share)])


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda data: zipped({"a": data})])
def test_unpacking_stops_at_the_size_limit(pack, monkeypatch):
    monkeypatch.setattr(archives, "FREE_BYTES", 1 << 20)
    assert len(unpack(Source("a", pack(bytes(1 << 20))))[0].data) == 1 << 20
    with pytest.raises(TooLarge, match="limit of 1 MiB"):
        unpacked("a", pack(bytes(3 << 20)))


def test_members_and_depth_are_limited(monkeypatch):
    data = b"core"
    for _ in range(archives.MAX_DEPTH):
        data = gzip.compress(data)
    assert unpacked("a", data) == {"a": b"core"}
    with pytest.raises(TooLarge, match="deep"):
        unpacked("a", gzip.compress(data))
    monkeypatch.setattr(archives, "MAX_MEMBERS", 1)
    with pytest.raises(TooLarge, match="more than 1 files"):
        unpacked("a", PACKED["zip"])
