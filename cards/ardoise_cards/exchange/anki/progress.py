"""A card's schedule and reviews, to and from the numbers in Anki's tables."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from math import isfinite
from typing import NamedTuple, TypeVar

from ardoise_cards.exchange.anki.model import AnkiCard
from ardoise_cards.scheduling import memory
from ardoise_cards.scheduling.policy import LONGEST_INTERVAL_DAYS, Policy
from ardoise_cards.scheduling.state import PastReview, Phase, Rating, State, past_review

_PHASES = (Phase.NEW, Phase.LEARNING, Phase.REVIEW, Phase.RELEARNING)  # By a card's `type`.
_SUSPENDED, _LEARNING_QUEUE = -1, 1
_LOGGED_PHASES = (Phase.LEARNING, Phase.REVIEW, Phase.RELEARNING, Phase.REVIEW)  # By a review's `type`.
_LOGGED_TYPES = {Phase.NEW: 0, Phase.LEARNING: 0, Phase.REVIEW: 1, Phase.RELEARNING: 2}
# A package may hold millions of reviews, and reading or calling an enumeration is slow.
_NEW, _LEARNING, _REVIEW, _RELEARNING = _PHASES
_RATINGS = {rating.value: rating for rating in Rating}
_FILTERED, _MANUAL = 3, 4
_USUAL_FACTOR = 2500
# `due` is a number of days or a Unix time. Only a Unix time can be this large.
_FIRST_TIMESTAMP = 10**9
_LONGEST_ANSWER_MS = 3_600_000
# Anki keeps this key of a card's custom data. It holds the number of answers, so the next answer outdates it.
_CLAIM = "known"
_DECODER = json.JSONDecoder(parse_int=float)
_Number = TypeVar("_Number", int, float)


class Schedule(NamedTuple):
    """Columns of `cards`."""

    type: int
    queue: int
    due: int
    ivl: int
    factor: int
    reps: int
    lapses: int
    left: int
    data: str


LogRow = Sequence[int]
"""Columns of `revlog`: cid, id, ease, ivl, lastIvl, factor, time and type.

An id is a time in milliseconds; a negative interval is in seconds.
"""


@dataclass(frozen=True)
class Calendar:
    day_zero: date
    """The collection's first day, from which `due` counts."""
    policy: Policy
    now: datetime

    @cached_property
    def today(self) -> date:
        return self.policy.day(self.now)

    @cached_property
    def timestamp(self) -> float:
        return self.now.timestamp()

    @cached_property
    def settings_as_json(self) -> str:
        """The part of a card's `data` that is the same for every card."""
        return f'"dr": {self.policy.retention}, "decay": {memory.parameters(self.policy)[-1]}'

    def past_moment(self, seconds: float) -> datetime:
        """A Unix time, brought back to the present if the clock that gave it was ahead."""
        latest = self.timestamp
        return datetime.fromtimestamp(0 if seconds < 0 else latest if seconds > latest else seconds, UTC)


def read_reviews(rows: Iterable[LogRow], has_three_buttons: bool, calendar: Calendar) -> list[PastReview]:
    """Read the answers and resets. Other manual changes are left out, as they say nothing about memory."""
    reviews, is_new, moment = [], True, calendar.past_moment
    for _, at_ms, ease, interval, last_interval, factor, time_ms, kind in rows:
        at, figures = moment(at_ms / 1000), (interval, last_interval, factor)
        if kind == _MANUAL and not factor:
            reviews.append(PastReview(at, None, None, 0, anki_figures=figures))
            is_new = True
        elif 1 <= ease <= 4 and 0 <= kind <= _FILTERED:
            phase = _LOGGED_PHASES[kind]
            # Anki's first scheduler had no Hard while learning.
            rating = _RATINGS[ease + (has_three_buttons and phase is not _REVIEW and ease in (2, 3))]
            phase = _NEW if is_new and phase is _LEARNING else phase
            is_cram, duration_ms = kind == _FILTERED and not factor, _within(0, time_ms, _LONGEST_ANSWER_MS)
            reviews.append(past_review((at, rating, None if is_cram else phase, duration_ms, None, figures)))
            is_new = is_new and is_cram
    return reviews


def read_state(
    card: Schedule, reviews: Sequence[PastReview], calendar: Calendar
) -> tuple[State | None, bool]:
    """The card's state, and whether the package gave its memory.

    A card that is new and not suspended has no state. A buried card is imported unburied.
    """
    policy, is_suspended, stored = calendar.policy, card.queue == _SUSPENDED, _object(card.data)
    stability, difficulty = _number(stored, "s"), _number(stored, "d")
    has_memory = stability is not None and difficulty is not None
    if card.type not in (1, 2, 3):
        return State(suspended=True) if is_suspended else None, has_memory
    phase, today = _PHASES[card.type], calendar.today
    interval_days = _within(0, card.ivl, LONGEST_INTERVAL_DAYS)
    due_at = due_day = None
    if card.due >= _FIRST_TIMESTAMP:
        due_at = datetime.fromtimestamp(min(card.due, (calendar.now + timedelta(1)).timestamp()), UTC)
        phase = _RELEARNING if phase is _REVIEW else phase
    else:
        days_ahead = card.due - (today - calendar.day_zero).days
        due_day = today + timedelta(_within(-LONGEST_INTERVAL_DAYS, days_ahead, LONGEST_INTERVAL_DAYS))
    last = _last_answer(reviews)
    if (seconds := _number(stored, "lrt")) is not None:
        last_day = policy.day(calendar.past_moment(seconds))
    elif last:
        last_day = policy.day(last.at)
    else:
        last_day = min(today, due_day - timedelta(interval_days) if due_day else today)
    if stability is not None and difficulty is not None:
        stability, difficulty = _within(0.01, stability, LONGEST_INTERVAL_DAYS), _within(1, difficulty, 10)
    elif interval_days:
        stability, difficulty = memory.from_sm2(interval_days, (card.factor or _USUAL_FACTOR) / 1000, policy)
    else:
        first = memory.after_review(State(), (last and last.rating) or Rating.AGAIN, 0, policy)
        stability, difficulty = first.stability, first.difficulty
    state = State(
        phase=phase,
        step=max(0, len(_steps(phase, policy)) - max(1, card.left % 1000)) if due_at else 0,
        stability=stability,
        difficulty=difficulty,
        due_at=due_at,
        due_day=due_day,
        interval_days=interval_days if phase is _REVIEW or interval_days > 1 else 0,
        last_review_day=last_day,
        reviews=_within(0, card.reps, 10**6),
        lapses=_within(0, card.lapses, 10**6),
        suspended=is_suspended,
        is_claimed=phase is _REVIEW and _object(stored.get("cd")).get(_CLAIM) == card.reps,
    )
    return state, has_memory


def write_schedule(card: AnkiCard, calendar: Calendar) -> Schedule:
    state, policy = card.state or State(), calendar.policy
    if state.stability is None or state.difficulty is None or state.last_review_day is None:
        return Schedule(0, _SUSPENDED if state.suspended else 0, card.position + 1, 0, 0, 0, 0, 0, "")
    last = _last_answer(card.reviews)
    reviewed = last.at if last and not state.is_claimed else policy.start_of(state.last_review_day)
    claim = f', "cd": {json.dumps(json.dumps({_CLAIM: state.reviews}))}' if state.is_claimed else ""
    # This is JSON. Starting the encoder for each card would take longer than all the rest.
    data = (
        f'{{"s": {round(state.stability, 4)}, "d": {round(state.difficulty, 3)}, '
        f'{calendar.settings_as_json}, "lrt": {int(reviewed.timestamp())}{claim}}}'
    )
    # Anki would leave a suspended card's relearning step out of every queue when it is resumed.
    if state.due_at and not (state.suspended and state.phase is _RELEARNING):
        kind, queue, due = _PHASES.index(state.phase), _LEARNING_QUEUE, int(state.due_at.timestamp())
        steps_left = max(1, len(_steps(state.phase, policy)) - state.step)
    else:
        kind = queue = _PHASES.index(_REVIEW)
        due, steps_left = ((state.due_day or state.last_review_day) - calendar.day_zero).days, 0
    interval_days = max(int(kind != _PHASES.index(_LEARNING)), state.interval_days)
    queue = _SUSPENDED if state.suspended else queue
    counts = (state.reviews, state.lapses, steps_left)
    return Schedule(kind, queue, due, interval_days, _USUAL_FACTOR, *counts, data)


def write_reviews(card_id: int, reviews: Iterable[PastReview]) -> list[int]:
    """The rows of `revlog`, end to end: the columns of a `LogRow`, with the card's id moved to the end."""
    rows: list[int] = []
    last_interval = 0
    for at, rating, phase, duration_ms, after, figures in reviews:
        interval = 0
        if after:
            interval = -int((after.due_at - at).total_seconds()) if after.due_at else after.interval_days
        if phase:
            kind, factor = _LOGGED_TYPES[phase], _USUAL_FACTOR
        else:
            kind, factor = _FILTERED if rating else _MANUAL, 0
        interval, before, factor = figures or (interval, last_interval, factor)
        at_ms = round(at.timestamp() * 1000)
        rows += at_ms, rating or 0, interval, before, factor, duration_ms, kind, card_id
        last_interval = interval or last_interval
    return rows


def _steps(phase: Phase, policy: Policy) -> tuple[timedelta, ...]:
    return policy.learning_steps if phase is Phase.LEARNING else policy.relearning_steps


def _last_answer(reviews: Sequence[PastReview]) -> PastReview | None:
    for review in reversed(reviews):
        if review.phase_before:
            return review
    return None


def _within(least: _Number, value: _Number, most: _Number) -> _Number:
    return least if value < least else most if value > most else value


def _number(data: dict[str, object], key: str) -> float | None:
    """A finite number of a card's `data` column, where old clients and add-ons may have put anything."""
    value = data.get(key)
    return value if isinstance(value, float) and isfinite(value) else None


def _object(text: object) -> dict[str, object]:
    try:
        stored = _DECODER.decode(text) if text and isinstance(text, str) else None
    except (ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
