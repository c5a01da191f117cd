"""Lists the clips of a data set: a folder for each class, a CSV file, or a published set."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.listing import is_listing, listed_clips
from sentinel.video.recordings import is_sequence, video_files
from sentinel.video.sequences import RATE_FILE, pictures_in

_JESTER_RATE, _EGO_RATE = 12, 30
_JESTER_NOTHING = {"no_gesture", "doing_other_things"}
_EGO_TEST_SUBJECTS = {2, 9, 11, 14, 18, 19, 28, 31, 41, 47}
_EGO_MIN_PAUSE_FRAMES = 20

logger = logging.getLogger(__name__)


def list_clips(root: Path, *, depth: bool = False, sensor: str | None = None) -> list[Clip]:
    """`sensor` chooses among clips whose set names theirs, and is taken to be that of the rest."""
    if is_listing(root):
        clips = list(listed_clips(root))
        if not clips:
            raise SentinelError(f'"{root}" lists no clips. Add a row for each.')
    elif root.is_dir():
        layout = published_layout(root)
        clips = list(
            layout(root, depth or sensor == "depth") if layout else _class_folders(root, depth)
        )
    else:
        raise SentinelError(
            f'"{root}" is not a folder. Name the folder that holds the classes, or a CSV file.'
        )
    if not clips:
        raise SentinelError(
            f'"{root}" has no clips. Give each gesture a folder in it, and name the videos '
            'by person and take, such as "wave/ana_1.mp4".'
        )
    sensor = "depth" if depth and is_listing(root) else sensor
    if not sensor:
        return clips
    if chosen := [replace(it, sensor=sensor) for it in clips if it.sensor in {"", sensor}]:
        return chosen
    others = ", ".join(sorted({clip.sensor for clip in clips}))
    raise SentinelError(f'"{root}" has no {sensor} clips. Choose a --sensor from {others}.')


def published_layout(root: Path) -> Callable[[Path, bool], Iterator[Clip]] | None:
    layouts = {
        "jester-v1-train.csv": _jester,
        "labels-final-revised1": _ego_gesture,
        "nvgesture_train_correct_cvpr2016_v2.lst": _nv_gesture,
    }
    return next((layout for mark, layout in layouts.items() if (root / mark).exists()), None)


def _class_folders(root: Path, depth: bool) -> Iterator[Clip]:
    for folder in sorted(path for path in root.glob("[!.]*") if path.is_dir()):
        paths = video_files([folder]) + (sorted(folder.glob("[!.]*.npy")) if depth else [])
        paths = [*paths, *_rated_sequences(folder)] if paths else _pictures(folder)
        if paths and not re.fullmatch(r"[a-z0-9_]+", folder.name):
            raise SentinelError(
                f'A rule could not name the class "{folder.name}". Rename its folder with only '
                f'a-z, digits and underscores, such as "{class_name(folder.name) or "wave"}".'
            )
        if not paths:
            logger.warning('"%s" has no clips in it, so it is not a class.', folder)
        for path in paths:
            # Two people taken for one do no harm. One taken for two may be trained and tested on.
            person, _, take = path.stem.lower().partition("_")
            if not person or not take:
                raise SentinelError(
                    f'"{path}" does not say who is in it. Name it by person and take, such as '
                    f'"ana_1{path.suffix}", so that nobody is both trained and tested on.'
                )
            yield Clip(folder.name, person, path)


def _pictures(folder: Path) -> list[Path]:
    """Stills and folders of images. Beside videos they would only be thumbnails."""
    return [*pictures_in(folder), *filter(is_sequence, sorted(folder.glob("[!.]*")))]


def _rated_sequences(folder: Path) -> list[Path]:
    """Pictures with a rate are no thumbnails."""
    return list(filter(is_sequence, sorted(it.parent for it in folder.glob(f"[!.]*/{RATE_FILE}"))))


def _jester(root: Path, depth: bool) -> Iterator[Clip]:
    if depth:
        raise SentinelError(
            f'"{root}" is Jester, which has no depth images. Leave out --depth and --sensor.'
        )
    for part in ("train", "validation"):
        for number, text in _rows(root / f"jester-v1-{part}.csv", r"(\d+);(.*\w.*)"):
            label = NO_GESTURE if class_name(text) in _JESTER_NOTHING else class_name(text)
            path = root / "20bn-jester-v1" / number
            yield Clip(label, "", path, image_rate=_JESTER_RATE, published_test=part != "train")


def _ego_gesture(root: Path, depth: bool) -> Iterator[Clip]:
    """A recording holds a group of gestures, and the pauses between them are no gesture."""
    for table in sorted(root.glob("labels-final-revised1/[sS]ubject[0-9][0-9]/*/Group*.csv")):
        subject, scene, group = table.parts[-3].title(), table.parts[-2], table.stem[5:]
        name = Path(subject, scene, f"Depth/depth{group}" if depth else f"Color/rgb{group}")
        images = next(root.glob(f"images*/{name}"), None)
        path = images or root / "videos" / name.with_suffix(".avi")
        person, is_test = subject.lower(), int(subject[-2:]) in _EGO_TEST_SUBJECTS
        resumed = 0
        for row in _rows(table, r"(\d+)(?:\.0)?, *(\d+)(?:\.0)?, *(\d+)(?:\.0)?"):
            number, first, stop = int(row[0]), max(int(row[1]) - 1, 0), int(row[2])
            if first - resumed >= _EGO_MIN_PAUSE_FRAMES:
                yield Clip(NO_GESTURE, person, path, resumed, first, _EGO_RATE, is_test)
            yield Clip(f"ego_{number:02}", person, path, first, stop, _EGO_RATE, is_test)
            resumed = stop


def _nv_gesture(root: Path, depth: bool) -> Iterator[Clip]:
    sensor = "depth" if depth else "color"
    line = rf"path:(\S+/(subject\d+)\S*) .*\b{sensor}:(\w+):(\d+):(\d+) .*\blabel:(\d+)"
    for part in ("train", "test"):
        table = root / f"nvgesture_{part}_correct_cvpr2016_v2.lst"
        for folder, person, video, first, stop, number in _rows(table, line):
            path, label = root / folder / f"{video}.avi", f"nv_{int(number):02}"
            yield Clip(label, person, path, int(first), int(stop), published_test=part == "test")


def _rows(table: Path, pattern: str) -> Iterator[tuple[str, ...]]:
    try:
        lines = table.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise SentinelError(
            f'"{table}" cannot be read: {error.strerror}. Check that the set is complete.'
        ) from error
    for number, line in enumerate(lines, 1):
        if match := re.fullmatch(pattern, line.strip()):
            yield match.groups()
        elif line.strip(" ,"):
            raise SentinelError(
                f'"{table}", line {number}, is not in the published form. Copy the file again.'
            )
