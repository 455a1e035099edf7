import pytest

from servers import serving
from thesauri import stories


@pytest.fixture
def api(tmp_path):
    with serving(tmp_path / "data") as client:
        yield client


@pytest.fixture
def news(api):
    """The same client, once the demo's stories are in `news`."""
    api.ok("PUT", "/collections/news", json={"ontology": "commodities"})
    api.ok("POST", "/collections/news/documents", json=stories())
    return api
