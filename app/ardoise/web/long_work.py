"""Work that may take long, such as an import, an export or a fit, done without holding up other requests.

A thread that computes makes every other thread wait for the interpreter lock, at each row that they read.
So long work goes to a child process. Short work stays here, since a child takes about a second to start.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import BoundedSemaphore, Lock
from typing import Generic, TypeVar

from ardoise.config import Config
from ardoise.errors import ThrottledError, explaining_full_disk
from ardoise.services.core.learners import Learner
from ardoise.services.transfer.import_job import Advance
from ardoise.store.database import Database
from ardoise.web import child_process, context

Result = TypeVar("Result")

MOST_SECONDS_IN_PROCESS = 0.5
MOST_RUNNING = 2
# A job holds its request's thread while it runs or waits. This is half of the threads advised for gunicorn.
_MOST_ADMITTED = 4
_MOST_ADMITTED_WITH_ADDED_THREADS = 64


class Line:
    """The long jobs of one serving process. A few run at once, some more wait, and the rest are refused."""

    def __init__(self) -> None:
        self.add_threads: Callable[[int], None] | None = None
        """Set by a server that can add this many threads to its usual ones, to replace those that wait."""
        self._learner_ids: list[int] = []
        self._lock, self._running = Lock(), BoundedSemaphore(MOST_RUNNING)

    @contextmanager
    def turn(self, learner_id: int) -> Iterator[None]:
        most = _MOST_ADMITTED_WITH_ADDED_THREADS if self.add_threads else _MOST_ADMITTED
        with self._lock:
            if len(self._learner_ids) >= most or self._learner_ids.count(learner_id) >= most // 2:
                raise ThrottledError(
                    "Too many long imports, exports and fits are under way. Try again in a minute.", minutes=1
                )
            self._learner_ids.append(learner_id)
            self._replace_threads()
        try:
            with self._running:
                yield
        finally:
            with self._lock:
                self._learner_ids.remove(learner_id)
                self._replace_threads()

    def _replace_threads(self) -> None:
        if self.add_threads:
            self.add_threads(len(self._learner_ids))


LINE = Line()


@dataclass(frozen=True)
class Job(Generic[Result]):
    """It needs no request context, so any thread may run it."""

    config: Config
    database: Database
    learner: Learner
    work: Callable[..., Result]
    expected_seconds: float

    @property
    def is_long(self) -> bool:
        return self.expected_seconds > MOST_SECONDS_IN_PROCESS

    def run(self, advance: Advance | None = None) -> Result:
        """`advance` is first called when the job's turn comes. It may raise an exception to stop the job."""
        if not self.is_long:
            with explaining_full_disk():
                return self.work(self.database, self.learner, **({"advance": advance} if advance else {}))
        with LINE.turn(self.learner.id), explaining_full_disk():
            if advance:
                advance(0, 1)
            return child_process.call(self.config, self.learner, self.work, advance)


def job(work: Callable[..., Result], expected_seconds: float) -> Job[Result]:
    """`work` is a picklable function of the database and the learner, such as a `partial` of a service."""
    return Job(context.config(), context.database(), context.learner(), work, expected_seconds)
