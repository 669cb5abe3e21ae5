"""What all the tests share. Imports are late, since the engine's tests need no database and no Anki."""

import gc
import os
import pickle
import shutil
import sys
import tempfile
from contextlib import ExitStack

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")
# At Python's 700, the collector keeps walking sympy, scipy and every collected test.
gc.set_threshold(50_000)
# Commands speak the language of the locale, and the tests expect English on any computer.
os.environ.pop("LC_ALL", None)
os.environ["LC_MESSAGES"] = "C"
# The workers fill the cores already, and the threads of numpy and scikit-learn would spin while they wait.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def pytest_configure():
    """Temporary files go to memory where there is room, so that no commit waits for the disk."""
    memory = "/dev/shm"
    if "TMPDIR" in os.environ or not os.access(memory, os.W_OK):
        return
    if shutil.disk_usage(memory).free > 2**31 and not os.statvfs(memory).f_flag & os.ST_NOEXEC:
        os.environ["TMPDIR"] = tempfile.tempdir = memory


def pytest_collection_finish():
    gc.freeze()  # The modules and the collected tests last until the end.


def pytest_addoption(parser):
    about = "Run the service on the PostgreSQL server that PGHOST and its kin name, not on SQLite."
    parser.addoption("--postgresql", action="store_true", help=about)


@pytest.hookimpl(tryfirst=True)  # Before -m reads the markers.
def pytest_collection_modifyitems(config, items):
    """Leaves out, with --postgresql, what would not touch it, and marks what the Makefile selects by."""

    def belongs(item):
        if item.get_closest_marker("postgresql"):
            return config.getoption("postgresql")
        runs_on_both = "new_database" in item.fixturenames and not item.get_closest_marker("sqlite")
        return runs_on_both or not config.getoption("postgresql")

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)
    seen = set()
    for item in items:
        if item.nodeid.startswith("tests/browser/"):
            item.add_marker("browser")
        if (test := item.nodeid.partition("[")[0]) in seen:
            item.add_marker("later_case")
        seen.add(test)
    # At the head of one worker's queue, these share the draws of an export, and none is left for the end.
    items.sort(key=lambda item: not (item.get_closest_marker("long") or item.get_closest_marker("benchmark")))


@pytest.fixture
def new_database(request):
    """Makes a database, and returns its URL; or None, which stands for SQLite, without --postgresql."""
    if not request.config.getoption("postgresql"):
        yield lambda like=None: None
        return
    from tests.postgresql import scratch_database

    with ExitStack() as made:
        yield lambda like=None: made.enter_context(scratch_database(like))


@pytest.fixture(autouse=True)
def _long_work_stays_in_this_process(monkeypatch):
    """A child takes a second to start, and sees no patch. `test_long_work.py` and real servers start them.

    A job's result is still pickled, as a child's would be.
    """
    if long_work := sys.modules.get("ardoise.web.long_work"):
        run, pickled = long_work.Job.run, long_work.child_process._pickled
        monkeypatch.setattr(long_work.Job, "run", lambda *given: pickle.loads(pickled(run(*given))))
        monkeypatch.setattr(long_work, "MOST_SECONDS_IN_PROCESS", float("inf"))


@pytest.fixture
def anki(tmp_path):
    """An empty collection in Anki's own backend."""
    from anki.collection import Collection

    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()
