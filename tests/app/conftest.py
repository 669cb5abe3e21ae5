import shutil

import pytest

from tests.app.installation import Installation


@pytest.fixture(scope="session")
def fresh_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    installation = Installation(folder)
    installation.sql("UPDATE users SET time_zone = 'UTC'")
    installation.database.close()
    return folder


@pytest.fixture
def ardoise(fresh_folder, tmp_path):
    installation = Installation(shutil.copytree(fresh_folder, tmp_path / "data"))
    yield installation
    installation.database.close()
