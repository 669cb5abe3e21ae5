"""Review histories that are imported from another program, or exported to one."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Text, bindparam, cast, select
from sqlalchemy.orm import Session

from ardoise.store import bulk, log
from ardoise.store.plan import IMPORT_ID, Plan
from ardoise.store.tables import EventRow, ImportRow, StateRow
from ardoise_cards.scheduling.history import days_since
from ardoise_cards.scheduling.merging import Entry
from ardoise_cards.scheduling.policy import Policy
from ardoise_cards.scheduling.state import EventKind, PastReview, Phase, Rating, State, past_review

# A dictionary look-up is much faster than calling an enumeration.
_PHASES = {phase.value: phase for phase in Phase}
_RATINGS = {rating.value: rating for rating in Rating}
_KINDS = {kind.value: kind for kind in EventKind}
_PLAIN: dict[object, object] = {None: None} | {each: each.value for each in (*Phase, *Rating, *EventKind)}
_OF_A_REVIEW = (
    *("user_id", "card_id", "import_id", "seq", "kind", "at", "day"),
    *("rating", "phase_before", "duration_ms", "elapsed_days", "anki_figures"),
)
_REVIEWS = (
    select(EventRow.card_id, EventRow.at, EventRow.seq, EventRow.kind, EventRow.rating)
    .add_columns(EventRow.phase_before, EventRow.duration_ms, EventRow.state, EventRow.anki_figures)
    .where(EventRow.user_id == bindparam("user"), EventRow.card_id.in_(bindparam("cards")))
    .where(EventRow.kind.in_([EventKind.REVIEW, EventKind.CRAM, EventKind.RESET]), log.is_not_undone())
)


class Addition(NamedTuple):
    """What an import adds to one card's log."""

    reviews: Sequence[PastReview]
    state: State
    seq: int = 0
    """How many events the card already has."""
    elapsed_days: Sequence[int] = ()
    """One for each review. They may be left out if the reviews are the card's whole history."""
    keeps_state: bool = False

    @property
    def has_snapshot(self) -> bool:
        """Crams alone get none, so that an answer waiting in an open tab still counts."""
        return not (self.keeps_state and all(review.kind == EventKind.CRAM for review in self.reviews))


def add(plan: Plan, additions: Mapping[int, Addition], policy: Policy, now: datetime) -> None:
    """Logs each card's imported reviews, then a snapshot of its state."""
    if plan.is_preview:
        return
    events: list[tuple[Any, ...]] = []
    snapshots, after, user_id, import_id = [], {}, plan.owner_id, plan.import_id
    snapshot = {"kind": _PLAIN[EventKind.SNAPSHOT], "at": now, "day": policy.day(now)}
    for card_id, addition in additions.items():
        reviews, state, logged, gaps, _ = addition
        last_day = None
        for seq, review in enumerate(reviews, logged + 1):
            at, rating, phase, duration_ms, _, figures = review
            day, kind = policy.day(at), _PLAIN[review.kind]
            gap = gaps[seq - logged - 1] if gaps else days_since(last_day, day)
            # SQLite's driver is much quicker with plain values than with enumerations.
            answer = _PLAIN[rating], _PLAIN[phase], duration_ms
            events.append((user_id, card_id, import_id, seq, kind, at, day, *answer, gap, figures))
            if phase or not rating:  # It is a review or a reset, and not a cram.
                last_day = day if phase else None
        seq, stored = logged + len(reviews), {"state": log.as_stored(state)}
        if not addition.has_snapshot:
            # A card's last event always holds its state.
            snapshots.append(dict(zip(_OF_A_REVIEW, events.pop(), strict=True)) | stored)
        else:
            origin = {"user_id": user_id, "card_id": card_id, "import_id": import_id}
            snapshots.append(origin | snapshot | {"seq": (seq := seq + 1)} | stored)
        after[card_id] = seq, state
    plan.add_values(EventRow.__table__, _OF_A_REVIEW, events)
    # Rows with the same columns go in one statement.
    plan.add(EventRow.__table__, sorted(snapshots, key=len))
    plan.add(StateRow.__table__, log.state_rows(plan.owner_id, after))


def planned_entries(addition: Addition, now: datetime) -> list[Entry]:
    """What `entries` will give for these events, once they are saved."""
    found = [
        Entry(each.kind, each.at, each.rating, each.duration_ms, None, False, each.at == now, IMPORT_ID)
        for each in addition.reviews
    ]
    if addition.has_snapshot:
        found.append(Entry(EventKind.SNAPSHOT, now, was_ahead=True, import_id=IMPORT_ID))
    return [*found[:-1], found[-1]._replace(state=addition.state)]


def entries(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, list[Entry]]:
    """Each card's events, in the order of their logging. An undo counts as undone, like its target."""
    query = (
        select(EventRow.card_id, EventRow.id, EventRow.undoes_id, EventRow.kind, EventRow.at, EventRow.rating)
        .add_columns(EventRow.duration_ms, cast(EventRow.state, Text), EventRow.at == ImportRow.created_at)
        .add_columns(EventRow.import_id)
        .outerjoin(ImportRow, ImportRow.id == EventRow.import_id)
        .where(EventRow.user_id == user_id)
        .order_by(EventRow.card_id, EventRow.seq)
    )
    by_card = defaultdict(list)
    for some in log.batches(card_ids):
        rows: Sequence[Any] = session.connection().execute(query.where(EventRow.card_id.in_(some))).all()
        undone = {key for row in rows if row[2] for key in row[1:3]}
        for card_id, key, _, kind, at, rating, duration_ms, stored, was_ahead, import_id in rows:
            state = log.state_from(json.loads(stored)) if stored else None
            answer = _RATINGS.get(rating), duration_ms or 0
            entry = Entry(_KINDS[kind], at, *answer, state, key in undone, bool(was_ahead), import_id)
            by_card[card_id].append(entry)
    return by_card


def replaced_by_copies(session: Session, user_id: int, card_ids: Sequence[int]) -> set[int]:
    """The shared cards whose history has moved to a copy, which leaves them only an automatic suspension."""
    query = select(EventRow.card_id).filter_by(user_id=user_id, seq=1).where(log.is_automatic_suspension())
    return {
        key
        for some in log.batches(card_ids)
        for key in session.scalars(query.where(EventRow.card_id.in_(some)))
    }


def reviews(session: Session, user_id: int, card_ids: Sequence[int]) -> dict[int, list[PastReview]]:
    """Each card's reviews, crams and resets in time order, without those that were undone."""
    by_card, review_kind = defaultdict(list), EventKind.REVIEW.value
    for some in log.batches(card_ids):
        rows = sorted(bulk.read(session.connection(), _REVIEWS, {"user": user_id, "cards": some}))
        for card_id, at, _, kind, rating, phase, duration_ms, state, figures in rows:
            before = after = None
            if kind == review_kind:
                before, after = _PHASES[phase], state and log.state_from(state)
            review = past_review((at, _RATINGS.get(rating), before, duration_ms or 0, after, figures))
            by_card[card_id].append(review)
    return by_card
