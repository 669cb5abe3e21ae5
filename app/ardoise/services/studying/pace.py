"""How long a learner takes."""

from datetime import date

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from ardoise.services.learners import Learner
from ardoise.store import log
from ardoise.store.tables import EventRow
from ardoise_cards.scheduling.forecast import Pace
from ardoise_cards.scheduling.state import EventKind

_LATEST_ANSWERS = 300
# The default counts for this many answers, so that the first few do not swing the estimate.
_WEIGHT_OF_DEFAULT = 10


def measured(session: Session, learner: Learner) -> Pace:
    query = (
        select(EventRow.question_id.is_not(None), EventRow.duration_ms)
        .where(EventRow.user_id == learner.id, EventRow.kind == EventKind.REVIEW, EventRow.duration_ms > 0)
        .order_by(EventRow.day.desc(), EventRow.id.desc())
        .limit(_LATEST_ANSWERS)
    )
    latest = session.execute(query).all()

    def mean_seconds(of_exercises: bool) -> float:
        own = [(ms or 0) / 1000 for is_exercise, ms in latest if is_exercise == of_exercises]
        return (sum(own) + _WEIGHT_OF_DEFAULT * Pace().seconds(of_exercises)) / (
            len(own) + _WEIGHT_OF_DEFAULT
        )

    return Pace(mean_seconds(False), mean_seconds(True))


def seconds_spent(session: Session, learner: Learner, day: date, pace: Pace) -> float:
    usual = case((EventRow.question_id.is_(None), pace.card_seconds), else_=pace.exercise_seconds)
    query = (
        select(func.sum(func.coalesce(EventRow.duration_ms / 1000, usual)))
        .where(EventRow.user_id == learner.id, EventRow.day == day)
        .where(EventRow.kind == EventKind.REVIEW, log.stands())
    )
    return float(session.scalar(query) or 0)
