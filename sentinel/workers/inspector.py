"""Tries a camera, or reads the models' gestures, in a child process that can be killed."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from contextlib import closing
from multiprocessing.connection import Connection
from typing import TypeVar

from sentinel.config.addresses import redact
from sentinel.config.camera import Camera
from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.workers.spawning import exit_with_parent, spawn

_Given = TypeVar("_Given")
_Answer = TypeVar("_Answer")

PICTURE_LIMIT_S = 30.0
"""Key frames can be 20 s apart."""
_MODELS_LIMIT_S = 60.0
_TESTS_AT_ONCE = 2


class Inspector:
    def __init__(self, recognition: Recognition) -> None:
        self._recognition = recognition
        self._gestures: list[str] = []
        self._reading_models = threading.Lock()
        self._turns = threading.Semaphore(_TESTS_AT_ONCE)

    def picture(self, camera: Camera) -> tuple[bytes, int, int]:
        if not self._turns.acquire(blocking=False):
            raise SentinelError("Other cameras are being tested. Try again in a moment.")
        try:
            subject = f'The camera at "{redact(camera.url.get_secret_value())}"'
            return _in_child(_first_picture, camera, PICTURE_LIMIT_S, subject)
        finally:
            self._turns.release()

    def gestures(self) -> list[str]:
        with self._reading_models:
            self._gestures = self._gestures or _in_child(
                _known_gestures, self._recognition, _MODELS_LIMIT_S, "A gesture model"
            )
            return self._gestures


def _in_child(
    work: Callable[[_Given], _Answer], given: _Given, limit_s: float, subject: str
) -> _Answer:
    connection, far_end = multiprocessing.Pipe(duplex=False)
    with connection:
        with far_end:
            process = spawn(_answer, far_end, work, given)
        try:
            if not connection.poll(limit_s):
                raise SentinelError(f"{subject} gave nothing in {limit_s:g} s. Check its settings.")
            answer: _Answer | SentinelError | None = connection.recv()
        except (EOFError, OSError):
            answer = None
        finally:
            process.kill()
            process.join()
            process.close()
    if answer is None:
        raise SentinelError(f"{subject} could not be read. Check its settings.")
    if isinstance(answer, SentinelError):
        raise answer
    return answer


def _answer(connection: Connection, work: Callable[[_Given], object], given: _Given) -> None:
    exit_with_parent()
    try:
        connection.send(work(given))
    except SentinelError as error:
        connection.send(SentinelError(str(error)))
    finally:
        # No traceback is printed: a decoder's message can quote the address, password and all.
        os._exit(0)


def _first_picture(camera: Camera) -> tuple[bytes, int, int]:
    from sentinel.workers.connecting import connect
    from sentinel.workers.pictures import preview_jpeg

    with closing(connect(camera)) as frames:
        frame = next(frames)
        return preview_jpeg(frame), frame.width, frame.height


def _known_gestures(recognition: Recognition) -> list[str]:
    from sentinel.gestures.model import GestureModel
    from sentinel.inference.models import find_model

    models = (GestureModel(find_model(name)) for name in recognition.models)
    return sorted({name for model in models for name in model.classes[1:]})
