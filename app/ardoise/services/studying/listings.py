"""The ids of the cards to study on a day, in order, for a device that runs the review by itself."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import islice

from sqlalchemy.orm import Session

from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.studying import cram, queue, queue_cache
from ardoise.services.studying.queue import Groups, Selection
from ardoise.store import due, log
from ardoise.store.tables import CardRow
from ardoise_cards.scheduling.queue import QueuedCard

MOST_KEPT = 1000
"""A device holds this many cards of a day. It fetches the next ones as it goes."""
# Past this many cards, what is left over fills the next days.
_MOST_BEFORE_A_LATER_DAY = 5000


@dataclass(frozen=True)
class Listing:
    day: date
    groups: Groups
    last_event_id: int = 0
    """The listing takes account of the learner's events up to this one."""
    most_reviews: int = 0
    """On a later day, the cards left over from the days before may bring the reviews up to this number."""
    unlisted: int = 0
    """How many more cards a cram holds."""
    just_answered: QueuedCard | None = None
    just_undone_id: int | None = None
    changes_with_answers: bool = False

    @property
    def entries(self) -> list[QueuedCard]:
        return [*self.groups.learning, *self.groups.reviews, *self.groups.new]


def of_today(cached: queue_cache.CachedQueue, learner: Learner, now: datetime) -> Listing:
    return Listing(
        learner.policy.day(now),
        cached.groups,
        cached.last_event_id,
        just_answered=cached.just_answered,
        just_undone_id=cached.just_undone_id,
        changes_with_answers=cached.changes_with_answers,
    )


def of_next_day(session: Session, learner: Learner, before: list[Listing]) -> Listing:
    """The queue of every deck, as it will be if the cards of the days before have been studied."""
    day = before[-1].day + timedelta(days=1)
    later = queue.StudyDay(session, learner, learner.policy.start_of(day))
    listed = [entry.card_id for listing in before for entry in listing.entries]
    later.cards = replace(later.cards, narrowing=CardRow.id.not_in(listed))
    has_room = len(listed) <= _MOST_BEFORE_A_LATER_DAY
    groups = queue.waiting(later, Selection()) if has_room else Groups([], [], [], 0)
    most = len(groups.reviews) if later.catch_up else max(len(groups.reviews), learner.policy.reviews_per_day)
    return Listing(day, groups, before[0].last_event_id, most)


def of_cram(
    session: Session, learner: Learner, selection: Selection, since: int, now: datetime, most: int = MOST_KEPT
) -> Listing:
    """A cram's cards are all listed as reviews."""
    day = learner.policy.day(now)
    waiting = due.WaitingCards(session, learner.id, day, selection.narrowing(session, learner))
    deck_ids = decks.listed_ids(session, learner, selection.deck)
    left = cram.count(waiting, since, deck_ids)
    entries = list(islice(cram.entries(waiting, since, deck_ids), min(left, most)))
    groups = Groups([], entries, [], cram.answered(waiting, since))
    return Listing(day, groups, log.last_own_id(session, learner.id), unlisted=left - len(entries))
