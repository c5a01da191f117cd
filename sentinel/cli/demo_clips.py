"""Renders the demo's scenes in a process of their own, while the models load."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

import cv2
from pydantic import SecretStr

from sentinel.config.camera import Camera
from sentinel.errors import SentinelError
from sentinel.simulation.demo import DEMO_SCENES
from sentinel.simulation.recording import write_video
from sentinel.workers.spawning import exit_with_parent, spawn


def simulated_cameras(folder: Path) -> tuple[Camera, ...]:
    """Ordinary cameras that loop a file. The first shows someone signalling."""
    return tuple(
        Camera(
            id=scene.camera_id,
            name=f"{scene.name} (simulated)",
            location=scene.location,
            url=SecretStr(str(_clip(folder, scene.camera_id))),
            test=True,
        )
        for scene in DEMO_SCENES
    )


@contextmanager
def rendering(folder: Path) -> Iterator[Iterator[Camera]]:
    """Gives each camera as soon as its clip is written."""
    progress, far_end = multiprocessing.Pipe(duplex=False)
    with far_end:
        renderer = spawn(_render, folder, far_end)
    try:
        yield _as_written(folder, progress)
    finally:
        renderer.kill()
        renderer.join()
        progress.close()


def _clip(folder: Path, camera_id: str) -> Path:
    return folder / f"{camera_id}.mp4"


def _as_written(folder: Path, progress: Connection) -> Iterator[Camera]:
    for camera in simulated_cameras(folder):
        try:
            progress.recv()
        except EOFError:
            raise SentinelError(
                f'Could not write the demo\'s clips to "{folder}". Check that it has free space.'
            ) from None
        yield camera


def _render(folder: Path, progress: Connection) -> None:
    exit_with_parent()
    # The other cores are for the pipeline, which runs in real time.
    cv2.setNumThreads(1)
    for scene in DEMO_SCENES:
        write_video(scene.scene(), _clip(folder, scene.camera_id))
        progress.send(scene.camera_id)
