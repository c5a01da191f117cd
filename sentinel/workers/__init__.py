"""Camera workers, their supervision, and batch jobs."""
