"""A note as typed in an editor. It passes the checks of a deck file, so that it can be written as one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.definitions import checked_entries
from ardoise_cards.notes.flaws import Known, entry_flaws, exercise_entry_flaws, untranslated
from ardoise_cards.notes.note import (
    ANY_LANGUAGE,
    FIELDS_OF,
    LANGUAGES,
    Fields,
    Kind,
    Translations,
    field_text,
)
from ardoise_cards.notes.section_reader import check_field, split_words
from ardoise_cards.notes.sections import WRITTEN_NAMES, FieldText, tidy
from ardoise_messages import Message, RefusalError


@dataclass(frozen=True)
class Draft:
    kind: Kind
    fields: Fields
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fault:
    field: str
    language: str
    line: int
    problem: Message

    @property
    def code(self) -> str:
        return self.problem.code


def tidied(kind: Kind, fields: Fields, tags: Sequence[str]) -> Draft:
    """The draft as it would read back from a deck file, with only the fields of its kind."""
    if kind is Kind.ANKI:  # Anki separates the fields of a note with U+001F.
        html = {name: re.sub("[\0\x1f]", "", field_text(fields, name, ANY_LANGUAGE)) for name in fields}
        return Draft(kind, {name: {ANY_LANGUAGE: text} for name, text in html.items()}, tidy_tags(tags))
    kept = {name: texts for name in FIELDS_OF[kind] if (texts := _translations(fields.get(name, {})))}
    if "definition" in kept:
        kept.pop("family", None)
    return Draft(kind, kept, tidy_tags(tags))


def tidy_tags(tags: Sequence[str]) -> tuple[str, ...]:
    return split_words(_tidy_text(" ".join(tags)))


def faults(draft: Draft, known: Known, find_image: Callable[[str], object]) -> Iterator[Fault]:
    if draft.kind is Kind.EXERCISE and "family" not in draft.fields:
        yield from _definition_faults(draft.fields.get("definition", {ANY_LANGUAGE: ""}), known, find_image)
        yield from tag_faults(draft.tags)
        return
    for name in FIELDS_OF.get(draft.kind, ()):
        if name in draft.fields or name not in ("extra", "definition"):
            texts = draft.fields.get(name, {ANY_LANGUAGE: ""})
            yield from _field_faults(name, WRITTEN_NAMES[name], texts, known, find_image)
    yield from tag_faults(draft.tags)


def tag_faults(tags: Sequence[str]) -> Iterator[Fault]:
    return _field_faults("tags", "Tags", {ANY_LANGUAGE: " ".join(tags)}, Known(), str)


def _tidy_text(typed: str) -> str:
    # Git takes a file with a NUL for binary.
    lines = plain_lines(typed.replace("\0", "")).split("\n")
    return "\n".join(map(tidy, lines)).strip()


def _translations(typed: Translations) -> Translations:
    """Either a different text for each language, or a single text that serves both."""
    shared = _tidy_text(typed.get(ANY_LANGUAGE, ""))
    texts = {code: text for code in LANGUAGES if (text := _tidy_text(typed.get(code, "")) or shared)}
    distinct = set(texts.values())
    return {ANY_LANGUAGE: distinct.pop()} if len(distinct) == 1 else texts


def _definition_faults(texts: Translations, known: Known, find_image: Callable[[str], object]) -> list[Fault]:
    """What would keep a definition out of a deck file. `ardoise_authoring` checks what its fields say."""
    try:
        if ANY_LANGUAGE not in texts:
            raise RefusalError(
                "An exercise has one definition for both languages. Translate its texts inside it, "
                "with Q.fr and Q.en."
            ).at(1)
        entries = checked_entries(texts[ANY_LANGUAGE])
        located = [flaw for entry in entries for flaw in exercise_entry_flaws(entry, known, find_image)]
        located += untranslated(entries, {entry.language for entry in entries})
    except RefusalError as error:
        located = error.messages
    return [Fault("definition", ANY_LANGUAGE, problem.line, problem) for problem in located]


def _field_faults(
    field: str, name: str, texts: Translations, known: Known, find_image: Callable[[str], object]
) -> Iterator[Fault]:
    entries: list[FieldText] = []
    for language, text in texts.items():
        line = entries[-1].line + len(entries[-1].lines) if entries else 1
        entries.append(FieldText(name, language, line, text.split("\n")))
    try:
        check_field(entries)
        located = [flaw for entry in entries for flaw in entry_flaws(entry, known, find_image)]
    except RefusalError as error:
        located = error.messages
    for problem in located:
        entry = next(entry for entry in reversed(entries) if entry.line <= problem.line)
        yield Fault(field, entry.language, problem.line - entry.line + 1, problem)
