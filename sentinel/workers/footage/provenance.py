"""Says exactly which file was analysed, and with what."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import sentinel
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.footage import names
from sentinel.store.footage.notes import Method, ModelFile, Source
from sentinel.video.recordings import Recording
from sentinel.video.sequences import pictures_in

if TYPE_CHECKING:
    from sentinel.perception import Perception


def describe_source(video: Recording) -> Source:
    try:
        files = _files(video.path)
        stamp, sha256 = _size_and_time(files), _sha256(*files)
    except OSError as error:
        raise SentinelError(
            f'"{video.name}" cannot be read: {error.strerror}. Check its disk, or copy it again.'
        ) from None
    return Source(sha256, *stamp, video.duration_s, video.stated_start)


def has_changed(path: Path, source: Source) -> bool:
    try:
        return _size_and_time(_files(path)) != (source.size_bytes, source.modified_ns)
    except OSError:
        return False  # An open file that is moved or deleted reads on as it was.


def check_same_file(path: Path, source: Source) -> None:
    """That this machine finds at `path` what another described. Only a copy is read to tell."""
    try:
        files = _files(path)
        is_untouched = _size_and_time(files) == (source.size_bytes, source.modified_ns)
        is_same = is_untouched or _sha256(*files) == source.sha256
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    else:
        if is_same:
            return
        problem = "is a different file, or has changed"
    raise SentinelError(
        f'"{names.shown(str(path))}" {problem}. '
        "Every machine must have the footage at the same path."
    )


def _files(path: Path) -> list[Path]:
    return pictures_in(path) if path.is_dir() else [path]


def _size_and_time(files: list[Path]) -> tuple[int, int]:
    statuses = [file.stat() for file in files]
    newest_ns = max((status.st_mtime_ns for status in statuses), default=0)
    return sum(status.st_size for status in statuses), newest_ns


def describe_method(perception: Perception, config: Config, warnings: list[str]) -> Method:
    used = perception.for_rules(config.rules).for_sensor(config.footage.sensor)
    for_arms = used.load_arm_detector().files if used.body_recognisers else ()
    paths = dict.fromkeys([*perception.files, *for_arms])
    files = [file for path in paths for file in (path, *sorted(path.glob("*")))]
    return Method(
        version("sentinel-alerts"),
        tuple(ModelFile(names.shown(file.name), _sha256(file)) for file in files if file.is_file()),
        config.recognition,
        config.rules,
        config.evidence.possible_confidence,
        " ".join(filter(None, [perception.notice, *warnings])) or None,
        config.footage.sensor.name,
    )


def describe_code() -> str:
    """Changes with any change of the program, or of the libraries that decode and infer."""
    digest = hashlib.sha256(repr([version(name) for name in ("av", "openvino")]).encode())
    for path in sorted(Path(sentinel.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _sha256(*paths: Path) -> str:
    """Of the files' bytes, one after another."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
