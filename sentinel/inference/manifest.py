"""Which models can be fetched, and from where."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import PurePosixPath

from sentinel.paths import shipped

DEFAULT_YOLO = "yolov8n-pose.onnx"
_CHECKPOINT = re.compile(r"(yolo|rtdetr)[\w-]+\.pt")


@dataclass(frozen=True, slots=True)
class Release:
    """Files that lie side by side at an address."""

    url: str
    licence: str
    files: list[str]

    @property
    def origin(self) -> str:
        return self.url


@dataclass(frozen=True, slots=True)
class Wheel:
    """Files inside a package on the user's own package index."""

    requirement: str
    python: str
    platform: str
    sha256: str
    licence: str
    members: list[str]

    @property
    def origin(self) -> str:
        return self.requirement

    @property
    def files(self) -> list[str]:
        return [PurePosixPath(member).name for member in self.members]


@dataclass(frozen=True, slots=True)
class Manifest:
    yolo: Release
    mediapipe: Wheel

    @property
    def sources(self) -> dict[str, Release | Wheel]:
        """By file name."""
        return {name: source for source in (self.yolo, self.mediapipe) for name in source.files}

    def source_of(self, name: str) -> Release | Wheel | None:
        """Ultralytics has too many checkpoints to list, so those are known by their names' form."""
        return self.yolo if _CHECKPOINT.fullmatch(name) else self.sources.get(name)


def read_manifest() -> Manifest:
    tables = tomllib.loads((shipped("weights") / "manifest.toml").read_text(encoding="utf-8"))
    return Manifest(Release(**tables["yolo"]), Wheel(**tables["mediapipe"]))
