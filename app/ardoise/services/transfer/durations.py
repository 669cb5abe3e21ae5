"""Roughly how many seconds of processor time a transfer will take. The estimates err on the long side."""

import re
from pathlib import Path

from sqlalchemy import func, select

from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.due import IS_EXERCISE
from ardoise.store.tables import CardRow, ImportRow

_SECONDS_PER_BYTE_BY_SUFFIX = {".apkg": 3e-6, ".colpkg": 3e-6, ".csv": 1e-5, ".tsv": 1e-5}
_SECONDS_PER_BYTE = 3e-5
_SECONDS_PER_ROW = 2e-4
# An import tries many draws of each exercise, and an Anki package holds twenty.
_SECONDS_PER_EXERCISE = 0.1
_SIGN_OF_EXERCISE = re.compile(rb'^Answer\b|type="calculated', re.MULTILINE)
# Anything larger is long, so nothing is read or counted past these.
_MOST_BYTES, _MOST_CARDS = 100_000, 5000


def of_import(path: Path) -> float:
    if seconds := _SECONDS_PER_BYTE_BY_SUFFIX.get(path.suffix):
        return path.stat().st_size * seconds
    with path.open("rb") as file:
        return of_text(file.read(_MOST_BYTES))


def of_text(content: bytes) -> float:
    return len(content) * _SECONDS_PER_BYTE + len(_SIGN_OF_EXERCISE.findall(content)) * _SECONDS_PER_EXERCISE


def of_undo(database: Database, learner: Learner, import_id: int) -> float:
    with database.reading() as session:
        counts = session.scalar(select(ImportRow.counts).filter_by(user_id=learner.id, id=import_id))
    return sum((counts or {}).values()) * _SECONDS_PER_ROW


def of_export(database: Database, learner: Learner, deck: str | None, draws_exercises: bool = False) -> float:
    with database.reading() as session:
        is_inside = CardRow.deck_id.in_(decks.ids_under(session, learner, deck))
        cards = select(IS_EXERCISE.label("is_exercise")).where(is_inside, CardRow.retired_at.is_(None))
        counted = cards.limit(_MOST_CARDS).subquery()
        counts = select(func.count(), func.count().filter(counted.c.is_exercise)).select_from(counted)
        total, exercises = session.execute(counts).one()
    return total * _SECONDS_PER_ROW + draws_exercises * exercises * _SECONDS_PER_EXERCISE
