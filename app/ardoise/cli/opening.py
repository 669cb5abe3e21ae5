"""Opening the database, which is closed again when the command ends."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from ardoise import config

if TYPE_CHECKING:
    from ardoise.services.core.learners import Learner
    from ardoise.store.database import Database

DEFAULT_PORT = 8642

user_option = click.option("--user", help="The account to act for, when there are several.")


def open_data(configuration: config.Config | None = None) -> "Database":
    from ardoise.services.maintenance import startup

    database = startup.open_data(configuration or config.from_environment(), datetime.now(UTC))
    click.get_current_context().call_on_close(database.close)
    return database


def open_for(user: str | None, language: str | None = None) -> tuple["Database", "Learner"]:
    from ardoise.services.access import administration

    database = open_data()
    learner = administration.learner_named(database, user)
    if learner.has_unfinished_import:
        database.wait_for_import(learner.id)
    return database, replace(learner, language=language or learner.language)
