import gc
from contextlib import ExitStack

import pytest
from anki.collection import Collection
from hypothesis import settings

from ardoise.services.library import course
from tests import reuse
from tests.app.installation import set_up
from tests.postgresql import scratch_database

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")
# At Python's 700, the collector keeps walking sympy, scipy and every collected test.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    about = "Run the service on the PostgreSQL server that PGHOST and its kin name, not on SQLite."
    parser.addoption("--postgresql", action="store_true", help=about)


def pytest_collection_modifyitems(config, items):
    """With --postgresql, what would not touch it is left out."""

    def belongs(item):
        if item.get_closest_marker("postgresql"):
            return config.getoption("postgresql")
        runs_on_both = "new_database" in item.fixturenames and not item.get_closest_marker("sqlite")
        return runs_on_both or not config.getoption("postgresql")

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


@pytest.fixture(scope="session", autouse=True)
def _course_read_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "read_course", reuse.read_decks)
        yield


@pytest.fixture(scope="session")
def fresh_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    set_up(folder)
    return folder


@pytest.fixture
def new_database(request):
    """Makes a database, and returns its URL; or None, which stands for SQLite, without --postgresql."""
    with ExitStack() as made:
        yield (
            lambda like=None: (
                made.enter_context(scratch_database(like)) if request.config.getoption("postgresql") else None
            )
        )


@pytest.fixture
def anki(tmp_path):
    """An empty collection in Anki's own backend."""
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()
