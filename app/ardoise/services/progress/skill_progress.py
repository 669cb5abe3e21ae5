"""The standing of each skill and deck. The database counts the cards, so that none is loaded."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import covers
from ardoise.services.library.skills import Outline, SkillId
from ardoise.services.progress import standings
from ardoise.services.progress.standings import Standing, Tally
from ardoise.store.decks import Origin, live, origin_of
from ardoise.store.tables import CardRow

_STANDINGS = tuple(Standing)


@dataclass(frozen=True)
class SkillProgress:
    id: SkillId
    deck_key: str
    outline: Outline
    tally: Tally = field(default_factory=Tally)
    labels: set[str] = field(default_factory=set)
    """The values of `Outline.label` that its cards have."""

    @property
    def title(self) -> str:
        """The title is HTML."""
        return self.outline.title(self.id)

    @property
    def deck_title(self) -> str:
        return self.outline.deck_title(self.id.deck_id)

    @property
    def holds_card(self) -> ColumnElement[bool]:
        """The condition that a card of its deck, joined to its note, is in this skill."""
        return self.outline.may_hold(self.id) & self.outline.label.in_(self.labels)


@dataclass(frozen=True)
class DeckProgress:
    id: int
    key: str
    """The deck's name or path, for links."""
    outline: Outline
    skills: list[SkillProgress]

    @property
    def origin(self) -> Origin:
        return origin_of(self.outline.decks[self.id])

    @property
    def name(self) -> str:
        return self.outline.decks[self.id].name

    @property
    def title(self) -> str:
        return self.outline.deck_title(self.id)

    @property
    def has_lesson(self) -> bool:
        return self.id in self.outline.lessons

    @cached_property
    def cover(self) -> covers.Cover:
        return covers.of(self.title, self.outline.lessons.get(self.id, {}).values(), self.outline.language)

    @cached_property
    def tally(self) -> Tally:
        return standings.added(skill.tally for skill in self.skills)


def of_decks(
    session: Session, learner: Learner, deck_ids: Collection[int], today: date, around: SkillId | None = None
) -> list[DeckProgress]:
    """The decks that hold cards, in the order of `deck_ids`.

    If the skill `around` is a tag, it alone is counted in full. A lesson's skills always are.
    """
    outline = Outline(session, learner, deck_ids)
    columns = select(CardRow.id, CardRow.position, CardRow.deck_id, outline.label.label("skill_label"))
    columns = columns.add_columns(standings.of_card(today, learner.policy).label("standing"))
    columns = columns.where(outline.may_hold(around)) if around else columns
    # The offset keeps the subquery whole, so that each card's label and standing are worked out only once.
    cards = standings.over_cards(columns, learner.id, outline.decks).join(CardRow.note).offset(0).subquery().c
    counts = (func.count().filter(cards.standing == each.value) for each in _STANDINGS)
    query = select(cards.deck_id, cards.skill_label, *counts).group_by(cards.skill_label, cards.deck_id)
    query = query.order_by(func.min(cards.position), func.min(cards.id))
    key = decks.keys(live(session, learner.id))
    keys = {row.id: key(origin_of(row), row.name) for row in outline.decks.values()}
    found: dict[SkillId, SkillProgress] = {}
    for deck_id, label, *numbers in session.connection().execute(query).all():
        skill_id = outline.skill_of(deck_id, label)
        if (skill := found.get(skill_id)) is None:
            skill = found[skill_id] = SkillProgress(skill_id, keys[deck_id], outline)
        for standing, number in zip(_STANDINGS, numbers, strict=True):
            if number:
                skill.tally.counts[standing] += number
        skill.labels.add(label)
    by_deck: dict[int, list[SkillProgress]] = {}
    for skill_id in outline.in_order(found):
        by_deck.setdefault(skill_id.deck_id, []).append(found[skill_id])
    return [DeckProgress(each, keys[each], outline, by_deck[each]) for each in deck_ids if each in by_deck]


def count_skills(found: Collection[DeckProgress]) -> Tally:
    """Counts skills by standing, where a skill's own tally counts cards."""
    return Tally(Counter(skill.tally.standing for deck in found for skill in deck.skills))
