"""Serving on this computer only."""

import logging
import os
import signal
import socket

import waitress

from ardoise.config import Config
from ardoise.errors import RefusalError
from ardoise.services import backups
from ardoise.services.imports import MAX_FILE_BYTES
from ardoise.store.database import Database
from ardoise.web.app import create_app


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise RefusalError(
            "Port %(port)s cannot be used (%(cause)s). If Ardoise is already running, open "
            "http://127.0.0.1:%(port)s/ in your browser; otherwise choose another port with --port.",
            port=port,
            cause=os.strerror(error.errno or 0),
        ) from None


def run(config: Config, database: Database, listener: socket.socket) -> None:
    """Until Ctrl+C or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    backups.start_daily(database)
    # A browser fetches more files at once than there are threads; that is no cause for alarm.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Flask words the refusal of a large body; waitress only has to stop a huge one from reaching the disk.
    waitress.serve(create_app(config, database), sockets=[listener], max_request_body_size=2 * MAX_FILE_BYTES)
