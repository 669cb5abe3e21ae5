"""Results that stay true until a learner does something other than answer a card."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.services.core.learners import Learner
from ardoise.store import visibility
from ardoise.store.tables import PublicationRow, UserRow

_STAMP = select(UserRow.cache_version).where(UserRow.id == bindparam("user")).scalar_subquery()
# Gaining or changing a publication raises the greatest revision, and losing one lowers the count.
_VERSION = select(_STAMP, func.count(), func.max(PublicationRow.revision)).where(
    visibility.of_publication(bindparam("user"))
)
_Item = TypeVar("_Item")


def version(session: Session, learner: Learner) -> str:
    """This changes with the learner's publications, and with everything that they do apart from answering."""
    return "/".join(map(str, session.connection().execute(_VERSION, {"user": learner.id}).one()))


def cached(read: Callable[[Session, Learner], Sequence[_Item]]) -> Callable[[Session, Learner], list[_Item]]:
    """Keeps each learner's latest list. Threads share its items, so they must not be changed."""
    kept: WeakKeyDictionary[Engine | Connection, dict[int, tuple[object, Sequence[_Item]]]] = (
        WeakKeyDictionary()
    )

    @wraps(read)
    def through_cache(session: Session, learner: Learner) -> list[_Item]:
        # A write sees its own changes, and renews the version only as it ends.
        if session.connection().get_execution_options().get("writes"):
            return list(read(session, learner))
        by_user, key = kept.setdefault(session.get_bind(), {}), (version(session, learner), learner)
        kept_key, items = by_user.get(learner.id, (None, ()))
        if kept_key != key:
            items = read(session, learner)
            by_user[learner.id] = key, items
        return list(items)

    return through_cache
