"""The decks that are published to a class."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.publishing import audiences, publications
from ardoise.services.teaching import roles
from ardoise.store.database import PUBLISHING, Database
from ardoise.store.decks import Origin
from ardoise.store.tables import AudienceRow, PublicationRow


@dataclass(frozen=True)
class ClassDeck:
    publication_id: int
    title: str
    cards: int
    exam_day: date | None
    path: str | None
    """The path of the published copy. It is None for its author, who has the original."""


def listing(database: Database, learner: Learner, class_id: int) -> list[ClassDeck]:
    query = select(PublicationRow).join(AudienceRow).where(AudienceRow.class_id == class_id)
    with database.reading() as session:
        roles.membership(session, learner, class_id)
        rows = session.scalars(query.where(PublicationRow.withdrawn_at.is_(None)).order_by(PublicationRow.id))
        return [_described(session, learner, row) for row in rows.all()]


def remove(database: Database, teacher: Learner, class_id: int, publication_id: int) -> None:
    """Any of its teachers may take a deck from a class, since the deck's author may have left."""
    with database.writing(PUBLISHING) as session:
        roles.taught_class(session, teacher, class_id)
        if link := session.get(AudienceRow, (publication_id, class_id)):
            session.delete(link)
            audiences.mark_changed(session, session.get_one(PublicationRow, publication_id))


def _described(session: Session, learner: Learner, row: PublicationRow) -> ClassDeck:
    return ClassDeck(
        row.id,
        publications.title(session, row, learner.language),
        publications.count_cards(session, row),
        row.exam_day,
        None if row.publisher == learner.namespace else decks.path(Origin.PUBLISHED, row.name),
    )
