"""The fields of an exercise, each with its text in one language or two."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ardoise_authoring.scope import Scope, at_line
from ardoise_authoring.templates import Wording, read_template
from ardoise_cards.notes.note import ANY_LANGUAGE, LANGUAGES
from ardoise_cards.notes.sections import EXERCISE_FIELDS, EXERCISE_TEXTS, OF_ANY_NOTE, FieldText
from ardoise_engine.text import Text
from ardoise_messages import RefusalError

_TRANSLATED = (*EXERCISE_TEXTS, "Unit")
_OF_SEVERAL_LINES = ("Given", "Where", "Q", "Hint", "Solution", "Choices", "Why")
# What authors write for a field's name, in French or from other tools.
_MEANT = {
    written: name
    for name, spellings in {
        "Given": "données donnees donné data givens",
        "Where": "où condition conditions",
        "Q": "question énoncé enonce",
        "Title": "titre",
        "Hint": "indice aide hints",
        "Solution": "corrigé correction",
        "Step": "étape etape steps",
        "Answer": "réponse reponse answers",
        "Label": "libellé étiquette",
        "Unit": "unité unite units",
        "Round": "arrondi rounding",
        "Within": "tolérance tolerance",
        "Choices": "choix options choice",
        "Mistake": "erreur error mistakes",
        "Why": "pourquoi explication explanation",
        "Variables": "variable",
    }.items()
    for written in spellings.split()
}


@dataclass(frozen=True)
class Field:
    entries: list[FieldText]
    """One entry, or one for each language."""

    @property
    def name(self) -> str:
        return self.entries[0].name

    @property
    def line(self) -> int:
        return self.entries[0].line

    @property
    def text(self) -> str:
        return self.entries[0].text

    @property
    def texts(self) -> Text:
        by_language = {entry.language: entry.text for entry in self.entries}
        return Text(*(by_language.get(language, self.text) for language in LANGUAGES))

    def wording(self, scope: Scope, displays: Sequence[str] = ()) -> Wording:
        return Wording.of(
            {
                each.language: read_template(each.text, each.line_at(0), scope, displays)
                for each in self.entries
            }
        )


def read_fields(entries: Iterable[FieldText]) -> list[Field]:
    """A translation joins the first field of its name that lacks it, within the same box or mistake."""
    fields: list[Field] = []
    untranslated: list[Field] = []
    for entry in entries:
        if entry.name in OF_ANY_NOTE:
            continue
        _check(entry)
        if entry.name in ("Step", "Answer", "Mistake"):
            ended = ("Why",) if entry.name == "Mistake" else ("Why", "Label", "Choices", "Unit")
            untranslated = [each for each in untranslated if each.name not in ended]
        same_name = (each for each in untranslated if each.name == entry.name)
        original = next(
            (each for each in same_name if {each.entries[0].language, entry.language} == {*LANGUAGES}), None
        )
        if original:
            untranslated.remove(original)
            original.entries.append(entry)
        else:
            fields.append(Field([entry]))
            untranslated += fields[-1:] if entry.language != ANY_LANGUAGE else []
    return fields


def only(fields: Sequence[Field], name: str) -> Field | None:
    named = [field for field in fields if field.name == name]
    if len(named) > 1:
        raise RefusalError(
            "“%(name)s:” is written twice. Remove one, or indent this line by one space if it is plain text.",
            name=name,
        ).at(named[1].line)
    return named[0] if named else None


def further_lines(entry: FieldText) -> list[tuple[int, str]]:
    """The lines after the first that are not blank, each with its number."""
    lines = enumerate(map(str.strip, entry.text.split("\n")), entry.line_at(0))
    return [(number, text) for number, text in lines if text][1:]


def refuse_misnamed_field(line: str) -> None:
    """For a line that is an error anyway: if it begins like “Réponse :”, say which field to write."""
    if (found := re.match(r"\s*(\w+)\s?:", line)) and found[1].lower() in _MEANT:
        raise RefusalError(
            "“%(written)s” is not a field. Write “%(name)s:” instead.",
            written=found[1],
            name=_MEANT[found[1].lower()],
        )


def _check(entry: FieldText) -> None:
    if entry.name not in EXERCISE_FIELDS:
        raise RefusalError(
            "An exercise has no field “%(name)s”. Use “Answer:” or “Solution:”, or indent this line by one "
            "space if it is plain text.",
            name=entry.name,
        ).at(entry.line)
    if entry.language != ANY_LANGUAGE and entry.name not in _TRANSLATED:
        raise RefusalError("This field takes no language. Write “%(name)s:” alone.", name=entry.name).at(
            entry.line
        )
    if entry.language not in (ANY_LANGUAGE, *LANGUAGES):
        raise RefusalError("%(label)s has an unknown language. Use .fr, .en or none.", label=entry.label).at(
            entry.line
        )
    if not entry.text and entry.name != "Given":
        raise RefusalError("This field is empty. Write something here.", code="empty").at(entry.line)
    if entry.name in _OF_SEVERAL_LINES:
        return
    for line, text in further_lines(entry):
        if entry.name == "Label" and text.startswith("- "):
            continue
        with at_line(line):
            refuse_misnamed_field(text)
        raise RefusalError(
            "This line belongs to no field, since “%(name)s:” takes one line. "
            "Begin it with one of: %(names)s.",
            name=entry.name,
            names=", ".join(EXERCISE_FIELDS),
        ).at(line)
