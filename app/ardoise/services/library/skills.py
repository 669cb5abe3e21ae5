"""The skills of a deck: its lesson's passages or, if it has no lesson, its tags.

Every card is in exactly one skill. Those that no passage or tag claims make up the deck's remaining skill.
"""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from sqlalchemy import ColumnElement, Text, case, false, func, or_, select, true
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import lessons
from ardoise.store import tags, visibility
from ardoise.store.decks import passages_in
from ardoise.store.tables import CardRow, DeckRow, NoteRow, PassageRow
from ardoise_cards.notes.course import COURSE_NAMESPACE
from ardoise_messages import Message

REMAINING = ""
"""The key of the skill that holds a deck's other cards."""
_MOST_NOTES_WITH_NEEDS = 200
_BETWEEN_LEVELS = " › "


class SkillId(NamedTuple):
    deck_id: int
    key: str
    """The passage's anchor, a tag in lower case, or `REMAINING`."""


@dataclass(frozen=True)
class Skill:
    id: SkillId
    deck: str
    deck_title: str
    title: str
    """The title is HTML."""
    card_ids: tuple[int, ...]
    """The live cards, in the order in which they are taught."""
    needs: tuple[SkillId, ...]
    """The skills to learn first. They all come earlier in the same list, so they never go in a circle."""


class Outline:
    """Tells which skill a card is in, and what that skill is called, without reading any card."""

    def __init__(self, session: Session, learner: Learner, deck_ids: Collection[int]) -> None:
        self.language, self._user_id = learner.language, learner.id
        query = select(DeckRow).where(DeckRow.id.in_(deck_ids), visibility.of_deck(learner.id))
        self.decks = {row.id: row for row in session.scalars(query)}
        self.lessons: dict[int, dict[str, PassageRow]] = {}
        for row in passages_in(session, list(self.decks)):
            self.lessons.setdefault(row.deck_id, {})[row.anchor] = row
        self._spellings: dict[SkillId, str] = {}
        self._divided = set(self.lessons)

    @property
    def label(self) -> ColumnElement[str]:
        """What decides a card's skill, as a text to group by: all its note's tags, or only the first."""
        first_tag = func.coalesce(NoteRow.tags[0].as_string(), REMAINING)
        return case((CardRow.deck_id.in_(self.lessons), NoteRow.tags.cast(Text)), else_=first_tag)

    def may_hold(self, skill: SkillId) -> ColumnElement[bool]:
        """True of the skill's cards and, if it is a tag, of few others. It reads no note."""
        is_tag = skill.deck_id not in self.lessons and skill.key != REMAINING
        return tags.note_has_tag(self._user_id, skill.key) if is_tag else true()

    def skill_of(self, deck_id: int, label: str) -> SkillId:
        """It also notes how the tag is spelt, so call it for a deck's cards before asking for titles."""
        if lesson := self.lessons.get(deck_id):
            passage = lessons.explaining(lesson.values(), json.loads(label))
            return SkillId(deck_id, passage.anchor if passage else REMAINING)
        skill = SkillId(deck_id, label.lower())
        if label != REMAINING:
            self._spellings.setdefault(skill, label)
            self._divided.add(deck_id)
        return skill

    def passage(self, skill: SkillId) -> PassageRow | None:
        return self.lessons.get(skill.deck_id, {}).get(skill.key)

    def in_order(self, found: Iterable[SkillId]) -> list[SkillId]:
        """`found` is in the order of the cards. Decks and tags keep it, and passages take their lesson's."""
        skills = list(found)
        places = {deck_id: n for n, deck_id in enumerate(dict.fromkeys(each.deck_id for each in skills))}

        def place(skill: SkillId) -> tuple[int, bool, int]:
            passage = self.passage(skill)
            return places[skill.deck_id], skill.key == REMAINING, passage.position if passage else 0

        return sorted(skills, key=place)

    def deck_title(self, deck_id: int) -> str:
        return decks.title(self.decks[deck_id], self.language).replace("::", _BETWEEN_LEVELS)

    def title(self, skill: SkillId) -> str:
        """The title is HTML."""
        if passage := self.passage(skill):
            return lessons.title_of(passage, self.language)
        if skill.key != REMAINING:
            return escape(self._spellings[skill].replace("_", " ").replace("::", _BETWEEN_LEVELS))
        if skill.deck_id not in self._divided:
            return escape(self.deck_title(skill.deck_id))
        return escape(Message("Other cards").text(self.language))


def in_decks(session: Session, learner: Learner, deck_ids: Collection[int]) -> list[Skill]:
    """The skills that hold cards, in teaching order. It reads a row for each card of these decks."""
    outline = Outline(session, learner, deck_ids)
    notes = (NoteRow.namespace, NoteRow.permanent_id, outline.label, NoteRow.needs)
    query = (
        select(CardRow.id, CardRow.deck_id, *notes)
        .join(CardRow.note)
        .where(CardRow.deck_id.in_(outline.decks), CardRow.retired_at.is_(None))
        .order_by(NoteRow.owner_id.is_not(None), CardRow.position, CardRow.id)
    )
    members: dict[SkillId, list[int]] = {}
    needed: dict[SkillId, set[tuple[str, str]]] = {}
    homes: dict[tuple[str, str], SkillId] = {}
    for card_id, deck_id, namespace, note_id, label, needs in session.execute(query):
        skill = homes[namespace, note_id] = outline.skill_of(deck_id, label)
        members.setdefault(skill, []).append(card_id)
        needed.setdefault(skill, set()).update((namespace, each) for each in needs)
    places = {skill: place for place, skill in enumerate(outline.in_order(members))}

    def prerequisites(skill: SkillId) -> tuple[SkillId, ...]:
        found = {homes.get(note) or homes.get((COURSE_NAMESPACE, note[1])) for note in needed[skill]}
        earlier = (each for each in found if each and places[each] < places[skill])
        return tuple(sorted(earlier, key=places.__getitem__))

    return [
        Skill(
            skill,
            outline.decks[skill.deck_id].name,
            outline.deck_title(skill.deck_id),
            outline.title(skill),
            tuple(members[skill]),
            prerequisites(skill),
        )
        for skill in places
    ]


def find(session: Session, learner: Learner, wanted: SkillId) -> Skill:
    """The skill's `needs` name only skills of its own deck."""
    for skill in in_decks(session, learner, [wanted.deck_id]):
        if skill.id == wanted:
            return skill
    raise not_found()


def holds_card(session: Session, learner: Learner, deck: str | None, key: str) -> ColumnElement[bool]:
    """The condition that a card is in a skill of the deck with this name or path, and not of a subdeck."""
    known = decks.paths(session, learner) if deck and decks.is_path(deck) else decks.names(session, learner)
    outline = Outline(session, learner, [deck_id for deck_id, each in known.items() if each == deck])
    its_label = (
        select(outline.label).where(NoteRow.id == CardRow.note_id).correlate(CardRow).scalar_subquery()
    )

    def in_deck(deck_id: int) -> ColumnElement[bool]:
        may_hold = outline.may_hold(SkillId(deck_id, key))
        in_use = select(outline.label).join_from(CardRow, NoteRow).where(CardRow.deck_id == deck_id, may_hold)
        labels = [
            each for each in session.scalars(in_use.distinct()) if outline.skill_of(deck_id, each).key == key
        ]
        # "+ 0" keeps SQLite from reading the whole deck to check a few cards.
        return (CardRow.deck_id + 0 == deck_id) & may_hold & its_label.in_(labels)

    return or_(false(), *map(in_deck, outline.decks))


def needed_by(
    session: Session, learner: Learner, skill: SkillId, holds_card: ColumnElement[bool]
) -> list[SkillId]:
    """The other skills, of any deck, that this skill's notes name. `holds_card` selects its cards."""
    live = select(CardRow.deck_id).join(CardRow.note).where(CardRow.retired_at.is_(None))
    naming = live.with_only_columns(NoteRow.namespace, NoteRow.needs).where(
        CardRow.deck_id == skill.deck_id, NoteRow.needs.cast(Text) != "[]", holds_card
    )
    rows = session.execute(naming.limit(_MOST_NOTES_WITH_NEEDS)).all()
    if not rows:
        return []
    named = live.where(
        visibility.of_note(learner.id),
        NoteRow.namespace.in_({COURSE_NAMESPACE, *(row.namespace for row in rows)}),
        NoteRow.permanent_id.in_({note_id for row in rows for note_id in row.needs}),
    )
    outline = Outline(session, learner, set(session.scalars(named)))
    labelled = session.execute(named.add_columns(outline.label).order_by(CardRow.position))
    found = dict.fromkeys(outline.skill_of(deck_id, label) for deck_id, label in labelled)
    return [each for each in found if each != skill]


def not_found() -> NotFoundError:
    return NotFoundError("There is no such skill. Its cards may have been moved or deleted.")
