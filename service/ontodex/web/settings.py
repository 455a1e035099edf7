"""The settings of `ontodex serve`. Each is also a flag and an `ONTODEX_*` variable."""

from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from ontodex.index.requests import IndexSettings
from ontodex.settings import Settings

DEFAULT_DATA = Path("ontodex-data")
_SHORTEST_TOKEN = 8


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class WebSettings(Settings):
    host: str = Field(
        default="127.0.0.1",
        description="The address to listen on. Any but a loopback address needs a token.",
    )
    port: int = Field(default=8000, ge=0, le=65535, description="The port; 0 takes a free one.")
    public_url: str | None = Field(
        default=None,
        pattern=r"^https?://[^/?#@\s]+(/[\w./~-]*)?$",
        description="The address that people use through a reverse proxy, with any path prefix.",
    )
    prefix: str | None = Field(
        default=None,
        pattern=r"^[\w./~-]*$",
        description="The path that the service sits under. Default: that of `public_url`.",
    )
    token: SecretStr | None = Field(
        default=None,
        description="The token that may read and write. Default: one that is made and kept in "
        "the data folder's `token` file.",
    )
    read_token: SecretStr | None = Field(default=None, description="A token that may only read.")
    max_body_mb: float = Field(default=512, gt=0, description="The size limit of one request.")
    max_calls: int = Field(
        default=48,
        ge=1,
        le=400,  # The server takes 500 connections.
        description="How many long calls and queries may run or wait. More are told to retry.",
    )

    @field_validator("token", "read_token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value() if token is not None else "-" * _SHORTEST_TOKEN
        if len(text) < _SHORTEST_TOKEN or not all("!" <= one <= "~" for one in text):
            raise ValueError(f"Use at least {_SHORTEST_TOKEN} ASCII characters, without spaces")
        return token

    @property
    def path_prefix(self) -> str:
        """Empty, or with a slash at its start and none at its end."""
        path = (self.prefix or urlsplit(self.public_url or "").path).strip("/")
        return f"/{path}" if path else ""

    @property
    def needs_token(self) -> bool:
        """Whether every request does. One that came through a proxy does in any case."""
        given = self.public_url, self.path_prefix, self.token, self.read_token
        return any(given) or not is_loopback(self.host)

    @property
    def max_body_bytes(self) -> int:
        return int(self.max_body_mb * 2**20)


class _Data(Settings):
    data: Path = Field(default=DEFAULT_DATA, description="The data folder. It is made if need be.")


class ServerSettings(IndexSettings, WebSettings, _Data):
    """All that `ontodex serve` takes."""
