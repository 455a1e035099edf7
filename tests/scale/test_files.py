import json
import zipfile

import pyarrow
import pyarrow.parquet as parquet
import pytest
from click.testing import CliRunner

import ontodex
from ontodex.cli import inputs
from ontodex.cli.main import main
from ontodex_loaders.documents.document import Fields
from ontodex_loaders.documents.shards import list_shards
from servers import serving

pytestmark = pytest.mark.usefixtures("small_shards")


def rows(folder):
    return parquet.read_table(folder).to_pylist()


@pytest.mark.parametrize("size", [1, 3_000, 10**9])
def test_shards_hold_what_reading_at_once_gives(records, tmp_path, size):
    lines = [json.dumps(record) for record in records[:100]]
    (tmp_path / "a.jsonl").write_text("\r\n".join(lines) + "\n" * 3)
    (tmp_path / "b.jsonl").write_text(json.dumps(records[100:150], indent=1))
    table = pyarrow.Table.from_pylist(records[150:400])
    parquet.write_table(table, tmp_path / "c.parquet", row_group_size=110)
    with zipfile.ZipFile(tmp_path / "d.zip", "w") as packed:
        packed.writestr("note.txt", "Coffee is dear.")
    shards = list_shards([tmp_path], size)
    read = [one for shard in shards for one in shard.read(Fields(), False).documents]
    assert read == ontodex.read_documents(tmp_path)
    assert len(shards) > 8 or size == 10**9


def test_input_that_fits_gets_the_clusters_of_a_run_in_memory(records, archive, tmp_path):
    result = ontodex.cluster_files(archive, tmp_path / "out", 7, None)
    whole = ontodex.cluster(records, 7, None)
    written = rows(tmp_path / "out/assignments")
    assert [row["cluster"] for row in written] == whole.labels.tolist()
    assert [row["strength"] for row in written] == pytest.approx(whole.strengths, abs=1e-4)
    assert [one.size for one in result.clusters] == [one.size for one in whole.clusters]
    assert result.notes == []
    with pytest.raises(ontodex.InvalidInput, match="has files in it"):
        ontodex.cluster_files(archive, tmp_path / "out", 7, None)


def test_subjects_are_those_of_a_run_in_memory(records, archive, tmp_path):
    assert ontodex.subjects_of_files(archive, tmp_path, "commodities", 2) == len(records)
    expected = [
        {"id": one["id"], "rank": at, "concept": s.concept, "label": s.label, "score": s.score}
        for one, found in zip(records, ontodex.subjects(records, "commodities", 2), strict=True)
        for at, s in enumerate(found, 1)
    ]
    assert rows(tmp_path / "subjects") == expected != []


def test_the_command_places_all_from_a_sample_and_names_bad_lines(archive, tmp_path, small_sample):
    with archive.open("a") as file:
        file.write('{"id": "empty", "text": ""}\n{"text": oops}\n')
    command = ["cluster", str(archive), "-k", "4", "--ontology", "none", "--evaluate", "topic"]
    command += ["--format", "parquet", "-o", str(tmp_path / "out")]
    refused = CliRunner().invoke(main, command)
    assert refused.exit_code == 1
    assert "of archive.jsonl, line" in refused.stderr
    done = CliRunner().invoke(main, [*command, "--skip-bad"])
    assert "sample of 200 of the 1,201 documents. Then 1,200" in done.stderr
    assert "NMI 1.000" in done.stderr
    assert done.stderr.count("Skipped") == 1
    assert done.stdout.count(" 300 ") == 4
    assert rows(tmp_path / "out/assignments")[-1]["cluster"] is None


def test_a_large_post_is_checked_before_any_is_sent(records, archive, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "WHOLE_BYTES", 1_000)
    monkeypatch.setattr("ontodex.cli.posting._REQUEST_BYTES", 40_000)
    (tmp_path / "again.json").write_text('{"id": "d0000", "text": "Another text."}')
    with serving(tmp_path / "data") as api:
        command = ["post", "--url", api.url, "--ontology", "none", str(archive)]
        refused = CliRunner().invoke(main, [*command, str(tmp_path / "again.json")])
        assert "'d0000' is used twice" in refused.stderr
        assert not api.index.collection("default").exists()
        assert "1,200 created, 0 replaced" in CliRunner().invoke(main, command).stdout
        assert api.index.collection("default").get("d1199").text == records[-1]["text"]
