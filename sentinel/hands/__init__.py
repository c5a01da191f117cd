"""Finding and following hands, and telling whose they are."""
