"""The options of a `Choices` field, and which of them are right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ardoise_authoring.fields import Field
from ardoise_authoring.scope import Scope, at_line
from ardoise_authoring.templates import Wording, read_template
from ardoise_cards.notes.lists import MAX_OPTIONS
from ardoise_cards.notes.sections import FieldText
from ardoise_engine.formulas.evaluation import Names, evaluate, holds
from ardoise_engine.formulas.scalars import UndefinedError
from ardoise_engine.formulas.tree import Formula
from ardoise_messages import RefusalError

# A condition may hold lists and indices, so its square brackets nest up to twice.
_OPTION = re.compile(r"[-*+] ?\[((?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*)\](.*)")


@dataclass(frozen=True)
class Option:
    line: int
    source: str | None
    """The condition as written: 1 for `[x]`, 0 for `[ ]`, and None for `[otherwise]`."""
    condition: Formula | None
    text: Wording
    explanation: Wording | None


@dataclass
class _Item:
    line: int
    source: str | None
    text: list[str]
    explanation: list[str]


def read_options(field: Field, scope: Scope, text_scope: Scope) -> tuple[Option, ...]:
    by_language = {entry.language: _items(entry) for entry in field.entries}
    first, last = by_language[field.entries[0].language], by_language[field.entries[-1].language]
    if [_squeezed(item) for item in first] != [_squeezed(item) for item in last]:
        raise RefusalError(
            "Both languages need the same options, with the same marks in square brackets."
        ).at(field.entries[-1].line)
    if not 2 <= len(first) <= MAX_OPTIONS:
        raise RefusalError("Write from 2 to %(most)s items, one a line.", most=MAX_OPTIONS).at(field.line)
    options = []
    for index, item in enumerate(first):
        translations = {language: items[index] for language, items in by_language.items()}
        texts = {
            code: read_template("\n".join(each.text), each.line, text_scope)
            for code, each in translations.items()
        }
        explanations = {
            code: read_template("\n".join(each.explanation), each.line + len(each.text), text_scope)
            for code, each in translations.items()
            if each.explanation
        }
        with at_line(item.line):
            condition = None if item.source is None else scope.read(item.source)
        explanation = Wording.of(explanations) if explanations else None
        options.append(Option(item.line, item.source, condition, Wording.of(texts), explanation))
    return tuple(options)


def right_options(options: Sequence[Option], names: Names) -> list[int]:
    right = []
    for index, option in enumerate(options):
        with at_line(option.line):
            if option.condition and holds(evaluate(option.condition, names)):
                right.append(index)
    if right := right or [index for index, option in enumerate(options) if not option.condition]:
        return right
    raise UndefinedError("No option is right. Mark one with [x], or add one with [otherwise].")


def as_formula(options: Sequence[Option]) -> str:
    """A formula for the index of the first right option, or -1 if there is none."""
    formula = str(next((index for index, option in enumerate(options) if not option.condition), -1))
    for index, option in reversed(list(enumerate(options))):
        if option.source not in (None, "0"):
            formula = f"if(sum([not ({option.source})]) == 0, {index}, {formula})"
    return formula


def _squeezed(item: _Item) -> str | None:
    return item.source and "".join(item.source.split())


def _items(entry: FieldText) -> list[_Item]:
    items: list[_Item] = []
    for number, line in enumerate(map(str.strip, entry.text.split("\n")), entry.line_at(0)):
        with at_line(number):
            if found := _OPTION.fullmatch(line):
                if not found[2].strip():
                    raise RefusalError("An item is empty. Write its text or remove it.")
                items.append(_Item(number, _condition(found[1].strip()), [found[2].strip()], []))
            elif items and line.startswith(">"):
                items[-1].explanation.append(line[1:].strip())
            elif items and line and not re.match(r"[-*+] |\[|[A-Z]\w+\s?:", line):
                (items[-1].explanation or items[-1].text).append(line)
            elif line:
                raise _bad_mark()
    return items


def _condition(mark: str) -> str | None:
    if found := re.fullmatch(r"when\b(.*)", mark, re.IGNORECASE):
        return found[1].strip()
    marks = {"x": "1", "": "0", "otherwise": None}
    if mark.lower() not in marks:
        raise _bad_mark()
    return marks[mark.lower()]


def _bad_mark() -> RefusalError:
    return RefusalError("Begin each option with “- [x]”, “- [ ]”, “- [when condition]” or “- [otherwise]”.")
