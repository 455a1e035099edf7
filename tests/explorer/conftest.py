import pytest

from browsers import STORIES, chromium, settle, watched
from servers import serving


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running, which must not outlive the tests that use it.
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as client:
        yield client


@pytest.fixture
def page(browser, service):
    with watched(browser, service.url) as opened:
        yield opened


@pytest.fixture
def visit(page, service):
    def go(route):
        page.goto("about:blank")
        page.goto(f"{service.url}/#/{route}")
        settle(page)

    return go


@pytest.fixture
def stories(service):
    """The demo stories in six clusters, as the collection `stories`."""
    collection = service.index.collection("stories", ontology="commodities")
    collection.add(STORIES, minimal=True)
    collection.cluster(6)
    yield collection
    collection.delete()
