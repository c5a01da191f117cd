"""Several servers on one PostgreSQL database. One is in charge, and the rest stand by."""
