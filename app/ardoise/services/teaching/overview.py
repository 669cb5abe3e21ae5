"""Who is stuck on what, in one assignment or in a whole class. Only that class's homework counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ardoise.services.core.learners import Learner
from ardoise.services.teaching import class_mistakes, class_work, skill_grid
from ardoise.services.teaching.class_mistakes import CommonMistake, WrongOption
from ardoise.services.teaching.class_work import Scope, Work
from ardoise.services.teaching.skill_grid import Skill
from ardoise.store.database import Database


@dataclass(frozen=True)
class NotStarted:
    assignment_id: int
    title: str
    names: Sequence[str]


@dataclass(frozen=True)
class Overview:
    class_id: int
    class_name: str
    assignment_title: str | None
    """None for the whole class."""
    names: Mapping[int, str]
    skills: Sequence[Skill]
    weakest: Sequence[Skill]
    mistakes: Sequence[CommonMistake]
    wrong_options: Sequence[WrongOption]
    not_started: Sequence[NotStarted]
    """One for each assignment that has opened, the latest first."""


def show(database: Database, teacher: Learner, scope: Scope, now: datetime) -> Overview:
    class_work.hand_in_overdue(database, teacher, scope, now)
    with database.reading() as session:
        work = class_work.read(session, teacher, scope, now)
        skills = skill_grid.skills(work, teacher.language)
        mistakes, wrong_options = class_mistakes.commonest(session, work, teacher.language)
        return Overview(
            work.group.id,
            work.group.name,
            work.assignments[0].title if scope.assignment_id else None,
            work.names,
            skills,
            skill_grid.weakest(skills),
            mistakes,
            wrong_options,
            _not_started(work, now),
        )


def _not_started(work: Work, now: datetime) -> list[NotStarted]:
    return [
        NotStarted(
            each.id,
            each.title,
            [name for user_id, name in work.names.items() if user_id not in work.attempts[each.id]],
        )
        for each in reversed(work.assignments)
        if each.opens_at <= now
    ]
