"""Lists the clips of one operator's shapes."""

import logging
from collections.abc import Iterator
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.listing import distinct_label, is_listing
from sentinel.video.recordings import video_files
from sentinel.video.sequences import pictures_in
from sentinel.video.suffixes import is_video_name

_MOST_SHAPES, _LONGEST_NAME = 50, 100
_LAYOUT = 'Give each shape a clip, such as "rock.mp4", or a folder of clips, such as "rock/1.mp4".'

logger = logging.getLogger(__name__)


def shape_clips(root: Path) -> list[Clip]:
    """From a folder with a video or a subfolder for each shape, or from a data set's CSV file."""
    if not is_listing(root) and not root.is_dir():
        raise SentinelError(f'"{root}" is not a folder. Name the folder that holds the clips.')
    clips = list_clips(root) if is_listing(root) else list(_in_folder(root))
    names = sorted({clip.label for clip in clips})
    if len(names) < 2:
        found = f'only the shape "{names[0]}"' if names else "no clips"
        raise SentinelError(f'"{root}" has {found}, and at least two shapes are needed. {_LAYOUT}')
    if len(names) > _MOST_SHAPES:
        raise SentinelError(
            f'"{root}" has {len(names)} shapes, and the limit is {_MOST_SHAPES}. {_LAYOUT}'
        )
    if len(people := sorted({clip.person for clip in clips})) > 1:
        raise SentinelError(
            f'"{root}" lists {", ".join(people)}. Enrol each person from a list of their own.'
        )
    return clips


def _in_folder(root: Path) -> Iterator[Clip]:
    spellings: dict[str, str] = {}
    for entry in sorted(root.glob("[!.]*")):
        if entry.is_dir():
            text, paths = entry.name, _takes_in(entry)
        elif is_video_name(entry):
            text, paths = entry.stem, [entry]
        else:
            continue
        if not paths:
            logger.warning('"%s" has no videos or pictures, so it is left out.', entry)
            continue
        name = _shape_name(text, root, spellings)
        yield from (Clip(name, "", path) for path in paths)


def _takes_in(folder: Path) -> list[Path]:
    videos = [
        path
        for path in video_files([folder])
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    # Beside videos, pictures would only be thumbnails.
    return videos or pictures_in(folder)


def _shape_name(text: str, root: Path, spellings: dict[str, str]) -> str:
    if not text.isascii() or not 0 < len(class_name(text)) <= _LONGEST_NAME:
        raise SentinelError(
            f'"{text}" in "{root}" cannot name a shape. Rename it with up to {_LONGEST_NAME} of '
            "a-z, digits and spaces."
        )
    return distinct_label(text, spellings, f'"{root}"')
