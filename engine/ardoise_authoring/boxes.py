"""A `Step` or an `Answer`, with the settings and the mistakes that are written under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ardoise_authoring import choices
from ardoise_authoring.choices import Option
from ardoise_authoring.fields import Field, further_lines, only
from ardoise_authoring.scope import Scope, at_line
from ardoise_authoring.templates import Wording, read_rounding, read_template
from ardoise_engine.answers import units
from ardoise_engine.answers.specification import FACTOR, Specification
from ardoise_engine.formulas.parser import DECIMAL_COMMA, parse
from ardoise_engine.formulas.tokens import NAME, WORD
from ardoise_engine.formulas.tree import Formula, names_in
from ardoise_engine.text import Text
from ardoise_messages import RefusalError

SETTINGS = ("Label", "Unit", "Round", "Within", "Choices", "Mistake", "Why", "See")
UNNAMED = "answer"
MAX_MISTAKES = 20
MAX_MISTAKE_NAME_CHARACTERS = 80

_NAMED = re.compile(r"([^=<>!(\[]+(?:\(\w+\)\s*)?)=(?!=)(.*)")


@dataclass(frozen=True)
class NamedMistake:
    line: int
    name: str
    formula: Formula
    why: Wording | None
    see: str | None


@dataclass(frozen=True)
class Box:
    line: int
    name: str
    is_step: bool
    formula: Formula | None
    """A choice has options instead."""
    options: tuple[Option, ...]
    follows: str | None
    """The formula as text, if it names an earlier box."""
    label: Wording | None
    cell_labels: tuple[Wording, ...]
    """One for each value of a list or a matrix, row by row, or none."""
    marking: Specification
    """The rounding, tolerance and unit. Each draw fills in the key."""
    mistakes: tuple[NamedMistake, ...]


def is_unnamed(name: str) -> bool:
    return name.rstrip("0123456789") == UNNAMED


def name_and_source(heading: Field, settings: Sequence[Field], given: set[str], rank: int) -> tuple[str, str]:
    """`Answer: 12` needs no name, and `Answer: x` asks for the given x. A choice has no formula."""
    if found := _NAMED.fullmatch(heading.text):
        return found[1].strip(), found[2].strip()
    if any(field.name == "Choices" for field in settings):
        return heading.text, ""
    return heading.text if heading.text in given else UNNAMED + (str(rank) if rank > 1 else ""), heading.text


def read_box(
    heading: Field,
    settings: Sequence[Field],
    name: str,
    source: str,
    scope: Scope,
    text_scope: Scope,
    earlier: set[str],
) -> Box:
    """`scope` has the names above the box, and `text_scope` all of them. `earlier` names the boxes above."""
    listed, label = only(settings, "Choices"), only(settings, "Label")
    if listed and source:
        raise RefusalError(
            "A box with choices has a name and no formula. Write “Answer: %(name)s”.", name=name
        )
    for field in settings if listed else ():
        if field.name not in ("Label", "Choices"):
            raise RefusalError(
                "“%(name)s:” does not go with choices. To explain an option, add a line “> …” under it.",
                name=field.name,
            ).at(field.line)
    if source == heading.text and re.fullmatch(NAME, source) and not scope.knows(source):
        raise RefusalError(
            "This answer has no value. Write “%(name)s = formula”, or add “Choices:” under it. "
            "A card whose answer is words uses “A:” instead.",
            name=source[:40],
        )
    cell_labels = _cell_labels(label, text_scope) if label else ()
    if listed and cell_labels:
        raise RefusalError("Write the options under “Choices:”, not under “Label:”.").at(
            cell_labels[0].en.line
        )
    options = choices.read_options(listed, scope, text_scope) if listed else ()
    formula = None if listed else scope.read(source)
    follows = choices.as_formula(options) if listed else source
    if name != source or name in earlier or name not in scope.lines:
        scope.define(name, heading.line)
    scope.choices |= {name} if listed else set()
    return Box(
        line=heading.line,
        name=name,
        is_step=heading.name == "Step",
        formula=formula,
        options=options,
        follows=follows if names_in(parse(follows)) & earlier else None,
        label=_label(label, text_scope) if label else None,
        cell_labels=cell_labels,
        marking=_marking(settings),
        mistakes=_mistakes(settings, scope, text_scope),
    )


def _label(label: Field, scope: Scope) -> Wording:
    return Wording.of(
        {
            entry.language: read_template(entry.text.partition("\n")[0], entry.line_at(0), scope)
            for entry in label.entries
        }
    )


def _cell_labels(label: Field, scope: Scope) -> tuple[Wording, ...]:
    """The lines “- …” under a label. Those of one language serve both, if the other has none."""
    by_language = {
        entry.language: [read_template(text.removeprefix("- "), line, scope) for line, text in lines]
        for entry in label.entries
        if (lines := further_lines(entry))
    }
    if len(set(map(len, by_language.values()))) > 1:
        raise RefusalError("Both languages need the same number of lines under “Label:”.").at(label.line)
    return tuple(
        Wording.of(dict(zip(by_language, templates, strict=True)))
        for templates in zip(*by_language.values(), strict=True)
    )


def _marking(settings: Sequence[Field]) -> Specification:
    marking = Specification("0")
    rounding, within = only(settings, "Round"), only(settings, "Within")
    if rounding and rounding.text.lower() == "never":
        if within:
            raise RefusalError("“Round: never” allows no tolerance. Remove it or “Within:”.").at(within.line)
        marking = replace(marking, form="count")
    elif rounding:
        with at_line(rounding.line):
            if not (form := read_rounding(rounding.text)):
                raise RefusalError("Write “Round: 2 decimals”, “Round: 3 figures” or “Round: never”.")
        marking = replace(marking, decimals=form.decimals, figures=form.figures)
    if within:
        with at_line(within.line):
            marking = replace(marking, tolerance=_tolerance(within.text))
    if unit := only(settings, "Unit"):
        french, english = (
            re.subn(r"(?i)\s*,\s*required$", "", text) for text in (unit.texts.fr, unit.texts.en)
        )
        marking = replace(
            marking, unit=Text(french[0], english[0]), requires_unit=bool(french[1] or english[1])
        )
        with at_line(unit.line):
            for text in (french[0], english[0]):
                if re.search(r"(?i)\b(?:required|requise?|obligatoire|exigée?)\)?$", text):
                    raise RefusalError("To make the learner type the unit, write “Unit: m/s, required”.")
                (units.check_required if marking.requires_unit else units.check_unit)(text)
    return marking


def _tolerance(text: str) -> str:
    if re.search(r"\d,\d", text):
        raise RefusalError(DECIMAL_COMMA)
    if (factor := re.fullmatch(r"factor ([0-9]{1,20}(?:\.[0-9]{1,20})?)", text)) and Decimal(factor[1]) > 1:
        return f"{FACTOR}{factor[1]}"
    found = re.fullmatch(r"±?\s*([0-9]{0,20}\.?[0-9]{1,20}(?:[eE][-+]?[0-9]{1,2})?)\s?(%?)", text)
    if not found or (found[2] and Decimal(found[1]) >= 100):
        raise RefusalError(
            "Write a tolerance as a number or a share under 100%%: “Within: 0.02” or “Within: 1%%”."
        )
    return f"{Decimal(found[1]):f}{found[2]}"


def _mistakes(settings: Sequence[Field], scope: Scope, text_scope: Scope) -> tuple[NamedMistake, ...]:
    groups: list[list[Field]] = []
    for field in settings:
        if field.name == "Mistake":
            groups.append([field])
        elif field.name in ("Why", "See"):
            if not groups:
                raise RefusalError("“%(name)s:” needs a line “Mistake:” above it.", name=field.name).at(
                    field.line
                )
            groups[-1].append(field)
    mistakes: dict[str, NamedMistake] = {}
    for heading, *details in groups:
        with at_line(heading.line):
            found = re.fullmatch(rf"({WORD})\s*gives\b(.*)", heading.text)
            name = found[1][1:-1].strip() if found else ""
            if not found or not 0 < len(name) <= MAX_MISTAKE_NAME_CHARACTERS:
                raise RefusalError('Write a mistake as: Mistake: "a short name" gives formula')
            if name in mistakes:
                raise RefusalError("The name “%(name)s” is already used. Choose another.", name=name)
            if len(mistakes) >= MAX_MISTAKES:
                raise RefusalError("A box has at most %(most)s mistakes. Remove some.", most=MAX_MISTAKES)
            formula = scope.read(found[2])
        why, see = only(details, "Why"), only(details, "See")
        mistakes[name] = NamedMistake(
            heading.line, name, formula, why.wording(text_scope) if why else None, see.text if see else None
        )
    return tuple(mistakes.values())
