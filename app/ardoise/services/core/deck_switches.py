"""Switching a deck on or off, and putting the whole course away."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from ardoise.services.core import deck_settings, decks
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.decks import Origin, levels, live
from ardoise.store.tables import UserRow


def switch(database: Database, learner: Learner, deck: str, is_on: bool) -> None:
    """Sets one switch and nothing else, so a request from a stale page undoes no other change."""
    with database.writing(learner.id) as session:
        _set_switch(session, learner, decks.path_for(session, learner, deck), is_on)


def _set_switch(session: Session, learner: Learner, path: str, is_on: bool) -> None:
    if path == decks.COURSE:
        session.get_one(UserRow, learner.id).is_course_away = not is_on
        return
    if is_on and decks.split(path)[0] is Origin.COURSE:
        _hand_down(session, learner, path)
    deck_settings.row_of(session, learner, path).is_off = not is_on


def switch_on_only(session: Session, learner: Learner, paths: Collection[str]) -> None:
    """Switches these decks on. A deck that was off stays off, unless it is above one of them."""
    above = {level for path in paths for level in levels(path)}
    off = [(level, row) for level, row in deck_settings.rows(session, learner).items() if row.is_off]
    lifted = [level for level, _ in off if level in above]
    for level, row in off:
        row.is_off = level not in above
    if decks.COURSE in above and (user := session.get_one(UserRow, learner.id)).is_course_away:
        user.is_course_away = False
        lifted.append(decks.COURSE)
    for path in {decks.path_of(row) for row in live(session, learner.id)} - above:
        if any(decks.is_under(path, level) for level in lifted):
            deck_settings.row_of(session, learner, path).is_off = True


def is_held_off(found: list[deck_settings.DeckSettings], path: str) -> bool:
    """Whether a switch above the deck keeps it off, whatever its own says."""
    above = set(deck_settings.switched_off_levels(found, path)) - {path}
    return decks.COURSE in above if decks.is_under(path, decks.COURSE) else bool(above)


def _hand_down(session: Session, learner: Learner, path: str) -> None:
    """No page lists the course's levels, so a level that is off hands its switch down to its decks."""
    held = [decks.path_of(row) for row in live(session, learner.id)]
    for level, row in deck_settings.rows(session, learner).items():
        if row.is_off and level != path and decks.is_under(path, level):
            row.is_off = False
            for each in held:
                if decks.is_under(each, level) and not decks.is_under(each, path):
                    deck_settings.row_of(session, learner, each).is_off = True
