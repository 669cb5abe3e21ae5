"""Who a publication is for. A teacher chooses among their classes, and an administrator also everyone."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ardoise.errors import ForbiddenError, NotFoundError, RefusalError
from ardoise.services.core import exams
from ardoise.services.core.learners import Learner
from ardoise.store.tables import AudienceRow, ClassRow, MemberRow, PublicationRow, ReaderRow, UserRow


@dataclass(frozen=True)
class Audience:
    class_ids: frozenset[int] = frozenset()
    is_everyone: bool = False
    exam_day: date | None = None

    def covers(self, other: "Audience") -> bool:
        return self.is_everyone or (not other.is_everyone and self.class_ids >= other.class_ids)


EVERYONE = Audience(is_everyone=True)


def taught_by(session: Session, author: Learner) -> dict[int, str]:
    """The name of each class that the user teaches, by its id."""
    query = select(ClassRow.id, ClassRow.name).join(MemberRow).order_by(ClassRow.id)
    return dict(session.execute(query.where(MemberRow.user_id == author.id, MemberRow.is_teacher)).all())


def of(session: Session, row: PublicationRow) -> Audience:
    class_ids = session.scalars(select(AudienceRow.class_id).filter_by(publication_id=row.id))
    return Audience(frozenset(class_ids), row.is_for_everyone, row.exam_day)


def check(
    session: Session, author: Learner, wanted: Audience, row: PublicationRow | None, now: datetime
) -> None:
    if wanted.is_everyone and not author.is_admin:
        raise ForbiddenError("Only an administrator can publish to everyone.")
    if foreign := wanted.class_ids - taught_by(session, author).keys():
        if row and foreign <= of(session, row).class_ids:
            raise RefusalError(
                "This deck goes to a class that you no longer teach. Choose its classes again."
            )
        if session.get(MemberRow, (min(foreign), author.id)):
            raise ForbiddenError("Only a teacher of this class can do this.")
        raise NotFoundError("There is no class %(id)s.", id=min(foreign))
    if not (wanted.is_everyone or wanted.class_ids):
        raise RefusalError("Choose who gets this deck.")
    # A date that has passed does not stop its deck from being corrected.
    if wanted.exam_day and wanted.exam_day != (row and row.exam_day):
        exams.calendar(wanted.exam_day, author.policy.day(now))


def store(session: Session, row: PublicationRow, audience: Audience) -> None:
    row.is_for_everyone, row.exam_day = audience.is_everyone, audience.exam_day
    session.execute(delete(AudienceRow).filter_by(publication_id=row.id))
    session.add_all(AudienceRow(publication_id=row.id, class_id=each) for each in audience.class_ids)
    mark_changed(session, row)


def mark_changed(session: Session, row: PublicationRow) -> None:
    """Discards its readers' cached queues without writing their rows. The caller holds `PUBLISHING`."""
    row.revision = session.execute(select(func.max(PublicationRow.revision))).scalar_one() + 1
    session.flush()


def present_and_past(session: Session, row: PublicationRow) -> set[int]:
    """The ids of the users who are in the audience, or are known to have been."""
    if row.is_for_everyone:
        return set(session.scalars(select(UserRow.id)))
    members = select(MemberRow.user_id).join(AudienceRow, AudienceRow.class_id == MemberRow.class_id)
    past = select(ReaderRow.user_id).filter_by(publication_id=row.id)
    return set(session.scalars(members.where(AudienceRow.publication_id == row.id).union(past)))
