"""Sends a clip's file, whole or by ranges, from wherever it is."""

import io
from contextlib import ExitStack, suppress

from flask import Response, abort, request, send_file

from sentinel.store.clip_file import ClipFile


def send_clip_file(clip_file: ClipFile, media_type: str, if_gone: str) -> Response:
    with suppress(FileNotFoundError):
        return send_file(clip_file.path, media_type)
    with ExitStack() as on_failure:
        try:
            file = on_failure.enter_context(clip_file.open())
        except FileNotFoundError:
            abort(404, if_gone)
        # Flask serves ranges by itself only where it can see the size.
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        response = send_file(file, media_type, conditional=False)
        response.content_length = size
        response.make_conditional(request, accept_ranges=True, complete_length=size)
        on_failure.pop_all()
    return response
