import os
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Apart from the user's own cache, and shared with child processes and later runs.
    os.environ["ONTODEX_CACHE"] = str(config.rootpath / ".pytest_cache" / "ontodex")


def _folder(path, remedy):
    if path and Path(path).is_dir():
        return Path(path)
    if os.environ.get("CI"):
        pytest.fail(remedy)
    pytest.skip(remedy)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, thesauri and contexts."""
    return _folder(os.environ.get("ONTODEX_TEST_DATA"), "Set ONTODEX_TEST_DATA to the public data.")


@pytest.fixture(scope="session")
def princeton():
    """WordNet's own database files."""
    return _folder("/usr/share/wordnet", "Install wordnet-base and wordnet-sense-index.")


@pytest.fixture
def benchmark_module(data, request, monkeypatch):
    """Imports a benchmark, so that tests and published figures read the data in one way."""
    monkeypatch.syspath_prepend(request.config.rootpath / "benchmarks")
    return import_module
