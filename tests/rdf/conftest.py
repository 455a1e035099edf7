import pytest

from ontodex.rdf.endpoint import Endpoint
from rdf.newsroom import news


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """An endpoint and a view for tests that only read."""
    endpoint = Endpoint(tmp_path_factory.mktemp("rdf"))
    yield endpoint, news()
    endpoint.close()


@pytest.fixture
def start(tmp_path):
    """Starts an endpoint on this test's folder, closing the one before."""
    started = []

    def start(**options):
        for endpoint in started:
            endpoint.close()
        started.append(Endpoint(tmp_path, **options))
        return started[-1]

    yield start
    started[-1].close()
