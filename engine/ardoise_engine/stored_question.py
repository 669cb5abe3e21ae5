"""A question as the JSON that the database keeps. Every version that was ever written is still read."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from ardoise_engine.answers.specification import Specification
from ardoise_engine.question import DEFAULT_NUDGE, Mistake, Part, Question
from ardoise_engine.text import Text
from ardoise_messages import RefusalError

# When a stored field is added or changes meaning, raise this and add a step to `_UPGRADES`.
FORMAT_VERSION = 4

_FIELDS: dict[type, list[str]] = {
    kind: [each.name for each in fields(kind)] for kind in (Question, Part, Mistake, Specification, Text)
}

# In version 1, the explanations of these mistakes give an answer away.
_REVEALING_MISTAKES = frozenset(
    {
        "all points",
        "categorical inputs decide",
        "curvature taken as a",
        "errors only",
        "L1 not clipped",
        "label ignored",
        "many values as classes",
        "no inner factor",
        "numeric inputs decide",
        "ones not summed",
        "ordinal as number",
        "overshoot taken as divergence",
        "two-class sum",
        "unclipped hinge",
    }
)


def to_stored(question: Question) -> dict[str, Any]:
    return {"version": FORMAT_VERSION, **_as_json(question)}


def _as_json(value: Any) -> Any:
    """Like `asdict`, without its slow deep copy of every value."""
    if type(value) is tuple:
        return tuple(map(_as_json, value))
    if names := _FIELDS.get(type(value)):
        return {name: _as_json(getattr(value, name)) for name in names}
    return value


def from_stored(stored: Mapping[str, Any]) -> Question:
    if stored["version"] > FORMAT_VERSION:
        raise RefusalError(
            "This question was saved by a later version of Ardoise. Update Ardoise to open it."
        )
    for version in range(stored["version"], FORMAT_VERSION):
        stored = _UPGRADES[version](stored)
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
        is_authored=stored["is_authored"],
        is_untitled=stored["is_untitled"],
        is_fixed=stored["is_fixed"],
        is_spoken=stored["is_spoken"],
    )


def _part_from_stored(stored: Mapping[str, Any]) -> Part:
    unit = stored["expected"].get("unit")
    return Part(
        id=stored["id"],
        label=Text(**stored["label"]),
        expected=Specification(**{**stored["expected"], "unit": unit and Text(**unit)}),
        step=stored["step"],
        cell_labels=tuple(Text(**label) for label in stored["cell_labels"]),
        options=tuple(Text(**option) for option in stored["options"]),
        guessable=stored["guessable"],
        may_be_zero=stored["may_be_zero"],
        follows=stored["follows"],
        mistakes=tuple(map(_mistake_from_stored, stored["mistakes"])),
        is_multiple=stored["is_multiple"],
        given=stored["given"],
    )


def _mistake_from_stored(stored: Mapping[str, Any]) -> Mistake:
    nudge = stored["nudge"] and Text(**stored["nudge"])
    return Mistake(**{**stored, "explanation": Text(**stored["explanation"]), "nudge": nudge})


def _from_version_1(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 2 adds `may_be_zero` to a part, and `nudge` to a mistake."""

    def with_nudge(mistake: Mapping[str, Any]) -> dict[str, Any]:
        nudge = asdict(DEFAULT_NUDGE) if mistake["name"] in _REVEALING_MISTAKES else None
        return {"nudge": nudge, **mistake}

    parts = [
        {"may_be_zero": False, **part, "mistakes": list(map(with_nudge, part["mistakes"]))}
        for part in stored["parts"]
    ]
    return {**stored, "parts": parts}


def _from_version_2(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 3 adds what authored exercises need. The new fields of `expected` have defaults."""
    parts = [{"is_multiple": False, "given": None, **part} for part in stored["parts"]]
    return {**stored, "parts": parts, "is_authored": False, "is_untitled": False, "is_fixed": False}


def _from_version_3(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 4 adds spoken questions."""
    return {**stored, "is_spoken": False}


_UPGRADES = {1: _from_version_1, 2: _from_version_2, 3: _from_version_3}
