"""A drawn question, which can be stored, shown and marked without the family that made it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ardoise_engine import rules
from ardoise_engine.answers.specification import Specification
from ardoise_engine.text import Text

_EXERCISE = Text(fr="Exercice", en="Exercise")
DEFAULT_NUDGE = Text(
    fr="C’est une erreur fréquente, qui sera expliquée une fois la question terminée.",
    en="This is a common mistake, which will be explained once the question is finished.",
)


@dataclass(frozen=True)
class Mistake:
    name: str
    explanation: Text
    note: str | None
    """The id of the note of the course that explains this mistake."""
    value: str | None
    unless: str | None
    """For a constructed example: the condition, in the syntax of `rules`, whose failure is this mistake."""
    nudge: Text | None
    """While the question is open, this replaces an explanation that would give an answer away."""


@dataclass(frozen=True)
class Part:
    id: str
    label: Text
    expected: Specification
    step: bool
    """A step is an intermediate result, which is checked if it is typed but is never required."""
    cell_labels: tuple[Text, ...]
    options: tuple[Text, ...]
    """The options of a multiple choice, whose key and answer are then indices into them."""
    guessable: bool
    may_be_zero: bool
    """Zero is a usual answer, so it can earn follow-through credit."""
    follows: str | None
    """A formula that computes this part from earlier parts, in the syntax of `rules`."""
    mistakes: tuple[Mistake, ...]
    is_multiple: bool = False
    """Several options are right. The key is then the list of their indices, such as `[0, 2]`."""
    given: Mapping[str, str] | None = None
    """In an authored exercise, the value of each name in `follows` that is not a part. Otherwise None."""

    @property
    def is_constructed(self) -> bool:
        """Whether the learner constructs an example: any answer that meets the conditions is right."""
        return any(mistake.unless for mistake in self.mistakes)

    @cached_property
    def follows_from(self) -> set[str]:
        return set(rules.names(self.follows)).difference(self.given or ()) if self.follows else set()

    @cached_property
    def boxes(self) -> tuple["Part", ...]:
        """Each cell as a part of its own, row by row. A scalar is its only box."""
        keys = re.findall(r"[^][,]+", self.expected.key)  # In a key, every comma separates cells.
        return tuple(
            replace(self, expected=replace(self.expected, key=key), cell_labels=(), follows=None, mistakes=())
            for key in keys
            if key.strip()
        )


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
    is_authored: bool = False
    """The wording comes from a note, so its line breaks are kept, and it may show images."""
    is_untitled: bool = False
    """The title is only the start of the statement. It names the question in lists, but is no heading."""
    is_fixed: bool = False
    """Every draw asks the same thing, as with a card, or an exercise that draws no number."""
    is_spoken: bool = False
    """The learner answers aloud, and then ticks each part that they said. There is no second try."""

    def heading(self, language: str) -> str:
        return _EXERCISE[language] if self.is_untitled else self.title[language]

    @property
    def required(self) -> list[Part]:
        return [part for part in self.parts if not part.step]
