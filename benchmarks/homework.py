"""A class starts one timed assignment together, and hands it in together. Every answer is right."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random
from statistics import median

from ardoise.config import Config
from ardoise.services.access import administration
from ardoise.services.maintenance import startup
from ardoise.services.teaching import assignments, classes, joining, roster
from ardoise.store.database import Database
from benchmarks.exam import Student
from benchmarks.measuring import milliseconds
from benchmarks.programs import now
from benchmarks.seats import new_learner
from benchmarks.server import serving

HEADER = (
    *("Server", "Answers", "Lost", "Errors", "Slowest start, s", "Slowest hand-in, s"),
    *("First mark sheet, ms", "Mark sheet, median ms"),
)
_MINUTES = 120
_SHEETS = 9


def measure(config: Config, size: int, length: int) -> Sequence[object]:
    """An answer is lost if the mark sheet does not give it full marks."""
    database = startup.open_data(config, now())
    names = [f"pupil {number}" for number in range(size)]
    path = f"/assignments/{set_up(database, names, length)}"
    with serving(config) as server, ThreadPoolExecutor(size) as threads:
        teacher, *students = (Student(server.port, name) for name in ("teacher", *names))

        def slowest_seconds(step: Callable[[Student], object]) -> float:
            return max(threads.map(lambda student: milliseconds(lambda: step(student)), students)) / 1000

        start = slowest_seconds(lambda each: each.open_paper(f"{path}/attempts"))
        for student in students:
            student.read_keys(database)
        slowest_seconds(lambda each: [each.answer(*question) for question in each.keys])
        hand_in = slowest_seconds(Student.hand_in)
        sheets = [milliseconds(lambda: teacher.page(f"{path}/marks")) for _ in range(_SHEETS)]
        marks = teacher.api("GET", f"{path}/marks").get("students", [])
    database.close()
    lost = size * length - sum(int(student["score"]) for student in marks)
    errors = sum(each.errors for each in (teacher, *students))
    return size * length, lost, errors, start, hand_in, sheets[0], median(sheets)


def set_up(database: Database, names: Sequence[str], length: int) -> int:
    """Returns the id of the assignment. Its feedback waits for the close, as that of a test would."""
    teacher = new_learner(database, "teacher", "en")
    administration.set_teacher(database, administration.first_admin(database), teacher.id, True)
    group = classes.create(database, teacher, "Benchmark", "class", now())
    for name in names:
        joining.join(database, new_learner(database, name, "en"), str(group.secret), roster.Details(), now())
    options = assignments.Options(
        title="Benchmark",
        deck="ml",
        length=length,
        closes_at=now() + timedelta(days=1),
        minutes=_MINUTES,
        feedback_at_end=True,
    )
    return assignments.create(database, teacher, group.id, options, "assignment", now(), Random(0))
