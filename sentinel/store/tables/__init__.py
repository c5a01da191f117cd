"""The database's tables. A change here needs a migration in migrations/versions."""
