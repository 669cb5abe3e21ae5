"""Writing decks as a deck file that reads back the same."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ardoise_cards.notes import definitions
from ardoise_cards.notes.characters import plain_lines
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES, Kind, Note, Passage, Translations, field_text
from ardoise_cards.notes.sections import OF_NOTES, WRITTEN_NAMES, FieldText, Vocabulary, cut
from ardoise_cards.notes.splitting import guarded
from ardoise_messages import RefusalError

_ORDER = ("title", "lesson", "question", "text", "answer", "choices", "chain", "family", "extra")


@dataclass(frozen=True)
class Part:
    """One deck of the file: its front matter, then its passages and notes."""

    name: str
    title: Translations
    namespace: str | None
    items: Sequence[Passage | Note]


def write_deck_file(parts: Sequence[Part]) -> str:
    return "\n\n".join(block for part in parts for block in _blocks(part)) + "\n"


def _blocks(part: Part) -> Iterator[str]:
    settings = {
        "deck": part.name,
        **{_label("title", code): text for code, text in part.title.items()},
        **({"namespace": part.namespace} if part.namespace else {}),
    }
    yield "\n".join(["+++", *(f"{key} = {_toml(value)}" for key, value in settings.items()), "+++"])
    used = {*part.title, *(code for item in part.items for texts in item.fields.values() for code in texts)}
    used.update(*(definitions.languages(field_text(item.fields, "definition", "")) for item in part.items))
    for item in part.items:
        yield "\n".join(_lines(item, is_bilingual=used.issuperset(LANGUAGES)))


def _lines(item: Passage | Note, is_bilingual: bool) -> Iterator[str]:
    yield f"## {item.id}"
    if item.tags:
        yield f"Tags: {' '.join(item.tags)}"
    if isinstance(item, Note):
        if item.needs:
            yield f"Needs: {' '.join(item.needs)}"
        if item.revised:
            yield f"Revised: {item.revised:%Y-%m-%dT%H:%M:%SZ}"
        if item.kind == Kind.REVERSED:
            yield "Reverse: yes"
    if definition := field_text(item.fields, "definition", ""):
        yield guarded(definitions.for_both_languages(definition) if is_bilingual else definition)
        return
    for name in sorted(item.fields, key=_ORDER.index):
        texts = item.fields[name]
        for code, text in texts.items():
            # Among bilingual notes, a text marked with its one language would lack a translation.
            language = ANY_LANGUAGE if is_bilingual and len(texts) == 1 else code
            yield written_field(_label(WRITTEN_NAMES[name], language), text, name in ("choices", "chain"))


def written_field(label: str, text: str, is_list: bool, vocabulary: Vocabulary = OF_NOTES) -> str:
    """The text is quoted if one of its lines would be taken for a field or a heading."""
    plain = f"{label}:\n{text}" if is_list else f"{label}: {text}"
    if _reads_back_as(plain, text, vocabulary):
        return plain
    quotes = '"' * max([3, *(len(run) + 1 for run in re.findall('"+', text))])
    return f"{label}: {quotes}\n{text}\n{quotes}"


def _reads_back_as(written: str, text: str, vocabulary: Vocabulary) -> bool:
    entries: list[FieldText] = []
    try:
        cut(plain_lines(written).split("\n"), 0, entries, vocabulary)
    except RefusalError:
        return False
    return entries[0].text == text


def _label(name: str, language: str) -> str:
    return name if language == ANY_LANGUAGE else f"{name}.{language}"


def _toml(text: str) -> str:
    """A TOML string. TOML has the same escapes as JSON, but also forbids a bare DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
