"""The decks that a learner can see, and how one of them is named.

The course, a publication and the learner may each have a deck named `stats`. A name stands for all of them,
and a path, such as `::own::stats`, for one. No name starts with `::`, so the two cannot be confused.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, case, func, select
from sqlalchemy.orm import Session

from ardoise.errors import UnknownDeckError
from ardoise.services.core import course_titles, learner_cache
from ardoise.services.core.learners import Learner
from ardoise.store import visibility
from ardoise.store.database import Database
from ardoise.store.decks import Origin, levels, origin_of
from ardoise.store.tables import CardRow, DeckRow
from ardoise_cards.notes.note import in_language
from ardoise_messages import Message

COURSE = "::course"
"""The path of the whole course."""

_NAMES = select(DeckRow.id, DeckRow.name).where(visibility.of_deck(bindparam("user")))
_PATHS = _NAMES.add_columns(DeckRow.owner_id, DeckRow.publication_id, DeckRow.retired_at)
_IS_INSIDE = (CardRow.deck_id == DeckRow.id) & CardRow.retired_at.is_(None)
_TOTAL = select(func.count()).where(_IS_INSIDE).scalar_subquery()
# "+ 0" keeps PostgreSQL from walking everyone's cards by position until it meets one of the deck.
_FIRST_POSITION = select(func.min(CardRow.position + 0)).where(_IS_INSIDE).scalar_subquery()
_TOTALS = _PATHS.add_columns(DeckRow.title, _TOTAL.label("total")).order_by(
    case((DeckRow.owner_id.is_(None), _FIRST_POSITION)).nulls_last(), DeckRow.id
)
_ORIGIN = re.compile(rf"::({'|'.join(Origin)})(::|$)")
_GROUP_TITLES = {Origin.OWN: Message("My decks"), Origin.PUBLISHED: Message("Published decks")}


@dataclass(frozen=True)
class Deck:
    name: str
    title: str
    ids: tuple[int, ...]
    """There are several ids when publications use the same deck name."""
    total: int
    origin: Origin
    key: str
    """For links: the name or, if decks of another origin have it too, the path."""

    @property
    def path(self) -> str:
        return path(self.origin, self.name)


def path(origin: str, name: str = "") -> str:
    return f"::{origin}::{name}" if name else f"::{origin}"


def path_of(deck: DeckRow) -> str:
    return path(origin_of(deck), deck.name)


def is_path(text: str) -> bool:
    return bool(_ORIGIN.match(text))


def split(deck_path: str) -> tuple[Origin, str]:
    """The reverse of `path`."""
    origin, _, name = deck_path.removeprefix("::").partition("::")
    return Origin(origin), name


def is_under(name: str, ancestor: str) -> bool:
    """Compares two names, or two paths."""
    return f"{name}::".startswith(f"{ancestor}::")


def is_within(deck_path: str, chosen: str) -> bool:
    """Whether a path is at or under a name or another path."""
    return is_under(deck_path if is_path(chosen) else split(deck_path)[1], chosen)


def require(database: Database, learner: Learner, name: str | None) -> None:
    with database.reading() as session:
        ids_under(session, learner, name)


def names(session: Session, learner: Learner) -> dict[int, str]:
    return dict(session.connection().execute(_NAMES, {"user": learner.id}).all())


def all_names(database: Database, learner: Learner) -> dict[int, str]:
    with database.reading() as session:
        return names(session, learner)


def paths(session: Session, learner: Learner) -> dict[int, str]:
    return {row.id: path_of(row) for row in _rows(session, learner, _PATHS)}


def ids_under(session: Session, learner: Learner, name: str | None) -> list[int]:
    """The ids of a deck and its descendants, so `ml` includes `ml::arbres`. No name means all decks."""
    known = paths(session, learner) if name and is_path(name) else names(session, learner)
    ids = [deck_id for deck_id, each in known.items() if not name or is_under(each, name)]
    if name and not ids:
        raise _unknown(session, learner, name)
    return ids


def listed_ids(session: Session, learner: Learner, name: str | None) -> list[int]:
    """Like `ids_under`, but a course that is put away is listed only when one of its decks is named."""
    if name or not learner.is_course_away:
        return ids_under(session, learner, name)
    return [deck_id for deck_id, each in paths(session, learner).items() if not is_under(each, COURSE)]


def path_for(session: Session, learner: Learner, name: str) -> str:
    """The one deck that a name or a path means to a setting: the course's, else a published one, else own."""
    found = [row for row in _rows(session, learner, _PATHS) if name and is_within(path_of(row), name)]
    if not found:
        raise _unknown(session, learner, name)
    first = min(found, key=lambda row: (row.retired_at is not None, list(Origin).index(origin_of(row))))
    return name if is_path(name) else path(origin_of(first), name)


def keys(rows: Iterable[DeckRow]) -> Callable[[Origin, str], str]:
    """Returns a function that gives the key of a deck, among all the live decks that a learner can see."""
    held = {(origin_of(row), level) for row in rows for level in levels(row.name)}
    origins = Counter(level for _, level in held)
    return lambda origin, name: path(origin, name) if origins[name] > 1 else name


@learner_cache.cached
def visible(session: Session, learner: Learner) -> list[Deck]:
    """The decks that hold cards: shared decks in teaching order, then the learner's own, oldest first."""
    rows = _rows(session, learner, _TOTALS)
    key = keys(row for row in rows if row.retired_at is None)
    decks: dict[str, Deck] = {}
    for row in (row for row in rows if row.total):
        origin, same = origin_of(row), decks.get(path_of(row))
        decks[path_of(row)] = Deck(
            row.name,
            same.title if same else title(row, learner.language),
            (*(same.ids if same else ()), row.id),
            row.total + (same.total if same else 0),
            origin,
            key(origin, row.name),
        )
    return list(decks.values())


def title(deck: DeckRow | Row[*tuple[Any, ...]], language: str) -> str:
    return in_language(deck.title, language) or course_titles.in_name(deck.name, language)


def course_title(language: str) -> str:
    return course_titles.of_course(language)


def group_title(origin: Origin, language: str) -> str:
    return course_title(language) if origin is Origin.COURSE else _GROUP_TITLES[origin].text(language)


def level_title(origin: Origin, name: str, language: str) -> str:
    """The title of a level that only groups other decks, and so has no row."""
    if not name:
        return group_title(origin, language)
    return (course_titles.of_level if origin is Origin.COURSE else course_titles.in_name)(name, language)


def as_typed(name: str, language: str) -> str:
    """A name or a path as a learner would type it, with titles in place of the course's names."""
    origin, name = split(name) if is_path(name) else (Origin.OWN, name)
    typed = course_titles.in_name(name, language)
    return course_titles.of_level(typed, language) if origin is Origin.COURSE else typed


def find_title(database: Database, learner: Learner, name: str) -> str:
    with database.reading() as session:
        return title_of(session, learner, name)


def title_of(session: Session, learner: Learner, name: str) -> str:
    origin, name = split(path_for(session, learner, name))
    query = select(DeckRow).where(DeckRow.name == name, visibility.of_deck(learner.id))
    rows = session.scalars(query.order_by(DeckRow.retired_at.is_not(None), DeckRow.id))
    row = next((row for row in rows if origin_of(row) is origin), None)
    return title(row, learner.language) if row else level_title(origin, name, learner.language)


def _rows(session: Session, learner: Learner, query: Any) -> Sequence[Any]:
    return session.connection().execute(query, {"user": learner.id}).all()


def _unknown(session: Session, learner: Learner, name: str) -> UnknownDeckError:
    known = ", ".join(dict.fromkeys(deck.name for deck in visible(session, learner)))
    return UnknownDeckError(
        "There is no deck named “%(name)s”. The decks are: %(names)s.", name=name, names=known
    )
