"""FSRS-6, counted in study days."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS

from ardoise_cards.scheduling.policy import Policy
from ardoise_cards.scheduling.state import Rating, State

# The package counts 24-hour periods. Times a whole number of days apart make it count study days.
_ORIGIN = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Memory:
    stability: float
    difficulty: float
    interval_days: int
    """Until recall is expected to fall to the desired retention."""


def after_review(state: State, rating: Rating, elapsed_days: int, policy: Policy) -> Memory:
    card = fsrs.Card(card_id=0, stability=state.stability, difficulty=state.difficulty, due=_ORIGIN)
    card.last_review = None if state.stability is None else _ORIGIN
    moment = _ORIGIN + timedelta(days=elapsed_days)
    card, _ = _model(policy.fsrs_parameters, policy.retention).review_card(card, fsrs.Rating(rating), moment)
    assert card.stability is not None
    assert card.difficulty is not None
    return Memory(card.stability, card.difficulty, (card.due - moment).days)


def recall(stability: float, elapsed_days: int, policy: Policy) -> float:
    """The forgetting curve, on which recall is 90% after `stability` days."""
    decay = (policy.fsrs_parameters or DEFAULT_PARAMETERS)[-1]
    return float((1 + (0.9 ** (-1 / decay) - 1) * elapsed_days / stability) ** -decay)


def recall_on(state: State, day: date, policy: Policy) -> float:
    if state.stability is None or state.last_review_day is None:
        return 0
    return recall(state.stability, max(0, (day - state.last_review_day).days), policy)


@lru_cache(maxsize=256)
def _model(parameters: tuple[float, ...] | None, retention: float) -> fsrs.Scheduler:
    return fsrs.Scheduler(
        parameters or DEFAULT_PARAMETERS,
        retention,
        learning_steps=(),
        relearning_steps=(),
        enable_fuzzing=False,
    )
