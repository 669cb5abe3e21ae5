"""Other people's data, which is kept beside the repository and not in it."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "shared" / "data"


def others_file(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"{name} is not ours to copy, and is not in ../shared/data")
    return FOLDER / name
