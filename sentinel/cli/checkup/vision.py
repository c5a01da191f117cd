"""Checks the models and each camera, in child processes, as the server would use them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from sentinel.cli.checkup.capacity import HEIGHT, WIDTH
from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.workers.child import running_task
from sentinel.workers.inspector import Inspector

_MODELS_LIMIT_S = 600.0
"""They may have to be fetched."""
_CAMERAS_AT_ONCE = 4


def check_models(config: Config, cameras: Sequence[Camera]) -> Verdict:
    failed = "They could not be loaded. Check the recognition settings and the model files."
    try:
        with running_task(f"{__name__}:_load", config, cameras, if_ended=failed) as child:
            verdict = cast(Verdict | None, child.receive(_MODELS_LIMIT_S))
    except SentinelError as error:
        return Verdict("problem", "Models", str(error))
    return verdict or Verdict("problem", "Models", failed)


def _load(config: Config, cameras: Sequence[Camera]) -> Iterator[Verdict]:
    from sentinel.perception import Perception
    from sentinel.workers.suitability import check_commands, check_suitability

    perception = Perception.load(config.recognition)
    perception.check_rules(config.rules)
    warnings = [perception.notice] if perception.notice else []
    for camera in cameras:
        check_commands(perception, camera)
        try:
            models = perception.for_commands(camera.commands)
            doubts = check_suitability(models, config.rules_for(camera), camera.sensor)
        except SentinelError as error:
            raise SentinelError(f'Camera "{camera.id}": {error}') from None
        warnings += [f'Camera "{camera.id}": {doubt}' for doubt in doubts]
    if warnings:
        yield Verdict("warning", "Models", "\n".join(warnings))
    else:
        yield Verdict("ok", "Models", f"{', '.join(each.name for each in perception.files)} load.")


def check_cameras(config: Config, cameras: Sequence[Camera]) -> Iterator[tuple[Verdict, int]]:
    """Each with the pixels in its picture. One that gives none is taken for 1080p."""

    def check(camera: Camera) -> tuple[Verdict, int]:
        topic = f"Camera {camera.id}"
        try:
            inspector = Inspector(config.recognition, config.cluster.address)
            _, width, height = inspector.picture(camera)
        except SentinelError as error:
            return Verdict("problem", topic, str(error)), WIDTH * HEIGHT
        return Verdict("ok", topic, f"It gives a picture of {width}x{height}."), width * height

    with ThreadPoolExecutor(_CAMERAS_AT_ONCE) as pool:
        yield from pool.map(check, cameras)
