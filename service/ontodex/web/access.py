"""Who may read and write: tokens, and the checks that keep other web pages out."""

import secrets
from hmac import compare_digest
from pathlib import Path
from urllib.parse import urlsplit

from flask import Request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from ontodex.errors import StorageFailure
from ontodex.web.routing import Need
from ontodex.web.settings import WebSettings, is_loopback

TOKEN_FILE = "token"

_FORWARDING = (
    "HTTP_FORWARDED",
    "HTTP_VIA",
    "HTTP_X_FORWARDED_",
    "HTTP_X_REAL_IP",
    "HTTP_CF_CONNECTING_IP",
    "HTTP_TRUE_CLIENT_IP",
)


class Access:
    """No cookie is ever used, so a browser cannot be made to send a token by itself."""

    def __init__(self, settings: WebSettings, folder: Path) -> None:
        self._settings = settings
        token, read_token = settings.token, settings.read_token
        self._write_token = token.get_secret_value() if token else _kept_token(folder / TOKEN_FILE)
        self._read_token = read_token.get_secret_value() if read_token else None

    def check(self, request: Request, need: Need) -> bool:
        """Raise unless the request may do what needs `need`. Returns whether it may write."""
        if need == "nothing":
            return False
        guarded = self._settings.needs_token or _is_relayed(request)
        may_write = self._check_token(request) if guarded else self._check_host(request)
        self._check_origin(request)
        if need == "write" and not may_write:
            raise Forbidden("This token may only read. Send the read-write token.")
        return may_write

    def _check_token(self, request: Request) -> bool:
        sent = _sent_token(request).encode()
        for token, may_write in ((self._write_token, True), (self._read_token, False)):
            if token and compare_digest(sent, token.encode()):
                return may_write
        raise Unauthorized(
            ("The token is wrong. " if sent else "This service needs a token. ")
            + "Send `Authorization: Bearer TOKEN`. Unless one was set, it is in the data folder's "
            f"`{TOKEN_FILE}` file.",
            www_authenticate=WWWAuthenticate("bearer", {"realm": "ontodex"}),
        )

    @staticmethod
    def _check_host(request: Request) -> bool:
        """Another site's name can be made to resolve to this machine."""
        if not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            raise Forbidden(
                "Without a token, the service answers only to localhost. To reach it under "
                "another name, set public_url."
            )
        return True

    def _check_origin(self, request: Request) -> None:
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        hosts = {request.host, urlsplit(self._settings.public_url or "").netloc} - {""}
        if site is not None:  # Browsers set this themselves, and it survives any proxy.
            is_own = site in ("same-origin", "none")
        else:
            is_own = origin is None or origin.partition("://")[2] in hosts
        if not is_own:
            raise Forbidden("The pages of other sites may not use this service.")


def _sent_token(request: Request) -> str:
    given = request.authorization
    if given and given.type == "basic":  # which is all that many SPARQL clients know
        return given.password or ""
    # Werkzeug would read a token with "=" inside it as a list of parameters.
    return request.headers.get("Authorization", "").partition(" ")[2].strip()


def _is_relayed(request: Request) -> bool:
    return not is_loopback(request.remote_addr or "localhost") or any(
        name.startswith(_FORWARDING) for name in request.environ
    )


def _kept_token(path: Path) -> str:
    try:
        path.touch(0o600)
        if not (token := path.read_text().strip()):
            path.write_text((token := secrets.token_hex(24)) + "\n")
    except OSError as error:
        raise StorageFailure(f"Cannot keep a token in {path}: {error.strerror}.") from None
    return token
