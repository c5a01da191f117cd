"""How much of a request is read, and what no route ever has to cope with."""

from collections.abc import Callable
from typing import Any

import pydantic_core
from flask import Flask, Request, abort, current_app, request
from werkzeug.routing import IntegerConverter, UnicodeConverter

LARGEST_INTEGER = 2**31 - 1
"""What an integer column holds in every database."""

_USUAL_BODY_BYTES = 64 * 1024


class _StrictRequest(Request):
    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        """Python's own parser would let lone surrogates, NaN and endless nesting through."""
        try:
            return pydantic_core.from_json(self.get_data() or b"{}", allow_inf_nan=False)
        except ValueError as error:
            if silent:
                return None
            abort(400, f"The request's body is not valid JSON: {error}.")


class _Integer(IntegerConverter):
    regex = "[0-9]{1,9}"


class _Word(UnicodeConverter):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.regex = r"[^/\x00]{1,255}"


def read_strictly(app: Flask) -> None:
    app.request_class = _StrictRequest
    app.url_map.converters.update(int=_Integer, string=_Word, default=_Word)
    app.config["MAX_CONTENT_LENGTH"] = _USUAL_BODY_BYTES


def body_limit[View: Callable[..., Any]](
    size_bytes: int | Callable[[], int],
) -> Callable[[View], View]:
    """Lets a route take a larger body than the usual 64 KB."""

    def declare(view: View) -> View:
        vars(view)["body_limit"] = size_bytes
        return view

    return declare


def apply_body_limit() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    if limit := getattr(view, "body_limit", None):
        request.max_content_length = limit() if callable(limit) else limit
    most_bytes = request.max_content_length or 0
    if (request.content_length or 0) > most_bytes:
        abort(413, f"The request's body is over the limit of {most_bytes // 1024} KB. Send less.")
