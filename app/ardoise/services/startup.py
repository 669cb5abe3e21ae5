"""Opening an installation."""

from datetime import datetime

from ardoise.config import Config, bundled
from ardoise.services import learners, library
from ardoise.store.database import Database
from ardoise.store.migrate import migrate


def open_data(config: Config, now: datetime) -> Database:
    """Create or upgrade the database, and bring the bundled course up to date."""
    database = Database(config.folder, config.database_url)
    migrate(database)
    learners.ensure_solo(database, now)
    library.load_course(database, bundled("cards/decks"), now)
    return database
