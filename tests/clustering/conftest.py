from importlib import import_module

import pytest


@pytest.fixture
def benchmark_module(data, request, monkeypatch):
    """Imports a benchmark, so that tests and published figures read the data in one way."""
    monkeypatch.syspath_prepend(request.config.rootpath / "benchmarks")
    return import_module


@pytest.fixture
def corpora(benchmark_module):
    return benchmark_module("corpora")


@pytest.fixture
def reuters(corpora):
    return corpora.read_labelled("reuters-paper")
