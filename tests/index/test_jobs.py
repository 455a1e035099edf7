import threading
import time

import pytest

import ontodex


def ended(index, id):
    while (job := index.jobs.get(id)).status in ("queued", "running"):
        time.sleep(0.01)
    return job


def endless(started):
    def work(progress):
        while True:
            progress("working", 0.5)
            started.set()
            time.sleep(0.01)

    return work


def test_a_result_and_an_error_outlive_a_restart(news, index):
    good = index.jobs.submit("cluster", lambda report: news.cluster(k=6, progress=report).info())
    bad = index.jobs.submit("cluster", lambda report: news.cluster(k=0))
    ended(index, good.id), ended(index, bad.id)
    index.close()
    with ontodex.open(index.folder) as again:
        assert len(again.jobs.get(good.id).result["clusters"]) == 6
        assert again.jobs.get(bad.id).error.kind == "InvalidInput"


def test_a_running_job_reports_progress_and_can_be_cancelled(index):
    started = threading.Event()
    id = index.jobs.submit("wait", endless(started)).id
    started.wait()
    job = index.jobs.get(id)
    assert (job.status, job.stage, job.progress) == ("running", "working", 0.5)
    index.jobs.cancel(id)
    assert ended(index, id).status == "cancelled"
    with pytest.raises(ontodex.Conflict):
        index.jobs.cancel(id)


def test_a_full_queue_refuses_and_a_shutdown_interrupts(tmp_path):
    with ontodex.open(tmp_path, max_jobs=3) as index:
        ids = [index.jobs.submit("wait", endless(threading.Event())).id for _ in range(3)]
        with pytest.raises(ontodex.Busy, match="max_jobs"):
            index.jobs.submit("wait", print)
    with ontodex.open(tmp_path) as again:
        assert {again.jobs.get(id).status for id in ids} == {"interrupted"}
