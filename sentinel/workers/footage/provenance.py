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
from sentinel.video.files import VideoFile

if TYPE_CHECKING:
    from sentinel.perception import Perception


def describe_source(video: VideoFile) -> Source:
    try:
        status, sha256 = video.path.stat(), _sha256(video.path)
    except OSError as error:
        raise SentinelError(
            f'"{video.name}" cannot be read: {error.strerror}. Check its disk, or copy it again.'
        ) from None
    return Source(sha256, status.st_size, status.st_mtime_ns, video.duration_s, video.stated_start)


def has_changed(path: Path, source: Source) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False  # An open file that is moved or deleted reads on as it was.
    return (status.st_size, status.st_mtime_ns) != (source.size_bytes, source.modified_ns)


def describe_method(perception: "Perception", config: Config) -> Method:
    files = [file for path in perception.files for file in (path, *sorted(path.glob("*")))]
    return Method(
        version("sentinel-alerts"),
        tuple(ModelFile(names.shown(file.name), _sha256(file)) for file in files if file.is_file()),
        config.recognition,
        config.rules,
        config.evidence.possible_confidence,
        perception.notice,
    )


def describe_code() -> str:
    """Changes with any change of the program, or of the libraries that decode and infer."""
    digest = hashlib.sha256(repr([version(name) for name in ("av", "openvino")]).encode())
    for path in sorted(Path(sentinel.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
