"""Alembic's entry point. `ardoise.store.migrate` passes it a connection, inside a transaction."""

from alembic import context

from ardoise.store.tables import UserRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=UserRow.metadata,
    render_as_batch=True,
)
context.run_migrations()
