"""Making a file to download, which may take long."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.web import long_work


def written_by(write: Callable[..., object], expected_seconds: float) -> IO[bytes]:
    """`write` is a job's work that also takes a file, `target`. The result is removed once it is closed."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "download")
        long_work.job(partial(_write, write=write, path=path), expected_seconds).run()
        # A child can only write to a file that has a name, and Windows cannot remove that while it is sent.
        content = TemporaryFile()  # noqa: SIM115 - the response closes it.
        with path.open("rb") as written:
            shutil.copyfileobj(written, content)
    content.seek(0)
    return content


def _write(database: Database, learner: Learner, write: Callable[..., object], path: Path) -> None:
    with path.open("w+b") as target:
        write(database, learner, target=target)
