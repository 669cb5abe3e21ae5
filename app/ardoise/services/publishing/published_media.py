"""A publication's own copies of the files that it shows. They last as long as it shows them.

Files may be large, so they are copied before an edition is written and deleted after it, a few at a time.
A file is named by its hash, so nobody finds it until a note shows it.
"""

import time
from collections.abc import Iterator, Set

from sqlalchemy import ColumnElement, delete, func, insert, literal, select
from sqlalchemy.orm import Session

from ardoise.services.publishing import audiences
from ardoise.store import media, visibility
from ardoise.store.database import PUBLISHING, Database
from ardoise.store.tables import MediaRow, PublicationRow, UserRow
from ardoise_cards.notes.images import STORED_NAME

_BATCH_BYTES = 8_000_000
_BATCH_FILES = 200
# Long enough for a writer in another process, which polls SQLite's lock, to take its turn.
_PAUSE_SECONDS = 0.02


def copy_ahead(database: Database, publication_id: int, publisher_id: int, names: Set[str]) -> None:
    with database.reading() as session:
        sizes = _sizes(
            session, names - _names_held(session, publication_id), visibility.of_media(publisher_id)
        )
    for batch in _batches(database, sizes):
        with database.writing(PUBLISHING) as session:
            share(session, publication_id, publisher_id, batch)


def share(session: Session, publication_id: int, publisher_id: int, names: Set[str]) -> None:
    if missing := names - _names_held(session, publication_id):
        _copy(session, missing, visibility.of_media(publisher_id), "publication_id", publication_id)


def keep_only(database: Database, row: PublicationRow, names: Set[str]) -> None:
    """Deletes its other files. A reader whose own text or drawn question shows one gets a copy first."""
    is_inside = MediaRow.publication_id == row.id
    with database.reading() as session:
        if not (gone := _names_held(session, row.id) - names):
            return
        sizes, uses = _sizes(session, gone, is_inside), _uses(session, gone)
        readers = audiences.present_and_past(session, row)
    for user_id in sorted(readers & uses.keys()):
        with database.writing(user_id) as session:
            if session.get(UserRow, user_id):
                lacking = {name for name in uses[user_id] if not media.is_held(session, user_id, name)}
                _copy(session, lacking, is_inside, "owner_id", user_id)
    for batch in _batches(database, sizes):
        with database.writing(PUBLISHING) as session:
            if session.get_one(PublicationRow, row.id).revision != row.revision:
                return  # A later edition may show these files again.
            session.execute(delete(MediaRow).where(is_inside, MediaRow.name.in_(batch)))


def _names_held(session: Session, publication_id: int) -> set[str]:
    return set(session.scalars(select(MediaRow.name).filter_by(publication_id=publication_id)))


def _sizes(session: Session, names: Set[str], among: ColumnElement[bool]) -> dict[str, int]:
    query = select(MediaRow.name, func.length(MediaRow.content)).where(among)
    return {name: size for name, size in session.execute(query) if name in names} if names else {}


def _batches(database: Database, sizes: dict[str, int]) -> Iterator[set[str]]:
    batch, total = set[str](), 0
    for name, size in sizes.items():
        if batch and (total + size > _BATCH_BYTES or len(batch) == _BATCH_FILES):
            yield batch
            batch, total = set(), 0
            time.sleep(_PAUSE_SECONDS if database.path else 0)
        batch.add(name)
        total += size
    if batch:
        yield batch


def _uses(session: Session, names: Set[str]) -> dict[int, set[str]]:
    """Those of these files that each user's own texts show."""
    uses: dict[int, set[str]] = {}
    for user_id, text in session.execute(media.texts_holding("![")):
        if shown := {*STORED_NAME.findall(text)} & names:
            uses.setdefault(user_id, set()).update(shown)
    return uses


def _copy(session: Session, names: Set[str], among: ColumnElement[bool], column: str, holder_id: int) -> None:
    """Copies files inside the database, without loading their content."""
    sources = select(func.min(MediaRow.id)).where(MediaRow.name.in_(names), among).group_by(MediaRow.name)
    copied = select(MediaRow.name, MediaRow.content, literal(holder_id))
    copied = copied.where(MediaRow.id.in_(sources.correlate(None)))
    session.execute(insert(MediaRow).from_select(["name", "content", column], copied))
