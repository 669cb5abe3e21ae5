"""A text with `<<values>>` in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ardoise_authoring import displays, printing
from ardoise_authoring.displays import DISPLAYS
from ardoise_authoring.printing import Form
from ardoise_authoring.scope import Scope, at_line
from ardoise_authoring.values import Values
from ardoise_cards.notes.note import LANGUAGES
from ardoise_cards.notes.spans import find_spans
from ardoise_engine.answers.display import bracketed
from ardoise_engine.formulas import keys
from ardoise_engine.formulas.evaluation import Names, evaluate
from ardoise_engine.formulas.functions import FUNCTIONS
from ardoise_engine.formulas.parser import parse
from ardoise_engine.formulas.scalars import Data
from ardoise_engine.formulas.tree import Call, Formula, names_in
from ardoise_engine.text import Text
from ardoise_messages import RefusalError

MAX_DIGITS = 15
VALUE = re.compile(r"<<(?![\s<])((?:(?!<<|>>).)+)(?<!\s)>>")
ROUNDING = re.compile(
    r"([0-9]{1,3})\s+(?:(decimals?)(?:\splaces?)?|(?:significant\s)?figures?)", re.IGNORECASE
)

_FUNCTIONS = FUNCTIONS | DISPLAYS
# After one of these, a negative number or a sum needs brackets. The sign of an ion, as in Na^+, is not one.
_OPERATOR_LAST = re.compile(r"(?:(?<![\^_])[-+−×]|\\(?:times|cdot|div))\s*$")


@dataclass(frozen=True)
class Slot:
    """One `<<value>>`."""

    line: int
    formula: Formula
    form: Form
    place: str
    """Where it stands: in "prose", "code" or "tex"."""
    needs_braces: bool = False
    """It is an exponent, a subscript or the argument of a TeX command."""
    has_exponent: bool = False

    @property
    def display(self) -> Call | None:
        return self.formula if isinstance(self.formula, Call) and self.formula.function in DISPLAYS else None

    @property
    def is_figure(self) -> bool:
        return self.display is not None and self.display.function != "table"

    def value(self, names: Names) -> Data:
        """A draw works it out once, though it checks it first and then prints it in each language."""
        shown = names.shown if isinstance(names, Values) else {}
        if id(self.formula) not in shown:
            with at_line(self.line):
                value = evaluate(self.formula, names, _FUNCTIONS)
                if self.display and isinstance(value, tuple):
                    displays.check(self.display, value)
            shown[id(self.formula)] = value
        return shown[id(self.formula)]

    def printed(self, names: Names, language: str) -> str:
        value = self.value(names)
        with at_line(self.line):
            if self.display and isinstance(value, tuple):
                if self.is_figure:
                    return displays.figure(self.display, value, language)
                return displays.table(self.display, value, language, self.form)
            if self.place == "tex":
                written = printing.tex(value, language, self.form)
                # -3^2 is not the square of -3.
                written = (
                    bracketed(written) if self.has_exponent and not printing.is_atom(written) else written
                )
                return f"{{{written}}}" if self.needs_braces else re.sub(r"\\[a-zA-Z]+$", r"\g<0>{}", written)
            if self.place == "prose" or isinstance(value, Text):
                return printing.markdown(value, language, self.form)
            return keys.plain(value)


@dataclass(frozen=True)
class Template:
    line: int
    last_line: int
    pieces: tuple[str | Slot, ...]

    @property
    def slots(self) -> list[Slot]:
        return [piece for piece in self.pieces if isinstance(piece, Slot)]

    def fill(self, names: Names, language: str) -> str:
        """The text as Markdown, without its figures."""
        return "".join(
            piece if isinstance(piece, str) else "" if piece.is_figure else piece.printed(names, language)
            for piece in self.pieces
        ).strip()


@dataclass(frozen=True)
class Wording:
    """A template for each language."""

    fr: Template
    en: Template

    @staticmethod
    def of(by_language: Mapping[str, Template]) -> "Wording":
        only = next(iter(by_language.values()))
        return Wording(*(by_language.get(language, only) for language in LANGUAGES))

    def __getitem__(self, language: str) -> Template:
        return self.fr if language == "fr" else self.en

    @cached_property
    def slots(self) -> list[Slot]:
        """A value that both languages show comes once."""
        return list({(id(slot.formula), slot.form): slot for slot in self.en.slots + self.fr.slots}.values())

    @property
    def names(self) -> set[str]:
        return {name for slot in self.slots for name in names_in(slot.formula)}

    def fill(self, names: Names) -> Text:
        return Text(self.fr.fill(names, "fr"), self.en.fill(names, "en"))

    def figures(self, names: Names) -> Text | None:
        """The figures as HTML. They are shown under the text."""
        french, english = (
            "".join(slot.printed(names, language) for slot in template.slots if slot.is_figure)
            for language, template in zip(LANGUAGES, (self.fr, self.en), strict=True)
        )
        return Text(french, english) if french or english else None


def read_template(text: str, line: int, scope: Scope, allowed: Sequence[str] = ()) -> Template:
    """`allowed` names the tables and figures that this field can show."""
    return Template(line, line + text.count("\n"), tuple(_pieces(text, line, scope, allowed)))


def read_rounding(text: str) -> Form | None:
    if not (found := ROUNDING.fullmatch(text.strip())):
        return None
    if not (0 if found[2] else 1) <= (count := int(found[1])) <= MAX_DIGITS:
        raise RefusalError(
            "Round to at most %(most)s decimals, or from 1 to %(most)s figures.", most=MAX_DIGITS
        )
    return Form(decimals=count) if found[2] else Form(figures=count)


def _pieces(text: str, first_line: int, scope: Scope, allowed: Sequence[str]) -> Iterator[str | Slot]:
    # Formulas are found as they will be once the values are in.
    masked = VALUE.sub(lambda found: "0" * len(found[0]), text)
    places = ["prose"] * len(text)
    for span in find_spans(masked):
        places[span.start : span.end] = ["code" if span.kind == "code" else "tex"] * (span.end - span.start)
    position = 0
    for found in VALUE.finditer(text):
        line, place = first_line + text.count("\n", 0, found.start()), places[found.start()]
        before = masked[max(found.start() - 60, 0) : found.start()]
        with at_line(line):
            formula, form = _formula_and_form(found[1], scope, allowed if place == "prose" else ())
        if place == "tex" and not form.is_signed and _OPERATOR_LAST.search(before):
            form = replace(form, is_bracketed=True)
        is_in_words = place == "tex" and re.search(r"\\(?:text[a-z]*|mbox)\{[^{}]*$", before)
        slot = Slot(line, formula, form, place, has_exponent=text[found.end() :][:3].lstrip().startswith("^"))
        yield text[position : found.start()]
        if is_in_words:  # The words are closed around the value, since it is a formula itself.
            yield from ("}", slot, r"\text{")
        else:
            is_argument = re.search(r"(?:[\^_]|\\(?:[dt]?frac|sqrt|binom)(?:\{[^{}]*\}|0+)?)\s*$", before)
            yield " " * bool(place == "tex" and not is_argument and re.search(r"\\[a-zA-Z]+$", before))
            yield replace(slot, needs_braces=bool(is_argument))
        position = found.end()
    yield text[position:]


def _formula_and_form(text: str, scope: Scope, allowed: Sequence[str]) -> tuple[Formula, Form]:
    form = Form()
    while (cut := text.rpartition(","))[1] and not re.search(r'[])"”»]', cut[2]):
        text, word = cut[0], cut[2].strip()
        if word in ("signed", "bracketed"):
            form = replace(form, is_signed=True) if word == "signed" else replace(form, is_bracketed=True)
        elif word == "as a sum":
            form = replace(form, is_added=True)
        elif rounding := read_rounding(word):
            form = replace(form, decimals=rounding.decimals, figures=rounding.figures)
        else:
            raise RefusalError(
                "After the comma, write “2 decimals”, “3 figures”, “signed”, “bracketed” or “as a sum”. "
                "A decimal takes a point."
            )
    formula = parse(text)
    if not isinstance(formula, Call) or formula.function not in DISPLAYS:
        return scope.checked(formula, text), form
    name = formula.function
    if name not in allowed:
        raise RefusalError(
            "%(name)s cannot stand here. A figure goes in Q or Solution, and a table may go in Hint too, "
            "outside any formula.",
            name=name,
        )
    if not DISPLAYS[name].takes(len(formula.operands)):
        raise RefusalError("Write %(name)s(%(names)s).", name=name, names=DISPLAYS[name].parameters)
    for operand in formula.operands:
        scope.checked(operand, text)
    return formula, form
