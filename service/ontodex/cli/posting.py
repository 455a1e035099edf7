"""`ontodex post`: reads files here, and sends their documents to a running service."""

from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote, urlsplit

import click
import orjson

from ontodex.cli.console import show_stage
from ontodex.cli.inputs import stream_documents, takes_files, without_none
from ontodex.cli.options import flags, given
from ontodex.errors import InvalidInput, OntodexError
from ontodex.index.requests import checked_name
from ontodex.settings import OntologySettings
from ontodex.web.settings import WebSettings, is_loopback

_USUAL_URL = "http://127.0.0.1:8000"
_REQUEST_BYTES = 32 << 20
_FIELDS = {"text_field": "text", "title_field": "title", "id_field": "id"}


class _Client:
    def __init__(self, url: str, collection: str, token: str | None) -> None:
        import requests

        base = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/api")
        try:
            host = urlsplit(base).hostname or ""
        except ValueError:
            raise InvalidInput(f"{url} is not a URL. Give one such as {_USUAL_URL}.") from None
        name = quote(checked_name("a collection", collection))
        self._base, self._collection = base, f"/api/collections/{name}"
        self._session = requests.Session()
        # A proxy from the environment would get the documents, and could not deliver them.
        self._session.trust_env = not is_loopback(host)
        self._session.headers["Prefer"] = "return=minimal"
        if token:
            WebSettings.parse({"token": token.strip()})  # A header cannot hold every character.
            self._session.headers["Authorization"] = f"Bearer {token.strip()}"

    def send(self, method: str, path: str, **options: Any) -> Any:
        url = self._base + self._collection + path
        try:
            reply = self._session.request(method, url, allow_redirects=False, **options)
        except (OSError, ValueError):
            raise OntodexError(
                f"Nothing answers at {self._base}. Start `ontodex serve`, or give its --url."
            ) from None
        if "json" not in reply.headers.get("Content-Type", ""):
            raise OntodexError(f"{url} answered {reply.status_code}, not as Ontodex does.")
        if not reply.ok:
            raise OntodexError(reply.json().get("detail", reply.reason))
        return reply.json()


@click.command()
@click.option("-c", "--collection", default="default", show_default=True)
@click.option("--ontology", multiple=True, help="First put the collection on this one, by name.")
@flags(OntologySettings, without=OntologySettings.model_fields.keys() - {"language"})
@click.option("--url", default=_USUAL_URL, show_default=True, envvar="ONTODEX_URL")
@click.option("--token", envvar="ONTODEX_TOKEN", show_envvar=True, help="If the service needs one.")
@takes_files
def post(files: tuple[str, ...], collection: str, ontology: tuple[str, ...], **values: Any) -> None:
    """Send FILES to a running service. All are read and checked before any is sent."""
    client = _Client(values["url"], collection, values["token"])
    with SpooledTemporaryFile(8 * _REQUEST_BYTES) as lines:
        count = 0
        for document in stream_documents(files, values):
            try:
                lines.write(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE))
            except OSError as error:
                raise OntodexError(
                    f"Cannot write a temporary file: {error.strerror}. Set TMPDIR to a folder "
                    "with room for the documents."
                ) from None
            count += 1
        names = {"ontology": without_none(ontology)} if ontology else {}
        if settings := names | given(values, OntologySettings):
            client.send("PUT", "", json=settings)
        lines.seek(0)
        created, replaced = _send(client, lines, count)
    show_stage("", 1)
    click.echo(f"{collection}: {created:,} created, {replaced:,} replaced")


def _send(client: _Client, lines: IO[bytes], count: int) -> tuple[int, int]:
    created = replaced = 0
    while body := lines.read(_REQUEST_BYTES) + lines.readline():
        show_stage("posting", (created + replaced) / count)
        headers = {"Content-Type": "application/x-ndjson"}
        try:
            reply = client.send("POST", "/documents", data=body, params=_FIELDS, headers=headers)
        except OntodexError as error:
            done = f" The first {created + replaced:,} are stored; posting them again is safe."
            raise OntodexError(f"{error}{done * bool(created + replaced)}") from None
        created, replaced = created + reply["created"], replaced + reply["replaced"]
    return created, replaced
