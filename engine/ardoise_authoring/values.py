"""The values of one draw, by name."""

from ardoise_engine.formulas.scalars import Data, UndefinedError


class Values(dict[str, Data]):
    """A name whose formula failed raises that failure when it is used."""

    def __init__(self) -> None:
        self.failures: dict[str, UndefinedError] = {}
        self.shown: dict[int, Data] = {}
        """The value of each `<<formula>>` that was worked out, by the formula's `id`."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.failures

    def __missing__(self, name: str) -> Data:
        raise self.failures[name]
