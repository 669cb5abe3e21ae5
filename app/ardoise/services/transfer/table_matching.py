"""Which note, if any, each row of a table stands for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ardoise.services.learners import Learner
from ardoise.services.library import decks
from ardoise.services.transfer.table_export import ANKI_PREFIX, draft_seen
from ardoise.store import anki_notes, notes, visibility
from ardoise.store.shelf import COURSE_NAMESPACE
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki.model import origin
from ardoise_cards.exchange.tables import entries
from ardoise_cards.exchange.tables.entries import Entry
from ardoise_cards.notes.note import LANGUAGES
from ardoise_cards.notes.section_reader import ID

Identity = tuple[str, str]
"""A namespace and a permanent id."""


@dataclass(frozen=True)
class Placed:
    entry: Entry
    deck: str
    is_deck_named: bool
    """False if the deck is only called after the file."""

    @property
    def cells(self) -> tuple[str, str]:
        return self.entry.texts["question"], self.entry.texts.get("answer", "")


@dataclass(frozen=True)
class Match:
    identity: Identity
    """That of the note to make, if there is none."""
    note: NoteRow | None
    language: str
    is_by_id: bool = False
    is_guess: bool = False
    """The question is in another deck, with another answer."""


@dataclass(frozen=True)
class _Asked:
    note: NoteRow
    language: str
    deck: str
    cells: tuple[str, str]


def match(session: Session, learner: Learner, rows: Sequence[Placed]) -> list[Match]:
    """By id, else by question. No question can take a note that another row has."""
    query = select(NoteRow).where(visibility.of_note(learner.id)).options(selectinload(NoteRow.cards))
    known = {
        (note.namespace, note.permanent_id): note for note in session.scalars(query.order_by(NoteRow.id))
    }
    matches = [_by_identity(learner, row, known) for row in rows]
    if all(each.note for each in matches):
        return matches
    taken = {each.note.id for each in matches if each.note}
    asked = _questions(session, learner, [note for note in known.values() if note.id not in taken])
    copied = _copied_decks(rows, asked)
    for place, (row, first) in enumerate(zip(rows, matches, strict=True)):
        if first.note is None and not origin(row.entry.id):
            namesakes = asked.get(entries.question_key(row.entry.texts["question"]), [])
            found = _by_question(
                row, first, [each for each in namesakes if each.note.id not in taken], copied
            )
            taken |= {found.note.id} if found.note else set()
            matches[place] = found
    return matches


def _by_identity(learner: Learner, row: Placed, known: dict[Identity, NoteRow]) -> Match:
    row_id, language = row.entry.id, learner.language
    if exported := origin(row_id):
        written_in = row_id.rpartition(":")[2]
        language = written_in if written_in in LANGUAGES else language
        is_sound = exported[0] != COURSE_NAMESPACE and all(map(ID.fullmatch, exported))
        identity = exported if is_sound else (learner.namespace, entries.derived_id(*exported))
        return Match(identity, known.get(exported) or known.get(identity), language, is_by_id=True)
    if row_id.startswith(ANKI_PREFIX):
        identity = learner.namespace, entries.derived_id(row_id)
        note = known.get(anki_notes.identity(row_id.removeprefix(ANKI_PREFIX))) or known.get(identity)
        return Match(identity, note, language, is_by_id=True)
    # Two tables may both number their rows from 1, so an author's id holds within its deck.
    key = ("id", row_id) if row_id else ("question", entries.question_key(row.entry.texts["question"]))
    identity = learner.namespace, entries.derived_id(row.deck, *key)
    note = known.get(identity)
    # A note that was translated since has its row's question in one language only.
    asked = note.fields.get("question", note.fields.get("text", {})) if note else {}
    language = next((each for each in LANGUAGES if asked.get(each) == row.entry.texts["question"]), language)
    return Match(identity, note, language)


def _questions(session: Session, learner: Learner, rows: Sequence[NoteRow]) -> dict[str, list[_Asked]]:
    """Of the learner's own Markdown notes."""
    asked, names = defaultdict(list), decks.names(session, learner)
    for note in rows:
        if note.owner_id is None or note.anki_guid is not None or "family" in note.fields:
            continue
        draft, deck = draft_seen(session, learner, note), names.get(notes.first_card(note).deck_id, "")
        is_bilingual = any(len(texts) > 1 for texts in note.fields.values())
        for language in dict.fromkeys((learner.language, *(LANGUAGES if is_bilingual else ()))):
            texts = entries.texts_of(draft, language)
            cells = texts["question"], texts["answer"]
            asked[entries.question_key(cells[0])].append(_Asked(note, language, deck, cells))
    return asked


def _copied_decks(rows: Sequence[Placed], asked: dict[str, list[_Asked]]) -> set[str]:
    """Those that hold at least half of the rows word for word: the file is theirs, under a new name."""
    same: Counter[str] = Counter()
    for row in rows:
        namesakes = asked.get(entries.question_key(row.cells[0]), [])
        same.update({each.deck for each in namesakes if each.cells == row.cells})
    return {deck for deck, count in same.items() if 2 * count >= len(rows)}


def _by_question(row: Placed, unmatched: Match, namesakes: Sequence[_Asked], copied: set[str]) -> Match:
    cells = row.cells
    live = (each for each in namesakes if not each.note.retired_at)
    best = max(live, key=lambda each: (each.deck == row.deck, each.cells == cells), default=None)
    is_guess = best is not None and best.deck != row.deck and best.cells != cells
    if best is None or (is_guess and (row.is_deck_named or best.deck not in copied)):
        return unmatched
    return Match(unmatched.identity, best.note, best.language, is_guess=is_guess)
