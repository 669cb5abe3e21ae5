"""Reading a deck file: for each deck, TOML front matter, then one `## id` section per note or passage."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from textwrap import dedent
from typing import Any

from ardoise_cards.notes import images
from ardoise_cards.notes.characters import UNFIT_FOR_A_NAME, composed, forbidden_in_name, plain_lines, visible
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES, Note, Passage, Translations
from ardoise_cards.notes.section_reader import ID, read_moment, read_section
from ardoise_cards.notes.sections import Section
from ardoise_cards.notes.splitting import Splitter
from ardoise_messages import Message, RefusalError

MAX_FILE_BYTES = 20_000_000
MAX_NAME_CHARACTERS = 200
MAX_FRONT_MATTER_CHARACTERS = 10_000
# Each setting of the front matter, with the message for a bad value.
_SETTINGS = {
    "deck": Message(
        "A deck needs a name such as “ml::trees”, with no empty level, no control character "
        "and at most %(most)s characters.",
        most=MAX_NAME_CHARACTERS,
    ),
    "title": Message('The title cannot be read. Write title = "…", or title.fr and title.en.'),
    "namespace": Message("The namespace cannot be read. Use letters, digits, dots and hyphens, in quotes."),
    "revised": Message("The setting “revised” needs a date, such as 2026-01-31."),
}


@dataclass(frozen=True)
class DeckFile:
    path: Path
    name: str
    title: Translations
    namespace: str | None
    notes: tuple[Note, ...]
    lesson: tuple[Passage, ...]
    media: Mapping[str, Path]
    """The image files, by the names that they have in the notes and the lesson."""
    sections: Mapping[str, Section]
    """The section in which each note or passage was written, by id."""
    invalid: tuple[Section, ...] = ()
    """The sections that are left out, each with its problems."""
    lines: Sequence[str] = ()
    """The lines of the whole file."""

    def source(self, section: Section) -> str:
        return "\n".join(self.lines[section.line - 1 : section.end]).strip()

    def without(self, problems: Iterable[Message]) -> "DeckFile":
        """Leaves out the sections in which these problems lie. Problems that lie elsewhere are ignored."""
        sections = list(self.sections.values())
        invalid: dict[str, Section] = {}
        for problem in problems:
            place = bisect_right(sections, problem.line, key=lambda section: section.line)
            if problem.file == str(self.path) and place and problem.line <= sections[place - 1].end:
                section = invalid.get(sections[place - 1].id, sections[place - 1])
                invalid[section.id] = replace(section, problems=(*section.problems, problem))
        if not invalid:
            return self
        notes = tuple(note for note in self.notes if note.id not in invalid)
        lesson = tuple(passage for passage in self.lesson if passage.id not in invalid)
        shown = set(images.STORED_NAME.findall(str((notes, lesson))))
        return replace(
            self,
            notes=notes,
            lesson=lesson,
            media={name: path for name, path in self.media.items() if name in shown},
            sections={section.id: section for section in sections if section.id not in invalid},
            invalid=tuple(sorted([*self.invalid, *invalid.values()], key=lambda section: section.line)),
        )


def deck_name(typed: str) -> str | None:
    """The tidied name, or None if it is too long or has a blank level or a forbidden character."""
    levels = [" ".join(level.split()) for level in typed.split("::")]
    is_valid = len(typed) <= MAX_NAME_CHARACTERS and all(map(_is_valid_level, levels))
    return "::".join(levels) if is_valid else None


def nearest_deck_name(text: str, most_characters: int = MAX_NAME_CHARACTERS) -> str:
    """Make a valid name of one that another program allowed. The result may be empty."""
    levels = UNFIT_FOR_A_NAME.sub(" ", composed(text)[:most_characters]).split("::")
    return "::".join(filter(_is_valid_level, (" ".join(level.split()).strip(": ") for level in levels)))


def _is_valid_level(level: str) -> bool:
    return bool(visible(level).strip()) and not forbidden_in_name(level)


def read_deck_file(path: Path, skip_invalid: bool = False) -> list[DeckFile]:
    """A refusal to read the file has no path: `read_course` adds it."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RefusalError("This file is over %(most)s MB. Split it.", most=MAX_FILE_BYTES // 10**6)
        return parse_deck_file(path.read_text(encoding="utf-8-sig"), path, skip_invalid)
    except OSError as error:
        raise RefusalError("This file cannot be read (%(cause)s).", cause=error.strerror) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RefusalError("This file is not in UTF-8. Save it again as UTF-8.").at(line) from None


def parse_deck_file(text: str, path: Path, skip_invalid: bool = False) -> list[DeckFile]:
    """With `skip_invalid`, only a fault outside every section is a refusal."""
    text = plain_lines(text)
    # A file copied from a document or a message may be indented as a whole.
    lines = (dedent(text) if text.lstrip("\n").startswith((" ", "\t")) else text).split("\n")
    splitter = Splitter(lines, skip_invalid)
    decks, start = [], next((index for index, line in enumerate(lines) if line.strip()), 0)
    while start < len(lines):
        try:
            settings, body_start = _front_matter(lines, start)
            sections, start = splitter.sections(body_start)
        except RefusalError as error:
            raise error.at(file=path) from None
        decks.append(deck := _deck(path, lines, settings, sections))
        if deck.invalid and not skip_invalid:
            raise RefusalError(*(each.problems[0] for each in deck.invalid)).at(file=path)
    return decks


def id_taken(section_id: str, line: int) -> Message:
    return Message("The id %(id)s is taken by line %(number)s. Choose another.", id=section_id, number=line)


def _deck(path: Path, lines: list[str], settings: dict[str, Any], sections: list[Section]) -> DeckFile:
    read, invalid = [], []
    media: dict[str, Path] = {}
    by_id: dict[str, Section] = {}
    for section in sections:
        try:
            if section.problems:
                raise RefusalError(*section.problems)
            if (first := by_id.setdefault(section.id, section)) is not section:
                raise RefusalError(id_taken(section.id, first.line)).at(section.line)
            item = read_section(section, settings.get("revised"))
            read.append(replace(item, fields=images.renamed(item.fields, path.parent, media)))
        except RefusalError as error:
            invalid.append(replace(section, problems=(error.message,)))
    left_out = {section.line for section in invalid}
    return DeckFile(
        path=path,
        name=settings["deck"],
        title=settings["title"],
        namespace=settings.get("namespace"),
        notes=tuple(item for item in read if isinstance(item, Note)),
        lesson=tuple(item for item in read if isinstance(item, Passage)),
        media=media,
        sections={name: section for name, section in by_id.items() if section.line not in left_out},
        invalid=tuple(invalid),
        lines=lines,
    )


def _front_matter(lines: list[str], start: int) -> tuple[dict[str, Any], int]:
    """The settings, and the index of the first line after them."""
    if lines[start].strip() != "+++":
        raise RefusalError(
            'The file has no front matter. Begin with three lines: +++, deck = "name", +++'
        ).at(start + 1)
    end = next((index for index in range(start + 1, len(lines)) if lines[index].strip() == "+++"), None)
    if end is None:
        raise RefusalError("The front matter is never closed. End it with a line +++").at(start + 1)
    if len(toml := "\n".join(lines[start + 1 : end])) > MAX_FRONT_MATTER_CHARACTERS:
        raise RefusalError(
            "The front matter is over %(most)s characters. Shorten it.", most=MAX_FRONT_MATTER_CHARACTERS
        ).at(start + 1)
    try:
        settings = tomllib.loads(toml + "\n")
    except (ValueError, RecursionError) as error:  # Huge numbers and deeply nested lists raise these too.
        cause, _, place = str(error).partition(" (at ")
        line = start + 1 + int(found[1]) if (found := re.match(r"line (\d+)", place)) else end
        raise RefusalError(
            'The front matter cannot be read. Write key = "value" with straight quotes. Details: %(details)s',
            details=cause,
        ).at(line) from None
    if "deck" not in settings and settings.keys() <= set(_SETTINGS):
        raise RefusalError('The deck has no name. Add deck = "name" to the front matter.').at(start + 1)
    checked: dict[str, Any] = {"title": {}}
    for key, value in settings.items():
        line = next((n + 1 for n in range(start, end) if lines[n].lstrip("[ ").startswith(key)), start + 1)
        checked[key] = _setting(key, value, line)
    return checked, end + 1


def _setting(key: str, value: Any, line: int) -> Any:
    match key, value:
        case "deck", str() if name := deck_name(value):
            return name
        case "title", str():
            return {ANY_LANGUAGE: value}
        case "title", dict() if all(code in LANGUAGES and isinstance(t, str) for code, t in value.items()):
            return value
        case "namespace", str() if ID.fullmatch(value):
            return value
        case "revised", str() | date():
            return read_moment(str(value), line)
    if key in _SETTINGS:
        raise RefusalError(_SETTINGS[key]).at(line)
    names = ", ".join(get_close_matches(key.lower(), _SETTINGS, 1) or _SETTINGS)
    raise RefusalError("There is no setting “%(name)s”. Use %(names)s.", name=key, names=names).at(line)
