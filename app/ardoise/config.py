"""Where things are on this machine."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("ARDOISE_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("ardoise", appauthor=False)


def bundled(path: str) -> Path:
    """A folder of the repository, which a wheel carries inside the package."""
    package = Path(__file__).parent
    installed = package / "_bundled" / path
    return installed if installed.exists() else package.parents[1] / path
