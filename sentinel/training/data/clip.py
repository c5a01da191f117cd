"""One labelled performance of a gesture, wherever its pictures are kept."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sentinel.errors import SentinelError
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame


@dataclass(frozen=True, slots=True)
class Clip:
    label: str
    person: str
    """Empty where the set does not say."""
    path: Path
    """A video, a folder of numbered JPEG images, or an array of depth images."""
    first: int = 0
    stop: int | None = None
    """The frames of `path` that it covers, counted from 0."""
    image_rate: float = 30.0
    """Frames a second in a folder of images."""
    published_test: bool = False
    """Whether the set's authors keep it out of training."""

    def __str__(self) -> str:
        return f"{self.path}, frames {self.first} to {self.stop}" if self.stop else str(self.path)

    def frames(self) -> Iterator[Frame]:
        if not self.path.is_dir():
            with VideoFile(self.path) as video:
                yield from itertools.islice(video, self.first, self.stop)
            return
        images = sorted(self.path.glob("[0-9]*.jpg"))[self.first : self.stop]
        for number, path in enumerate(images):
            image = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
            if image is None:
                raise SentinelError(f'"{path}" is not an image that can be read. Copy it again.')
            yield Frame.from_rgb(number / self.image_rate, np.asarray(image, np.uint8))

    def identity(self) -> str:
        """Changes when its pictures do."""
        try:
            status = self.path.stat()
        except OSError as error:
            raise SentinelError(
                f'"{self.path}" cannot be read: {error.strerror}. Check that the set is complete.'
            ) from error
        return repr(
            (self.path.resolve(), self.first, self.stop, status.st_size, status.st_mtime_ns)
        )


def class_name(text: str) -> str:
    """As rules spell it: "Swiping Left" is swiping_left."""
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
