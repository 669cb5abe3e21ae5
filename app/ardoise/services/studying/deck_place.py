"""Where a deck stands among a learner's decks, for its own page."""

from dataclasses import dataclass
from datetime import datetime

from ardoise.services.core import deck_switches, decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree
from ardoise.services.studying import queue
from ardoise.services.studying.deck_counts import DeckCounts, count_decks
from ardoise.store.database import Database
from ardoise.store.decks import Origin, passages_in


@dataclass(frozen=True)
class DeckPlace:
    key: str
    origin: Origin
    group_title: str
    parents: list[deck_tree.DeckNode]
    counts: DeckCounts | None
    """None for an empty deck, and for the course and its levels."""
    has_lesson: bool
    is_held_off: bool
    is_put_away: bool


def find(database: Database, learner: Learner, name: str, now: datetime) -> DeckPlace:
    with database.reading() as session:
        path, today = decks.path_for(session, learner, name), queue.StudyDay(session, learner, now)
        parents = [
            each
            for each in deck_tree.tree(session, learner, even_if_away=True)
            if decks.is_under(path, each.path)
        ]
        counts = count_decks(today, [parents.pop()])[0] if parents and parents[-1].path == path else None
        origin = decks.split(path)[0]
        return DeckPlace(
            key=counts.key if counts else path,
            origin=origin,
            group_title=decks.group_title(origin, learner.language),
            parents=parents,
            counts=counts,
            has_lesson=bool(counts and counts.deck and passages_in(session, counts.deck.ids)),
            is_held_off=deck_switches.is_held_off(today.settings, path),
            is_put_away=origin is Origin.COURSE and learner.is_course_away,
        )
