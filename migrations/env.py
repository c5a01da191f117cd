"""Alembic's entry point. `sentinel.store.database` runs it on an open transaction."""

from alembic import context

from sentinel.store.tables.base import Table

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Table.metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
