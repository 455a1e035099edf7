"""A real Dask scheduler and worker processes on loopback, started as docs/scale.md says."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
# By default, the scheduler asks a dead worker for its results for 30 s.
SETTINGS = {"ONTODEX_THREADS": "1", "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}


@contextmanager
def dask_cluster(folder, workers):
    """A client, and the workers' processes. With no nanny, one that is killed stays dead."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, processes = f"tcp://127.0.0.1:{port}", []

    def start(*arguments):
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
                env=os.environ | SETTINGS | {"DASK_TEMPORARY_DIRECTORY": str(folder)},
                stderr=subprocess.DEVNULL,
            )
        )

    try:
        start("scheduler", "--port", str(port))
        for _ in range(workers):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
