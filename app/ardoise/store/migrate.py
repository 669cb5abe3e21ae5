"""Bringing a database to this release's schema. Only migrations create or alter tables."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from ardoise.config import bundled
from ardoise.errors import StorageError
from ardoise.store.database import Database


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """All pending migrations, in one transaction."""
    with database.explaining_failures(), database.writer().connect() as connection:
        if database.path:
            # Altering a SQLite table rebuilds it, which foreign keys would take for deleting its rows.
            # The pragma only works outside a transaction, and this connection is not used again.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        with connection.begin():
            config = alembic_config(connection)
            scripts = ScriptDirectory.from_config(config)
            current = MigrationContext.configure(connection).get_current_revision()
            if current == scripts.get_current_head():
                return
            if current is not None and current not in {
                script.revision for script in scripts.walk_revisions()
            }:
                raise StorageError(
                    "The database %(path)s comes from a newer release of Ardoise, and was left as it is. "
                    "Upgrade Ardoise to open it.",
                    path=database.name,
                )
            command.upgrade(config, "head")
            if database.path and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(
                    "Upgrading the database %(path)s would break links between its rows, "
                    "so it was left as it is.",
                    path=database.name,
                )
