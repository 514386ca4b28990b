"""Alembic's entry point. `semshift.store.opening` hands it an open connection."""

from alembic import context
from alembic.ddl.impl import DefaultImpl


class DuckDBImpl(DefaultImpl):
    """Defining it is what tells Alembic of the dialect."""

    __dialect__ = "duckdb"
    transactional_ddl = True


# DuckDB cannot alter a table after changing its rows in the same transaction.
context.configure(connection=context.config.attributes["connection"], transaction_per_migration=True)
with context.begin_transaction():
    context.run_migrations()
