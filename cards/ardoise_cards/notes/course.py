"""Deck files taken together: their teaching order, and what is wrong with them."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from ardoise_cards.notes import cloze, markup
from ardoise_cards.notes.deck_file import DeckFile, DeckFileError, read_deck_file
from ardoise_cards.notes.note import ANY_LANGUAGE, Note
from ardoise_cards.notes.sections import TEXT_FIELDS, Section


def read_course(path: Path) -> list[DeckFile]:
    """One deck file, or every `.md` file under a folder, in the order of their names."""
    paths = sorted(path.rglob("*.md")) if path.is_dir() else [path]
    decks, problems = [], [] if paths else [f"{path}: no deck file (*.md) in this folder"]
    for file in paths:
        try:
            decks.append(read_deck_file(file))
        except DeckFileError as error:
            problems += error.problems
    if problems := problems or [*_twins(decks), *_circles(decks)]:
        raise DeckFileError(problems)
    return decks


def teaching_order(notes: Sequence[Note]) -> list[Note]:
    """The order given, except that a note waits for those of its prerequisites that are among them."""
    sorter = _sorter(notes)
    sorter.prepare()
    places = {note.id: place for place, note in enumerate(notes)}
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for note_id in sorter.get_ready():
            heapq.heappush(ready, places[note_id])
        ordered.append(notes[heapq.heappop(ready)])
        sorter.done(ordered[-1].id)
    return ordered


def flaws(decks: Sequence[DeckFile], families: Collection[str], other_ids: Collection[str] = ()) -> list[str]:
    """What reads as a deck but would mislead a learner. Prerequisites may also name `other_ids`."""
    ids = {*other_ids, *(note.id for deck in decks for note in deck.notes)}
    found = []
    for deck in decks:
        for note in deck.notes:
            section = deck.sections[note.id]
            located = [*_bad_text(section), *_untranslated(section), *_unknown(note, section, families, ids)]
            found += [f"{deck.path}:{line}: {message}" for line, message in sorted(located)]
    return found


def _sorter(notes: Sequence[Note]) -> "TopologicalSorter[str]":
    ids = {note.id for note in notes}
    return TopologicalSorter({note.id: ids.intersection(note.needs) for note in notes})


def _twins(decks: Iterable[DeckFile]) -> Iterator[str]:
    places: dict[tuple[str | None, str], str] = {}
    for deck in decks:
        for section in deck.sections.values():
            place = f"{deck.path}:{section.line}"
            if (first := places.setdefault((deck.namespace, section.id), place)) != place:
                yield f"{place}: the id {section.id} is taken by {first}; choose another"


def _circles(decks: Sequence[DeckFile]) -> Iterator[str]:
    try:
        _sorter([note for deck in decks for note in deck.notes]).prepare()
    except CycleError as error:
        circle: list[str] = error.args[1][::-1]
        deck = next(deck for deck in decks if circle[0] in deck.sections)
        place = f"{deck.path}:{deck.sections[circle[0]].line}"
        yield f"{place}: prerequisites go in a circle ({' needs '.join(circle)}); remove one"


def _bad_text(section: Section) -> Iterator[tuple[int, str]]:
    for entry in section.entries:
        if entry.name in TEXT_FIELDS:
            text = cloze.revealed(entry.text) if entry.name == "Cloze" else entry.text
            for offset, message in markup.problems(text):
                yield entry.line_at(0) + text.count("\n", 0, offset), message


def _untranslated(section: Section) -> Iterator[tuple[int, str]]:
    languages = {entry.language for entry in section.entries} - {ANY_LANGUAGE}
    for name in TEXT_FIELDS:
        entries = section.named(name)
        if len(entries) == 1 and entries[0].language != ANY_LANGUAGE:
            for missing in languages - {entries[0].language}:
                remedy = f"add {name}.{missing}, or write {name}: for a text that serves both"
                yield entries[0].line, f"{entries[0].label} has no translation; {remedy}"


def _unknown(
    note: Note, section: Section, families: Collection[str], ids: Collection[str]
) -> Iterator[tuple[int, str]]:
    for entry in section.named("Exercise"):
        if entry.text not in families:
            close = get_close_matches(entry.text, families, 1)
            remedy = f"did you mean {close[0]}?" if close else "`ardoise question --list` names them"
            yield entry.line, f"unknown family {entry.text}; {remedy}"
    for needed in note.needs:
        if needed not in ids:
            yield section.named("Needs")[0].line, f"no note has the id {needed}; correct or remove it"
