"""Importing a file that is sent as the body of a request."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from flask import request

from ardoise.errors import RefusalError, explaining_full_disk
from ardoise.services.core.learners import Learner
from ardoise.services.transfer import durations, imports
from ardoise.services.transfer.import_job import Advance, Report, Request, ignore_progress
from ardoise.store.database import Database
from ardoise.web import long_work

_MAX_PROBLEMS = 20


@contextmanager
def received(asked: Request) -> Iterator[long_work.Job[Report]]:
    """Saves the body until the block ends, and gives the job that imports it."""
    request.max_content_length = imports.MAX_FILE_BYTES
    suffix = PurePath(asked.file_name).suffix.lower()
    with explaining_full_disk(), TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix if suffix in imports.SUFFIXES else ""))
        with path.open("wb") as target:
            shutil.copyfileobj(request.stream, target)
        yield long_work.job(partial(_import, path=path, asked=asked), durations.of_import(path))


def _import(
    database: Database, learner: Learner, path: Path, asked: Request, advance: Advance = ignore_progress
) -> Report:
    try:
        return imports.import_file(database, learner, path, replace(asked, advance=advance))
    except RefusalError as error:
        if not error.message.file:
            raise
        # The learner knows the file by its own name, not by that of the copy.
        problems = [
            each.at(file=asked.file_name + each.file.removeprefix(str(path)).removeprefix(path.name))
            for each in error.messages[:_MAX_PROBLEMS]
        ]
        raise RefusalError("The deck file has faults:", *problems) from None
