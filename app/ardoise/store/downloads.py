"""What the download of a user's data holds: their rows, and what those need in order to open as a backup."""

from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Select,
    TableClause,
    Text,
    case,
    cast,
    literal,
    null,
    select,
    union,
)
from sqlalchemy.orm import Session

from ardoise.store import ownership, visibility
from ardoise.store.tables import (
    AssignmentImageRow,
    AssignmentRow,
    AttemptRow,
    AudienceRow,
    CardRow,
    ClassRow,
    DeckRow,
    EventRow,
    ExtraTimeRow,
    ItemRow,
    MarkChangeRow,
    MarkRow,
    MemberRow,
    NoteRow,
    NoteTypeRow,
    OverlayRow,
    PassageRow,
    PublicationRow,
    QuestionRow,
    QuizRow,
    ReaderRow,
    SubmissionRow,
)
from ardoise.store.tables.exercises import HOMEWORK

Conditions = dict[str, ColumnElement[bool]]

# A kept exercise is its user's to erase, but its definition is a teacher's.
_LEFT_OUT = (*ownership.ACCESS, "kept_exercises")


def rows_of(user_id: int) -> dict[TableClause, ColumnElement[bool]]:
    """The condition for the rows to copy from each table, parents first."""
    shared, of_classes, allowed = _shared(user_id), _of_classes(user_id), _allowed(user_id)
    rows: dict[TableClause, ColumnElement[bool]] = {}
    for table, own in ownership.rows_of(user_id).items():
        if table.name in allowed:
            rows[table] = own & allowed[table.name]
        elif table.name not in _LEFT_OUT:
            rows[table] = own | of_classes.get(table.name, shared[table.name])
    return rows


def replacements(user_id: int) -> dict[str, dict[str, ColumnElement[Any]]]:
    """By table and column, what is copied in place of a secret, or of the id of a row that is left out."""
    withheld = _withheld_questions(user_id)
    return {
        "classes": {"request_key": cast(ClassRow.id, Text)}
        | {name: null() for name in ("link_salt", "link_digest", "last_teacher")},
        "items": {name: literal({}, JSON) for name in ("fields", "title", "skill")}
        | {name: literal("") for name in ("kind", "taken_by")},
        "events": {"question_id": case((EventRow.question_id.not_in(withheld), EventRow.question_id))},
        "questions": {"origin_id": case((QuestionRow.origin_id.not_in(withheld), QuestionRow.origin_id))},
    }


def forget_givens(copy: Session) -> None:
    """A correction needs a homework question's givens, but they hold the author's unprinted values."""
    of_homework = QuestionRow.quiz.has(kind=HOMEWORK)
    for row in copy.scalars(select(QuestionRow).where(of_homework)).all():
        row.content = row.content | {"given": {}}


def _shared(user_id: int) -> Conditions:
    """The shared content that the user sees or published, and any other note that they studied or edited."""
    readable = visibility.read_or_written(user_id)
    seen_decks = select(DeckRow.id).where(
        DeckRow.owner_id.is_(None), DeckRow.publication_id.is_(None) | DeckRow.publication_id.in_(readable)
    )
    used_cards = union(
        *(select(row.card_id).where(row.user_id == user_id) for row in (EventRow, QuestionRow))
    )
    used_notes = union(
        select(CardRow.note_id).where(CardRow.id.in_(used_cards)),
        select(OverlayRow.note_id).where(OverlayRow.user_id == user_id),
    )
    is_published = NoteRow.namespace.startswith(visibility.PUBLISHED_PREFIX)
    offered = select(CardRow.note_id).where(CardRow.deck_id.in_(seen_decks), CardRow.retired_at.is_(None))
    is_seen = NoteRow.retired_at.is_(None) & (~is_published | NoteRow.id.in_(offered))
    notes = NoteRow.owner_id.is_(None) & (is_seen | NoteRow.id.in_(used_notes))
    rows = {table.name: condition for table, condition in ownership.shared_rows(notes).items()}

    cards = rows["cards"] & (CardRow.deck_id.in_(seen_decks) | CardRow.id.in_(used_cards))
    decks = DeckRow.id.in_(union(seen_decks, select(CardRow.deck_id).where(cards)))
    followed = select(ReaderRow.publication_id).filter_by(user_id=user_id)
    publications = readable.union(followed, select(DeckRow.publication_id).where(decks))
    return rows | {
        "cards": cards,
        "decks": decks,
        "passages": PassageRow.deck_id.in_(seen_decks),
        "media": visibility.of_media(user_id),
        "note_types": NoteTypeRow.id.in_(select(NoteRow.note_type_id).where(notes)),
        "publications": PublicationRow.id.in_(publications),
    }


def _of_classes(user_id: int) -> Conditions:
    """The user's classes, and the assignments and items that their own marks are for."""
    joined, released = select(MemberRow.class_id).filter_by(user_id=user_id), _released(user_id)
    assignments = released.with_only_columns(SubmissionRow.assignment_id)
    left = select(AssignmentRow.class_id).where(AssignmentRow.id.in_(assignments))
    return {
        "classes": ClassRow.id.in_(union(joined, left)),
        "audiences": AudienceRow.class_id.in_(joined),
        "assignments": AssignmentRow.id.in_(assignments),
        "assignment_images": AssignmentImageRow.assignment_id.in_(assignments),
        "items": ItemRow.id.in_(select(MarkRow.item_id).where(MarkRow.quiz_id.in_(released))),
    }


def _allowed(user_id: int) -> Conditions:
    """An attempt that is not released is left out whole, since its stored questions hold their keys."""
    questions, released = _withheld_questions(user_id), _released(user_id)
    return {
        "quizzes": QuizRow.id.not_in(_withheld(user_id)),
        "questions": QuestionRow.id.not_in(questions),
        "attempts": AttemptRow.question_id.not_in(questions),
        "submissions": SubmissionRow.released_at.is_not(None),
        "marks": MarkRow.quiz_id.in_(released),
        "mark_changes": MarkChangeRow.question_id.not_in(questions),
        "extra_times": ExtraTimeRow.assignment_id.in_(
            released.with_only_columns(SubmissionRow.assignment_id)
        ),
    }


def _released(user_id: int) -> Select[int]:
    return (
        select(SubmissionRow.quiz_id).filter_by(user_id=user_id).where(SubmissionRow.released_at.is_not(None))
    )


def _withheld(user_id: int) -> Select[int]:
    return select(SubmissionRow.quiz_id).filter_by(user_id=user_id, released_at=None)


def _withheld_questions(user_id: int) -> Select[int]:
    return select(QuestionRow.id).where(QuestionRow.quiz_id.in_(_withheld(user_id))).correlate(None)
