"""The body of a deck file: from `## id` sections of `Field.lang: text` lines to notes."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ardoise_cards.notes import cloze
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES, Kind, Note

MAX_FIELD_CHARACTERS = 20_000
ID = re.compile(r"\w[\w.-]{0,99}")

TEXT_FIELDS = {"Q": "question", "A": "answer", "Cloze": "text", "Extra": "extra"}
_ONE_LINE_FIELDS = ("Exercise", "Reverse", "Tags", "Needs", "Revised")
# In any case, and with the space that French sets before a colon.
_FIELD = re.compile(
    rf"(?P<name>{'|'.join([*TEXT_FIELDS, *_ONE_LINE_FIELDS])})(?:\.(?P<language>\w+))?\s?:(?P<text>.*)",
    re.IGNORECASE,
)
_MISSPELT_FIELD = re.compile(r"(\w+)\.(?:fr|en)\s?:")
_YES_OR_NO = {"yes": True, "oui": True, "true": True, "no": False, "non": False, "false": False}
_REQUIRED_AND_OPTIONAL = {
    Kind.EXERCISE: ({"Exercise"}, set[str]()),
    Kind.CLOZE: ({"Cloze"}, {"Extra"}),
    Kind.BASIC: ({"Q", "A"}, {"Extra", "Reverse"}),
}


class LineError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Entry:
    name: str
    language: str
    line: int
    lines: list[str]

    @property
    def label(self) -> str:
        return self.name if self.language == ANY_LANGUAGE else f"{self.name}.{self.language}"

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()

    def line_at(self, offset: int) -> int:
        skipped = next((index for index, line in enumerate(self.lines) if line.strip()), 0)
        return self.line + skipped + self.text.count("\n", 0, offset)


@dataclass
class Section:
    id: str
    line: int
    entries: list[Entry] = field(default_factory=list)

    def named(self, name: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.name == name]


def split_sections(lines: list[str], start: int) -> list[Section]:
    """Text before the first section is a comment. Code fences hide headings and fields."""
    sections: list[Section] = []
    fence, fence_line = "", 0
    for number, line in enumerate(lines[start:], start + 1):
        line = unicodedata.normalize("NFC", line.rstrip())
        if not fence and (heading := re.fullmatch(r"##(?!#)\s*(.*)", line)):
            sections.append(Section(heading[1], number))
        elif not fence and (found := _FIELD.match(line)):
            if not sections:
                raise LineError(number, "this field belongs to no note; put a line ## some.id above it")
            language, line = (found["language"] or ANY_LANGUAGE).lower(), found["text"].lstrip()
            sections[-1].entries.append(Entry(found["name"].capitalize(), language, number, [line]))
        elif not fence and (misspelt := _MISSPELT_FIELD.match(line)):
            raise LineError(number, f"unknown field {misspelt[1]}; use {', '.join(TEXT_FIELDS)}")
        elif sections and sections[-1].entries:
            sections[-1].entries[-1].lines.append(line)
        elif sections and line:
            raise LineError(number, "this text belongs to no field; begin it with Q:, Cloze: or Exercise:")
        marker = re.match(r" {0,3}(`{3,}(?!.*`)|~{3,})", line)
        if marker and marker[1].startswith(fence):
            fence, fence_line = "" if fence else marker[1], number
    if fence:
        raise LineError(fence_line, f"this code block is never closed; end it with a line {fence}")
    return sections


def read_note(section: Section, deck_revised: datetime | None) -> Note:
    if not ID.fullmatch(section.id):
        remedy = "use up to 100 letters, digits, dots and hyphens, as in trees.gini"
        raise LineError(section.line, f"“{section.id}” is not an id; {remedy}")
    for entry in section.entries:
        _check_entry(entry, section.named(entry.name))
    kind = _kind(section)
    if kind is Kind.CLOZE:
        _check_clozes(section.named("Cloze"))
    names = {**TEXT_FIELDS, "Exercise": "family"}
    revised = [read_moment(entry.text, entry.line) for entry in section.named("Revised")]
    return Note(
        id=section.id,
        kind=kind,
        fields={
            stored: {entry.language: entry.text for entry in entries}
            for name, stored in names.items()
            if (entries := section.named(name))
        },
        tags=_words(section, "Tags"),
        needs=_words(section, "Needs"),
        revised=revised[0] if revised else deck_revised,
    )


def read_moment(text: str, line: int) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise LineError(line, f"“{text}” is not a date; write it as 2026-01-31") from None
    if not 2000 <= moment.year <= 2100:
        raise LineError(line, f"“{text}” is not a likely date; give a year from 2000 to 2100")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _words(section: Section, name: str) -> tuple[str, ...]:
    text = " ".join(entry.text for entry in section.named(name))
    return tuple(dict.fromkeys(re.findall(r"[^\s,;]+", text)))


def _check_entry(entry: Entry, namesakes: list[Entry]) -> None:
    if entry.language not in (ANY_LANGUAGE, *(LANGUAGES if entry.name in TEXT_FIELDS else ())):
        remedy = "use .fr, .en or none" if entry.name in TEXT_FIELDS else f"write {entry.name}: alone"
        raise LineError(entry.line, f"{entry.label} has a language that it cannot take; {remedy}")
    for other in namesakes:
        languages = {entry.language, other.language}
        if other.line < entry.line and (len(languages) == 1 or ANY_LANGUAGE in languages):
            remedy = "start a new note with ## id, or indent this line by one space if it is plain text"
            raise LineError(entry.line, f"{entry.label} repeats {other.label} of line {other.line}; {remedy}")
    if not entry.text and entry.name not in ("Tags", "Needs"):
        raise LineError(entry.line, f"{entry.label} is empty; write its text or remove it")
    if len(entry.text) > MAX_FIELD_CHARACTERS:
        raise LineError(
            entry.line, f"{entry.label} is over {MAX_FIELD_CHARACTERS} characters; split the note"
        )
    if entry.name in _ONE_LINE_FIELDS and "\n" in entry.text:
        second_line = re.search(r"\n\s*", entry.text)
        line = entry.line_at(second_line.end() if second_line else 0)
        raise LineError(line, "this text belongs to no field; begin it with Q:, A:, Cloze: or Extra:")


def _kind(section: Section) -> Kind:
    present = {entry.name for entry in section.entries} - {"Tags", "Needs", "Revised"}
    kind = Kind.EXERCISE if "Exercise" in present else Kind.CLOZE if "Cloze" in present else Kind.BASIC
    required, optional = _REQUIRED_AND_OPTIONAL[kind]
    if missing := sorted(required - present, reverse=True):
        remedy = "a note needs Q: and A:, or Cloze:, or Exercise:, each at the start of a line"
        raise LineError(section.line, f"{section.id} has no {' and no '.join(missing)}; {remedy}")
    if surplus := sorted(present - required - optional):
        line = section.named(surplus[0])[0].line
        raise LineError(line, f"{surplus[0]} does not go with {min(required)}; move it to a note of its own")
    for entry in section.named("Reverse"):
        if entry.text.lower() not in _YES_OR_NO:
            raise LineError(entry.line, f"“{entry.text}” is neither yes nor no; write Reverse: yes")
        if _YES_OR_NO[entry.text.lower()]:
            return Kind.REVERSED
    return kind


def _check_clozes(entries: list[Entry]) -> None:
    numbers = {}
    for entry in entries:
        try:
            numbers[entry.label] = set(cloze.numbers(entry.text))
        except cloze.ClozeError as error:
            raise LineError(entry.line_at(error.offset), str(error)) from None
    everywhere = set().union(*numbers.values())
    for entry in entries:
        if not everywhere:
            raise LineError(entry.line, f"{entry.label} hides nothing; mark a gap as {{{{1::hidden text}}}}")
        if missing := everywhere - numbers[entry.label]:
            remedy = f"add {{{{{min(missing)}::...}}}} to {entry.label}"
            raise LineError(entry.line, f"cloze {min(missing)} is in the other language only; {remedy}")
