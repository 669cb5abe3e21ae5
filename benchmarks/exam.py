"""A class ends a mock exam together, with the requests that its pages make. Every answer is right."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.maintenance import startup
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow, QuizRow
from benchmarks.measuring import milliseconds
from benchmarks.programs import now
from benchmarks.seats import PASSWORD, new_learner
from benchmarks.server import serving

HEADER = ("Server", "Answers", "Lost", "Errors", "Slowest last save, ms", "Slowest results, s")
SPREAD_SECONDS = 5
# When each student's last two answers are sent. Neither waits for the other's reply.
LAST_SAVES_SECONDS_LEFT = (1.5, 0.25)


class Student:
    """A browser. It opens a connection for each request, as nginx does, and follows redirects."""

    quiz_id: int
    grace_seconds: float
    keys: list[tuple[int, dict[str, list[str]]]]
    """Each question's id, and the texts of its boxes by part."""
    results: str

    def __init__(self, port: int, name: str) -> None:
        self._origin, self._opener = (
            f"http://127.0.0.1:{port}",
            build_opener(ProxyHandler({}), HTTPCookieProcessor()),
        )
        self.errors = 0
        self.page("/sign-in", name=name, password=PASSWORD)

    def page(self, path: str, **form: object) -> str:
        return self._fetch(Request(self._origin + path, urlencode(form).encode() or None))

    def api(self, method: str, path: str, body: object = None) -> Any:
        content, headers = json.dumps(body).encode() if body else None, {"Content-Type": "application/json"}
        return json.loads(
            self._fetch(Request(f"{self._origin}/api/v1{path}", content, headers, method=method)) or "{}"
        )

    def start(self, database: Database, length: int) -> None:
        self.open_paper("/quiz", kind="exam", length=length, minutes_each=3)
        self.read_keys(database)

    def open_paper(self, path: str, **form: object) -> None:
        paper = self.page(path, request_id=uuid4(), **form)
        self.quiz_id = int(re.findall(r'name="quiz_id" value="(\d+)"', paper)[0])
        self.grace_seconds = sum(map(float, re.findall(r'data-grace="(.+?)"', paper)))

    def hand_in(self) -> None:
        """The paper leads to a page that lists the answers, and that page hands them in."""
        self.page(f"/quiz/{self.quiz_id}/hand-in")
        self.page(f"/quiz/{self.quiz_id}/hand-in", request_id=uuid4())

    def read_keys(self, database: Database) -> None:
        with database.reading() as session:
            rows = session.scalars(select(QuestionRow).filter_by(quiz_id=self.quiz_id).order_by("position"))
            self.keys = [(row.id, _cells_of_keys(row.content)) for row in rows]

    def answer(self, question_id: int, keys: Mapping[str, list[str]]) -> float:
        """Returns the milliseconds until the save was acknowledged. The page asks for a reading beside it."""
        part, cells = next(iter(keys.items()))
        reading = {"part": part, "typed": cells if len(cells) > 1 else cells[0]}
        with ThreadPoolExecutor(1) as beside:
            beside.submit(self.api, "POST", f"/questions/{question_id}/readings", reading)
            return milliseconds(lambda: self.save(question_id, keys))

    def save(self, question_id: int, keys: Mapping[str, list[str]]) -> None:
        boxes = [
            {"part": part, "cell": cell, "text": text, "typed_at": now().isoformat()}
            for part, cells in keys.items()
            for cell, text in enumerate(cells)
        ]
        self.api("PATCH", f"/questions/{question_id}/draft", {"boxes": boxes})

    def end(self, deadline: datetime) -> tuple[float, float]:
        """The slower last save, in milliseconds, and the seconds from the deadline to the results."""

        def at_the_last(seconds_left: float, question: tuple[int, dict[str, list[str]]]) -> float:
            _sleep_until(deadline - timedelta(seconds=seconds_left))
            return self.answer(*question)

        with ThreadPoolExecutor(len(LAST_SAVES_SECONDS_LEFT)) as threads:
            saves = threads.map(
                at_the_last, LAST_SAVES_SECONDS_LEFT, self.keys[-len(LAST_SAVES_SECONDS_LEFT) :]
            )
            _sleep_until(deadline + timedelta(seconds=self.grace_seconds))
            self.api("GET", "/settings")
            slowest_ms = max(saves)
        self.results = self.page(f"/quiz/{self.quiz_id}")
        return slowest_ms, (now() - deadline).total_seconds()

    def lost(self) -> int:
        """The answers without full marks. It is an error if the results page showed another score."""
        quiz = self.api("GET", f"/quizzes/{self.quiz_id}")
        self.errors += f">{quiz['score']:g} / {len(self.keys)}<" not in self.results
        return sum(question["credit"] != 1 for question in quiz["questions"])

    def _fetch(self, request: Request) -> str:
        try:
            with self._opener.open(request, timeout=600) as reply:
                return str(reply.read(), "utf-8")
        except OSError:
            self.errors += 1
            return ""


def measure(config: Config, size: int, length: int) -> Sequence[object]:
    """Once all but the last answers are saved, the deadlines are brought forward to spare the hour."""
    database = startup.open_data(config, now())
    names = [str(new_learner(database, f"student {number}", "en").name) for number in range(size)]
    with serving(config) as server, ThreadPoolExecutor(size) as threads:
        students = [Student(server.port, name) for name in names]

        def sit(student: Student) -> None:
            student.start(database, length)
            for question in student.keys[: -len(LAST_SAVES_SECONDS_LEFT)]:
                student.answer(*question)

        list(threads.map(sit, students))
        first = now() + timedelta(seconds=2 + max(LAST_SAVES_SECONDS_LEFT))
        deadlines = [first + timedelta(seconds=SPREAD_SECONDS * number / size) for number in range(size)]
        with database.writing() as session:
            for student, deadline in zip(students, deadlines, strict=True):
                session.get_one(QuizRow, student.quiz_id).deadline = deadline
        save_ms, results_seconds = zip(*threads.map(Student.end, students, deadlines), strict=True)
        lost = sum(student.lost() for student in students)
    database.close()
    return size * length, lost, sum(each.errors for each in students), max(save_ms), max(results_seconds)


def _cells_of_keys(content: Mapping[str, Any]) -> dict[str, list[str]]:
    required = (part for part in content["parts"] if not part["step"])
    return {part["id"]: re.sub(r"[][]", "", part["expected"]["key"]).split(",") for part in required}


def _sleep_until(moment: datetime) -> None:
    time.sleep(max(0, (moment - now()).total_seconds()))
