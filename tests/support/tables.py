"""Makes a real database refuse writes, by hiding one of its tables."""

from sqlalchemy import text


def rename_table(database, old, new):
    with database.writing() as session:
        session.execute(text(f"ALTER TABLE {old} RENAME TO {new}"))
