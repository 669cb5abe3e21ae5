"""Running a service in a process of its own, where it takes no turns at the server's interpreter lock.

The child reads its job from standard input, and writes its progress and its outcome to standard output.
`multiprocessing` is not used, because it would run the server's main module again in the child.
"""

import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from io import BytesIO
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Any, TypeVar
from zoneinfo import ZoneInfo

import tzlocal

from ardoise.config import OBJECTS_BETWEEN_COLLECTIONS, Config
from ardoise.errors import RefusalError, StorageError, explaining_full_disk
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database

Result = TypeVar("Result")


def call(
    config: Config, learner: Learner, work: Callable[..., Result], advance: Callable[[int, int], None] | None
) -> Result:
    """Calls `work`, which must be picklable, with the database, the learner, and `advance` if there is one.

    A refusal is raised here as it was there. If `advance` raises an exception, the child is killed.
    """
    job = _pickled((config, learner, work, advance is not None))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # A killed child cannot remove its temporary files, so they all go in a folder that is removed here.
        environment = os.environ | {"TMPDIR": scratch, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-P", "-m", __name__, scratch]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        try:
            kind, outcome = _exchange(child, job, advance)
        finally:
            child.kill()
            child.communicate()
    if kind == "lost":
        raise StorageError(
            "The work was cut short, perhaps for lack of memory. Nothing is ever saved by halves, so you can "
            "try again. Details: %(details)s",
            details=f"exit code {child.returncode}",
        )
    if kind == "fault":
        raise RuntimeError(f"The child process failed.\n{outcome}")
    if kind == "refusal":
        raise outcome
    result: Result = outcome
    return result


def _exchange(
    child: "subprocess.Popen[bytes]", job: bytes, advance: Callable[[int, int], None] | None
) -> tuple[str, Any]:
    """Sends the job, relays the progress, and returns the child's last message."""
    assert child.stdin
    assert child.stdout
    with suppress(OSError):  # The child has died, which the reading below finds too.
        child.stdin.write(job)
        child.stdin.flush()
    while True:
        try:
            kind, content = pickle.load(child.stdout)
        except (EOFError, pickle.UnpicklingError):
            return "lost", None
        if kind != "progress":
            return kind, content
        if advance:
            advance(*content)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, RefusalError):  # Its constructor may take other arguments than `args`.
            return type(value).__new__, (type(value),), vars(value)
        if isinstance(value, Exception):  # A message may quote a library's exception.
            return str, (str(value),)
        if isinstance(value, ZoneInfo):
            try:
                return value.__reduce__()
            except pickle.PicklingError:  # The machine's own zone may have been read from a file.
                return tzlocal.get_localzone, ()
        return NotImplemented


def _pickled(value: object) -> bytes:
    _Pickler(whole := BytesIO()).dump(value)
    return whole.getvalue()


def _send(replies: IO[bytes], kind: str, content: object) -> None:
    replies.write(_pickled((kind, content)))
    replies.flush()


def _serve(orders: IO[bytes], replies: IO[bytes], scratch: str) -> None:
    config, learner, work, reports_progress = pickle.load(orders)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    Thread(target=_end_with_parent, args=(orders, scratch), daemon=True).start()
    options = {"advance": lambda *amounts: _send(replies, "progress", amounts)} if reports_progress else {}
    try:
        with explaining_full_disk(), closing(Database(config.folder, config.database_url)) as database:
            result = work(database, learner, **options)
        _send(replies, "result", result)
    except RefusalError as refusal:
        _send(replies, "refusal", refusal)
    except Exception:
        _send(replies, "fault", traceback.format_exc())


def _end_with_parent(orders: IO[bytes], scratch: str) -> None:
    """The system closes the pipe when the parent ends, however it ends."""
    orders.read()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _main(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # At Ctrl+C, the server finishes the requests under way.
    # The pipes leave the standard streams, where a library might print. On Windows, loading a library also
    # hangs while another thread reads standard input.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        _serve(orders, replies, scratch)
    except (EOFError, BrokenPipeError):  # The parent has ended.
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)  # Python's own exit would wait for the pipe that the other thread is reading.


if __name__ == "__main__":
    _main(sys.argv[1])
