"""One skill: its passage, its cards, the skills around it, and practising it."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from itertools import takewhile
from random import Random
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, joinedload

from ardoise.errors import ConflictError
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, lessons, rendering, skills
from ardoise.services.library.skills import SkillId
from ardoise.services.progress import skill_progress, standings
from ardoise.services.progress.skill_progress import DeckProgress, SkillProgress
from ardoise.services.progress.standings import Standing
from ardoise.services.questions import quizzes
from ardoise.services.questions.quiz_plan import Scope
from ardoise.services.studying import queue, study
from ardoise.services.studying.queue import Selection
from ardoise.store.database import Database
from ardoise.store.due import EXERCISE_NOTES
from ardoise.store.tables import CardRow, DeckRow, NoteRow, StateRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.queue import order

MOST_CARDS_LISTED = 30
_MOST_NEW_CARDS = 10
_FEWEST_QUESTIONS, _MOST_QUESTIONS = 3, 6


class Way(StrEnum):
    """What "practise this" does. It takes the first of these that has something to offer."""

    REVIEW = "review"
    LEARN = "learn"
    """New cards, beyond the day's limit."""
    QUIZ = "quiz"
    CRAM = "cram"


@dataclass(frozen=True)
class Practice:
    way: Way
    selection: Selection
    size: int
    """The number of cards or questions."""
    exercises: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListedCard:
    id: int
    front: str
    is_exercise: bool
    standing: Standing


@dataclass(frozen=True)
class SkillDetails:
    skill: SkillProgress
    deck: DeckProgress
    """Its skills may be incomplete, unless it has a lesson."""
    passage: str
    """The passage is HTML, and is empty if the skill has none."""
    cards: list[ListedCard]
    needs: list[SkillProgress]
    following: SkillProgress | None
    """The next skill of its lesson."""
    practice: Practice | None
    """None if every card is suspended."""

    @property
    def tag(self) -> str | None:
        """The nearest filter in the list of cards. It also finds the cards that have it as a later tag."""
        passage = self.skill.outline.passage(self.skill.id)
        return " ".join(passage.tags) if passage else self.skill.id.key or None


def show(database: Database, learner: Learner, wanted: SkillId, now: datetime) -> SkillDetails:
    today = learner.policy.day(now)
    with database.reading() as session:
        deck, skill = _find(session, learner, wanted, today)
        passage = skill.outline.passage(wanted)
        later = deck.skills[deck.skills.index(skill) + 1 :]
        return SkillDetails(
            skill,
            deck,
            lessons.text_of(passage, learner.language) if passage else "",
            _listed_cards(session, learner, skill, today),
            _needs(session, learner, skill, today),
            next(iter(later), None) if passage else None,
            _practice(session, learner, skill, now),
        )


def practise(
    database: Database, learner: Learner, wanted: SkillId, request_id: str, now: datetime, rng: Random
) -> tuple[Practice, int | None]:
    """Prepares the practice that suits the skill now. If it is a quiz, the quiz's id comes with it."""
    with database.reading() as session:
        _, skill = _find(session, learner, wanted, learner.policy.day(now))
        practice = _practice(session, learner, skill, now)
    if practice is None:
        raise ConflictError("Every card of this skill is suspended. Resume one to practise it.")
    if practice.way is Way.LEARN:
        study.allow_more(database, learner, practice.size, 0, now)
    if practice.way is not Way.QUIZ:
        return practice, None
    options = quizzes.QuizOptions(quizzes.Kind.PRACTICE, Scope(families=practice.exercises), practice.size)
    return practice, quizzes.start(database, learner, options, request_id, now, rng)


def _find(
    session: Session, learner: Learner, wanted: SkillId, today: date
) -> tuple[DeckProgress, SkillProgress]:
    for deck in skill_progress.of_decks(session, learner, [wanted.deck_id], today, around=wanted):
        for skill in deck.skills:
            if skill.id == wanted:
                return deck, skill
    raise skills.not_found()


def _cards_of(
    columns: Select[*tuple[Any, ...]], learner: Learner, skill: SkillProgress
) -> Select[*tuple[Any, ...]]:
    query = standings.over_cards(columns, learner.id, [skill.id.deck_id]).join(CardRow.note)
    return query.where(skill.holds_card).order_by(CardRow.position, CardRow.id)


def _listed_cards(session: Session, learner: Learner, skill: SkillProgress, today: date) -> list[ListedCard]:
    query = _cards_of(select(CardRow.id, standings.of_card(today, learner.policy)), learner, skill)
    found = {row[0]: Standing(row[1]) for row in session.execute(query.limit(MOST_CARDS_LISTED))}
    loaded = select(CardRow).where(CardRow.id.in_(found)).options(joinedload(CardRow.note))
    return [
        ListedCard(
            card.id,
            rendering.card_faces(session, learner, card).front,
            card.note.kind == Kind.EXERCISE,
            found[card.id],
        )
        for card in session.scalars(loaded.order_by(CardRow.position, CardRow.id))
    ]


def _needs(session: Session, learner: Learner, skill: SkillProgress, today: date) -> list[SkillProgress]:
    """A note may need one of a later skill. That skill is left out, or each would wait for the other."""
    if not (needed := skills.needed_by(session, learner, skill.id, skill.holds_card)):
        return []
    in_teaching_order = (
        select(DeckRow.id)
        .join(CardRow, CardRow.deck_id == DeckRow.id)
        .where(DeckRow.id.in_({each.deck_id for each in (skill.id, *needed)}), CardRow.retired_at.is_(None))
        .group_by(DeckRow.id)
        .order_by(DeckRow.owner_id.is_not(None), func.min(CardRow.position))
    )
    found = skill_progress.of_decks(session, learner, session.scalars(in_teaching_order).all(), today)
    earlier = takewhile(lambda each: each.id != skill.id, (each for deck in found for each in deck.skills))
    return [each for each in earlier if each.id in needed]


def _practice(session: Session, learner: Learner, skill: SkillProgress, now: datetime) -> Practice | None:
    if not skill.tally.active:
        return None
    selection, today = Selection(skill.deck_key, skill=skill.id.key), queue.StudyDay(session, learner, now)
    groups = queue.waiting(today, selection)
    if waiting := list(order(groups.learning, groups.reviews, groups.new, now, None)):
        return Practice(Way.REVIEW, selection, len(waiting))
    new = today.cards_of(selection).new([skill.id.deck_id])
    if notes := {card.note_id for card, _ in zip(new, range(_MOST_NEW_CARDS), strict=False)}:
        return Practice(Way.LEARN, selection, len(notes))
    query = _cards_of(select(NoteRow), learner, skill).where(NoteRow.id.in_(EXERCISE_NOTES))
    notes_in_study = session.scalars(query.where(StateRow.suspended.is_not(True)).limit(_MOST_QUESTIONS))
    found = map(exercise_resolver.resolve, notes_in_study)
    if keys := tuple(each.key for each in found if isinstance(each, exercise_resolver.Exercise)):
        return Practice(Way.QUIZ, selection, max(_FEWEST_QUESTIONS, len(keys)), keys)
    return Practice(Way.CRAM, selection, skill.tally.active)
