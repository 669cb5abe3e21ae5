"""Questions drawn with their answers, for reading or printing. Nothing is stored."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from ardoise.services.core.learners import Learner
from ardoise.services.questions import part_view, quiz_plan
from ardoise.services.questions.part_view import PartView
from ardoise.services.questions.wording import Writer
from ardoise.store.database import Database
from ardoise_engine.answers.instructions import instruction, printed_unit
from ardoise_engine.question import Part, Question
from ardoise_messages import Message

_TICK_ALL = Message("Tick every right answer.")


@dataclass(frozen=True)
class PrintedQuestion:
    heading: str
    statement: str
    parts: list[PartView]
    solution: str


def worksheet(
    database: Database, learner: Learner, scope: quiz_plan.Scope, length: int, seed: int, now: datetime
) -> list[PrintedQuestion]:
    """The same arguments give the same numbers, in either language."""
    quiz_plan.require_written(scope)
    if scope.deck == quiz_plan.GOAL:
        scope = quiz_plan.without_switched_off(database, learner, scope, now)
    drawn = quiz_plan.questions(database, learner, scope, length, Random(seed))
    return [printed(question, learner.language) for question in drawn]


def printed(question: Question, language: str) -> PrintedQuestion:
    writer = Writer.of(question, language)
    return PrintedQuestion(
        question.heading(language),
        writer.block(question.statement, question.figure),
        [part_view.blank(part, True, writer) for part in question.required],
        writer.block(question.solution, question.solution_figure),
    )


def as_json(question: Question, language: str) -> dict[str, Any]:
    return {
        "family": question.family,
        "seed": question.seed,
        "given": _in_language(question.given, language) if question.is_authored else question.given,
        "statement": question.statement[language],
        "solution": question.solution[language],
        "parts": [
            {
                "id": part.id,
                "label": part.label[language],
                "step": part.step,
                "options": [option[language] for option in part.options],
                "multiple": part.is_multiple,
                "constructed": part.is_constructed,
                "key": part.expected.key,
                "unit": part.expected.unit and part.expected.unit[language],
                "instruction": instruction(part.expected, language),
                "mistakes": {mistake.name: mistake.value for mistake in part.mistakes if mistake.value},
            }
            for part in question.parts
        ],
    }


def as_markdown(question: Question, language: str) -> str:
    heading = f"## {question.family} --seed {question.seed}"
    return "\n\n".join([heading, front(question, language), "### Solution", back(question, language)]) + "\n"


def front(question: Question, language: str) -> str:
    """The question as Markdown. There are no answer boxes, so the required parts and options are listed."""
    lines = []
    for part in question.required:
        label = _label(part, language) + _remarks(part, language)
        lines += [_item(label), *(_item(option[language], depth=1) for option in part.options)]
    statement = question.statement[language]
    is_listed = len(lines) > 1 or any(_remarks(part, language) for part in question.required)
    whole = "\n".join([statement, "", *lines]) if is_listed else statement
    return Writer.of(question, language).markdown(whole)


def back(question: Question, language: str) -> str:
    colon = "\u00a0:" if language == "fr" else ":"
    example = "par exemple " if language == "fr" else "for example "
    keys = [
        _item(
            f"**{_label(part, language)}**{colon} {example * part.is_constructed}"
            + part_view.written_key(part, language)[0]
        )
        for part in question.required
    ]
    return Writer.of(question, language).markdown("\n".join([*keys, "", question.solution[language]]))


def _in_language(given: Mapping[str, Any], language: str) -> dict[str, Any]:
    """An authored exercise stores a word that has a translation as {"fr": ..., "en": ...}."""

    def chosen(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(chosen, value))
        return value[language] if isinstance(value, dict) else value

    return {name: chosen(value) for name, value in given.items()}


def _item(text: str, depth: int = 0) -> str:
    """An item of a Markdown list. Its later lines are indented, so that they stay in it."""
    margin = "  " * depth
    return f"{margin}- " + text.replace("\n", f"\n{margin}  ")


def _remarks(part: Part, language: str) -> str:
    """What a page says beside the box or the options, as Markdown that follows the label."""
    said = _TICK_ALL.text(language) if part.is_multiple else instruction(part.expected, language)
    unit, said = (
        re.sub(r"[$*_]", r"\\\g<0>", text) for text in (printed_unit(part.expected, language), said)
    )
    return f" ({unit})" * bool(unit) + f" *{said}*" * bool(said)


def _label(part: Part, language: str) -> str:
    cells = ("\u00a0; " if language == "fr" else ", ").join(label[language] for label in part.cell_labels)
    return f"{part.label[language]} ({cells})" if cells else part.label[language]
