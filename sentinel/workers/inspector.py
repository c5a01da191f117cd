"""Tries a camera, or reads the models' gestures, in a child process that can be killed."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sentinel.config.addresses import redact
from sentinel.config.camera import Camera
from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE
from sentinel.workers.child import running_task

PICTURE_LIMIT_S = 30.0
"""Key frames can be 20 s apart."""
_MODELS_LIMIT_S = 60.0
_TESTS_AT_ONCE = 2
_FROM_HERE = f"{__name__}:first_picture"
_FROM_CLUSTER = "sentinel.workers.cluster.inspection:first_picture"


class Inspector:
    def __init__(self, recognition: Recognition, cluster_address: str | None = None) -> None:
        self._cluster_address = cluster_address
        self._recognition = recognition
        self._gestures: list[str] = []
        self._reading_models = threading.Lock()
        self._turns = threading.Semaphore(_TESTS_AT_ONCE)

    def picture(self, camera: Camera) -> tuple[bytes, int, int]:
        if not self._turns.acquire(blocking=False):
            raise SentinelError("Other cameras are being tested. Try again in a moment.")
        try:
            subject = f'The camera at "{redact(camera.url.get_secret_value())}"'
            address = self._cluster_address
            task = (_FROM_CLUSTER, address, camera) if address else (_FROM_HERE, camera)
            jpeg, width, height = _ask(PICTURE_LIMIT_S, subject, *task)
            return jpeg, width, height
        finally:
            self._turns.release()

    def gestures(self) -> list[str]:
        with self._reading_models:
            self._gestures = self._gestures or _ask(
                _MODELS_LIMIT_S, "A gesture model", f"{__name__}:_known_gestures", self._recognition
            )
            return self._gestures


def _ask(limit_s: float, subject: str, task: str, *given: object) -> Any:
    unreadable = f"{subject} could not be read. Check its settings."
    with running_task(task, *given, if_ended=unreadable) as child:
        if (answer := child.receive(limit_s)) is None:
            raise SentinelError(f"{subject} gave nothing in {limit_s:g} s. Check its settings.")
        return answer


def first_picture(camera: Camera) -> Iterator[tuple[bytes, int, int]]:
    from sentinel.workers.connecting import cause_of_loss, connect
    from sentinel.workers.pictures import preview_jpeg

    try:
        with closing(connect(camera)) as frames:
            frame = next(frames)
            yield preview_jpeg(frame), frame.width, frame.height
    except Exception as error:
        raise SentinelError(cause_of_loss(error)) from None


def _known_gestures(recognition: Recognition) -> Iterator[list[str]]:
    from sentinel.gestures.body.model import BodyModel, is_body_model
    from sentinel.gestures.model import GestureModel
    from sentinel.inference.models import find_model

    paths = map(find_model, recognition.models)
    models = [BodyModel(path) if is_body_model(path) else GestureModel(path) for path in paths]
    yield sorted({TWO_ARM_WAVE, *(name for model in models for name in model.classes[1:])})
