"""Finding the notes of rows that carry no id, for tables and for Anki's text files alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ardoise.store.tables import NoteRow
from ardoise_cards.exchange.pairing import Pairing
from ardoise_cards.exchange.tables import entries
from ardoise_cards.exchange.tables.entries import ParsedRow
from ardoise_cards.notes.characters import plain_lines
from ardoise_messages import Message

_CORRECTS = Message("This row corrects the same question in another deck. To keep both, name a deck.")
_ELSEWHERE = Message("Another deck holds this row and much of this file. To have it in both, name a deck.")


@dataclass(frozen=True)
class TableRow:
    entry: ParsedRow
    deck: str
    is_deck_named: bool
    """False if neither the row nor the learner named a deck, so that it is named after the file."""
    written_deck: str
    """The deck in the file's own letter case. Ids derive from it, so they do not depend on other decks."""

    @property
    def cells(self) -> tuple[str, str]:
        return self.entry.texts["question"], self.entry.texts.get("answer", "")


@dataclass(frozen=True)
class NoteVersion:
    """A note written as the cells of a row, in one language, with its current text or its merge base."""

    note: NoteRow
    deck: str
    cells: tuple[str, str]
    language: str = ""


@dataclass(frozen=True)
class Found:
    id: str
    """The id to give a new note, if the row matches none."""
    note: NoteRow | None = None
    remark: Message | None = None


@dataclass(frozen=True)
class Candidates:
    notes: Iterable[NoteRow]
    """The notes that a row may match."""
    versions: Callable[[NoteRow], list[NoteVersion]]
    made_by: Callable[[TableRow, Sequence[str]], Found]
    """Derives an id from a row's deck, its question and a suffix, and finds any note that has this id."""


def find(rows: Mapping[int, TableRow], candidates: Candidates, row_count: int) -> dict[int, Found]:
    """Matches each row, keyed by its position, with a note or with the id for a new one.

    Rows with the same question and deck are told apart by their answers. A row matches a note that such a
    row made, or else a note with its question in its deck. Other decks are searched only if the file seems
    to be a renamed copy. `row_count` includes the rows that have an id.
    """
    groups: dict[tuple[str, str, str], dict[int, TableRow]] = defaultdict(dict)
    firsts: dict[object, int] = {}
    repeats: dict[int, int] = {}
    for place, row in rows.items():
        repeats[place] = firsts.setdefault((row.deck, row.entry.id or tuple(row.entry.texts.values())), place)
        if repeats[place] == place:
            groups[row.deck, entries.question_key(row.cells[0]), row.entry.id][place] = row
    found: dict[int, Found] = {}
    ambiguous = []
    for group in groups.values():
        made, free_ids = _existing_and_free_ids(candidates, next(iter(group.values())), len(group))
        if len(group) == len(made) == 1:
            found[next(iter(group))] = made[0]
        else:
            ambiguous.append((group, made, free_ids))
    if ambiguous:
        reserved = {each.note for each in (*found.values(), *(e for _, made, _ in ambiguous for e in made))}
        finder = _Finder(
            candidates, [note for note in candidates.notes if note not in reserved], rows, row_count
        )
        for group, made, free_ids in ambiguous:
            found |= finder.match_group(group, made, free_ids)
    # If the file adds nothing, it is only a copy, so the remark about another deck is dropped.
    if all(each.note for each in found.values()):
        found |= {at: Found(each.id, each.note) for at, each in found.items() if each.remark == _ELSEWHERE}
    return {place: found[first] for place, first in repeats.items()}


def _existing_and_free_ids(
    candidates: Candidates, row: TableRow, wanted: int
) -> tuple[list[Found], list[str]]:
    """The notes that rows like this one made, and `wanted` unused ids. Ids after the first get a number."""
    made, free_ids = list[Found](), list[str]()
    while len(free_ids) < wanted:
        number = len(made) + len(free_ids) + 1
        if (each := candidates.made_by(row, [str(number)] if number > 1 else [])).note:
            made.append(each)
        else:
            free_ids.append(each.id)
    return made, free_ids


class _Finder:
    def __init__(
        self, candidates: Candidates, notes: Iterable[NoteRow], rows: Mapping[int, TableRow], row_count: int
    ) -> None:
        self._candidates, self._taken = candidates, set[NoteRow]()
        self._by_question: dict[str, dict[str, list[NoteVersion]]] = defaultdict(lambda: defaultdict(list))
        decks_by_cells: dict[tuple[str, str], set[str]] = defaultdict(set)
        for version in (each for note in notes for each in self._versions(note)):
            self._by_question[entries.question_key(version.cells[0])][version.deck].append(version)
            decks_by_cells[version.cells].add(version.deck)
        # If a deck holds at least half of the rows word for word, the file is that deck's, under a new name.
        same = Counter(deck for row in rows.values() for deck in decks_by_cells.get(row.cells, ()))
        self._copied_decks = {deck for deck, shared in same.items() if 2 * shared >= row_count}

    def match_group(
        self, group: Mapping[int, TableRow], made: list[Found], free_ids: list[str]
    ) -> dict[int, Found]:
        first = next(iter(group.values()))
        by_deck = self._by_question.get(entries.question_key(plain_lines(first.cells[0])), {})
        own = _texts(version for each in made if each.note for version in self._versions(each.note))
        same_deck = _texts(each for each in by_deck.get(first.deck, ()) if not each.note.retired_at)
        pairing = Pairing({place: "\n".join(row.cells) for place, row in group.items()}, self._taken)
        pairing.with_same(own | same_deck)
        pairing.with_closest(own)
        pairing.with_closest(same_deck)
        remarks: dict[int, Message | None] = dict.fromkeys(pairing.pairs)
        if self._copied_decks and not first.is_deck_named:
            others = [each for versions in by_deck.values() for each in versions if not each.note.retired_at]
            pairing.with_same(_texts(others))
            remarks = dict.fromkeys(pairing.pairs, _ELSEWHERE) | remarks
            pairing.with_closest(_texts(each for each in others if each.deck in self._copied_decks))
            remarks = dict.fromkeys(pairing.pairs, _CORRECTS) | remarks
        found = {place: Found(new_id) for place, new_id in zip(pairing.left, free_ids, strict=False)}
        return found | {place: Found("", note, remarks[place]) for place, note in pairing.pairs.items()}

    def _versions(self, note: NoteRow) -> Iterator[NoteVersion]:
        """Earlier releases kept a zero-width space before a row, and so the quotation marks behind it."""
        for version in self._candidates.versions(note):
            yield version
            stored = (version.deck, *version.cells)
            if (plain := tuple(map(plain_lines, stored))) != stored:
                for deck, question, answer in (plain, map(_unquoted, plain)):
                    yield replace(version, deck=deck.strip(), cells=(question.strip(), answer.strip()))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and cell.endswith('"') else cell


def _texts(versions: Iterable[NoteVersion]) -> dict[NoteRow, list[str]]:
    texts = defaultdict(list)
    for version in versions:
        texts[version.note].append("\n".join(version.cells))
    return texts
