"""Which models can be fetched, and from where."""

import tomllib
from dataclasses import dataclass
from pathlib import PurePosixPath

from sentinel.paths import shipped

DEFAULT_YOLO = "yolov8n-pose.onnx"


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


def read_manifest() -> Manifest:
    tables = tomllib.loads((shipped("weights") / "manifest.toml").read_text(encoding="utf-8"))
    return Manifest(Release(**tables["yolo"]), Wheel(**tables["mediapipe"]))
