"""The day in one request: its queue, and the cards that the device does not hold yet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cache
from hashlib import sha256
from random import Random

from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core import learner_cache
from ardoise.services.core.learners import Learner
from ardoise.services.questions import in_advance, question_lookup
from ardoise.services.questions.in_advance import QuestionInAdvance
from ardoise.services.studying import last_action, listings, queue_cache, shown_cards
from ardoise.services.studying.last_action import LastAction
from ardoise.services.studying.listings import Listing
from ardoise.services.studying.queue import Selection
from ardoise.services.studying.shown_cards import ShownCard
from ardoise.store import due, log
from ardoise.store.database import Database
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling import stages
from ardoise_cards.scheduling.policy import LONGEST_INTERVAL_DAYS
from ardoise_cards.scheduling.queue import QueuedCard
from ardoise_cards.scheduling.stages import Stage
from ardoise_cards.scheduling.state import Phase, State
from ardoise_messages import Message

MOST_DAYS = 3
CARDS_AT_ONCE = 250
"""For each day that is asked for."""
_EXERCISES_AT_ONCE = 30
_ANY_LEARNT_CARD = State(Phase.REVIEW, stability=1, difficulty=5, interval_days=1)


@dataclass(frozen=True)
class Request:
    selection: Selection
    cram_since: int | None = None
    days: int = 1
    version: str | None = None
    held: Mapping[int, int] = field(default_factory=dict)
    """The seq of each card that the device holds from that version, counting the answers that it sent."""


@dataclass(frozen=True)
class DayCard:
    shown: ShownCard
    family: str | None
    day: date
    """The day for which its intervals are worked out."""
    stages: list[Stage]
    exercise: QuestionInAdvance | Message | None = None


@dataclass(frozen=True)
class Day:
    version: str
    listings: list[Listing]
    cards: list[DayCard]
    dropped: list[int]
    """The held cards that are out of date."""
    opened_question_ids: Sequence[int]
    is_complete: bool
    last_action: LastAction | None
    later_stages: list[Stage]
    """The steps of a card that comes back on a later day, before the server has seen its last answer."""


def fetch(database: Database, learner: Learner, request: Request, now: datetime, rng: Random) -> Day:
    if request.days > 1 and (request.selection != Selection() or request.cram_since is not None):
        raise RefusalError("The next days are given only for the review of every deck.")
    with database.reading() as session:
        version = _version(session, learner, now)
        listed, last = _listings(database, session, learner, request, now)
        seqs = log.seqs(session, learner.id, list(request.held)) if version == request.version else None
        kept = {key for key, seq in request.held.items() if seqs is not None and seqs.get(key, 0) == seq}
        lacking = [
            (listing.day, entry)
            for listing in listed
            for entry in listing.entries[: listings.MOST_KEPT]
            if entry.card_id not in kept
        ]
        cards = _cards(session, learner, _first_page(lacking, request.days), now)
        opened = question_lookup.opened_in_review(session, learner)
    exercise_ids = [card.shown.id for card in cards if card.shown.kind == Kind.EXERCISE]
    drawn = in_advance.draw(database, learner, exercise_ids, now, rng) if exercise_ids else {}
    return Day(
        version,
        listed,
        [replace(card, exercise=drawn[card.shown.id]) if card.family else card for card in cards],
        dropped=[key for key in request.held if key not in kept],
        opened_question_ids=opened,
        is_complete=len(cards) == len(lacking),
        last_action=last,
        later_stages=stages.stages(_ANY_LEARNT_CARD, now, learner.policy, 0, lambda *_: {}),
    )


def _version(session: Session, learner: Learner, now: datetime) -> str:
    """A digest of everything, besides its own events, that a card's faces and intervals depend on."""
    causes = learner_cache.version(session, learner), learner.policy.day(now), learner
    return sha256(repr(causes).encode()).hexdigest()[:16]


def _listings(
    database: Database, session: Session, learner: Learner, request: Request, now: datetime
) -> tuple[list[Listing], LastAction | None]:
    """Only a review offers Undo, and it asks for one day, so the last action comes with one day only."""
    selection, since = request.selection, request.cram_since
    if since is not None:
        last = last_action.in_log(session, learner, selection, now, since)
        return [listings.of_cram(session, learner, selection, since, now)], last
    cached = queue_cache.current(database, session, learner, selection, now)
    listed = [listings.of_today(cached, learner, now)]
    while len(listed) < request.days:
        listed.append(listings.of_next_day(session, learner, listed))
    return listed, last_action.of_queue(
        session, learner, selection, now, cached
    ) if request.days == 1 else None


def _first_page(lacking: Sequence[tuple[date, QueuedCard]], days: int) -> Sequence[tuple[date, QueuedCard]]:
    """Drawing an exercise takes far longer than showing a card, so a page holds fewer of them."""
    page = lacking[: CARDS_AT_ONCE * days]
    exercises = [place for place, (_, entry) in enumerate(page) if entry.family]
    return page[: exercises[_EXERCISES_AT_ONCE]] if len(exercises) > _EXERCISES_AT_ONCE else page


def _cards(
    session: Session, learner: Learner, page: Sequence[tuple[date, QueuedCard]], now: datetime
) -> list[DayCard]:
    """Each card counts as due on the day that Good would give it, so that the next ones go to other days."""
    if not page:
        return []
    today = learner.policy.day(now)
    due_by_day = Counter(due.load(session, learner.id, today, today + timedelta(LONGEST_INTERVAL_DAYS)))

    # Each step of a card asks about the same few days.
    @cache
    def load(first: date, last: date) -> dict[date, int]:
        days = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
        return {day: due_by_day[day] for day in days if day in due_by_day}

    cards = []
    read = shown_cards.read(session, learner, [entry.card_id for _, entry in page])
    for (day, entry), card in zip(page, read, strict=True):
        steps = []
        if not entry.family:
            at = max(now, learner.policy.start_of(day))
            steps = stages.stages(card.state, at, card.policy, card.id, load)
            due_by_day[day + timedelta(stages.days_if_recalled(steps))] += 1
            load.cache_clear()
        cards.append(DayCard(card, entry.family, day, steps))
    return cards
