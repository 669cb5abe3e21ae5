"""A drawn question, whole: it can be stored, shown and marked without the family that made it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ardoise_engine.answers.specification import Specification
from ardoise_engine.text import Text

# Stored with each question. Raise it when a stored field changes meaning, and keep reading the old ones.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Mistake:
    name: str
    value: str
    explanation: Text


@dataclass(frozen=True)
class Part:
    id: str
    label: Text
    expected: Specification
    step: bool
    """An intermediate result: checked if typed, never required."""
    cell_labels: tuple[Text, ...]
    mistakes: tuple[Mistake, ...]


@dataclass(frozen=True)
class Question:
    """All wording is Markdown with TeX. Hints go from the idea to the formula."""

    family: str
    seed: int
    given: Mapping[str, Any]
    title: Text
    statement: Text
    parts: tuple[Part, ...]
    hints: tuple[Text, ...]
    solution: Text


def to_stored(question: Question) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, **asdict(question)}


def from_stored(stored: Mapping[str, Any]) -> Question:
    return Question(
        family=stored["family"],
        seed=stored["seed"],
        given=stored["given"],
        title=Text(**stored["title"]),
        statement=Text(**stored["statement"]),
        parts=tuple(map(_part_from_stored, stored["parts"])),
        hints=tuple(Text(**hint) for hint in stored["hints"]),
        solution=Text(**stored["solution"]),
    )


def _part_from_stored(stored: Mapping[str, Any]) -> Part:
    return Part(
        id=stored["id"],
        label=Text(**stored["label"]),
        expected=Specification(**stored["expected"]),
        step=stored["step"],
        cell_labels=tuple(Text(**label) for label in stored["cell_labels"]),
        mistakes=tuple(
            Mistake(mistake["name"], mistake["value"], Text(**mistake["explanation"]))
            for mistake in stored["mistakes"]
        ),
    )
