"""Putting a publication's exam date in each student's plans, on that student's next request.

The date becomes the goal, unless the student has another goal ahead. It is then the deck's own exam date, and
the goal is only offered. Once a student has changed or removed what they were given, dates are only offered.
"""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Integer, bindparam, select, update
from sqlalchemy.orm import Session

from ardoise.services.core import checks, deck_settings, deck_switches, decks, exams
from ardoise.services.core.exams import Use
from ardoise.services.core.learners import Learner
from ardoise.store import readers, visibility
from ardoise.store.database import Database
from ardoise.store.decks import Origin
from ardoise.store.tables import DeckRow, GoalRow, MemberRow, PublicationRow, ReaderRow
from ardoise_cards.scheduling.exam import Exam

_USER = bindparam("user", type_=Integer)
_AS_STUDENT = visibility.through_classes(_USER).where(~MemberRow.is_teacher)
_IS_SEEN = PublicationRow.withdrawn_at.is_(None) & visibility.of_publication(_USER)
_SITS_EXAM = _IS_SEEN & (PublicationRow.is_for_everyone | PublicationRow.id.in_(_AS_STUDENT))
_IS_READER = (ReaderRow.publication_id == PublicationRow.id) & (ReaderRow.user_id == _USER)
_HAD_DATE = ReaderRow.exam_day.is_not(None)
_HAS_CHANGED = ReaderRow.revision.is_distinct_from(PublicationRow.revision) & (
    PublicationRow.exam_day.is_not(None) | _HAD_DATE
)
# With or without a date, the row records that the user has had a class's deck.
_IS_FIRST_SEEN = _IS_SEEN & ~PublicationRow.is_for_everyone & ReaderRow.user_id.is_(None)
_TO_FOLLOW = (
    select(PublicationRow, _SITS_EXAM.label("sits_exam"))
    .outerjoin(ReaderRow, _IS_READER)
    .where((_SITS_EXAM & _HAS_CHANGED) | (~_SITS_EXAM & _HAD_DATE) | _IS_FIRST_SEEN)
    .order_by(PublicationRow.exam_day.nulls_first(), PublicationRow.id)
)
_NEWS = select(PublicationRow, ReaderRow).join(ReaderRow, _IS_READER).where(ReaderRow.has_news, _SITS_EXAM)


@dataclass(frozen=True)
class News:
    publication_id: int
    title: str
    day: date | None
    """None if the date was removed."""
    is_goal: bool
    is_deck_date: bool


def follow(database: Database, learner: Learner, now: datetime) -> None:
    """Brings the learner's plans up to date. It writes only if a publication or an audience has changed."""
    if database.first(_TO_FOLLOW, user=learner.id) is None:
        return
    today = learner.policy.day(now)
    with database.writing(learner.id) as session:
        before, to_give = exams.ahead(session, learner, today), []
        # Every old date goes first, so that two decks that move to one day end up in one goal.
        for row, sits_exam in session.execute(_TO_FOLLOW, {"user": learner.id}).all():
            reader, day = readers.row_of(session, learner.id, row.id), row.exam_day if sits_exam else None
            if day != reader.exam_day:
                _take_back(session, learner, row, reader, today)
                reader.exam_day, reader.has_news = day, sits_exam and (day is None or day > today)
                to_give += [(row, reader, day)] if day and day > today else []
            elif reader.exam_use == Use.GOAL and (goal := session.get(GoalRow, learner.id)):
                goal.decks = sorted({*goal.decks, *_paths(session, learner, row)})
            reader.revision = row.revision if sits_exam else None
        for row, reader, day in to_give:
            _give(session, learner, row, reader, day, today)
        if exams.ahead(session, learner, today) != before:
            checks.follow_dates(session, learner, before, now)


def news(database: Database, learner: Learner, now: datetime) -> list[News]:
    with database.reading() as session:
        return [
            News(
                row.id,
                decks.title_of(session, learner, _top(row)),
                reader.exam_day,
                reader.exam_use == Use.GOAL,
                reader.exam_use == Use.DECK,
            )
            for row, reader in session.execute(_NEWS.order_by(PublicationRow.id), {"user": learner.id}).all()
            if reader.exam_day is None or reader.exam_day > learner.policy.day(now)
        ]


def dismiss(database: Database, learner: Learner, publication_id: int, shown: date | None) -> None:
    """Takes the date that the page showed, so that a date which has arrived since is still announced."""
    mine = update(ReaderRow).filter_by(user_id=learner.id, publication_id=publication_id, exam_day=shown)
    with database.writing(learner.id) as session:
        session.execute(mine.values(has_news=False))


def accept(database: Database, learner: Learner, publication_id: int, now: datetime) -> None:
    """The student takes the exam as their goal, in place of the one that they had."""
    follow(database, learner, now)
    today = learner.policy.day(now)
    with database.writing(learner.id) as session:
        query = select(PublicationRow).where(PublicationRow.id == publication_id, _SITS_EXAM)
        row = session.scalar(query, {"user": learner.id})
        if row is None or row.exam_day is None or row.exam_day <= today:
            return  # The page was out of date, and Today will show how things stand.
        reader, before = readers.row_of(session, learner.id, row.id), exams.ahead(session, learner, today)
        if reader.exam_use != Use.GOAL:
            _take_back(session, learner, row, reader, today)
            _set_goal(session, learner, row, reader, row.exam_day, today)
            deck_switches.switch_on_only(session, learner, _paths(session, learner, row))
            checks.follow_dates(session, learner, before, now)
        reader.exam_day, reader.has_news = row.exam_day, False


def _take_back(
    session: Session, learner: Learner, row: PublicationRow, reader: ReaderRow, today: date
) -> None:
    if reader.exam_use == Use.GOAL:
        reader.exam_use = None
        if goal := session.get(GoalRow, learner.id):
            # The goal may also hold other decks with an exam on that day.
            others = [
                session.get_one(PublicationRow, each.publication_id) for each in _in_goal(session, learner)
            ]
            goal.decks = sorted({path for other in others for path in _paths(session, learner, other)})
            if not others:
                session.delete(goal)
    elif reader.exam_use == Use.DECK:
        options = deck_settings.rows(session, learner).get(_top(row))
        is_intact = options is not None and options.exam_day == reader.exam_day
        if options and is_intact:
            options.exam_day = None
        is_refused = not is_intact and reader.exam_day and reader.exam_day > today
        reader.exam_use = Use.REFUSED if is_refused else None
    session.flush()


def _give(
    session: Session, learner: Learner, row: PublicationRow, reader: ReaderRow, day: date, today: date
) -> None:
    if reader.exam_use == Use.REFUSED:
        return
    goal = session.get(GoalRow, learner.id)
    if goal is None or goal.day < today or (goal.day == day and _in_goal(session, learner)):
        _set_goal(session, learner, row, reader, day, today)
        return
    options = deck_settings.row_of(session, learner, _top(row))
    if options.exam_day is None or options.exam_day < today:
        options.exam_day, options.revision_day = day, Exam.planned(day, today).revision_day
        reader.exam_use = Use.DECK


def _set_goal(
    session: Session, learner: Learner, row: PublicationRow, reader: ReaderRow, day: date, today: date
) -> None:
    goal, others = session.get(GoalRow, learner.id), _in_goal(session, learner)
    paths = _paths(session, learner, row)
    if goal and goal.day == day and others:
        goal.decks = sorted({*goal.decks, *paths})
    else:
        for other in others:  # Its date is given again, as a deck's own, if it is still ahead.
            other.exam_use = other.exam_day = other.revision = None
        revision_day = Exam.planned(day, today).revision_day
        session.merge(GoalRow(user_id=learner.id, day=day, revision_day=revision_day, decks=paths))
    reader.exam_use = Use.GOAL
    session.flush()


def _in_goal(session: Session, learner: Learner) -> list[ReaderRow]:
    return list(session.scalars(select(ReaderRow).filter_by(user_id=learner.id, exam_use=Use.GOAL)))


def _top(row: PublicationRow) -> str:
    return decks.path(Origin.PUBLISHED, row.name)


def _paths(session: Session, learner: Learner, row: PublicationRow) -> list[str]:
    """The paths of the publication's decks that hold cards."""
    inside = set(session.scalars(select(DeckRow.id).filter_by(publication_id=row.id)))
    return sorted(deck.path for deck in decks.visible(session, learner) if inside.intersection(deck.ids))
