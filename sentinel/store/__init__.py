"""The database and the evidence files."""
