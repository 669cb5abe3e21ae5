"""A signed-in browser's connection. It shares the cores with the server, so it parses next to nothing."""

import gzip
import json
import re
import socket
from typing import Any

from benchmarks.seats import Seat

_HOST = "127.0.0.1"
_TIMEOUT_SECONDS = 60
_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")


class Browser:
    def __init__(self, seat: Seat) -> None:
        self.port = self.requests = 0
        self._socket: socket.socket | None = None
        self._headers = (
            f"Host: {_HOST}\r\nCookie: {seat.cookie}\r\nArdoise-Learner: {seat.namespace}\r\n"
            "Accept-Encoding: gzip\r\nAccept-Language: fr\r\nSec-Fetch-Site: same-origin\r\n"
        )

    def api(self, path: str, body: object) -> Any:
        address = f"/api/v1{path}{'&' if '?' in path else '?'}lang=fr"
        content = json.dumps(body).encode()
        return json.loads(self.fetch("POST", address, content, "Content-Type: application/json\r\n"))

    def fetch(self, method: str, path: str, body: bytes = b"", headers: str = "") -> bytes:
        """Any other status than 200 is an OSError, as a lost connection is."""
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}{headers}Content-Length: {len(body)}\r\n\r\n"
        self.requests += 1
        try:
            reply_head, content = self._exchange(head.encode() + body)
        except OSError:
            self.close()
            raise
        if int(reply_head[9:12]) != 200:
            raise OSError(f"{path} gave {reply_head[9:12].decode()}: {content[:200]!r}")
        return gzip.decompress(content) if b"Content-Encoding: gzip" in reply_head else content

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def _exchange(self, request: bytes) -> tuple[bytes, bytes]:
        # As in a browser, a request on a connection that the server has closed for idleness is sent again.
        received = self._begin(self._socket, request) if self._socket else b""
        if not (self._socket and received):
            self.close()
            self._socket = socket.create_connection((_HOST, self.port), _TIMEOUT_SECONDS)
            self._socket.sendall(request)
        while b"\r\n\r\n" not in received:
            received += _more(self._socket)
        head, _, content = received.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        while length and len(content) < int(length[1]):
            content += _more(self._socket)
        if b"Connection: close" in head:
            self.close()
        return head, content

    @staticmethod
    def _begin(connection: socket.socket, request: bytes) -> bytes:
        try:
            connection.sendall(request)
            return connection.recv(2**16)
        except ConnectionError:
            return b""


def _more(connection: socket.socket) -> bytes:
    if received := connection.recv(2**16):
        return received
    raise ConnectionError("The server hung up.")
