"""Matching each row of a table with an existing note, or with the identity for a new one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy.orm import Session, selectinload

from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.transfer import learner_edits, row_matching, table_decks
from ardoise.services.transfer.row_matching import Candidates, Found, NoteVersion, TableRow
from ardoise.services.transfer.table_export import ANKI_PREFIX
from ardoise.store import anki_notes, notes
from ardoise.store.decks import levels_of, live
from ardoise.store.note_copies import Identity
from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.anki.model import origin
from ardoise_cards.exchange.tables import entries
from ardoise_cards.exchange.tables.html_cells import without_html
from ardoise_cards.notes.course import COURSE_NAMESPACE
from ardoise_cards.notes.note import LANGUAGES, Kind
from ardoise_cards.notes.section_reader import ID
from ardoise_messages import Message

SOURCE = "table"


@dataclass(frozen=True)
class Match:
    identity: Identity
    """The identity of the matched note, or of the note to add."""
    note: NoteRow | None
    language: str
    is_by_id: bool = False
    """True if the row has the id that an export gave it."""
    remark: Message | None = None
    deck: str = ""
    """The deck for a new note, which is not the row's if the learner has renamed that."""
    was_misread: bool = False
    """True if an earlier import made the note from this row, but took another column for its question."""


def match(session: Session, learner: Learner, rows: Sequence[TableRow]) -> list[Match]:
    """Matches rows by id, and then by question. A note that was matched by id is not matched again."""
    matcher = _Matcher(session, learner)
    matches = {place: each for place, row in enumerate(rows) if (each := matcher.by_exported_id(row))}
    others = {place: row for place, row in enumerate(rows) if place not in matches}
    free_notes = matcher.own_notes({each.note for each in matches.values()})
    candidates = Candidates(free_notes, matcher.versions, matcher.made_by)
    for place, found in row_matching.find(others, candidates, len(rows)).items():
        matches[place] = matcher.with_language(rows[place], found)
    matches |= matcher.misread(others, matches)
    in_use = levels_of(deck.name for deck in live(session, learner.id))
    homes = (
        (row.deck, matcher.deck_of(note))
        for place, row in others.items()
        if row.deck not in in_use and (note := matches[place].note) and not note.retired_at
        if note is matcher.made_by(row, []).note
    )
    present_name = cache(table_decks.following_renames(homes, in_use))
    in_order = ((matches[place], row) for place, row in enumerate(rows))
    return [each if each.note else replace(each, deck=present_name(row.deck)) for each, row in in_order]


class _Matcher:
    def __init__(self, session: Session, learner: Learner) -> None:
        self._session, self._learner, self._decks = session, learner, decks.names(session, learner)
        query = notes.visible_to(learner.id).options(selectinload(NoteRow.cards))
        self._known = {
            (note.namespace, note.permanent_id): note for note in session.scalars(query.order_by(NoteRow.id))
        }

    def by_exported_id(self, row: TableRow) -> Match | None:
        row_id, learner, known = row.entry.id, self._learner, self._known
        if exported := origin(row_id):
            written_in = row_id.rpartition(":")[2]
            language = written_in if written_in in LANGUAGES else learner.language
            is_valid = exported[0] != COURSE_NAMESPACE and all(map(ID.fullmatch, exported))
            identity = exported if is_valid else (learner.namespace, entries.derived_id(*exported))
            return Match(identity, known.get(exported) or known.get(identity), language, is_by_id=True)
        if row_id.startswith(ANKI_PREFIX):
            identity = learner.namespace, entries.derived_id(row_id)
            note = known.get(anki_notes.identity(row_id.removeprefix(ANKI_PREFIX))) or known.get(identity)
            return Match(identity, note, learner.language, is_by_id=True)
        return None

    def own_notes(self, taken: set[NoteRow | None]) -> list[NoteRow]:
        """The learner's own Markdown notes that are not taken, without exercises."""
        return [
            note
            for note in self._known.values()
            if note.owner_id is not None and note.kind not in (Kind.ANKI, Kind.EXERCISE) and note not in taken
        ]

    def made_by(self, row: TableRow, suffix: Sequence[str]) -> Found:
        # Two tables may both number their rows from 1, so an author's id holds within its deck.
        entry = row.entry
        key = ("id", entry.id) if entry.id else ("question", entries.question_key(entry.typed_question))
        name = entries.derived_id(row.written_deck, *key, *suffix)
        return Found(name, self._known.get((self._learner.namespace, name)))

    def misread(self, rows: Mapping[int, TableRow], matches: Mapping[int, Match]) -> dict[int, Match]:
        """Finds the notes that unmatched rows made when their number or topic was taken for the question."""
        left = {place: row for place, row in rows.items() if row.entry.unread and not matches[place].note}
        by_cells = defaultdict(list)
        for note in self.own_notes({each.note for each in matches.values()}) if left else ():
            for version in self.versions(note):
                by_cells[version.cells].append(version)
        found, taken = {}, set()
        for place, row in left.items() if by_cells else ():
            if made := next((each for each in _made_from(row, by_cells) if each not in taken), None):
                taken.add(made)
                found[place] = replace(self.with_language(row, Found("", made)), was_misread=True)
        return found

    def deck_of(self, note: NoteRow) -> str:
        return self._decks.get(notes.first_card(note).deck_id, "")

    def versions(self, note: NoteRow) -> list[NoteVersion]:
        drafts = [learner_edits.draft_of(note)]
        deck = self.deck_of(note)
        if note.bases and entries.is_derived(note.permanent_id):
            drafts.append(learner_edits.base_draft(self._session, note, SOURCE))
        versions = []
        for draft in (each for each in drafts if each.kind not in (Kind.ANKI, Kind.EXERCISE)):
            for language in self._languages(note):
                texts = entries.texts_of(draft, language)
                question, answer = texts["question"], texts["answer"]
                # Release 1 kept the HTML of a cell as text.
                for cells in dict.fromkeys(
                    [(question, answer), (without_html(question), without_html(answer))]
                ):
                    versions.append(NoteVersion(note, deck, cells, language))
        return versions

    def with_language(self, row: TableRow, found: Found) -> Match:
        note, language = found.note, self._learner.language
        if note is None:
            return Match((self._learner.namespace, found.id), None, language)
        if self._languages(note)[1:]:
            # A note that was translated since has its row's text in one language only.
            key = entries.question_key(row.cells[0])
            asking = [each for each in self.versions(note) if entries.question_key(each.cells[0]) == key]
            closest = max(asking, key=lambda each: each.cells == row.cells, default=None)
            language = closest.language if closest else language
        return Match((note.namespace, note.permanent_id), note, language, remark=found.remark)

    def _languages(self, note: NoteRow) -> list[str]:
        is_bilingual = any(len(texts) > 1 for texts in note.fields.values())
        return list(dict.fromkeys((self._learner.language, *(LANGUAGES if is_bilingual else ()))))


def _made_from(row: TableRow, by_cells: Mapping[tuple[str, str], list[NoteVersion]]) -> Iterator[NoteRow]:
    """The notes whose question is the row's number or topic, and whose answer is another of its cells."""
    entry = row.entry
    asked = entries.tidy_cell(entry.row.cell(entry.unread[0]))
    former_id = entries.derived_id(row.written_deck, "question", entries.question_key(asked))
    for answer in map(entries.tidy_cell, entry.row.cells):
        for each in by_cells.get((asked, answer), ()):
            note_id = each.note.permanent_id
            if note_id == former_id or (each.deck == row.deck and entries.is_derived(note_id)):
                yield each.note
