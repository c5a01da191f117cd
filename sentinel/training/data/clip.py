"""One labelled performance of a gesture, wherever its pictures are kept."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sentinel.config.sensor import Sensor
from sentinel.errors import SentinelError
from sentinel.video.frame import Frame
from sentinel.video.recordings import open_recording
from sentinel.video.sequences import ImageSequence
from sentinel.video.suffixes import is_video_name


@dataclass(frozen=True, slots=True)
class Clip:
    label: str
    person: str
    """Empty where the set does not say."""
    path: Path
    """A video, an image, a folder of numbered images, or an array of depth images."""
    first: int = 0
    stop: int | None = None
    """The frames of `path` that it covers, counted from 0."""
    image_rate: float | None = None
    """Frames a second in a folder of images that does not state them."""
    published_test: bool = False
    """Whether the set's authors keep it out of training."""
    sensor: str = ""
    """As `Sensor.named` takes it. Empty where the set does not say, which is read as colour."""
    condition: str = ""
    """Such as smoke. Results are given for each."""

    def __str__(self) -> str:
        return f"{self.path}, frames {self.first} to {self.stop}" if self.stop else str(self.path)

    @property
    def camera(self) -> Sensor:
        return Sensor.named(self.sensor or "rgb")

    @property
    def is_still(self) -> bool:
        path = self.path
        return not is_video_name(path) and path.is_file() and cv2.haveImageReader(str(path))

    def frames(self) -> Iterator[Frame]:
        if self.is_still:
            yield _still(self.path)
            return
        with open_recording(self.path, fps=self.image_rate) as recording:
            if isinstance(recording, ImageSequence):
                recording.files = recording.files[self.first : self.stop]
                yield from recording
            else:
                yield from itertools.islice(recording, self.first, self.stop)

    def identity(self) -> str:
        """Changes when its pictures do."""
        try:
            files = sorted(self.path.iterdir()) if self.path.is_dir() else [self.path]
            statuses = [file.stat() for file in files]
        except OSError as error:
            raise SentinelError(
                f'"{self.path}" cannot be read: {error.strerror}. Check that the set is complete.'
            ) from error
        how = self.first, self.stop, self.image_rate, self.sensor or "rgb"
        versions = (number for it in statuses for number in (it.st_size, it.st_mtime_ns))
        return repr((self.path.resolve(), *how, *versions))


def _still(path: Path) -> Frame:
    """OpenCV turns a photograph upright as its camera noted."""
    image = cv2.imread(str(path), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    if image is not None and image.dtype == np.uint16 and image.ndim == 2:
        return Frame.from_counts(0.0, np.asarray(image, np.uint16))
    image = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise SentinelError(f'"{path}" is not an image that can be read. Copy it again.')
    return Frame.from_rgb(0.0, np.asarray(image, np.uint8))


def class_name(text: str) -> str:
    """As rules spell it: "Swiping Left" is swiping_left."""
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
