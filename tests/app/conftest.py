import shutil

import pytest

from tests.app.installation import Installation
from tests.postgresql import scratch_database


def set_up(folder, database_url=None):
    installation = Installation(folder, database_url)
    installation.sql("UPDATE users SET time_zone = 'UTC'")
    installation.database.close()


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
    if request.config.getoption("postgresql"):
        installation = Installation(
            tmp_path / "data", new_database(request.getfixturevalue("fresh_postgresql"))
        )
    else:
        installation = Installation(
            shutil.copytree(request.getfixturevalue("fresh_folder"), tmp_path / "data")
        )
    yield installation
    installation.database.close()


@pytest.fixture
def admin(ardoise):
    """With accounts on. `admin.invited(name)` is another user, in another browser."""
    return ardoise.with_accounts()
