import multiprocessing
import threading
import time

import pytest

from ontodex.compute import in_parallel, spare_a_core, thread_count


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("ONTODEX_THREADS", "3")
    monkeypatch.setattr("ontodex.compute._spare_until", 0.0)


def meet():
    """Ends only if three threads work at once."""
    return sorted(in_parallel(threading.Barrier(3).wait, [10] * 3))


@pytest.mark.parametrize("bad", [0, 1, 49])
def test_an_error_on_any_thread_reaches_the_caller(bad):
    assert in_parallel(str, range(50)) == list(map(str, range(50)))
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda at: 1 / (at - bad), range(50))


def test_a_core_is_spared_only_for_a_while_and_never_the_last(monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now)
    spare_a_core()
    assert thread_count() == 2
    with monkeypatch.context() as patch:
        patch.setenv("ONTODEX_THREADS", "1")
        assert thread_count() == 1
    now += 1
    assert thread_count() == 3


def test_no_work_goes_on_after_an_error():
    together, caller, ended = threading.Barrier(3), threading.current_thread(), []

    def work(at):
        together.wait(10)
        if threading.current_thread() is caller:
            raise KeyError(at)
        time.sleep(0.1)
        ended.append(at)

    with pytest.raises(KeyError):
        in_parallel(work, range(9))
    assert len(ended) == 2


def test_a_call_gets_helpers_while_others_are_busy():
    together = threading.Barrier(3)

    def work(_):
        together.wait(10)
        found = meet()
        together.wait(10)
        return found

    assert in_parallel(work, range(3)) == [[0, 1, 2]] * 3


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_helpers_of_its_own():
    assert meet() == [0, 1, 2]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(meet) == [0, 1, 2]
