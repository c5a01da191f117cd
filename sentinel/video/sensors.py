"""Makes any sensor's frames into what the models expect: the warm is dark, the near is bright."""

import functools
from dataclasses import replace

import numpy as np

from sentinel.config.sensor import Sensor
from sentinel.errors import SentinelError
from sentinel.geometry import Image
from sentinel.video.frame import Frame, Planes
from sentinel.video.levels import Levels

_WHITE_MM, _BLACK_MM = 700, 14_000


class WrongSensorError(SentinelError):
    """The pictures cannot be from the sensor that was named."""


def check_sensor(frame: Frame, sensor: Sensor, subject: str = "The video") -> None:
    if sensor.kind == "rgb" and frame.counts is not None:
        raise WrongSensorError(
            f"{subject} has 16-bit grey pictures, as thermal and depth cameras give. "
            "Set its sensor to thermal or depth."
        )
    if sensor.kind == "depth" and frame.counts is None:
        raise WrongSensorError(
            f"{subject} has no distances: its pictures are not 16-bit grey. "
            "Use the camera's raw depth in millimetres, or choose another sensor."
        )


class SensorAdapter:
    """For one camera or recording, whose frames it is given in order."""

    def __init__(self, sensor: Sensor) -> None:
        self._sensor = sensor
        self._levels = Levels()

    def adapt(self, frame: Frame) -> Frame:
        """Raises WrongSensorError. A frame that needs no change is given back as it is."""
        check_sensor(frame, self._sensor)
        kind, counts, is_black_hot = self._sensor.kind, frame.counts, self._sensor.hot == "black"
        if kind == "rgb" or (counts is None and is_black_hot):
            return frame
        # Detectors know dark figures on a light ground far better than glowing ones.
        if counts is None:
            planes = replace(frame.planes, y=~frame.planes.y)
        elif kind == "thermal":
            warmth = ~counts if is_black_hot else counts
            planes = Planes.of_grey(~self._levels.show(warmth, frame.time_s))
        else:
            planes = Planes.of_grey(_nearness().take(counts))
        return Frame(frame.time_s, frame.width, frame.height, lambda: planes, counts)


@functools.cache
def _nearness() -> Image:
    """A level for each distance. The scale is logarithmic, as a depth camera's noise is."""
    millimetres = np.arange(2**16).clip(_WHITE_MM, _BLACK_MM)
    levels = 255 * np.log(_BLACK_MM / millimetres) / np.log(_BLACK_MM / _WHITE_MM)
    levels[0] = 0
    return np.asarray(levels.round(), np.uint8)
