"""The application for a WSGI server: `gunicorn ardoise.wsgi:app`."""

import atexit
import gc
import logging
from datetime import UTC, datetime
from functools import cache

from ardoise import config
from ardoise.services.maintenance import backups, startup
from ardoise.web import logs
from ardoise.web.app import create_app

_config = config.from_environment()
logs.configure(_config)
# gunicorn quotes the requests that go wrong, so its log needs its secrets hidden too.
for _handler in logging.getLogger("gunicorn.error").handlers:
    _handler.setFormatter(logs.Formatter())

_database = startup.open_data(_config, datetime.now(UTC))
app = create_app(_config, _database)
gc.freeze()  # What exists by now lasts, so the garbage collector need never go through it.

# With --preload the workers are forked from here, and each must open connections of its own.
_database.close()
atexit.register(_database.close)


@app.before_request
@cache
def _start_backups() -> None:
    """Start at each worker's first request, since a thread does not survive a fork."""
    backups.start_daily(_database)
