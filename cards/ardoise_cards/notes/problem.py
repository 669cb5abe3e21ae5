"""What is wrong with a text."""

from typing import Self


class Problem(str):
    """A sentence for the author of a deck file. An editor words it again from its code and values."""

    code: str
    values: dict[str, object]

    def __new__(cls, code: str, sentence: str, **values: object) -> Self:
        problem = super().__new__(cls, sentence % values)
        problem.code, problem.values = code, values
        return problem
