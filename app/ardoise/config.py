"""The configuration of this installation, read from the environment."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path

import platformdirs

from ardoise.errors import RefusalError

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""With Python's default threshold, an import spends an eighth of its time in garbage collection."""

_SWITCH = dict.fromkeys(("on", "1", "true", "yes"), True) | dict.fromkeys(
    ("off", "0", "false", "no", ""), False
)
_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")


@dataclass(frozen=True)
class Listening:
    host: IPv4Address | IPv6Address
    port: int


@dataclass(frozen=True)
class Config:
    folder: Path
    database_url: str | None = field(default=None, repr=False)
    """A PostgreSQL URL. Without one, the database is a SQLite file in `folder`."""
    has_accounts: bool = False
    public_url: str | None = None
    """The address at which a reverse proxy serves Ardoise, in the form of an Origin header."""
    listening: Listening | None = None
    """Where `ardoise serve` listens. Under another WSGI server, Ardoise does not know."""


def from_environment(phone: bool = False, url: str | None = None) -> Config:
    """`phone` and `url` are the options of `ardoise serve`, which come before the variables."""
    folder, switch = os.environ.get("ARDOISE_DATA"), os.environ.get("ARDOISE_ACCOUNTS", "")
    has_accounts = phone or _SWITCH.get(switch.strip().lower())
    source, public_url = "--url" if url else "ARDOISE_URL", (url or os.environ.get("ARDOISE_URL", "")).strip()
    if has_accounts is None:
        raise RefusalError("ARDOISE_ACCOUNTS must be on or off, not “%(text)s”.", text=switch)
    if public_url and not has_accounts:
        raise RefusalError(
            "%(setting)s opens Ardoise to other people, so it needs ARDOISE_ACCOUNTS=on, "
            "or --phone with “ardoise serve”.",
            setting=source,
        )
    return Config(
        Path(folder).expanduser() if folder else platformdirs.user_data_path("ardoise", appauthor=False),
        os.environ.get("ARDOISE_DATABASE_URL", "").strip() or None,
        has_accounts,
        _origin(public_url, source) if public_url else None,
    )


def bundled(path: str) -> Path:
    """Find a folder of the repository. In an installed wheel, the folder is inside the package."""
    package = Path(__file__).parent
    installed = package / "_bundled" / path
    return installed if installed.exists() else package.parents[1] / path


def _origin(url: str, source: str) -> str:
    origin = url.lower().rstrip("/")
    if not _ORIGIN.fullmatch(origin):
        raise RefusalError(
            "%(setting)s must be an address with no path, such as https://cards.example.org, not “%(text)s”.",
            setting=source,
            text=url,
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")
