"""Creating, renaming and deleting the learner's decks. Each action also applies to the decks below."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core import deck_settings, decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree
from ardoise.services.library.notes import valid_deck_name
from ardoise.store import decks as stored_decks
from ardoise.store import notes
from ardoise.store.database import Database
from ardoise.store.decks import Origin, levels, levels_of, origin_of
from ardoise.store.tables import CardRow, DeckRow, NoteRow, PublicationRow


@dataclass(frozen=True)
class OwnDeck:
    name: str
    title: str
    cards: int
    """This includes the cards of the decks below."""
    key: str
    depth: int
    anki_cards: int
    """How many of its cards are in Anki's format, which a deck file cannot hold."""

    @property
    def path(self) -> str:
        return decks.path(Origin.OWN, self.name)

    @property
    def label(self) -> str:
        return deck_tree.label(self.name, self.title, self.depth)

    @property
    def is_from_anki(self) -> bool:
        return 0 < self.cards == self.anki_cards

    @property
    def parents(self) -> list[str]:
        return levels(self.name)[:-1]


def listing(database: Database, learner: Learner) -> list[OwnDeck]:
    """The learner's decks in tree order, including parents that only group other decks."""
    with database.reading() as session:
        rows = stored_decks.live(session, learner.id)
        is_inside = CardRow.deck_id.in_([row.id for row in rows if row.owner_id]) & CardRow.retired_at.is_(
            None
        )
        query = select(CardRow.deck_id, func.count()).where(is_inside).group_by(CardRow.deck_id)
        counts = dict(session.execute(query).all())
        from_anki = _anki_cards(session, learner, counts)
    mine, key = [row for row in rows if row.owner_id], decks.keys(rows)
    titles = {row.name: decks.title(row, learner.language) for row in mine}
    of_course = [row.name for row in rows if origin_of(row) is Origin.COURSE]
    tops = deck_tree.tops(titles, of_course)
    own, anki = Counter[str](), Counter[str]()
    for row in mine:
        own.update(dict.fromkeys(levels(row.name), counts.get(row.id, 0)))
        anki.update(dict.fromkeys(levels(row.name), from_anki.get(row.id, 0)))
    return [
        OwnDeck(
            name,
            titles.get(name) or decks.level_title(Origin.OWN, name, learner.language),
            own[name],
            key(Origin.OWN, name),
            name.count("::") - tops[name].count("::"),
            anki[name],
        )
        for name in sorted(tops, key=lambda name: (deck_tree.order(tops[name]), deck_tree.order(name)))
    ]


def _anki_cards(session: Session, learner: Learner, totals: Mapping[int, int]) -> dict[int, int]:
    """By own deck. It counts the other cards, which the index of guids finds without reading Anki's notes."""
    own = select(NoteRow.id).filter_by(owner_id=learner.id)
    if session.scalar(own.where(NoteRow.anki_guid.is_not(None)).limit(1)) is None:
        return {}
    is_other = CardRow.note_id.in_(own.filter_by(anki_guid=None)) & CardRow.retired_at.is_(None)
    others = Counter(session.scalars(select(CardRow.deck_id).where(is_other)))
    return {deck_id: total - others[deck_id] for deck_id, total in totals.items()}


def under(session: Session, learner: Learner, name: str | None) -> list[DeckRow]:
    """The learner's own deck of this name and its descendants. No name means all their decks."""
    rows = session.scalars(select(DeckRow).filter_by(owner_id=learner.id, retired_at=None))
    found = [row for row in rows if name is None or decks.is_under(row.name, name)]
    if name is not None and not found:
        raise NotFoundError("You have no deck of your own named “%(name)s”.", name=name)
    return sorted(found, key=lambda row: (row.name.casefold().split("::"), row.name))


def create(database: Database, learner: Learner, name: str) -> None:
    """Does nothing if the deck already exists."""
    name = valid_deck_name(name)
    with database.writing(learner.id) as session:
        notes.deck_named(session, learner.id, deck_tree.resolve_name(session, learner, name))


def rename(database: Database, learner: Learner, old: str, new: str, now: datetime) -> None:
    new = valid_deck_name(new)
    with database.writing(learner.id) as session:
        rows = under(session, learner, old)
        new = new if new == old else deck_tree.resolve_name(session, learner, new, apart_from=rows)
        if new == old:
            return
        names = {row.id: valid_deck_name(new + row.name.removeprefix(old)) for row in rows}
        moved = (level for level in levels_of(row.name for row in rows) if decks.is_under(level, old))
        new_levels = {level: new + level.removeprefix(old) for level in moved}
        reused = stored_decks.deleted_with_settings(session, learner.id) & stored_decks.levels_of(
            names.values()
        )
        stored_decks.delete_settings(session, learner.id, reused)
        titles = stored_decks.shared_titles(session, learner.id)
        # This order frees each name before it is taken, whether the decks move up or down the tree.
        for row in sorted(rows, key=lambda row: len(row.name), reverse=len(new) > len(old)):
            _free_name(session, learner, names[row.id], row)
            if row.name == old:  # Pages show a title in place of the name.
                row.title = titles.get(new, {})
            row.name = names[row.id]
            session.flush()
        deck_settings.follow_renaming(session, learner.id, new_levels, learner.policy.day(now))
        for publication in session.scalars(select(PublicationRow).filter_by(publisher=learner.namespace)):
            if decks.is_under(publication.source, old):
                publication.source = new + publication.source.removeprefix(old)


def delete(database: Database, learner: Learner, name: str, now: datetime) -> int:
    """Returns the number of notes that had cards in the deck. Each of them can be restored."""
    with database.writing(learner.id) as session:
        rows = under(session, learner, name)
        deck_ids = {row.id for row in rows}
        inside = stored_decks.notes_in(session, deck_ids)
        for note in inside:
            live = [card for card in note.cards if card.retired_at is None]
            if all(card.deck_id in deck_ids for card in live):
                notes.retire(note, now)
            for card in live:  # A note from Anki may have cards in other decks, which stay.
                card.retired_at = card.retired_at or (now if card.deck_id in deck_ids else None)
        for row in rows:
            row.retired_at = now
        return len(inside)


def _free_name(session: Session, learner: Learner, name: str, successor: DeckRow) -> None:
    """A deleted deck gives up its name, and leaves its deleted cards to the deck that takes it."""
    holder = session.scalar(select(DeckRow).filter_by(owner_id=learner.id, name=name))
    if holder is None:
        return
    if holder.retired_at is None:
        raise RefusalError("You already have a deck named “%(name)s”. Choose another name.", name=name)
    session.execute(update(CardRow).filter_by(deck_id=holder.id).values(deck_id=successor.id))
    stored_decks.delete_lessons(session, [holder.id])
    session.delete(holder)
    session.flush()
