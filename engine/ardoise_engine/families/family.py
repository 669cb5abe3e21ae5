"""What an author writes to define a family, and how it becomes a question."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import permutations
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.random import Generator
from sympy import Basic, MatrixBase

from ardoise_engine.answers.display import localise
from ardoise_engine.answers.specification import AnswerForm, Specification, read_key, rounded_key
from ardoise_engine.answers.verdict import Status, compare
from ardoise_engine.families.printing import Exact, plain, tex
from ardoise_engine.question import Mistake, Part, Question
from ardoise_engine.text import Text

Given = TypeVar("Given")
_MAX_DRAWS = 10_000


@dataclass(frozen=True)
class Wrong:
    """A misconception. `explanation` tells the learner what they probably did."""

    name: str
    explanation: Text


@dataclass(frozen=True)
class Ask:
    id: str
    label: Text
    key: Exact
    wrong: Mapping[Wrong, Exact] = field(default_factory=dict)
    form: AnswerForm = "number"
    step: bool = False
    cell_labels: Sequence[Text] = ()


@dataclass(frozen=True)
class Sheet:
    """One question. In any of its texts, `<<name>>` stands for `values[name]`.

    A value is a Text, a string of TeX or Markdown, or an exact number or matrix.
    """

    statement: Text
    asks: Sequence[Ask]
    hints: Sequence[Text]
    solution: Text
    values: Mapping[str, Text | str | Exact]


@dataclass(frozen=True)
class Family(Generic[Given]):
    id: str
    title: Text
    draw: Callable[[Generator], Given | None]
    """Returns the givens as a dataclass, or None to be asked again."""
    build: Callable[[Given], Sheet]

    def question(self, seed: int) -> Question:
        """Draws until no named mistake can be taken for the key or for another mistake."""
        rng = np.random.default_rng(seed)
        for _ in range(_MAX_DRAWS):
            given = self.draw(rng)
            if given is not None:
                question = self.question_from(given, seed)
                if all(map(_tells_mistakes_apart, question.parts)):
                    return question
        raise RuntimeError(f"{self.id} found no usable givens in {_MAX_DRAWS} draws")

    def question_from(self, given: Given, seed: int = 0) -> Question:
        sheet = self.build(given)

        def fill(text: Text) -> Text:
            return Text(fr=_fill(text, sheet.values, "fr"), en=_fill(text, sheet.values, "en"))

        return Question(
            family=self.id,
            seed=seed,
            given=_as_json(given),
            title=self.title,
            statement=fill(sheet.statement),
            parts=tuple(_part(ask, fill) for ask in sheet.asks),
            hints=tuple(map(fill, sheet.hints)),
            solution=fill(sheet.solution),
        )


def _part(ask: Ask, fill: Callable[[Text], Text]) -> Part:
    return Part(
        id=ask.id,
        label=fill(ask.label),
        expected=Specification(plain(ask.key), ask.form),
        step=ask.step,
        cell_labels=tuple(map(fill, ask.cell_labels)),
        mistakes=tuple(
            Mistake(wrong.name, plain(value), fill(wrong.explanation)) for wrong, value in ask.wrong.items()
        ),
    )


def _fill(text: Text, values: Mapping[str, Text | str | Exact], language: str) -> str:
    def value_of(placeholder: re.Match[str]) -> str:
        value = values[placeholder[1]]
        if isinstance(value, Text):
            return _fill(value, values, language)
        return value if isinstance(value, str) else tex(value)

    return localise(re.sub(r"<<(\w+)>>", value_of, text[language].strip()), language)


def _tells_mistakes_apart(part: Part) -> bool:
    """Neither exactly nor once rounded may one candidate value pass as another."""
    candidates = [part.expected.key, *(mistake.value for mistake in part.mistakes)]
    return not any(
        compare(replace(part.expected, key=key), typed) is Status.CORRECT
        for key, other in permutations(candidates, 2)
        for typed in (read_key(other), rounded_key(other))
    )


def _as_json(value: Any) -> Any:
    if isinstance(value, MatrixBase):
        return _as_json(list(value) if value.cols == 1 else value.tolist())
    if isinstance(value, Basic | int):
        return plain(value)
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, str):
        return value
    return {entry.name: _as_json(getattr(value, entry.name)) for entry in fields(value)}
