"""Transactions, on either database."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from secrets import token_hex
from threading import Lock, Semaphore

from sqlalchemy import Engine, bindparam, exc, select, true, update
from sqlalchemy.orm import Session

from ardoise.errors import StorageError
from ardoise.store import imports, postgresql, sqlite, storage_errors, turns, undoing
from ardoise.store.tables import ImportRow, UserRow
from ardoise.store.turns import LongWrite

FILE_NAME = "ardoise.sqlite3"
ACCOUNTS = 0
"""Passed to `writing` in place of a user's id, for a write to accounts or classes. It waits for no import."""
PUBLISHING = -2
"""The same, for a write to publications. It changes a user's rows only after `join_write`."""

_LOCK_WAIT_SECONDS = 15
_TURN_WAIT_SECONDS = 1
_MOST_WAITERS = 2
_IMPORTING = select(UserRow.id).where(UserRow.unfinished_import_id.is_not(None))
_IS_IMPORTING = _IMPORTING.where(UserRow.id == bindparam("user"))


def join_write(session: Session, user_ids: Collection[int]) -> None:
    """Lets the current write change these users' rows too, and discards their cached queues."""
    for user_id in sorted(user_ids):
        postgresql.lock_user(session.connection(), user_id)
    if user_ids:
        users = update(UserRow).where(UserRow.id.in_(user_ids))
        session.connection().execute(users.values(cache_version=token_hex(8)))


def _discard_queues(session: Session, user_id: int | None) -> None:
    if session.in_transaction():
        whose = true() if user_id is None else UserRow.id == user_id
        session.connection().execute(update(UserRow).where(whose).values(cache_version=token_hex(8)))


class Database:
    """PostgreSQL at `url` or, if there is no URL, a SQLite file in `folder`."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder, self.path = folder, None if url else folder / FILE_NAME
        if url:
            self.engine = postgresql.engine(url, _LOCK_WAIT_SECONDS)
        else:
            self.engine = sqlite.engine(folder / FILE_NAME, _LOCK_WAIT_SECONDS)
        self.name = str(self.path or self.engine.url.set(drivername="postgresql", query={}))
        """The name to show in messages. It never holds the password."""
        self._write_turn, self._waiters = Lock(), Semaphore(_MOST_WAITERS)

    def reading(self) -> AbstractContextManager[Session]:
        """Opens a read transaction, which sees one snapshot of the database."""
        return self._transaction(self.engine)

    @contextmanager
    def writing(self, user_id: int | None = None, *, keep_queue_cache: bool = False) -> Iterator[Session]:
        """Opens a write transaction. It holds a lock until it commits, so do slow work before entering.

        A user's writes take turns. On PostgreSQL other users write meanwhile, unless no user is named.

        Every write discards the user's cached queue. Pass `keep_queue_cache` only to record an answer, where
        the queue can change through new events alone: the cache follows those by itself.
        """
        while True:
            with self._transaction(self.writer(user_id)) as session:
                if not (importing := self._importing(session, user_id)):
                    yield session
                    if not keep_queue_cache and user_id not in (ACCOUNTS, PUBLISHING):
                        _discard_queues(session, user_id)
                    return
            self.settle(importing[0])

    @contextmanager
    def writing_long(self, user_id: int) -> Iterator[LongWrite]:
        """Opens a write that saves or undoes an import. It is all or nothing, and holds up no other user."""
        if not self.path:
            with self.writing(user_id) as session:
                yield LongWrite(session, lambda _import_id: None)
            return
        with self._import_lock(user_id, _LOCK_WAIT_SECONDS):
            self._undo_unfinished(user_id)
            try:
                with self._in_turns(user_id) as write:
                    yield write
            except BaseException:
                with suppress(StorageError):  # The next request tries again.
                    self._undo_unfinished(user_id)
                raise

    def settle(self, user_id: int) -> None:
        """Waits for the user's unfinished import to end or, if its process has died, undoes it."""
        with ExitStack() as held:
            # Each waiter takes one of the server's threads, so the others are refused at once.
            if may_wait := self._waiters.acquire(blocking=False):
                held.callback(self._waiters.release)
            held.enter_context(self._import_lock(user_id, _LOCK_WAIT_SECONDS if may_wait else 0))
            self._undo_unfinished(user_id)

    def writer(self, user_id: int | None = None) -> Engine:
        return self.engine.execution_options(writes=True, user_id=user_id)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def explaining_failures(self, is_writing: bool = True) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError) as error:
            if explained := storage_errors.explained(error, self.name, is_writing):
                raise explained from error
            raise

    def _importing(self, session: Session, user_id: int | None) -> Sequence[int]:
        """Those of the write's users whose import is unfinished. On PostgreSQL there never is one."""
        if not self.path or user_id == ACCOUNTS:
            return []
        query = _IMPORTING if user_id in (None, PUBLISHING) else _IS_IMPORTING
        return session.connection().scalars(query, {"user": user_id}).all()

    def _import_lock(self, user_id: int, wait_seconds: float) -> ExitStack:
        """A long write holds this lock throughout, and the system frees it if the process dies."""
        folder = self.folder / "locks"
        try:
            folder.mkdir(exist_ok=True)
            return sqlite.lock(folder / f"import-{user_id}", is_shared=False, wait_seconds=wait_seconds)
        except (OSError, sqlite3.Error) as error:
            if isinstance(error, sqlite3.Error) and sqlite.is_busy(error):
                raise StorageError(
                    "An import is still being saved or undone. Try again in a moment."
                ) from None
            raise storage_errors.forbidden(f"{folder}, {error}") from error

    def _undo_unfinished(self, user_id: int) -> None:
        with self.reading() as session:
            if not (import_id := imports.version(session, user_id).unfinished_import_id):
                return
            undo = undoing.prepare(session, session.get_one(ImportRow, import_id))
        with self._in_turns(user_id) as write:
            undoing.run(write, undo)

    @contextmanager
    def _in_turns(self, user_id: int) -> Iterator[LongWrite]:
        with (
            self.explaining_failures(),
            self.writer(user_id).connect() as connection,
            turns.taking(connection, user_id, self._taking_turns) as write,
        ):
            yield write

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Session]:
        is_writing = engine is not self.engine
        with (
            self._taking_turns() if is_writing and self.path else nullcontext(),
            self.explaining_failures(is_writing),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def _taking_turns(self) -> Iterator[None]:
        """Queues this process's writers, which would otherwise sleep while SQLite's lock is free.

        The queue wakes the next writer at once. It only saves time: SQLite's lock still guards the data.
        """
        has_turn = self._write_turn.acquire(timeout=_TURN_WAIT_SECONDS)
        try:
            yield
        finally:
            if has_turn:
                self._write_turn.release()
