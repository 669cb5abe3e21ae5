"""What a student missed in an assignment joins their daily review.

A card that they already study is brought forward. Otherwise they get one in a deck named after the class.
These steps run inside the caller's transaction.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from sqlalchemy import func, insert, literal, select
from sqlalchemy.orm import Session, selectinload

from ardoise.services.core import card_events, deck_settings, learners
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, homework_exercises, item_copies
from ardoise.services.publishing import editions
from ardoise.store import log, media, new_notes, note_copies, notes
from ardoise.store.tables import (
    AssignmentImageRow,
    AssignmentRow,
    CardRow,
    ClassRow,
    EventRow,
    ItemRow,
    KeptExerciseRow,
    MarkRow,
    MediaRow,
    NoteRow,
    QuizRow,
    SubmissionRow,
    UserRow,
)
from ardoise.store.visibility import PUBLISHED_PREFIX
from ardoise_cards.notes.deck_file import nearest_deck_name
from ardoise_cards.notes.draft import Draft
from ardoise_cards.notes.note import ANY_LANGUAGE, Fields, Kind, read_alike
from ardoise_cards.scheduling.state import EventKind, State
from ardoise_messages import Message


def add_to_review(session: Session, learner: Learner, submission: SubmissionRow, now: datetime) -> None:
    """A question is missed if it lacks its full mark. Calling this again only adds what is newly missed."""
    if submission.is_trial or submission.released_at is None:
        return
    query = (
        select(ItemRow)
        .join(MarkRow, MarkRow.item_id == ItemRow.id)
        .where(MarkRow.quiz_id == submission.quiz_id, ~ItemRow.is_dropped)
        .where(func.coalesce(MarkRow.override, MarkRow.credit, 0) < 1)
        .order_by(ItemRow.position)
    )
    missed = session.scalars(query).all()
    if not missed:
        return
    today, finished_at = learner.policy.day(now), session.get_one(QuizRow, submission.quiz_id).finished_at
    # As after a quiz, the cards come on the next day. That day may have passed while the marks were withheld.
    day = max(today, learner.policy.day(finished_at or now) + timedelta(days=1))
    settings = deck_settings.load(session, learner, today)
    studied = set(deck_settings.studied_ids(session, learner, settings, None))
    held, card_ids = _cards_by_note(session, learner, missed) | _cards_by_family(session, learner, missed), []
    for item in missed:
        in_use = (card for card in held.get(item.key, ()) if card.deck_id in studied)
        if card := _card_for(session, learner, item, in_use, submission.released_at, now):
            card_ids.append(card.id)
    _bring_forward(session, learner, card_ids, day, submission.released_at, now)


def follow_lower_mark(session: Session, mark: MarkRow, now: datetime) -> None:
    """Call this once a teacher's change has left a question short of its full mark."""
    student = learners.from_row(session.get_one(UserRow, mark.user_id))
    add_to_review(session, student, session.get_one(SubmissionRow, mark.quiz_id), now)


def follow_correction(session: Session, item: ItemRow, now: datetime) -> None:
    """Call this once an item has new fields. An exercise's card reads them itself, but needs the images."""
    for note in _notes_given(session, item):
        _keep_images(session, note, item)
        if note.kind == item.kind == Kind.CHOICE:
            _reword(session, note, item.fields, now)


def follow_drop(session: Session, item: ItemRow, now: datetime) -> None:
    """A dropped question's cards are deleted, with their history kept. They return if it counts again."""
    for note in _notes_given(session, item):
        if not item.is_dropped:
            notes.restore(note)
        elif not (note.retired_at or homework_exercises.released_items(session, note.owner_id, item.key)):
            notes.retire(note, now)


def keep_exercises(session: Session, items: Iterable[ItemRow]) -> None:
    """Call this before deleting items, so that the cards which they gave can still draw questions."""
    written = (item for item in items if "definition" in item.fields)
    for user_id, key in {
        (note.owner_id, item.key) for item in written for note in _notes_given(session, item)
    }:
        if text := homework_exercises.definition(session, user_id, key):
            session.merge(KeptExerciseRow(user_id=user_id, key=key, definition=text))


def _card_for(
    session: Session,
    learner: Learner,
    item: ItemRow,
    in_use: Iterator[CardRow],
    released_at: datetime,
    now: datetime,
) -> CardRow | None:
    """None if the student has deleted the card since this very submission gave it to them."""
    query = notes.in_namespace(learner.id, learner.namespace).filter_by(permanent_id=_permanent_id(item))
    note = session.scalar(query)
    if (note is None or note.retired_at) and (card := next(in_use, None)):
        return card
    if note is None:
        draft, deck = Draft(Kind(item.kind), _fields_for_student(item)), _deck_name(session, learner, item)
        note = new_notes.add_one(session, learner.id, _permanent_id(item), draft, deck, now)
    elif note.retired_at and note.retired_at >= released_at:
        return None
    else:
        notes.restore(note)
        _take_latest_wording(session, note, item, now)
    _keep_images(session, note, item)
    return notes.first_card(note)


def _cards_by_family(
    session: Session, learner: Learner, items: Iterable[ItemRow]
) -> dict[str, list[CardRow]]:
    """The student's cards of each built-in family among the items."""
    keys = {item.key for item in items if exercise_resolver.note_id_in(item.key) is None}
    found = exercise_resolver.cards_of(session, learner, keys)
    return {key: [card for card in found if exercise_resolver.key_of(card.note) == key] for key in keys}


def _cards_by_note(session: Session, learner: Learner, items: Iterable[ItemRow]) -> dict[str, list[CardRow]]:
    """The student's cards of each item's own note or of its published copy, an edited version first."""
    note_ids = [note_id for item in items if (note_id := exercise_resolver.note_id_in(item.key))]
    sources = session.scalars(select(NoteRow).where(NoteRow.id.in_(note_ids))).all()
    shared = {exercise_resolver.key_of(note): _shared_identity(session, note) for note in sources}
    if not shared:
        return {}
    references = [note_copies.reference(*identity) for identity in shared.values()]
    namespaces, permanent_ids = zip(*shared.values(), strict=True)
    live = select(NoteRow).filter_by(retired_at=None).options(selectinload(NoteRow.cards))
    edited = live.filter_by(owner_id=learner.id).where(NoteRow.copy_of.in_(references))
    originals = live.filter_by(owner_id=None).where(
        NoteRow.namespace.in_(set(namespaces)), NoteRow.permanent_id.in_(permanent_ids)
    )
    found: dict[str, list[CardRow]] = {}
    for note in (*session.scalars(edited).all(), *session.scalars(originals).all()):
        original = note.copy_of if note.owner_id else note_copies.reference(note.namespace, note.permanent_id)
        found.setdefault(original or "", []).append(notes.first_card(note))
    return {key: found.get(note_copies.reference(*identity), []) for key, identity in shared.items()}


def _shared_identity(session: Session, note: NoteRow) -> note_copies.Identity:
    """That of the note itself if it is shared, or else the one that publishing it gives."""
    if note.owner_id is None:
        return note.namespace, note.permanent_id
    namespace = PUBLISHED_PREFIX + session.get_one(UserRow, note.owner_id).namespace
    return namespace, editions.published_id(note.namespace, note.permanent_id)


def _bring_forward(
    session: Session, learner: Learner, card_ids: list[int], day: date, released_at: datetime, now: datetime
) -> None:
    """A card is left alone if it is suspended, or was studied since the marks were released."""
    since = select(EventRow.card_id).filter_by(user_id=learner.id).where(EventRow.at > released_at)
    studied = set(session.scalars(since.where(EventRow.card_id.in_(card_ids))))
    before, changes = log.versions(session, learner.id, card_ids), []
    for card_id in dict.fromkeys(card_ids):
        _, state = before.get(card_id, (0, State()))
        if state.comes_after(day) and not state.suspended and card_id not in studied:
            event = card_events.new_event(learner, card_id, EventKind.RESCHEDULE, None, now)
            changes.append((event, replace(state, due_day=day)))
    if changes:
        log.append_each(session, changes, before)


def _permanent_id(item: ItemRow) -> str:
    """It comes from the key, so an exercise that is missed in several assignments has one card."""
    return f"homework-{hashlib.sha256(item.key.encode()).hexdigest()[:16]}"


def _fields_for_student(item: ItemRow) -> Fields:
    return {"family": {ANY_LANGUAGE: item.key}} if item.kind == Kind.EXERCISE else item.fields


def _deck_name(session: Session, learner: Learner, item: ItemRow) -> str:
    name = session.get_one(ClassRow, session.get_one(AssignmentRow, item.assignment_id).class_id).name
    return nearest_deck_name(name.replace("::", " ")) or Message("Homework").text(learner.language)


def _notes_given(session: Session, item: ItemRow) -> list[NoteRow]:
    """The notes of the students who were shown this item's answer. Nobody else may learn of its changes."""
    shown = (
        select(SubmissionRow.user_id)
        .where(SubmissionRow.assignment_id == item.assignment_id, SubmissionRow.released_at.is_not(None))
        .where(~SubmissionRow.is_trial)
    )
    query = select(NoteRow).where(NoteRow.owner_id.in_(shown), NoteRow.permanent_id == _permanent_id(item))
    return list(session.scalars(query))


def _take_latest_wording(session: Session, note: NoteRow, item: ItemRow, now: datetime) -> None:
    """A multiple choice that is missed again takes its new text, unless the student has edited their copy."""
    if note.kind == item.kind == Kind.CHOICE:
        seen = homework_exercises.released_items(session, note.owner_id, item.key)
        if any(read_alike(note.fields, each.fields) for each in seen):
            _reword(session, note, seen[0].fields, now)


def _reword(session: Session, note: NoteRow, fields: Fields, now: datetime) -> None:
    if note.owner_id and not read_alike(note.fields, fields):
        notes.index(session, [notes.reword(session, note.owner_id, note, fields, note.tags, now)])


def _keep_images(session: Session, note: NoteRow, item: ItemRow) -> None:
    """The student gets copies, which outlast the assignment."""
    for name in sorted(item_copies.image_names(item)):
        if not media.is_held(session, note.owner_id, name):
            copied = select(AssignmentImageRow.name, AssignmentImageRow.content, literal(note.owner_id))
            copied = copied.filter_by(assignment_id=item.assignment_id, name=name)
            session.execute(insert(MediaRow).from_select(["name", "content", "owner_id"], copied))
