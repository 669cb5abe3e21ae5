"""Drawing and storing a new question, for a card in review or for extra practice."""

import hashlib
import json
from collections.abc import Sequence
from datetime import datetime
from importlib.metadata import version
from random import Random

from sqlalchemy import bindparam, update
from sqlalchemy.orm import Session

from ardoise.errors import ConflictError, RefusalError
from ardoise.services.core import card_lookup
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, homework_exercises
from ardoise.services.library.exercise_resolver import Exercise, MissingExercise
from ardoise.services.questions import question_lookup, question_view, quiz_plan
from ardoise.services.questions.question_view import QuestionView
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.tables import NoteRow, QuestionRow
from ardoise_engine.question import Question
from ardoise_engine.stored_question import to_stored
from ardoise_messages import Message

_VERSION = version("ardoise")
_OPEN_AS_DRAWN = (
    update(QuestionRow)
    .filter_by(id=bindparam("question"), card_id=bindparam("card"))
    .filter_by(drawn_from=bindparam("source"), replaced_at=None)
    .values(drawn_from=None, opened_at=bindparam("now"))
)


def new_row(learner: Learner, question: Question, now: datetime) -> QuestionRow:
    row = QuestionRow(user_id=learner.id, family=question.family, content=to_stored(question), created_at=now)
    row.hints_used, row.attempts = 0, []
    return row


def question_for_card(
    database: Database, learner: Learner, card_id: int, now: datetime, rng: Random
) -> QuestionView | Message:
    """The card's open question, or else a new one, or else the reason why none can be drawn."""
    row = rows_for_cards(database, learner, [card_id], now, rng, is_opening=True)[card_id]
    return row if isinstance(row, Message) else question_view.view(row, learner.language)


def open_as_drawn(
    database: Database, learner: Learner, card_id: int, question_id: int, now: datetime
) -> bool:
    """Opens a question that was drawn in advance. It fails if the exercise has changed since."""
    with database.writing(learner.id, keep_queue_cache=True) as session:
        source = _digest(session, card_lookup.find_card(session, learner, card_id).note)
        values = {"question": question_id, "card": card_id, "source": source, "now": now}
        return bool(session.connection().execute(_OPEN_AS_DRAWN, values).rowcount)


def rows_for_cards(
    database: Database,
    learner: Learner,
    card_ids: Sequence[int],
    now: datetime,
    rng: Random,
    is_opening: bool,
) -> dict[int, QuestionRow | Message]:
    """Draws what is missing, then stores it in one transaction. `is_opening` is false for a draw in advance.

    The attempts of a row are loaded only if it is being opened.
    """
    with database.reading() as session:
        notes = {card.id: card.note for card in card_lookup.find_cards(session, learner, card_ids)}
        sources = {card_id: _digest(session, note) for card_id, note in notes.items()}
        rows = question_lookup.open_for_cards(session, learner, card_ids, with_attempts=is_opening)
        kept = {key: row for key, row in rows.items() if _serves(session, learner, row, sources[key], now)}
        exercises = {key: exercise_resolver.resolve(note) for key, note in notes.items() if key not in kept}
    found = {key: kept.get(key) or _draw(learner, exercises[key], now, rng) for key in card_ids}
    to_store = {
        card_id: row
        for card_id, row in found.items()
        if isinstance(row, QuestionRow) and (card_id not in kept or (is_opening and row.drawn_from))
    }
    if not to_store:
        return found
    with database.writing(learner.id, keep_queue_cache=True) as session:
        rows = question_lookup.open_for_cards(session, learner, list(to_store), with_attempts=is_opening)
        for card_id, drawn in to_store.items():
            row = rows.get(card_id)
            # Another tab may have drawn a question first, or finished the one that is being opened.
            if row is None or not _serves(session, learner, row, sources[card_id], now):
                if card_id in kept:
                    continue
                if row:
                    _set_aside(session, row, now)
                row, drawn.card_id = drawn, card_id
                row.drawn_from = None if is_opening else sources[card_id]
                session.add(row)
            if is_opening:
                row.note_opening(now)
            found[card_id] = row
    return found


def practise_again(database: Database, learner: Learner, question_id: int, now: datetime, rng: Random) -> int:
    """Draws the same exercise with new numbers, outside any schedule or score. Returns the question's id."""
    with database.reading() as session:
        origin = question_lookup.find(session, learner, question_id)
        if origin.outcome is None:  # Another draw's solution would be a hint that nothing records.
            raise ConflictError("Finish this question first.")
        exercise = exercise_resolver.find(session, learner, origin.family)
    row = new_row(learner, quiz_plan.draw(exercise, rng, unlike=[origin.question.given]), now)
    row.origin_id = origin.origin_id or origin.id
    with database.writing(learner.id, keep_queue_cache=True) as session:
        session.add(row)
    return row.id


def predates_claim(session: Session, learner: Learner, row: QuestionRow, now: datetime) -> bool:
    """Whether the question was left open by marking its card as known. Its hints would fail the check."""
    shown_on, today = learner.policy.day(row.opened_at or row.created_at), learner.policy.day(now)
    if shown_on >= today or row.card_id is None or row.drawn_from is not None:
        return False
    _, state = log.current(session, learner.id, row.card_id)
    return state.is_claimed and shown_on <= (state.last_review_day or today) < today


def _serves(session: Session, learner: Learner, row: QuestionRow, source: str, now: datetime) -> bool:
    """A question that was opened outlasts a change to its exercise, as the learner may be working on it."""
    return row.drawn_from in (None, source) and not predates_claim(session, learner, row, now)


def _set_aside(session: Session, row: QuestionRow, now: datetime) -> None:
    if row.drawn_from is None:
        row.card_id = None  # It becomes extra practice, so that nothing typed in it is lost.
    else:
        row.replaced_at = now
    session.flush()


def _draw(
    learner: Learner, exercise: Exercise | MissingExercise, now: datetime, rng: Random
) -> QuestionRow | Message:
    if isinstance(exercise, MissingExercise):
        return exercise.message
    try:
        return new_row(learner, quiz_plan.draw(exercise, rng), now)
    except RefusalError as error:
        return error.message


def _digest(session: Session, note: NoteRow) -> str:
    """Ardoise's version is part of it, because a release may correct a family."""
    source: list[object] = [_VERSION, note.fields]
    if exercise_resolver.is_from_homework(note):
        source.append(homework_exercises.definition(session, note.owner_id, exercise_resolver.key_of(note)))
    return hashlib.sha256(json.dumps(source, sort_keys=True).encode()).hexdigest()[:16]
