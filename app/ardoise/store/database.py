"""Transactions, on either database."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Lock, Semaphore
from typing import Any, TypeVar

from sqlalchemy import Engine, Row, Select, bindparam, exc, select, true
from sqlalchemy.orm import Session

from ardoise.errors import StorageError
from ardoise.store import cache_versions, imports, postgresql, sqlite, storage_errors, turns, undoing
from ardoise.store.tables import ImportRow, UserRow
from ardoise.store.turns import LongWrite

FILE_NAME = "ardoise.sqlite3"
ACCOUNTS = 0
"""Passed to `writing` in place of a user's id, for a write to accounts or classes. It waits for no import."""
PUBLISHING = -2
"""The same, for a write to publications. It changes a user's rows only after `join_write`."""
ASSIGNMENTS = postgresql.ALL_BUT_IMPORTS
"""The same, for a change to an assignment, which no other write may overlap unless it is an import's."""

Result = TypeVar("Result")

_NOT_USERS = (ACCOUNTS, PUBLISHING, ASSIGNMENTS)
_LOCK_WAIT_SECONDS = 15
_TURN_WAIT_SECONDS = 1
_MOST_WAITERS = 2
_IMPORTING = select(UserRow.id).where(UserRow.unfinished_import_id.is_not(None))
_IS_IMPORTING = _IMPORTING.where(UserRow.id == bindparam("user"))


class _ImportUnderWayError(Exception):
    def __init__(self, user_id: int) -> None:
        self.user_id = user_id


def join_write(session: Session, user_ids: Collection[int]) -> None:
    """Lets the work of `Database.write_jointly` change these users' rows, and discards their caches."""
    if not user_ids:
        return
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        importing = connection.scalar(_IMPORTING.where(UserRow.id.in_(user_ids)))
    else:
        importing = postgresql.join_unless_importing(connection, user_ids)
    if importing is not None:
        raise _ImportUnderWayError(importing)
    cache_versions.renew(session, UserRow.id.in_(user_ids))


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

    def first(self, query: Select[*tuple[Any, ...]], **values: object) -> Row[*tuple[Any, ...]] | None:
        """Reads one row of columns, with no transaction: that would cost more than the statement."""
        with self.explaining_failures(is_writing=False), self.engine.connect() as connection:
            return connection.execution_options(one_statement=True).execute(query, values).first()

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
                    if not keep_queue_cache and user_id not in _NOT_USERS and session.in_transaction():
                        cache_versions.renew(session, true() if user_id is None else UserRow.id == user_id)
                    return
            self.wait_for_import(importing[0])

    def write_jointly(self, lock: int, work: Callable[[Session], Result]) -> Result:
        """Does `work`, which may call `join_write`, in a write under `PUBLISHING` or `ASSIGNMENTS`.

        If a user that it joins is saving an import, it is rolled back and done again after that import. So
        it waits for nobody else's import, and holds up nobody while it waits.
        """
        while True:
            try:
                with self.writing(lock) as session:
                    return work(session)
            except _ImportUnderWayError as error:
                self.wait_for_import(error.user_id)

    @contextmanager
    def writing_long(self, user_id: int) -> Iterator[LongWrite]:
        """Opens a write that saves or undoes an import. It is all or nothing, and holds up no other user."""
        if not self.path:
            with self._transaction(self.writer(user_id).execution_options(is_import=True)) as session:
                yield LongWrite(session, lambda _import_id: None)
                cache_versions.renew(session, UserRow.id == user_id)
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

    def wait_for_import(self, user_id: int) -> None:
        """Waits for the user's unfinished import to end or, if its process has died, undoes it."""
        if not self.path:
            with self._transaction(self.writer(user_id)) as session:
                session.connection()
            return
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
        if not self.path or user_id in _NOT_USERS:
            return []
        query = _IMPORTING if user_id is None else _IS_IMPORTING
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
