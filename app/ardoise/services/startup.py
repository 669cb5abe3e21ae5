"""Opening a data folder."""

from datetime import datetime
from pathlib import Path

from ardoise.config import bundled
from ardoise.services import learners, library
from ardoise.store.database import Database
from ardoise.store.migrate import migrate


def open_data(folder: Path, now: datetime) -> Database:
    """Create or upgrade the database, and bring the bundled course up to date."""
    database = Database(folder)
    migrate(database)
    learners.ensure_solo(database, now)
    library.load_course(database, bundled("cards/decks"), now)
    return database
