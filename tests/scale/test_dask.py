import pyarrow.parquet as parquet
import pytest
from click.testing import CliRunner

import ontodex
from ontodex.cli.main import main
from schedulers import dask_cluster


@pytest.mark.usefixtures("small_shards", "small_sample")
def test_workers_give_what_one_process_does_though_one_is_killed(archive, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    settings = {"k": 6, "ontology": "commodities", "focus": 0.3}
    ontodex.cluster_files(archive, here, **settings)
    ontodex.subjects_of_files(archive, here, "commodities")
    with dask_cluster(tmp_path, 2) as (client, workers):

        def kill_midway(stage, share):
            if stage == "placing the documents" and share > 0.6:
                workers[0].kill()

        ontodex.cluster_files(archive, there, client=client, progress=kill_midway, **settings)
        assert workers[0].wait(10) != 0
        command = ["subjects", str(archive), "--ontology", "commodities", "--format", "parquet"]
        command += ["--scheduler", client.scheduler.address, "-o", str(there)]
        assert CliRunner().invoke(main, command).exit_code == 0
        with pytest.raises(ontodex.InvalidInput, match="no field is called 'body'"):
            ontodex.cluster_files(archive, client=client, text_field="body", **settings)
    for name in ("assignments", "subjects"):
        assert parquet.read_table(there / name) == parquet.read_table(here / name)
    assert (there / "model.zip").read_bytes() == (here / "model.zip").read_bytes()
