"""`ontodex serve` and `ontodex demo`."""

import logging
import socket
import tempfile
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import click

from ontodex.cli.console import say, show_progress
from ontodex.cli.options import flags, given
from ontodex.web.settings import ServerSettings

if TYPE_CHECKING:
    from ontodex.index.index import Index

_DEMO_RUNS = {"vehicles": 3, "commodities": 6}


@click.command()
@flags(ServerSettings, environment=True)
def serve(**values: Any) -> None:
    """Run the HTTP service and the explorer. The log goes to standard error, as JSON lines."""
    settings = ServerSettings.parse(given(values, ServerSettings))
    from ontodex.web import server
    from ontodex.web.monitoring import JsonLines

    show_progress(JsonLines())
    server.serve(settings, lambda url: _announce(settings, url))


@click.command()
@flags(ServerSettings, environment=True)
def demo(**values: Any) -> None:
    """Cluster 90 model-written news stories under two ontologies, and keep serving them.

    Unless told otherwise, it uses a temporary data folder, and another port if 8000 is taken.
    """
    from ontodex.web import server

    show_progress()
    logging.getLogger("ontodex.requests").setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory(prefix="ontodex-demo-") as folder:
        defaults = {"data": folder} | ({} if _is_free(ServerSettings()) else {"port": 0})
        settings = ServerSettings.parse(defaults | given(values, ServerSettings))
        server.serve(settings, lambda url: _announce(settings, url), prepare=_show_stories)


def _show_stories(index: "Index") -> None:
    from ontodex.cli.rendering import cluster_table
    from ontodex_loaders.source import Source

    stories = files("ontodex.cli") / "demo-stories.jsonl"
    collection = index.collection("demo", ontology=next(iter(_DEMO_RUNS)))
    collection.add(Source(stories.name, stories.read_bytes()), minimal=True)
    for ontology, k in _DEMO_RUNS.items():
        say(f"Clustering {len(collection)} model-written stories under {ontology}...")
        if collection.info().current:  # A swap would rerun it, with the other ontology's k.
            collection.clustering().update(publish=False)
        collection.use(ontology)
        clusters = collection.cluster(k, name=f"by {ontology}").clusters
        click.echo(f"\nUnder the {ontology} ontology:\n{cluster_table(clusters)}")


def _announce(settings: ServerSettings, url: str) -> None:
    if settings.needs_token and not settings.token:
        click.echo(f"Requests need the token in {settings.data.absolute() / 'token'}")
    if settings.public_url:
        click.echo(f"Public address: {settings.public_url}")
    click.echo(f"Ontodex is running. Ctrl-C stops it, and /api/docs lists the API. Open {url}/")


def _is_free(settings: ServerSettings) -> bool:
    try:
        socket.create_server((settings.host, settings.port)).close()
    except OSError:
        return False
    return True
