import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tests.app.classroom import new_class, new_teacher
from tests.app.installation import Installation, set_up
from tests.postgresql import scratch_database
from tests.reuse import work_done_once  # noqa: F401


@pytest.fixture(scope="session")
def fresh_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    set_up(folder)
    return folder


@pytest.fixture(scope="session")
def fresh_postgresql(tmp_path_factory):
    with scratch_database() as url:
        set_up(tmp_path_factory.mktemp("fresh"), url)
        yield url


@pytest.fixture
def ardoise(request, new_database, tmp_path):
    folder, url = tmp_path / "data", None
    if request.config.getoption("postgresql"):
        url = new_database(request.getfixturevalue("fresh_postgresql"))
    else:
        shutil.copytree(request.getfixturevalue("fresh_folder"), folder)
    installation = Installation(folder, url, is_copy=True)
    yield installation
    installation.database.close()


@pytest.fixture(scope="session")
def other_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    set_up(folder)
    return folder


@pytest.fixture
def elsewhere(other_folder, tmp_path):
    """Someone else's installation, always on SQLite."""
    installation = Installation(shutil.copytree(other_folder, tmp_path / "elsewhere"), is_copy=True)
    yield installation
    installation.database.close()


@pytest.fixture
def admin(ardoise):
    """With accounts on. `admin.invited(name)` is another user, in another browser."""
    return ardoise.with_accounts()


@pytest.fixture
def on_ankis_clock(ardoise):
    """Anki's backend reads the real clock, and what it does during the test must lie in the past."""
    ardoise.now = datetime.now(UTC) + timedelta(minutes=5)


@pytest.fixture
def classroom(admin):
    """A teacher who is no administrator, and a class of two students."""
    return new_class(new_teacher(admin), students=("first", "second"))


@pytest.fixture
def both(ardoise, anki):
    from tests.app.both_sides import BothSides

    return BothSides(ardoise, anki)


@pytest.fixture
def card(ardoise, both):
    """The one card of the deck "mine", to study on both sides."""
    ardoise.own_deck("mine", 1)
    return both.cards()[0]
