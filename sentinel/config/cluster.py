"""The settings for running on several machines."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from sentinel.config.base import Section


def head_address(address: str) -> str:
    match = re.fullmatch(r"\w[\w.-]{0,252}:(\d{1,5})", address, re.ASCII)
    if not match or not 0 < int(match[1]) < 2**16:
        raise ValueError('Give the head\'s IPv4 address or name and port, such as "10.0.0.1:6379".')
    return address


class Cluster(Section):
    address: Annotated[str, AfterValidator(head_address)] | None = None
    """Where the cluster's head listens, such as `10.0.0.1:6379`. Cameras and footage then run
    there. Without one, everything runs on this machine."""
    cores_per_camera: float = Field(default=0.2, ge=0.01, le=16)
    """What Ray reserves for each camera. Lowering it packs machines tighter, until their cameras
    lag."""
    cameras_per_gpu: int = Field(default=32, ge=1, le=1000)
    """How many cameras may share one GPU, when the device or the decoder is `cuda`."""
