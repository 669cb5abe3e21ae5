"""A long write on SQLite, which has one lock for all writers. It is cut into turns, and others write between.

Every turn is committed. The user's row names the import until the last one, and meanwhile nothing else reads
or writes that user's data. If the last turn never comes, `Database.wait_for_import` undoes it.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, update
from sqlalchemy.orm import Session

from ardoise.store import cache_versions, sqlite
from ardoise.store.tables import UserRow

TURN_SECONDS = 0.2
# This is longer than a waiting writer sleeps between its tries.
_QUIET_SECONDS = 0.008


@dataclass(frozen=True)
class LongWrite:
    session: Session
    pause: Callable[[int], None]
    """Lets others write, if this turn has lasted long enough. It takes the import to undo after a crash."""

    def run(
        self, import_id: int, steps: Iterator[None], total: int, advance: Callable[[int, int], None]
    ) -> None:
        for done, _ in enumerate(steps, 1):
            advance(min(done, total), total)
            self.pause(import_id)


@contextmanager
def taking(
    connection: Connection, user_id: int, queue: Callable[[], AbstractContextManager[None]]
) -> Iterator[LongWrite]:
    """`queue` waits for the other writers of this process."""
    with sqlite.with_more_memory(connection), ExitStack() as turn:
        turn.enter_context(queue())
        session = Session(connection, expire_on_commit=False)
        turn_end = time.monotonic() + TURN_SECONDS

        def commit(unfinished_import_id: int | None) -> None:
            cache_versions.renew(session, UserRow.id == user_id)
            user = update(UserRow).filter_by(id=user_id)
            session.connection().execute(user.values(unfinished_import_id=unfinished_import_id))
            session.commit()

        def pause(import_id: int) -> None:
            nonlocal turn_end
            if time.monotonic() >= turn_end:
                commit(import_id)
                turn.close()
                _give_way(connection)
                turn.enter_context(queue())
                session.connection()
                turn_end = time.monotonic() + TURN_SECONDS

        with session:
            yield LongWrite(session, pause)
            commit(None)


def _give_way(connection: Connection) -> None:
    """Waits until nobody else is writing, but for no longer than a turn."""
    deadline, version = time.monotonic() + TURN_SECONDS, None
    while time.monotonic() < deadline and version != (version := sqlite.data_version(connection)):
        time.sleep(_QUIET_SECONDS)
