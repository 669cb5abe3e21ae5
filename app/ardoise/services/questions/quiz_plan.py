"""Choosing the families of a quiz or a worksheet, and drawing their questions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Any

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.learners import Learner
from ardoise.services.library import contents, decks
from ardoise.services.questions import exercise_schedule
from ardoise.store.database import Database
from ardoise_engine.families import areas, catalogue
from ardoise_engine.question import Question

MAX_LENGTH = 50
_DRAWS_FOR_NOVELTY = 10


@dataclass(frozen=True)
class Scope:
    """The families named, else those of the deck, else all."""

    deck: str | None = None
    families: Sequence[str] = ()


@dataclass(frozen=True)
class Topic:
    deck: str
    title: str
    families: Mapping[str, str]
    """Titles by id."""


def topics(database: Database, learner: Learner) -> list[Topic]:
    """The decks that hold exercises."""
    with database.reading() as session:
        held: dict[tuple[str, str], dict[str, str]] = {}
        for card in exercise_schedule.exercise_cards(session, learner):
            family = catalogue()[contents.family_of(card.note)]
            deck = (card.deck.name, decks.title(card.deck, learner.language))
            held.setdefault(deck, {})[family.id] = family.title[learner.language]
    return [Topic(name, title, families) for (name, title), families in held.items()]


def questions(database: Database, learner: Learner, scope: Scope, length: int, rng: Random) -> list[Question]:
    if not 1 <= length <= MAX_LENGTH:
        raise RefusalError("A quiz has from 1 to %(most)s questions.", most=MAX_LENGTH)
    drawn: list[Question] = []
    for family in _interleaved(_families(database, learner, scope, rng), length, rng):
        drawn.append(draw(family, rng, unlike=[question.given for question in drawn]))
    return drawn


def draw(family: str, rng: Random, unlike: Sequence[Mapping[str, Any]] = ()) -> Question:
    for _ in range(_DRAWS_FOR_NOVELTY):
        question = from_seed(family, rng.getrandbits(53))
        if question.given not in unlike:
            break
    return question


def from_seed(family: str, seed: int) -> Question:
    _require_family(family)
    return catalogue()[family].question(seed)


def _require_family(family: str) -> None:
    if family not in catalogue():
        raise NotFoundError(
            "There is no family named “%(name)s”. The families are: %(names)s.",
            name=family,
            names=", ".join(catalogue()),
        )


def _families(database: Database, learner: Learner, scope: Scope, rng: Random) -> list[str]:
    """In a random order, of which a short quiz takes the beginning."""
    families = scope.families
    for family in families:
        _require_family(family)
    if not families and not scope.deck:
        return _whole_course(rng)
    if not families:
        with database.reading() as session:
            cards = exercise_schedule.exercise_cards(session, learner, scope.deck)
            families = sorted({contents.family_of(card.note) for card in cards})
    if not families:
        raise RefusalError("The deck “%(name)s” has no exercises. Choose another.", name=scope.deck)
    return rng.sample(families, len(families))


def _whole_course(rng: Random) -> list[str]:
    """Each area is spread evenly along the list, so that any beginning samples the course fairly."""
    places = {}
    for area in areas():
        offset = rng.random()
        for rank, family in enumerate(rng.sample(area, len(area))):
            places[family.id] = (rank + offset) / len(area)
    return sorted(places, key=places.__getitem__)


def _interleaved(families: Sequence[str], length: int, rng: Random) -> list[str]:
    """Equal shares, and never one family twice running if that can be avoided."""
    left = Counter(islice(cycle(families), length))
    plan: list[str] = []
    while left:
        others = [family for family in left if plan[-1:] != [family]] or list(left)
        plan.append(max(others, key=lambda family: (left[family], rng.random())))
        left -= Counter(plan[-1:])
    return plan
