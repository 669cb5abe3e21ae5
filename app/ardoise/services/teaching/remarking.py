"""Marking a stored answer again, against a corrected copy of its question."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ardoise.errors import RefusalError
from ardoise.services.questions import attempts, homework
from ardoise.services.questions.attempts import Answers
from ardoise.services.teaching import items
from ardoise.store.tables import ItemRow, QuestionRow
from ardoise_engine.marking import Marks, is_readable, mark_handed_in, mark_submission
from ardoise_engine.question import Question
from ardoise_engine.standing import Standing, credit, final_standing, standing, until_closed


@dataclass(frozen=True)
class Remarked:
    question: Question
    tries: Sequence[Marks]
    """The new marks of every stored try."""
    counted: Sequence[Marks]
    """The tries up to the one that now finishes the question, or else with the draft that was handed in."""
    outcome: Standing | None
    credit: float | None
    """None while the student can still answer."""


class Remarker:
    """Remembers its slow work, so that a second pass, under the write lock, marks only what is new."""

    def __init__(self, item: ItemRow, fields: dict[str, Any]) -> None:
        # This row is never stored.
        self._item = ItemRow(
            key=item.key, kind=item.kind, title=item.title, is_shared=item.is_shared, fields=fields
        )
        self._questions: dict[int, Question] = {}
        self._marks: dict[tuple[int, str], Marks] = {}

    def remark(self, row: QuestionRow) -> Remarked:
        question, stored = self._question(row), attempts.submissions(row)
        tries = [self._marked(question, _answers(each), not _was_sent(each)) for each in stored]
        counted = list(until_closed(question, tries))
        # A hint that was taken after the right answer was given has helped with nothing.
        is_hinted = row.tries_before_hint is not None and row.tries_before_hint < len(counted)
        reached = standing(question, counted, is_hinted)
        outcome: Standing | None = None
        if reached.is_closed and (row.outcome != Standing.SHOWN or _was_sent(stored[len(counted) - 1])):
            outcome = reached
        elif row.outcome == Standing.SHOWN:
            outcome = Standing.SHOWN
        elif row.outcome:
            read = [
                marks
                for marks, each in zip(tries, stored, strict=True)
                if is_readable(question, marks) or not _was_sent(each)
            ]
            outcome = final_standing(question, read, is_hinted)
        elif not homework.is_locked(row):
            return Remarked(question, tries, counted, None, None)
        elif draft := attempts.draft_of(row):
            counted.append(self._marked(question, draft, True))
        return Remarked(question, tries, counted, outcome, credit(question, counted, row.tries_before_hint))

    def _question(self, row: QuestionRow) -> Question:
        if row.id not in self._questions:
            self._questions[row.id] = _rebuilt(self._item, row.question)
        return self._questions[row.id]

    def _marked(self, question: Question, answers: Answers, is_draft: bool) -> Marks:
        key = question.seed, json.dumps([question.given, answers.by_part, answers.language, is_draft])
        if key not in self._marks:
            mark = mark_handed_in if is_draft else mark_submission
            self._marks[key] = mark(question, answers.by_part, answers.language)
        return self._marks[key]


def _rebuilt(corrected: ItemRow, before: Question) -> Question:
    """Refuses a correction that asks something other than what the student answered."""
    after = items.redrawn(corrected, before)
    if after is None or _numbers(after) != _numbers(before):
        raise RefusalError(
            "This correction would change the numbers that students were given. Leave the given values, "
            "the conditions and the numbers of the statement as they were, or drop the question."
        )
    if _boxes(after) != _boxes(before):
        raise RefusalError(
            "This correction would change the boxes or the options that students answered. "
            "Keep their names, order and sizes, or drop the question."
        )
    return after


def _numbers(question: Question) -> list[list[str]]:
    """The numbers in each language's statement. They must stay, while the words around them may change."""
    shown = (question.statement.fr, question.statement.en)
    return [re.findall(r"[-−]?[0-9]+", text) for text in shown]


def _boxes(question: Question) -> list[object]:
    return [
        (part.id, part.step, part.is_multiple, part.options or part.expected.shape) for part in question.parts
    ]


def _was_sent(tried: attempts.Submission) -> bool:
    """Whether the student sent this try. Any other is a draft, recorded when its question was closed."""
    return all(attempt.request_id for attempt in tried.values())


def _answers(tried: attempts.Submission) -> Answers:
    return Answers({name: each.typed for name, each in tried.items()}, next(iter(tried.values())).language)
