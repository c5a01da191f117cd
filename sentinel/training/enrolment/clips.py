"""Lists the clips of one operator's shapes."""

from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.listing import is_listing
from sentinel.video.files import video_files
from sentinel.video.sequences import pictures_in

MOST_SHAPES, _LONGEST_NAME = 50, 100
_LAYOUT = 'Give each shape a clip, such as "rock.mp4", or a folder of clips, such as "rock/1.mp4".'


def shape_clips(root: Path) -> list[Clip]:
    """From a folder with a video or a subfolder for each shape, or from a data set's CSV file."""
    if not is_listing(root) and not root.is_dir():
        raise SentinelError(f'"{root}" is not a folder. Name the folder that holds the clips.')
    clips = list_clips(root) if is_listing(root) else _in_folder(root)
    names = sorted({clip.label for clip in clips})
    if len(names) < 2:
        found = f'only the shape "{names[0]}"' if names else "no clips"
        raise SentinelError(f'"{root}" has {found}, and at least two shapes are needed. {_LAYOUT}')
    if len(names) > MOST_SHAPES:
        raise SentinelError(
            f'"{root}" has {len(names)} shapes, and the limit is {MOST_SHAPES}. {_LAYOUT}'
        )
    if len(people := sorted({clip.person for clip in clips})) > 1:
        raise SentinelError(
            f'"{root}" lists {", ".join(people)}. Enrol each person from a list of their own.'
        )
    return clips


def _in_folder(root: Path) -> list[Clip]:
    videos = [
        path
        for path in video_files([root])
        if not any(part.startswith(".") for part in path.relative_to(root).parts)
    ]
    filmed = {root / path.relative_to(root).parts[0] for path in videos}
    # Beside videos, pictures would only be thumbnails.
    photographed = (it for it in sorted(root.glob("[!.]*")) if it.is_dir() and it not in filmed)
    paths = videos + [picture for folder in photographed for picture in pictures_in(folder)]
    return [Clip(_shape_of(path, root), "", path) for path in paths]


def _shape_of(path: Path, root: Path) -> str:
    text = path.stem if path.parent == root else path.relative_to(root).parts[0]
    if not text.isascii() or not 0 < len(class_name(text)) <= _LONGEST_NAME:
        raise SentinelError(
            f'"{text}" in "{root}" cannot name a shape. Rename it with up to {_LONGEST_NAME} of '
            "a-z, digits and spaces."
        )
    return class_name(text)
