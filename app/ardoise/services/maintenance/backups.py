"""Making backups: on request, every day, and before an upgrade."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event, Thread

from ardoise.config import Config
from ardoise.errors import RefusalError
from ardoise.store import corruption, migrate, snapshots, sqlite
from ardoise.store.database import FILE_NAME, Database

DAILY, BEFORE_UPGRADE = "daily", "before-upgrade"
KEPT = {DAILY: 7, BEFORE_UPGRADE: 3}
_SECONDS_BETWEEN_LOOKS = 3600

_log = logging.getLogger(__name__)


def back_up(config: Config, out: Path, confirm: Callable[[], None] = lambda: None) -> None:
    """Copies a snapshot of the database to `out`. The database is never created, upgraded or changed.

    `confirm` is called if `out` holds something other than a backup, and raises to spare it.
    """
    live, out = config.folder / FILE_NAME, out.resolve()
    _require_replaceable(out, live)
    if corruption.size(out) and not snapshots.is_backup(out):
        confirm()
    with snapshots.scratch(out) as file:
        if config.database_url:
            with closing(Database(config.folder, config.database_url)) as source, source.reading() as session:
                revision = migrate.revision(session.connection(), source.name)
                if revision is None:
                    raise snapshots.no_data_error(source.name)
                snapshots.of_postgresql(session.connection(), revision, file)
        else:
            snapshots.of_sqlite(live, file)
        snapshots.finalize(file)
        snapshots.move(file, out)


def before_upgrade(database: Database, now: datetime) -> None:
    if database.path:
        _back_up_and_rotate(database.path, BEFORE_UPGRADE, now)


def start_daily(database: Database, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> Event:
    """Returns at once. On SQLite, a thread backs up each day until the process ends or the event is set."""
    stop = Event()
    if database.path:
        Thread(target=_daily_loop, args=(database.path, clock, stop), name="backups", daemon=True).start()
    return stop


def daily(path: Path, now: datetime) -> None:
    """Makes today's backup, unless it exists or another worker is making it."""
    folder = path.parent / corruption.BACKUPS
    with snapshots.writing_to(folder):
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            lock_held = sqlite.lock(folder / f".{DAILY}", is_shared=False)
        except sqlite3.OperationalError as error:
            if sqlite.is_busy(error):
                return
            raise
        with lock_held:
            snapshots.clear_abandoned(folder)
            today = now.astimezone(UTC).date().isoformat()
            if not any(each.name.startswith(today) for each in corruption.backups(path.parent, DAILY)):
                _back_up_and_rotate(path, DAILY, now)


def timestamp(now: datetime) -> str:
    return f"{now.astimezone(UTC):%Y-%m-%d-%H%M%S}"


def _daily_loop(path: Path, clock: Callable[[], datetime], stop: Event) -> None:
    while not stop.is_set():
        try:
            daily(path, clock())
        except Exception as error:  # The thread must survive any failure, to try again later.
            _log.error("The daily backup failed. %s", error, exc_info=not isinstance(error, RefusalError))
        stop.wait(_SECONDS_BETWEEN_LOOKS)


def _back_up_and_rotate(path: Path, kind: str, now: datetime) -> None:
    """Older backups are deleted only once the new one has been checked and is in place."""
    out = path.parent / corruption.BACKUPS / f"{timestamp(now)}-{kind}.sqlite3.gz"
    with snapshots.writing_to(out):
        out.parent.mkdir(mode=0o700, exist_ok=True)
        with snapshots.scratch(out) as file:
            snapshots.of_sqlite(path, file)
            snapshots.move(snapshots.finalize_as_gzip(file), out)
        others = [each for each in corruption.backups(path.parent, kind) if each != out]
        for old in others[: 1 - KEPT[kind]]:
            old.unlink()


def _require_replaceable(out: Path, live: Path) -> None:
    ours = [live.with_name(live.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]
    with snapshots.writing_to(out):
        is_ours = any(_is_same_file(out, each) for each in (*ours, sqlite.lock_of(live)))
        if is_ours or corruption.size(corruption.log_of(out)) or (out.exists() and not out.is_file()):
            raise RefusalError(
                "A backup cannot replace %(path)s, which belongs to a database or is no ordinary file. "
                "Choose another name.",
                path=out,
            )


def _is_same_file(out: Path, other: Path) -> bool:
    with suppress(OSError):  # One of the files is missing, or its folder cannot be read.
        return out.samefile(other)
    return out == other.resolve()
