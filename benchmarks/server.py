"""The real service in its own process, on loopback."""

import json
import os
import re
import socket
import subprocess
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from ardoise.config import Config

SCRIPTS = Path(sysconfig.get_path("scripts"))
_HOST = "127.0.0.1"
_MOST_SECONDS_TO_START = 60


class Client:
    """One connection, kept open as a browser's is, for as long as the server allows."""

    def __init__(self, port: int, token: str | None = None) -> None:
        self._connection = HTTPConnection(_HOST, port, timeout=600)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}

    def fetch(self, path: str, body: bytes | None = None, method: str = "POST") -> bytes:
        headers = self._headers | ({"Content-Type": "application/json"} if body else {})
        try:
            self._connection.request(method if body else "GET", path, body, headers)
            reply = self._connection.getresponse()
        except OSError:
            self._connection.close()
            raise
        content = reply.read()
        if reply.status not in (200, 204):
            raise OSError(f"{path} gave {reply.status}: {content[:200]!r}")
        return content

    def api(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(f"/api/v1{path}", json.dumps(body).encode() if body else None))

    def close(self) -> None:
        self._connection.close()


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    seconds_to_first_page: float

    def peak_megabytes(self) -> float:
        """Of resident memory, as Linux reports it."""
        [kibibytes] = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        return int(kibibytes) * 1024 / 10**6


@contextmanager
def serving(config: Config, workers: int | None = None) -> Iterator[Server]:
    """As docs/server.md advises. By default that is `ardoise serve` on SQLite, and gunicorn on PostgreSQL."""
    with socket.create_server((_HOST, 0)) as free:
        port = free.getsockname()[1]
    command = f"ardoise serve --no-browser --port {port}"
    if workers or config.database_url:
        # nginx opens a connection for each request. Kept open, nearly all would stay with one worker.
        options = f"--workers {workers or 2} --threads 8 --keep-alive 0 --preload --no-control-socket"
        command = f"gunicorn --bind {_HOST}:{port} {options} ardoise.wsgi:app"
    program, *arguments = command.split()
    start = time.perf_counter()
    with (
        (config.folder.parent / "server.log").open("a") as log,
        subprocess.Popen(
            [SCRIPTS / program, *arguments], env=environment(config), stdout=log, stderr=log
        ) as process,
    ):
        try:
            _wait_for(Client(port), "/health" if config.has_accounts else "/")
            yield Server(port, process.pid, time.perf_counter() - start)
        finally:
            process.terminate()


def environment(config: Config) -> dict[str, str]:
    return os.environ | {
        "ARDOISE_DATA": str(config.folder),
        "ARDOISE_DATABASE_URL": config.database_url or "",
        "ARDOISE_ACCOUNTS": "on" if config.has_accounts else "off",
        "ARDOISE_URL": "",
        "PYTHONDONTWRITEBYTECODE": "",
    }


def _wait_for(client: Client, path: str) -> None:
    deadline = time.monotonic() + _MOST_SECONDS_TO_START
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            client.fetch(path)
            client.close()
            return
        time.sleep(0.01)
    raise TimeoutError("The server did not start.")
