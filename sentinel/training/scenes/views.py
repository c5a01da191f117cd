"""Lists pictures and clips of scenes, and takes from each the frames that are used."""

import math
from collections.abc import Iterator
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.scenes.risk import CLASSES, OTHER, SCENES
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.layouts import list_clips
from sentinel.video.frame import Frame
from sentinel.video.recordings import video_files
from sentinel.video.sequences import pictures_in

_EVERY_S = 1.0


def list_views(root: Path) -> list[Clip]:
    """From a folder for each scene, or a CSV file. A view's `person` is the place that it shows."""
    views = list(_in_folders(root)) if root.is_dir() else list_clips(root)
    if strangers := sorted({view.label for view in views} - {*CLASSES}):
        raise SentinelError(
            f'"{root}" has the class "{strangers[0]}", which is no scene. Use {", ".join(SCENES)}, '
            f'or "{OTHER}" for places that are none of these.'
        )
    if len({view.label for view in views}) < 2:
        raise SentinelError(
            f'"{root}" shows fewer than two scenes. Give each a folder of pictures or clips, such '
            'as "woods" and "water". If there is only one, set commands.scene and train nothing.'
        )
    return views


def frames_of(view: Clip) -> Iterator[Frame]:
    """One a second, since the rest would look the same."""
    taken_s = -math.inf
    for frame in view.frames():
        if frame.time_s - taken_s >= _EVERY_S:
            taken_s = frame.time_s
            yield frame


def _in_folders(root: Path) -> Iterator[Clip]:
    for folder in sorted(path for path in root.glob("[!.]*") if path.is_dir()):
        below = sorted(path for path in folder.rglob("[!.]*") if path.is_dir())
        pictures = [path for each in (folder, *below) for path in pictures_in(each)]
        for path in (*pictures, *video_files([folder])):
            place = path.stem.lower().partition("_")[0]
            yield Clip(class_name(folder.name) or folder.name, place, path)
