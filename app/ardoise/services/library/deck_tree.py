"""Decks as a learner sees and names them: a tree, in which every level can be chosen."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from sqlalchemy.orm import Session

from ardoise.services.core import decks, learner_cache
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.decks import LIVE, Origin, levels, levels_of, live, origin_of
from ardoise.store.tables import DeckRow
from ardoise_cards.notes.characters import visible
from ardoise_cards.notes.deck_file import nearest_deck_name


@dataclass(frozen=True)
class DeckNode:
    """A deck with those below it."""

    name: str
    title: str
    depth: int
    ids: tuple[int, ...]
    total: int
    origin: Origin
    key: str
    """For links: the name or, if decks of another origin have it too, the path."""
    deck: decks.Deck | None
    """The deck alone, without its descendants. It is None if the deck holds no cards itself."""

    @property
    def path(self) -> str:
        return decks.path(self.origin, self.name)

    @property
    def label(self) -> str:
        return label(self.name, self.title, self.depth)

    @property
    def menu_label(self) -> str:
        """The label is indented with spaces, because browsers ignore CSS on the options of a menu."""
        return "\N{EM SPACE}" * self.depth + self.label


@dataclass(frozen=True)
class DeckGroup:
    """The decks of one origin."""

    origin: Origin
    title: str
    decks: list[DeckNode]

    @property
    def path(self) -> str:
        return decks.path(self.origin)


def label(name: str, title: str, depth: int) -> str:
    """Under its parent, the last part of a name is enough."""
    last = name.rpartition("::")[2]
    return last if depth and title.endswith(f"::{last}") else title


def groups(database: Database, learner: Learner) -> list[DeckGroup]:
    """The learner's own decks, the published ones, then the course. A group with no cards is left out."""
    nodes = listing(database, learner)
    return [
        DeckGroup(origin, decks.group_title(origin, learner.language), inside)
        for origin in reversed(Origin)
        if (inside := [node for node in nodes if node.origin is origin])
    ]


def listing(database: Database, learner: Learner) -> list[DeckNode]:
    with database.reading() as session:
        return tree(session, learner)


def titles(database: Database, learner: Learner) -> dict[str, str]:
    """The title of every deck that a card can go to, by name, with the learner's own first."""
    with database.reading() as session:
        filled = {level.name: level.title for level in tree(session, learner)}
        own = [row for row in live(session, learner.id) if row.owner_id is not None]
    return {
        row.name: decks.title(row, learner.language) for row in sorted(own, key=lambda row: order(row.name))
    } | filled


def tree(session: Session, learner: Learner, even_if_away: bool = False) -> list[DeckNode]:
    """The course in teaching order, then published and own decks by name, each followed by those below it."""
    has_course = even_if_away or not learner.is_course_away
    return [node for node in _whole_tree(session, learner) if has_course or node.origin is not Origin.COURSE]


@learner_cache.cached
def _whole_tree(session: Session, learner: Learner) -> list[DeckNode]:
    rows: Sequence[Any] = session.connection().execute(LIVE, {"user": learner.id}).all()
    filled = decks.visible(session, learner)
    return [node for origin in Origin for node in _branch(origin, rows, filled, learner.language)]


def _branch(
    origin: Origin, rows: Sequence[DeckRow], every: list[decks.Deck], language: str
) -> list[DeckNode]:
    if not (filled := {deck.name: deck for deck in every if deck.origin is origin}):
        return []
    key = decks.keys(rows)
    title_of = {row.name: decks.title(row, language) for row in reversed(rows) if origin_of(row) is origin}
    of_course = (deck.name for deck in every if deck.origin is Origin.COURSE)
    places = {name: place for place, name in enumerate(of_course)}
    top = tops(filled, places)
    held: dict[str, list[decks.Deck]] = defaultdict(list)
    for deck in filled.values():
        for level in levels(deck.name):
            held[level].append(deck)
    return [
        DeckNode(
            name,
            title_of.get(name) or decks.level_title(origin, name, language),
            name.count("::") - top[name].count("::"),
            tuple(deck_id for deck in held[name] for deck_id in deck.ids),
            sum(deck.total for deck in held[name]),
            origin,
            key(origin, name),
            filled.get(name),
        )
        for name in sorted(top, key=lambda name: (places.get(top[name], len(places)), order(name)))
    ]


def tops(names: Iterable[str], of_course: Collection[str]) -> dict[str, str]:
    """Maps each level that is shown to the top-level deck that it is shown under, which may be itself.

    The course's decks are not shown under their levels. Neither is a deck that borrows one of their names.
    """
    found: dict[str, str] = {}
    for path in map(levels, names):
        top = next((level for level in reversed(path) if level in of_course), path[0])
        found |= dict.fromkeys(path[path.index(top) :], top)
    return found


def order(name: str) -> list[tuple[str, str]]:
    """A sort key that puts parents first, « Équations » among the Es, and chapter 2 before chapter 10."""
    return [(_sort_key(part), part) for part in name.split("::")]


def resolve_name(session: Session, learner: Learner, typed: str, apart_from: Collection[DeckRow] = ()) -> str:
    """The stored name for a typed one. Each level may be typed as its title, or in another letter case."""
    rows = [row for row in live(session, learner.id) if row not in apart_from]
    in_use = levels_of(row.name for row in rows)
    known = {_folded(title): row.name for row in reversed(rows) for title in row.title.values()}
    known |= {_folded(level): level for level in sorted(in_use)}
    if typed in in_use:
        return typed
    name = ""
    for part in typed.split("::"):
        name = f"{name}::{part}" if name else part
        name = name if name in in_use else known.get(_folded(name), name)
    return known.get(_folded(typed), name) if name not in in_use else name


def respelling(session: Session, learner: Learner) -> Callable[[str], str]:
    """Returns a function that maps a deck name in an imported file to the learner's spelling of it.

    Release 1 stored joiners and direction marks as spaces. Where the learner has a deck only under that
    spelling, the function returns it, so that the file finds its deck again.
    """
    in_use = levels_of(row.name for row in live(session, learner.id) if row.owner_id is not None)

    def respelt(name: str) -> str:
        found: list[str] = []
        for part in name.split("::"):
            spaced = nearest_deck_name("".join(visible(sign) or " " for sign in part))
            known = (each for each in (part, spaced) if "::".join([*found, each]) in in_use)
            found.append(next(known, part))
        return "::".join(found)

    return cache(respelt)


@lru_cache(maxsize=4096)
def _sort_key(part: str) -> str:
    letters = unicodedata.normalize("NFKD", visible(part)).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), plain)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", visible(name)).casefold().replace("’", "'")
