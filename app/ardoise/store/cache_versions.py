"""A user's cache version. Whatever is cached or planned for a user holds only while it stays the same."""

from secrets import token_hex

from sqlalchemy import ColumnElement, update
from sqlalchemy.orm import Session

from ardoise.store.tables import UserRow


def renew(session: Session, whose: ColumnElement[bool]) -> None:
    session.connection().execute(update(UserRow).where(whose).values(cache_version=token_hex(8)))
