"""Whether a draw is fair: a learner who makes a known mistake must not be marked right by chance."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import lru_cache

from ardoise_engine.answers.specification import Specification, read_key, rounded
from ardoise_engine.answers.verdict import Status, compare


def passes_for_key(expected: Specification, value: str) -> bool:
    return Status.CORRECT in _marks_as(expected, value)


def are_told_apart(expected: Specification, values: Sequence[str]) -> bool:
    """Whether no wrong value comes near the key or another wrong value, even with too few digits."""
    return all(
        _marks_as(replace(expected, key=other), value) == {Status.INCORRECT}
        for index, value in enumerate(values)
        for other in (expected.key, *values[:index], *values[index + 1 :])
    )


# A draw asks about the same pair more than once, and small numbers come back from draw to draw.
@lru_cache(maxsize=4096)
def _marks_as(expected: Specification, value: str) -> Set[Status]:
    """How the value would be marked, typed exactly or rounded as the question asks."""
    return {compare(expected, typed) for typed in {read_key(value), rounded(replace(expected, key=value))}}
