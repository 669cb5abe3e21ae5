"""Today's queue: the cards that are waiting, within the learner's limits and plans."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from math import ceil

from sqlalchemy import ColumnElement, true
from sqlalchemy.orm import Session

from ardoise.services.core import checks, course_additions, deck_settings, decks, exams
from ardoise.services.core.exams import PlannedExam
from ardoise.services.core.learners import CatchUpPlan, Learner
from ardoise.services.core.settings import MAX_PER_DAY
from ardoise.services.library import skills
from ardoise.services.studying import pace
from ardoise.store import due, exam_cards, log, tags
from ardoise.store.exam_cards import Coverage
from ardoise_cards.scheduling.budget import Budget
from ardoise_cards.scheduling.exam import Exam
from ardoise_cards.scheduling.forecast import DailyLimit
from ardoise_cards.scheduling.pace import Pace
from ardoise_cards.scheduling.queue import Allowance, Limit, QueuedCard, Source, from_list
from ardoise_cards.scheduling.state import Phase, State


@dataclass(frozen=True)
class Selection:
    """The cards to study: a deck with its descendants, or everything. A tag or a skill narrows them."""

    deck: str | None = None
    tag: str | None = None
    skill: str | None = None
    """The key of one of the deck's skills. That of its remaining cards is empty."""

    def narrowing(self, session: Session, learner: Learner) -> ColumnElement[bool]:
        """The condition on a card, besides being in the deck."""
        condition = tags.has_tag(learner.id, self.tag) if self.tag else true()
        if self.skill is None:
            return condition
        return condition & skills.holds_card(session, learner, self.deck, self.skill)


@dataclass(frozen=True)
class Groups:
    learning: list[QueuedCard]
    reviews: list[QueuedCard]
    new: list[QueuedCard]
    answered: int


class StudyDay:
    """A learner's limits, plans and answers on one study day."""

    def __init__(self, session: Session, learner: Learner, now: datetime) -> None:
        self.session, self.learner, self.date = session, learner, learner.policy.day(now)
        self.settings = deck_settings.load(session, learner, self.date)
        self.answered = due.answered(session, learner.id, self.date)
        planned = course_additions.is_planned(learner, self.date)
        self.cards = due.WaitingCards(session, learner.id, self.date, planned=planned)
        self.goal = exams.goal(session, learner)
        self._deck_exams = exams.of_decks(session, learner, self.date)
        self.supposed_states: dict[int, State] = {}
        self._switched_on = frozenset[int]()
        self._all_ids = set(decks.ids_under(session, learner, None))
        self._coverage: dict[tuple[object, ...], dict[int, Coverage]] = {}
        self._is_unrevised: dict[Exam, dict[int, bool]] = {}
        self._seconds: dict[int, float] = {}

    def deck_ids(self, deck: str | None = None) -> list[int]:
        studied = deck_settings.studied_ids(self.session, self.learner, self.settings, deck)
        return studied if deck else [*studied, *self._switched_on.difference(studied)]

    def suppose(self, goal: PlannedExam) -> None:
        """Makes this the day as it would be once the goal was set. Call it before reading anything else."""
        before = self.exams()
        self.goal, self._switched_on = goal, goal.deck_ids
        self.cards = self.cards.on_request
        self.supposed_states = checks.moved(self.session, self.learner, before, self.exams(), self.date)

    def cards_of(self, selection: Selection) -> due.WaitingCards:
        if selection == Selection():
            return self.cards
        return replace(self.cards.on_request, narrowing=selection.narrowing(self.session, self.learner))

    def exams(self) -> list[PlannedExam]:
        """The exams that are still ahead, nearest first."""
        return exams.in_order(self.goal, self._deck_exams, self.date)

    @cached_property
    def goal_ids(self) -> frozenset[int]:
        """The decks that the goal plans for: those that are on, until the goal's day."""
        if self.goal is None or self.goal.day <= self.date:
            return frozenset()
        return self.goal.deck_ids.intersection(self.deck_ids())

    @cached_property
    def goal_new_per_day(self) -> int:
        """The new cards a day that the goal needs. It does not change as the day's cards are answered."""
        if not (self.goal and self.goal_ids):
            return 0
        dates, introduced = self.goal.calendar, sum(self.answered[Phase.NEW][each] for each in self.goal_ids)
        to_fit = self.coverage(dates, self.goal_ids).unseen + introduced
        return min(MAX_PER_DAY, ceil(to_fit / max(1, dates.introduction_days(self.date))))

    @cached_property
    def holds_back_new_cards(self) -> bool:
        """Whether new cards outside the goal wait. They do up to its day, unless it has no card left."""
        if self.goal is None or self.goal.day < self.date:
            return False
        return any(self.coverage(self.goal.calendar, self.goal.deck_ids.intersection(self.deck_ids())))

    def coverage(
        self, exam: Exam, deck_ids: Collection[int], among: due.WaitingCards | None = None
    ) -> Coverage:
        """Counts are cached by deck, so each deck is queried once however many selections include it."""
        cards = among or self.cards
        known = self._coverage.setdefault((exam, cards.narrowing, cards.planned), {})
        if missing := [deck_id for deck_id in deck_ids if deck_id not in known]:
            known |= exam_cards.coverage(cards, exam.revision_day, missing)
        return exam_cards.added(known[deck_id] for deck_id in deck_ids)

    def count_unrevised(self, exam: Exam, entries: Sequence[QueuedCard]) -> int:
        """How many of these cards would count towards the exam's last round, if they were answered today."""
        known, card_ids = self._is_unrevised.setdefault(exam, {}), [entry.card_id for entry in entries]
        if missing := [card_id for card_id in card_ids if card_id not in known]:
            found = exam_cards.unrevised_among(self.cards, exam.revision_day, missing)
            known |= {card_id: card_id in found for card_id in missing}
        return sum(map(known.__getitem__, card_ids))

    def limits(self, phase: Phase) -> list[DailyLimit]:
        """The daily limits on new cards or on reviews: the learner's own, then those of single decks.

        The goal's decks count apart. For them, each limit gives way to what the goal needs.
        """
        name = "new_per_day" if phase is Phase.NEW else "reviews_per_day"
        everywhere = (self._all_ids, getattr(self.learner.policy, name))
        limits = [everywhere, *((each.ids, getattr(each, name)) for each in self.settings)]
        needed = self.goal_new_per_day if phase is Phase.NEW else MAX_PER_DAY
        return [
            DailyLimit(part, max(most, least), sum(self.answered[phase][deck_id] for deck_id in part))
            for ids, most in limits
            if most is not None
            for part, least in ((set(ids) - self.goal_ids, 0), (set(ids) & self.goal_ids, needed))
        ]

    def allowance(self, phase: Phase) -> Allowance:
        extra = self.extra(phase)
        return Allowance(
            [Limit(each.deck_ids, max(extra, each.per_day - each.used_today)) for each in self.limits(phase)]
        )

    def extra(self, phase: Phase) -> int:
        """The number of cards left from "study more today", which no limit or plan holds back."""
        more = self.learner.extra_study
        if more is None or more.day != self.date:
            return 0
        return max(
            0, (more.new_until if phase is Phase.NEW else more.reviews_until) - self.answered[phase].total()
        )

    def is_near(self, exam: PlannedExam) -> bool:
        return exam.calendar.introduction_days(self.date) <= 1

    @property
    def changes_with_answers(self) -> bool:
        """Whether an answer may change which other cards are queued. Such a queue is then built again."""
        return (
            any(map(self.is_near, self.exams()))
            or self.extra(Phase.NEW) + self.extra(Phase.REVIEW) > 0
            or bool(self.catch_up)
        )

    @cached_property
    def usual_pace(self) -> Pace:
        return pace.measured(self.session, self.learner, self.date)

    @cached_property
    def seconds_spent(self) -> float:
        return pace.seconds_spent(self.session, self.learner, self.date, self.usual_pace)

    @property
    def catch_up(self) -> CatchUpPlan | None:
        """The current catch-up plan. It lasts through its last day, even if the backlog is cleared sooner."""
        plan = self.learner.catch_up
        return plan if plan and self.date <= plan.last_day else None

    def seconds(self, entries: Sequence[QueuedCard]) -> list[float]:
        """The expected time of each card. Today's estimate and a plan's budget both use these values."""
        unknown = {each.card_id: bool(each.family) for each in entries if each.card_id not in self._seconds}
        for card_id, state in log.states(self.session, self.learner.id, list(unknown)).items():
            seconds = self.usual_pace.seconds(state, unknown[card_id], self.date, self.learner.policy)
            self._seconds[card_id] = seconds
        return [self._seconds[entry.card_id] for entry in entries]


def waiting(today: StudyDay, selection: Selection) -> Groups:
    deck_ids, cards = today.deck_ids(selection.deck), today.cards_of(selection)
    is_goal_only = selection == Selection() and today.holds_back_new_cards

    def reviews(ids: Collection[int]) -> Iterable[QueuedCard]:
        expected = today.allowance(Phase.REVIEW).room_in(ids) if today.exams() else 0
        return replace(cards, expected=expected).reviews(ids)

    return _within_limits(today, cards, deck_ids, cards.learning, reviews, is_goal_only)


def for_each_deck(today: StudyDay) -> Callable[[Collection[int]], Groups]:
    """Returns a function like `waiting` that takes deck ids. The due cards are read once for all calls."""
    studied = today.deck_ids()
    learning, reviews = (
        from_list(list(read(studied))) for read in (today.cards.learning, today.cards.reviews)
    )
    return lambda deck_ids: _within_limits(today, today.cards, list(deck_ids), learning, reviews)


def _within_limits(
    today: StudyDay,
    cards: due.WaitingCards,
    deck_ids: list[int],
    learning_in: Source,
    reviews_in: Source,
    is_goal_only: bool = False,
) -> Groups:
    """With `is_goal_only`, a deck that has no exam gives new cards only as extra study."""
    for_reviews, for_new = today.allowance(Phase.REVIEW), today.allowance(Phase.NEW)
    learning, reviews, new, other_ids = list(learning_in(deck_ids)), [], [], deck_ids
    for planned in today.exams():
        exam, exam_ids = planned.calendar, [deck_id for deck_id in deck_ids if deck_id in planned.deck_ids]
        if not exam_ids:
            continue
        reviews += for_reviews.take(reviews_in, exam_ids)
        other_ids = [deck_id for deck_id in other_ids if deck_id not in planned.deck_ids]
        if exam.days_left(today.date) == 1:
            reviews += for_reviews.take(cards.checks, exam_ids, siblings_wait=False)
        reviews += _last_round(today, cards, exam, exam_ids, for_reviews, [*learning, *reviews])
        # Cards of the same note are spread over days only while another day is left for new cards.
        unseen = replace(cards, siblings_wait=exam.introduction_days(today.date) > 1, expected=for_new.most())
        new += for_new.take(partial(exam_cards.unseen, unseen), exam_ids, siblings_wait=unseen.siblings_wait)
    others = for_reviews.take(reviews_in, other_ids)
    asked_for = today.extra(Phase.NEW) - len(new)

    def other_new_cards(has_time: bool) -> list[QueuedCard]:
        usual = for_new.take(cards.new, other_ids) if has_time and not is_goal_only else []
        return usual + for_new.take(cards.on_request.new, deck_ids, asked_for - len(usual))

    if plan := today.catch_up:
        spent = today.seconds_spent + sum(today.seconds([*learning, *reviews, *new]))
        budget = Budget(plan.minutes, spent, today.usual_pace)
        reviews += budget.take(others, today.seconds(others), today.extra(Phase.REVIEW) - len(reviews))
        # An exercise that is too long for what is left of the day holds no new card back.
        dealt_with = [*reviews, *(entry for entry in others if entry.family)]
        has_spare_time = budget.has_room and not _leaves_reviews_out(today, dealt_with)
        candidates = other_new_cards(has_spare_time)
        new += budget.take(candidates, today.seconds(candidates), asked_for)
    else:
        reviews += others
        new += other_new_cards(has_time=True)
    return Groups(learning, reviews, new, sum(counts.total() for counts in today.answered.values()))


def revisions_owed(
    today: StudyDay,
    cards: due.WaitingCards,
    exam: Exam,
    deck_ids: Collection[int],
    queued: Sequence[QueuedCard],
    room: int,
) -> int:
    """The size of the day's share of the last round, apart from the queued cards, and at most `room`.

    The share must stay the same as the day's cards are answered. So the queued cards count as already
    reviewed, and the cards introduced today do not count until tomorrow.
    """
    if today.date < exam.revision_day:
        return 0
    (_, seen, unrevised, introduced, _), wanted = today.coverage(exam, deck_ids, cards), set(deck_ids)
    owed = exam.revisions_owed(today.date, seen - introduced, unrevised - introduced)
    if owed - len(queued) < room:  # Otherwise the room is filled, however many of the queued cards count.
        owed -= today.count_unrevised(exam, [entry for entry in queued if entry.deck_id in wanted])
    return max(0, min(owed, room))


def _last_round(
    today: StudyDay,
    cards: due.WaitingCards,
    exam: Exam,
    deck_ids: list[int],
    allowance: Allowance,
    queued: Sequence[QueuedCard],
) -> list[QueuedCard]:
    """The day's share of the cards that would not be due again before the exam."""
    if cards.day < exam.revision_day or not allowance.room_in(deck_ids):
        return []
    owed = revisions_owed(today, cards, exam, deck_ids, queued, allowance.room_in(deck_ids))
    seen = today.coverage(exam, deck_ids, cards).seen
    early = replace(cards, siblings_wait=exam.days_left(cards.day) > 1, expected=owed)
    source = partial(exam_cards.unrevised, early, exam.revision_day, seen)
    return allowance.take(source, deck_ids, owed, early.siblings_wait)


def _leaves_reviews_out(today: StudyDay, dealt_with: Sequence[QueuedCard]) -> bool:
    """Whether some due review is not queued, because of the chosen deck, a limit or the plan's minutes."""
    notes = {entry.note_id for entry in dealt_with}
    return any(entry.note_id not in notes for entry in today.cards.reviews(today.deck_ids()))
