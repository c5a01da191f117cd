"""Logs on standard error: as text, or as one JSON object a line."""

import logging
import os
import threading
from typing import Literal

LogFormat = Literal["text", "json"]
FORMAT_VARIABLE = "SENTINEL_LOG_FORMAT"
"""Child processes inherit it, and so write as their parent does."""


def log_to_standard_error() -> None:
    # Libraries stay at WARNING: httpx would log each webhook's address, which may hold a token.
    logging.basicConfig(
        format="%(asctime)s %(levelname)-7s %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    logging.getLogger("sentinel").setLevel(logging.INFO)


def follow_log_format() -> None:
    """If the environment asks for JSON, writes that from now on."""
    if os.environ.get(FORMAT_VARIABLE) != "json":
        return
    from pythonjsonlogger.json import JsonFormatter

    names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
    handler = logging.StreamHandler()
    handler.setFormatter(
        JsonFormatter(["levelname", "name", "message"], rename_fields=names, timestamp="time")
    )
    logging.basicConfig(handlers=[handler], force=True)
    # Python would write these two as plain text.
    logging.captureWarnings(True)
    threading.excepthook = _log_end_of_thread


def _log_end_of_thread(end: threading.ExceptHookArgs) -> None:
    name = end.thread.name if end.thread else ""
    logging.getLogger(__name__).error('The thread "%s" failed.', name, exc_info=end.exc_value)
