"""The processor time of results pages, each opened for the first time. Half of the answers are wrong."""

import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from uuid import uuid4

from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.access import administration
from ardoise.services.core.card_events import Action
from ardoise.services.core.learners import Learner
from ardoise.services.maintenance import startup
from ardoise.services.questions import exercises, hand_in, placement, quizzes
from ardoise.services.questions.quiz_plan import Scope
from ardoise.services.questions.quizzes import Kind, QuizOptions
from ardoise.services.teaching import attempts
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow
from ardoise.web.app import create_app
from ardoise_engine.answers.specification import Typed
from benchmarks import homework
from benchmarks.programs import now
from benchmarks.seats import PASSWORD

HEADER = ("Page", "After a start, ms", "Then: median, ms", "Worst, ms")
_KINDS = {"Quiz": Kind.PRACTICE, "Mock exam": Kind.EXAM, "Interview round": Kind.INTERVIEW}

Visit = tuple[str, str, str]
"""The kind of page, the name of whoever opens it, and its path."""


def measure(folder: Path, students: int, length: int) -> Iterator[Sequence[object]]:
    """Each student has their own numbers. The pages are opened in a new process, whose caches are empty."""
    config, names = Config(folder, has_accounts=True), [f"pupil {number}" for number in range(students)]
    database, rng = startup.open_data(config, now()), Random(0)
    assignment_id = homework.set_up(database, names, length)
    visits = [visit for name in names for visit in _sit_all(database, name, assignment_id, length, rng)]
    database.close()
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        times = pool.submit(_open_all, config, visits, now() + timedelta(days=2)).result()
    for page, (first, *others) in times.items():
        yield page, first, median(others), max(others)


def _sit_all(database: Database, name: str, assignment_id: int, length: int, rng: Random) -> Iterator[Visit]:
    student = administration.learner_named(database, name)
    test_id = placement.start(database, student, str(uuid4()), now(), rng)
    for _ in range(length):
        if step := placement.step(database, student, test_id):
            typed = _answers(_questions(database, test_id)[-1])
            placement.answer(
                database, student, test_id, step.question.id, typed, Action(str(uuid4()), now()), rng
            )
    placement.stop(database, student, test_id, now())
    quiz_id = attempts.start(database, student, assignment_id, str(uuid4()), now(), rng)
    first = _sit(database, student, quiz_id)[0]
    yield "Homework, as the visit releases its marks", name, f"/quiz/{quiz_id}"
    yield (
        "A student's answer, for the teacher",
        "teacher",
        f"/assignments/{assignment_id}/marks/answers/{first.id}",
    )
    for page, kind in _KINDS.items():
        quiz_id = quizzes.start(
            database, student, QuizOptions(kind, Scope(), length), str(uuid4()), now(), rng
        )
        _sit(database, student, quiz_id)
        yield page, name, f"/quiz/{quiz_id}"
    yield "Placement test: its answers", name, f"/quiz/{test_id}"
    yield "Placement test: the skills to skip", name, f"/placement/{test_id}"


def _sit(database: Database, student: Learner, quiz_id: int) -> Sequence[QuestionRow]:
    for row in (rows := _questions(database, quiz_id)):
        if row.question.is_spoken:
            exercises.show_solution(database, student, row.id, Action(str(uuid4()), now()))
        else:
            exercises.save_draft(database, student, row.id, _answers(row), now())
    hand_in.hand_in(database, student, quiz_id, now())
    return rows


def _questions(database: Database, quiz_id: int) -> Sequence[QuestionRow]:
    with database.reading() as session:
        return session.scalars(select(QuestionRow).filter_by(quiz_id=quiz_id).order_by("position")).all()


def _answers(row: QuestionRow) -> Mapping[str, Typed]:
    typed = {
        part.id: [box.expected.key if row.id % 2 else "1" for box in part.boxes]
        for part in row.question.required
    }
    return {name: cells if len(cells) > 1 else cells[0] for name, cells in typed.items()}


def _open_all(config: Config, visits: Sequence[Visit], moment: datetime) -> dict[str, list[float]]:
    database = startup.open_data(config, moment)
    app, times = create_app(config, database, lambda: moment), dict[str, list[float]]()
    browsers = {name: app.test_client() for _, name, _ in visits}
    for name, browser in browsers.items():
        browser.post("/sign-in", data={"name": name, "password": PASSWORD})
    for page, name, path in visits:
        start = time.process_time()
        reply = browsers[name].get(path)
        times.setdefault(page, []).append(1000 * (time.process_time() - start))
        if reply.status_code != 200:
            raise OSError(f"{path} gave {reply.status_code}.")
    database.close()
    return times
