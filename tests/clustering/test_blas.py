from threadpoolctl import threadpool_info, threadpool_limits

from ontodex.clustering.blas import serial_blas


def threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_overlapping_callers_stay_serial_until_the_last_one_leaves():
    with threadpool_limits(2, "blas"):
        before, first, second = threads(), serial_blas(), serial_blas()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert threads() == [1] * len(before)
        assert threads() == before
