"""The failures that a user can put right."""


class SentinelError(Exception):
    """Says what happened, to what, and what to do. Commands print it without a traceback."""
