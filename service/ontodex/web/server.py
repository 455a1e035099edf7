"""Runs the application on waitress, until a signal asks it to stop."""

import logging
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ErrorTask
from waitress.utilities import Error

from ontodex.errors import Conflict
from ontodex.index.index import Index
from ontodex.index.requests import IndexSettings
from ontodex.web import problems
from ontodex.web.app import create_app
from ontodex.web.settings import ServerSettings

GRACE_SECONDS = 30
_SPARE_THREADS = 16  # for short calls, while the slow ones hold `max_calls`
_log = logging.getLogger(__name__)


class _ProblemTask(ErrorTask):  # type: ignore[misc]
    """Waitress refuses some requests before the application sees them."""

    def execute(self) -> None:
        error, limit = self.request.error, self.channel.adj.max_request_body_size
        details = {413: problems.too_large(limit / 2**20), 507: problems.NO_ROOM}
        detail = details.get(error.code, f"{error.reason}.")
        body = problems.problem_body(error.code, detail)
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", problems.MEDIA_TYPE))
        self.set_close_on_finish()
        self.write(body)


class _NoRoom(Error):  # type: ignore[misc]
    code, reason = 507, "Insufficient Storage"


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    def received(self, data: bytes) -> int:
        try:
            return int(super().received(data))
        except OSError:  # A large body waits in a temporary file.
            self.error, self.completed = _NoRoom(""), True
            return len(data)


class _Channel(HTTPChannel):  # type: ignore[misc]
    error_task_class, parser_class = _ProblemTask, _Parser


class _Server(TcpWSGIServer):  # type: ignore[misc]
    channel_class = _Channel


def serve(
    settings: ServerSettings,
    ready: Callable[[str], None],
    prepare: Callable[[Index], None] = Index.warm_up,
) -> None:
    """`prepare` runs before any request is answered. `ready` then gets the service's address."""
    own = settings.model_dump(include=set(IndexSettings.model_fields))
    # A request gives up the GIL at each SQLite call, and then waits this long for a job to yield.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Index(settings.data, **own) as index:
        prepare(index)
        with running(index, settings) as url:
            ready(url)
            while True:
                time.sleep(0.2)  # A signal that reaches another thread does not end a sleep.


@contextmanager
def running(index: Index, settings: ServerSettings) -> Iterator[str]:
    """Answer requests in other threads. At the end, those under way get time to finish."""
    listener, channels = _listen(settings), dict[int, Any]()
    adjustments = Adjustments(
        ident="ontodex",
        threads=settings.max_calls + _SPARE_THREADS,
        connection_limit=500,
        url_prefix=settings.path_prefix,
        max_request_body_size=settings.max_body_bytes,
        inbuf_overflow=4 << 20,
        # Replies are already in memory, and a full disk must not lose one.
        outbuf_overflow=1 << 40,
        recv_bytes=1 << 18,
        # Their presence is what demands a token. Their values are never used.
        clear_untrusted_proxy_headers=False,
    )
    address = listener.getsockname()
    server = _Server(
        create_app(index, settings),
        channels,
        _sock=listener,
        adj=adjustments,
        bind_socket=False,
        sockinfo=(listener.family, listener.type, listener.proto, address),
    )
    options = {"timeout": 1, "use_poll": True, "map": channels}
    loop = threading.Thread(target=wasyncore.loop, kwargs=options, daemon=True)
    loop.start()
    host = "localhost" if address[0] in ("0.0.0.0", "::") else address[0]
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{address[1]}{settings.path_prefix}"
    finally:
        _log.info("Stopping")
        server.accepting = False
        deadline = time.monotonic() + GRACE_SECONDS
        while _is_answering(server) and time.monotonic() < deadline:
            time.sleep(0.02)
        server.task_dispatcher.shutdown(timeout=1)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join(5)


def _is_answering(server: _Server) -> bool:
    return any(
        channel.requests or channel.total_outbufs_len
        for channel in list(server.active_channels.values())
    )


def _listen(settings: ServerSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise Conflict(
            f"Cannot listen on {settings.host}, port {settings.port}: "
            f"{str(error.strerror).partition(' (')[0]}. Choose another --host or --port."
        ) from None
