"""Serving with waitress, and stopping without cutting a request short."""

import errno
import gc
import io
import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from ardoise.config import Config
from ardoise.errors import RefusalError, disk_full
from ardoise.services.transfer.imports import MAX_FILE_BYTES
from ardoise.web import arrival, long_work

Address = IPv4Address | IPv6Address

# This is longer than a write waits for the database's lock.
_GRACE_SECONDS = 20
# Each browser in a classroom keeps a few connections open.
_MAX_CONNECTIONS = 800
# On Windows, Python's select() fails beyond 512 sockets.
_MAX_CONNECTIONS_ON_WINDOWS = 500
# A connection holds its socket, and the file that it is sending or receiving.
_FILES_PER_CONNECTION = 2
# These are left for the database, backups, templates and the like.
_SPARE_FILES = 100

_log = logging.getLogger(__name__)


def listen(config: Config, host: Address, port: int) -> socket.socket:
    if not (host.is_loopback or config.has_accounts):
        raise RefusalError(
            "On %(host)s, anyone on the network could read and change your cards. "
            "Add --phone or set ARDOISE_ACCOUNTS=on, or leave out --host.",
            host=host,
        )
    family = socket.AF_INET6 if host.version == 6 else socket.AF_INET
    is_dual_stack = host.version == 6 and host.is_unspecified and socket.has_dualstack_ipv6()
    try:
        # macOS and Windows let one server take 0.0.0.0 and another 127.0.0.1, and split the visitors.
        if port and any(_is_listening(each, port) for each in _addresses_of(host)):
            raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))
        return socket.create_server((str(host), port), family=family, dualstack_ipv6=is_dual_stack)
    except OSError as error:
        raise RefusalError(
            "Port %(port)s cannot be used on %(host)s (%(cause)s). Ardoise may be running already; "
            "otherwise choose another --port, or a --host that is an address of this computer.",
            port=port,
            host=host,
            cause=(error.strerror or "").partition(" (")[0],  # Python adds the address in brackets.
        ) from None


def run(app: Flask, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Serve until Ctrl+C or SIGTERM, then finish the requests under way, unless a second signal comes.

    This loop replaces waitress's own, which stops sending replies at the signal.
    """
    watched: dict[int, Any] = {}
    server: Any = create_server(
        app,
        watched,
        sockets=[listener],
        connection_limit=_raise_open_file_limit(),
        channel_timeout=30,
        cleanup_interval=5,
        # Flask words the refusal of a large body; waitress only has to keep a huge one off the disk.
        max_request_body_size=2 * MAX_FILE_BYTES,
        # The application decides which proxy headers to trust, and solo mode refuses a request with one.
        clear_untrusted_proxy_headers=False,
    )
    server.channel_class = _Channel
    long_work.LINE.add_threads = lambda more: server.task_dispatcher.set_thread_count(
        server.adj.threads + more
    )
    signals: list[int] = []
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda number, _frame: signals.append(number))
    gc.freeze()  # What exists by now lasts, so the garbage collector need never go through it.
    announce()
    while not signals:  # Unlike select(), poll() can watch a file whose number is over 1,023.
        wasyncore.loop(0.2, use_poll=True, map=watched, count=1)

    server.del_channel()
    listener.close()
    _log.info("Stopping")
    deadline = time.monotonic() + _GRACE_SECONDS
    while server.active_channels and len(signals) == 1 and time.monotonic() < deadline:
        wasyncore.loop(0.05, use_poll=True, map=watched, count=1)
        for channel in server.active_channels.values():
            if not (channel.request or channel.requests or channel.total_outbufs_len):
                channel.will_close = True
    server.task_dispatcher.shutdown(timeout=1)
    if server.task_dispatcher.threads:
        _log.warning("Stopped in the middle of a request. What it had not yet saved is rolled back.")
        os._exit(0)  # Python would wait for an import's thread, however long it took.


def _addresses_of(host: Address) -> list[str]:
    if not host.is_unspecified:
        return [str(host)]
    return ["127.0.0.1", "::1"] if host.version == 6 else ["127.0.0.1"]


def _is_listening(address: str, port: int) -> bool:
    """Whether a server answers there. With this source address, no connection leaves this computer."""
    with suppress(OSError), socket.create_connection((address, port), 0.2, source_address=(address, 0)):
        return True
    return False


def _raise_open_file_limit() -> int:
    """Raises the limit on open files, which is 256 on macOS, and returns how many connections fit in it."""
    if sys.platform == "win32":
        return _MAX_CONNECTIONS_ON_WINDOWS
    import resource

    wanted = _SPARE_FILES + _FILES_PER_CONNECTION * _MAX_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - _SPARE_FILES, files // 4) // _FILES_PER_CONNECTION


class _Spool(OverflowableBuffer):
    """A body buffer that remembers a failed write to disk. waitress would hang up without saying why."""

    failure: OSError | None = None

    def append(self, s: bytes) -> None:
        try:
            if self.failure is None:
                super().append(s)
        except OSError as error:
            self.failure = error
            self.close()

    def getfile(self) -> Any:
        return super().getfile() if self.failure is None else _LostBody(self.failure)

    def close(self) -> None:
        with suppress(OSError):  # Closing tries the failed write again.
            super().close()


class _LostBody(io.RawIOBase):
    def __init__(self, failure: OSError) -> None:
        self._failure = failure

    def readinto(self, _buffer: object) -> int:
        raise disk_full(self._failure)


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Spool(self.adj.inbuf_overflow)


class _Channel(arrival.Channel):
    parser_class = _Parser
