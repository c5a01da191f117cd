"""Turns the state of the cameras, the subscribers and the disk into readings for the judge."""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from sentinel.config.camera import Camera
from sentinel.store.board import Board
from sentinel.store.records import CameraFault, CameraStatus
from sentinel.store.system.judge import Key, Reading, Readings
from sentinel.store.system.records import Kind, Subject

_LONGEST_CONNECTING_S = 120.0
_LEAST_FREE_BYTES = 16 * 2**20
"""Small writes go on succeeding on a disk that has no room for an alert's clip."""


class CameraSurvey:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._connecting_since_s: dict[str, float] = {}

    def read(self, now_s: float) -> Readings:
        cameras = [each for each in self._board.standing() if each[1].state != "paused"]
        self._connecting_since_s = {
            camera.id: self._connecting_since_s.get(camera.id, now_s)
            for camera, status in cameras
            if status.state == "connecting"
        }
        readings: dict[Key, Reading] = {("slow", ""): _pace(cameras)}
        for camera, status in cameras:
            readings["lost", camera.id] = self._connection(camera, status, now_s)
            readings["picture", camera.id] = _picture(camera, status)
        return readings

    def _connection(self, camera: Camera, status: CameraStatus, now_s: float) -> Reading:
        if status.state == "offline":
            return _subject(camera, "lost", status.detail)
        if status.state != "connecting":
            return "well"
        if now_s - self._connecting_since_s[camera.id] < _LONGEST_CONNECTING_S:
            return "unknown"
        return _subject(camera, "lost", "No picture has come from it. See the log.")


def subscriber_readings(failing: Iterable[str]) -> Readings:
    detail = "Messages are not getting through. An admin can see why under Deliveries."
    return {("subscriber", name): Subject("failing", detail, name, name) for name in failing}


def storage_readings(problem: str | None, kind: Kind = "storage") -> Readings:
    return {(kind, ""): Subject("unwritable", problem)} if problem else {}


def folder_problem(folder: Path) -> str | None:
    try:
        if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
            return "The data folder's disk is full. Free some space."
        # It is gone before the system would write it out, so it wears no disk.
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"?")
    except OSError as error:
        return f"The data folder cannot be written: {error.strerror}."
    return None


def _picture(camera: Camera, status: CameraStatus) -> Reading:
    if status.fault in ("black", "covered", "frozen"):
        return _subject(camera, status.fault, status.detail)
    return "unknown" if status.state in ("connecting", "offline") else "well"


def _pace(cameras: list[tuple[Camera, CameraStatus]]) -> Reading:
    if behind := sum(status.state == "behind" for _, status in cameras):
        return Subject(
            "slow",
            f"Frames are being skipped on {behind} of {len(cameras)}, so signals may be missed. "
            "Lower their frame rate, watch fewer, or add cores.",
        )
    return "unknown" if any(status.state == "connecting" for _, status in cameras) else "well"


def _subject(camera: Camera, fault: CameraFault, detail: str) -> Subject:
    return Subject(fault, detail, camera.id, camera.title, camera.location, camera.test)
