"""A class on one server, over loopback. A fifth of the learners do exercises, and the rest rate cards.

Each learner has fetched the day's cards before the clock starts, so their exercises are already drawn.
"""

import gc
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from math import ceil
from pathlib import Path

from sqlalchemy import select

from ardoise.config import Config
from ardoise.services.maintenance import restoring, startup
from ardoise.store.database import Database
from ardoise.store.tables import EventRow, QuestionRow
from ardoise_cards.scheduling.state import EventKind
from ardoise_engine.question import Part
from ardoise_engine.stored_question import from_stored
from benchmarks import seats
from benchmarks.feed import BATCH_SIZES
from benchmarks.programs import now
from benchmarks.pupil import Pupil
from benchmarks.server import serving

HEADER = (
    *("Server", "Answers", "Errors", "Lost", "99th percentile, ms"),
    *("An exercise: median, ms", "99th percentile, ms", "Saturates at, answers/s"),
)
PAUSE_SECONDS = 5
_BATCH = max(BATCH_SIZES)
_SECONDS_TO_TYPE_A_PART = 0.7
_AT_ONCE = 12
# Each set-up has its name, and its number of gunicorn workers.
_ON_SQLITE = {"SQLite, `ardoise serve`": None, "SQLite, 2 workers": 2}
_ON_POSTGRESQL = {"PostgreSQL, 1 worker": 1, "PostgreSQL, 2 workers": 2}


def measure(folder: Path, postgresql: str | None, size: int, seconds: int) -> Iterator[Sequence[object]]:
    """The class is set up once, on SQLite, and copied to PostgreSQL."""
    config = Config(folder / "data", None, has_accounts=True)
    # Everyone must have a card left after both set-ups of a database.
    cards_each = 2 * (1 + ceil(seconds / PAUSE_SECONDS) + _BATCH) + 1
    with closing(startup.open_data(config, now())) as database:
        taken = seats.fill(config, database, size, cards_each)
        with serving(config, workers=2) as server, ThreadPoolExecutor(_AT_ONCE) as threads:
            pupils = list(threads.map(partial(Pupil, port=server.port), taken))
        parts = _required_parts(database)
    runs: list[tuple[Config, Mapping[str, int | None], list[Pupil]]] = [(config, _ON_SQLITE, pupils)]
    if postgresql:
        restoring.copy_to(config.folder, postgresql)
        runs.append((replace(config, database_url=postgresql), _ON_POSTGRESQL, deepcopy(pupils)))
    gc.freeze()  # Going through the cards of a whole class would stop every client at once.
    for each, set_ups, own_pupils in runs:
        for pupil in own_pupils:
            pupil.parts_by_question = parts
        for name, workers in set_ups.items():
            yield name, *_run(each, workers, own_pupils, seconds)


def _required_parts(database: Database) -> dict[int, list[Part]]:
    with database.reading() as session:
        stored = session.execute(select(QuestionRow.id, QuestionRow.content))
        return {question_id: from_stored(content).required for question_id, content in stored}


def _run(config: Config, workers: int | None, pupils: Sequence[Pupil], seconds: int) -> Sequence[object]:
    lecture = _Lecture(pupils)
    with serving(config, workers) as server:
        lecture.in_turns(lambda pupil: pupil.arrive(server.port))
        # A server that had drawn the exercises would have loaded the engine by now.
        replace(lecture, pupils=pupils[: 2 * _AT_ONCE]).in_turns(
            lambda pupil: pupil.browser.fetch("GET", "/worksheet?length=8&seed=1")
        )
        lecture.at_their_pace(seconds)
        lecture.in_turns(lambda pupil: pupil.feed.send())
        rate = lecture.saturation()
        lecture.in_turns(lambda pupil: pupil.browser.close())
    with closing(Database(config.folder, config.database_url)) as database, database.reading() as session:
        logged = set(session.scalars(select(EventRow.request_id).filter_by(kind=EventKind.REVIEW)))
    lost = sum(request_id not in logged for pupil in pupils for request_id in pupil.feed.acknowledged)
    for error in lecture.errors[:3]:
        print(error, file=sys.stderr)
    waits = [ms for own in lecture.waits.values() for ms in own]
    of_exercises = [ms for pupil, own in lecture.waits.items() if pupil.does_exercises for ms in own]
    ranks = (waits, 99), (of_exercises, 50), (of_exercises, 99)
    return lecture.given.total(), len(lecture.errors), lost, *(_percentile(*each) for each in ranks), rate


@dataclass
class _Lecture:
    pupils: Sequence[Pupil]
    waits: dict[Pupil, list[float]] = field(default_factory=dict)
    """In milliseconds, from when the learner was due to answer until the answer's last request is served.

    A rating that only joins its batch makes no request, and is left out.
    """
    given: Counter[Pupil] = field(default_factory=Counter)
    errors: list[OSError] = field(default_factory=list)

    def in_turns(self, step: Callable[[Pupil], object]) -> None:
        """A few learners at a time, with no pause."""
        with ThreadPoolExecutor(_AT_ONCE) as threads:
            list(threads.map(lambda pupil: self._try(partial(step, pupil)), self.pupils))

    def at_their_pace(self, seconds: int) -> None:
        start, size = time.perf_counter() + 2, len(self.pupils)

        def follow(number: int) -> None:
            pupil, due = self.pupils[number], start + min(PAUSE_SECONDS, seconds) * number / size
            while due < start + seconds:
                for left, part in reversed(list(enumerate(pupil.to_type(), 1))):
                    _sleep_until(due - left * _SECONDS_TO_TYPE_A_PART)
                    self._try(partial(pupil.type, part))
                _sleep_until(due)
                before = pupil.browser.requests
                self._try(pupil.answer)
                self.given[pupil] += 1
                if pupil.browser.requests > before:
                    self.waits.setdefault(pupil, []).append(1000 * (time.perf_counter() - due))
                due += PAUSE_SECONDS

        with ThreadPoolExecutor(size) as threads:
            list(threads.map(follow, range(size)))

    def saturation(self) -> float:
        """Answers a second, with no pause. Everyone gives one batch's worth."""

        def give_a_batch(pupil: Pupil) -> None:
            for _ in range(_BATCH):
                for part in pupil.to_type():
                    pupil.type(part)
                pupil.answer()
            pupil.feed.send()

        start = time.perf_counter()
        self.in_turns(give_a_batch)
        return _BATCH * len(self.pupils) / (time.perf_counter() - start)

    def _try(self, step: Callable[[], object]) -> None:
        try:
            step()
        except OSError as error:
            self.errors.append(error)


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.perf_counter()))


def _percentile(values: Sequence[float], rank: int) -> float:
    return sorted(values)[ceil(len(values) * rank / 100) - 1]
