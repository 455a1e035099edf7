import pytest


@pytest.fixture
def corpora(benchmark_module):
    return benchmark_module("corpora")


@pytest.fixture
def reuters(corpora):
    return corpora.read_labelled("reuters-paper")
