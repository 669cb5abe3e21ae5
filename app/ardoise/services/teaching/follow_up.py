"""A new assignment on the skills in which a class is weakest."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from itertools import chain, zip_longest
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError
from ardoise.services.core import card_lookup
from ardoise.services.core.learners import Learner
from ardoise.services.core.names import tidy_name
from ardoise.services.library import exercise_resolver, item_copies, skills
from ardoise.services.questions import homework
from ardoise.services.teaching import assignments, class_work, items, skill_grid
from ardoise.services.teaching.class_work import Scope, Work
from ardoise.store.database import Database
from ardoise.store.tables import AssignmentRow, ItemRow
from ardoise_cards.notes.note import LANGUAGES, Kind, read_alike
from ardoise_messages import Message

_FEWEST_QUESTIONS, _MOST_QUESTIONS = 4, 10
_ATTEMPTS, _DAYS_OPEN = 2, 7
_OPENS_AT, _CLOSES_AT = time(8), time(23, 59)
_LEAST_TIME_TO_EDIT = timedelta(hours=12)


def create(
    database: Database, teacher: Learner, scope: Scope, request_id: str, now: datetime, rng: Random
) -> int:
    """Returns the new assignment's id. It opens later, so that the teacher can still change all of it.

    Until it opens or is renamed, asking again leads to the same one, whichever teacher asks.
    """
    class_work.hand_in_overdue(database, teacher, scope, now)
    with database.reading() as session:
        work = class_work.read(session, teacher, scope, now)
        same_request = select(AssignmentRow.id).filter_by(class_id=work.group.id, request_id=request_id)
        if assignment_id := session.scalar(same_request):
            return assignment_id
        title = _title(work, scope, teacher.language)
        planned = (
            select(AssignmentRow.id).filter_by(class_id=work.group.id).where(AssignmentRow.opens_at > now)
        )
        titles = [_title(work, scope, language) for language in LANGUAGES]
        if assignment_id := session.scalar(planned.where(AssignmentRow.title.in_(titles))):
            return assignment_id
        weakest = skill_grid.weakest(skill_grid.skills(work, teacher.language))
        if not weakest:
            raise ConflictError("No skill is weak so far, so there is nothing to follow up.")
        opens_at = _opening(session, teacher, [item for skill in weakest for item in skill.items], now)
        reserved = _still_to_be_asked(session, work, opens_at)
        by_skill = [_keys(session, teacher, skill.items, reserved, rng) for skill in weakest]
        faulty = _faulty(session, teacher, work)
    keys = tuple(key for key in _interleaved(by_skill) if key not in faulty)[:_MOST_QUESTIONS]
    if not keys and any(by_skill):
        raise ConflictError(
            "The questions of these skills were corrected or dropped, "
            "but their cards still have the old text. Correct the cards first."
        )
    if not keys:
        raise ConflictError(
            "Later homework will ask every question of these skills, "
            "so a follow-up would give its answers away."
        )
    last_day = opens_at.astimezone(teacher.policy.zone).date() + timedelta(days=_DAYS_OPEN - 1)
    options = assignments.Options(
        title=title,
        opens_at=opens_at,
        closes_at=datetime.combine(last_day, _CLOSES_AT, teacher.policy.zone).astimezone(UTC),
        attempts=_ATTEMPTS,
        length=max(len(keys), _FEWEST_QUESTIONS),
        keys=keys,
    )
    return assignments.create(database, teacher, work.group.id, options, request_id, now, rng)


def _opening(session: Session, teacher: Learner, asked: Sequence[ItemRow], now: datetime) -> datetime:
    """A morning after the assignments that it draws on have closed, or its feedback would give their keys."""
    sources = (session.get_one(AssignmentRow, each) for each in {item.assignment_id for item in asked})
    earliest = max(now + _LEAST_TIME_TO_EDIT, *(homework.last_close(session, each) for each in sources))
    local = earliest.astimezone(teacher.policy.zone)
    day = local.date() + timedelta(days=local.time() >= _OPENS_AT)
    return datetime.combine(day, _OPENS_AT, teacher.policy.zone).astimezone(UTC)


def _still_to_be_asked(session: Session, work: Work, moment: datetime) -> set[str]:
    """The keys of the class's assignments that close after this moment."""
    every = session.scalars(select(AssignmentRow).filter_by(class_id=work.group.id)).all()
    return {item.key for each in every if homework.last_close(session, each) > moment for item in each.items}


def _faulty(session: Session, teacher: Learner, work: Work) -> set[str]:
    """The keys whose cards still have a fault that was corrected or dropped in an earlier assignment.

    A new assignment copies the cards, so it would bring that fault back.
    """
    query = select(ItemRow).join(AssignmentRow).filter_by(class_id=work.group.id).where(ItemRow.revision > 0)
    revised = {item.key: item for item in session.scalars(query.order_by(ItemRow.id))}
    copies = item_copies.take(session, teacher, revised)
    unchanged = {key for key, copy in copies.items() if read_alike(copy.fields, revised[key].fields)}
    dropped = {key for key in copies if revised[key].is_dropped}
    corrected = copies.keys() - dropped
    return (dropped & unchanged) | (corrected - unchanged)


def _keys(
    session: Session, teacher: Learner, asked: Sequence[ItemRow], reserved: set[str], rng: Random
) -> list[str]:
    """The questions that were asked, the least well answered first, in turn with others of the same skill."""
    known = {item.key: item for item in asked}
    same = [key for key, item in known.items() if key not in reserved or not items.is_fixed(item, rng)]
    others = sorted(set(_of_same_skills(session, teacher, list(known))) - reserved - set(known))
    drawn = rng.sample(others, min(len(others), _MOST_QUESTIONS))
    readable = item_copies.take(session, teacher, drawn)
    return _interleaved([same, [key for key in drawn if key in readable]])


def _of_same_skills(session: Session, teacher: Learner, keys: Sequence[str]) -> Iterator[str]:
    """The teacher's exercises and multiple-choice cards that share a skill with one of these."""
    cards = [card for key in keys if (card := exercise_resolver.card_of(session, teacher, key))]
    asked = {card.id for card in cards}
    for skill in skills.in_decks(session, teacher, {card.deck_id for card in cards}):
        if asked.intersection(skill.card_ids):
            for card in card_lookup.visible_cards(session, teacher, skill.card_ids).values():
                if card.note.kind in (Kind.EXERCISE, Kind.CHOICE):
                    yield exercise_resolver.key_of(card.note)


def _interleaved(lists: Iterable[Sequence[str]]) -> list[str]:
    """The first key of each list, then the second of each, and so on, with none twice."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))


def _title(work: Work, scope: Scope, language: str) -> str:
    subject = work.assignments[0].title if scope.assignment_id else work.group.name
    return tidy_name(
        Message("Follow-up: %(subject)s", subject=subject).text(language)[: assignments.MAX_TITLE_LENGTH]
    )
