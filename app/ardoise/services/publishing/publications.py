"""Publishing a deck, changing its audience and withdrawing it. The original stays private."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, ForbiddenError, NotFoundError, RefusalError
from ardoise.services.access.administration import require_admin
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import own_decks
from ardoise.services.publishing import audiences, changes, editions, published_copy, published_media
from ardoise.services.publishing.audiences import Audience
from ardoise.services.publishing.editions import Edition
from ardoise.store.database import PUBLISHING, Database
from ardoise.store.tables import CardRow, DeckRow, PublicationRow, UserRow

# On SQLite, other users' writes wait while a publication's rows are written.
MAX_CARDS = 5000
_MOST_TRIES = 3


@dataclass(frozen=True)
class Publication:
    id: int
    name: str
    title: str
    cards: int
    published_at: datetime
    publisher: str | None
    """The publisher's name, or None if the account was deleted."""
    is_own: bool
    source: str | None
    """The original deck's name. It is None for other administrators, or if the original has no cards."""
    has_changes: bool
    audience: Audience


def may_publish(database: Database, learner: Learner) -> bool:
    """Someone who has stopped teaching keeps the controls while they have a publication to withdraw."""
    if learner.is_admin:
        return True
    own = select(PublicationRow.id).filter_by(publisher=learner.namespace, withdrawn_at=None)
    with database.reading() as session:
        return bool(audiences.taught_by(session, learner) or session.scalar(own.limit(1)))


def require_publisher(database: Database, learner: Learner) -> None:
    if not may_publish(database, learner):
        raise ForbiddenError("Only an administrator or the teacher of a class can publish a deck.")


def classes(database: Database, author: Learner) -> dict[int, str]:
    """The names of the classes that the user may publish to, by id."""
    with database.reading() as session:
        return audiences.taught_by(session, author)


def listing(database: Database, author: Learner) -> list[Publication]:
    """The user's current publications and, for an administrator, all those that are for everyone."""
    is_own = PublicationRow.publisher == author.namespace
    query = (
        select(PublicationRow, UserRow.name)
        .outerjoin(UserRow, UserRow.namespace == PublicationRow.publisher)
        .where(PublicationRow.withdrawn_at.is_(None))
        .where(is_own | PublicationRow.is_for_everyone if author.is_admin else is_own)
        .order_by(PublicationRow.id)
    )
    with database.reading() as session:
        return [_described(session, author, row, name) for row, name in session.execute(query).all()]


def title(session: Session, row: PublicationRow, language: str) -> str:
    top = session.scalar(select(DeckRow).filter_by(publication_id=row.id, name=row.name, retired_at=None))
    return decks.title(top, language) if top else row.name


def count_cards(session: Session, row: PublicationRow) -> int:
    cards = select(func.count()).join_from(CardRow, DeckRow).where(DeckRow.publication_id == row.id)
    return session.execute(cards.where(CardRow.retired_at.is_(None))).scalar_one()


def publish(
    database: Database, author: Learner, name: str, now: datetime, audience: Audience | None = None
) -> None:
    """Publishes a deck, or updates its publication. Publications of its subdecks are merged into it.

    With no audience given, a deck keeps the one that it had, and a first publication is for everyone.
    """
    with database.reading() as session:
        edition = editions.build(session, author, own_decks.under(session, author, name))
        _checked_audience(session, author, name, audience, now)
    if not 1 <= edition.cards <= MAX_CARDS:
        raise RefusalError(
            "A published deck has from 1 to %(most)s cards, and “%(name)s” has %(cards)s. Publish the decks "
            "of a larger one separately.",
            most=MAX_CARDS,
            name=name,
            cards=edition.cards,
        )
    digest, files = edition.digest(), edition.media()
    publication_id, type_ids = _reserve(database, author, name, edition, now)
    published_media.copy_ahead(database, publication_id, author.id, files)

    def write(session: Session) -> list[PublicationRow] | None:
        """Returns the publication, then those merged into it, or None if the changes are out of date."""
        row = session.get_one(PublicationRow, publication_id)
        if _revisions(session, author) != revisions or row.source != name:
            return None
        audiences.store(session, row, _checked_audience(session, author, name, audience, now))
        row.name, row.digest, row.published_at, row.withdrawn_at = name, digest, now, None
        published_copy.write(session, row, author.id, found, now)
        published_media.share(session, row.id, author.id, files)
        for other in (merged := _below(_own(session, author), name)):
            published_copy.withdraw(session, other, now)
        return [row, *merged]

    # If the author publishes or renames a deck meanwhile, the changes are worked out again.
    for _ in range(_MOST_TRIES):
        with database.reading() as session:
            revisions, row = _revisions(session, author), session.get_one(PublicationRow, publication_id)
            found = changes.find(session, row, edition, type_ids, now)
        # The one transaction that readers can notice, so that the edition appears whole or not at all.
        if written := database.write_jointly(PUBLISHING, write):
            for row in written:
                published_media.keep_only(database, row, files if row.id == publication_id else set())
            return
    raise ConflictError("Your decks changed while this one was being published. Publish it again.")


def change_audience(
    database: Database, author: Learner, publication_id: int, audience: Audience, now: datetime
) -> None:
    """Changes who has the publication, and its exam date. The author's later edits stay private."""
    with database.writing(PUBLISHING) as session:
        row = session.get(PublicationRow, publication_id)
        if row is None or row.publisher != author.namespace or row.withdrawn_at:
            raise NotFoundError("There is no publication %(id)s.", id=publication_id)
        audiences.check(session, author, audience, row, now)
        audiences.store(session, row, audience)


def withdraw(database: Database, learner: Learner, publication_id: int, now: datetime) -> None:
    """The author may withdraw it, and so may any administrator if it is for everyone. A retry is harmless."""
    with database.writing(PUBLISHING) as session:
        row = session.get(PublicationRow, publication_id)
        if row is None or not (row.is_for_everyone or row.publisher == learner.namespace):
            raise NotFoundError("There is no publication %(id)s.", id=publication_id)
        if row.publisher != learner.namespace:
            require_admin(learner)
        published_copy.withdraw(session, row, now)
    published_media.keep_only(database, row, set())


def _own(session: Session, author: Learner) -> Sequence[PublicationRow]:
    query = select(PublicationRow).filter_by(publisher=author.namespace)
    return session.scalars(query.order_by(PublicationRow.withdrawn_at.is_not(None), PublicationRow.id)).all()


def _of_deck(own: Sequence[PublicationRow], name: str) -> PublicationRow | None:
    return next((each for each in own if each.source == name), None)


def _below(own: Sequence[PublicationRow], name: str) -> list[PublicationRow]:
    """The other live publications that a publication of this deck takes in."""
    others = (each for each in own if each is not _of_deck(own, name) and each.withdrawn_at is None)
    return [each for each in others if decks.is_under(each.source, name)]


def _revisions(session: Session, author: Learner) -> list[tuple[int, int, str]]:
    """While these stay the same, so do the author's published notes."""
    return [(row.id, row.revision, row.source) for row in _own(session, author)]


def _checked_audience(
    session: Session, author: Learner, name: str, wanted: Audience | None, now: datetime
) -> Audience:
    own = _own(session, author)
    row, live = _of_deck(own, name), [each for each in own if each.withdrawn_at is None]
    if row not in live and (above := [each for each in live if decks.is_under(name, each.source)]):
        raise RefusalError(
            "This deck is published as part of “%(name)s”. Publish that one again.", name=above[0].source
        )
    if wanted is None:
        # A row that was only reserved has no revision, and no audience to keep.
        has_audience = row and (row.revision or row.is_for_everyone)
        wanted = audiences.of(session, row) if row and has_audience else audiences.EVERYONE
        wanted = wanted if row in live else replace(wanted, exam_day=None)
    audiences.check(session, author, wanted, row, now)
    for other in _below(own, name):
        if not wanted.covers(audiences.of(session, other)):
            raise RefusalError(
                "“%(name)s” is published to people who would lose it. Choose them too, or withdraw it first.",
                name=other.source,
            )
    return wanted


def _reserve(
    database: Database, author: Learner, name: str, edition: Edition, now: datetime
) -> tuple[int, dict[int, int]]:
    """The ids of the publication and of its shared note types. A new one starts withdrawn, for nobody."""
    with database.writing(PUBLISHING) as session:
        row = _of_deck(_own(session, author), name) or PublicationRow(
            publisher=author.namespace,
            name=name,
            source=name,
            published_at=now,
            withdrawn_at=now,
            is_for_everyone=False,
        )
        session.add(row)
        session.flush()
        types = edition.note_types.items()
        return row.id, {key: published_copy.shared_type_id(session, each) for key, each in types}


def _described(session: Session, user: Learner, row: PublicationRow, publisher: str | None) -> Publication:
    is_own = row.publisher == user.namespace
    own = own_decks.under(session, user, None) if is_own else []
    edition = editions.build(session, user, [deck for deck in own if decks.is_under(deck.name, row.source)])
    return Publication(
        id=row.id,
        name=row.name,
        title=title(session, row, user.language),
        cards=count_cards(session, row),
        published_at=row.published_at,
        publisher=publisher,
        is_own=is_own,
        source=row.source if edition.notes else None,
        has_changes=bool(edition.notes) and edition.digest() != row.digest,
        audience=audiences.of(session, row),
    )
