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
    explanation: Text
    note: str | None
    """The id of the course's note that explains it."""
    value: str | None
    unless: str | None
    """For a constructed example: the condition, in the syntax of `rules`, whose failure is this mistake."""


@dataclass(frozen=True)
class Part:
    id: str
    label: Text
    expected: Specification
    step: bool
    """An intermediate result: checked if typed, never required."""
    cell_labels: tuple[Text, ...]
    options: tuple[Text, ...]
    """For a choice, whose key and answer are an index into these."""
    guessable: bool
    follows: str | None
    """Its value as a formula in earlier parts, in the syntax of `rules`."""
    mistakes: tuple[Mistake, ...]

    @property
    def is_constructed(self) -> bool:
        """Any answer that meets the conditions is right, and the key is only one of them."""
        return any(mistake.unless for mistake in self.mistakes)


@dataclass(frozen=True)
class Question:
    """Wording is Markdown with TeX, and figures are HTML. Hints go from the idea to the formula."""

    family: str
    seed: int
    given: Mapping[str, Any]
    title: Text
    statement: Text
    figure: Text | None
    parts: tuple[Part, ...]
    hints: tuple[Text, ...]
    solution: Text
    solution_figure: Text | None

    @property
    def required(self) -> list[Part]:
        return [part for part in self.parts if not part.step]


def to_stored(question: Question) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, **asdict(question)}


def from_stored(stored: Mapping[str, Any]) -> Question:
    return Question(
        family=stored["family"],
        seed=stored["seed"],
        given=stored["given"],
        title=Text(**stored["title"]),
        statement=Text(**stored["statement"]),
        figure=stored["figure"] and Text(**stored["figure"]),
        parts=tuple(map(_part_from_stored, stored["parts"])),
        hints=tuple(Text(**hint) for hint in stored["hints"]),
        solution=Text(**stored["solution"]),
        solution_figure=stored["solution_figure"] and Text(**stored["solution_figure"]),
    )


def _part_from_stored(stored: Mapping[str, Any]) -> Part:
    return Part(
        id=stored["id"],
        label=Text(**stored["label"]),
        expected=Specification(**stored["expected"]),
        step=stored["step"],
        cell_labels=tuple(Text(**label) for label in stored["cell_labels"]),
        options=tuple(Text(**option) for option in stored["options"]),
        guessable=stored["guessable"],
        follows=stored["follows"],
        mistakes=tuple(
            Mistake(**{**mistake, "explanation": Text(**mistake["explanation"])})
            for mistake in stored["mistakes"]
        ),
    )
