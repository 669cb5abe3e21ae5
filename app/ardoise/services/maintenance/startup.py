"""Opening an installation."""

import gc
from contextlib import closing
from datetime import datetime

from ardoise.config import OBJECTS_BETWEEN_COLLECTIONS, Config, bundled
from ardoise.services.core import learners
from ardoise.services.library import course, item_copies
from ardoise.services.maintenance import backups, released_settings
from ardoise.store import corruption, snapshots
from ardoise.store.database import FILE_NAME, Database
from ardoise.store.migrate import migrate
from ardoise_messages import machine_language


def open_data(config: Config, now: datetime) -> Database:
    """Create or upgrade the database, and bring the bundled course up to date."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    database = Database(config.folder, config.database_url)
    snapshots.clear_abandoned(config.folder)
    if database.path:
        corruption.require_intact(database.path)
    migrate(database, before_upgrade=lambda: backups.before_upgrade(database, now))
    learners.ensure_solo(database, now)
    released_settings.give_origins(database)
    item_copies.freeze_due(database, now)  # The upgrade, or the command that follows, may change notes.
    course.load(database, bundled("cards/decks"), now)
    return database


def solo_language(config: Config, now: datetime) -> str:
    """The solo learner's language. If there is no database, this is the machine's, and none is created."""
    if not config.database_url and not (config.folder / FILE_NAME).exists():
        return machine_language()
    with closing(open_data(config, now)) as database:
        return learners.solo(database).language
