"""An incident as a zip: a report that prints, the media, the record as JSON, and checksums."""

import base64
import hashlib
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from typing import IO
from zipfile import ZipFile, ZipInfo
from zoneinfo import ZoneInfo

from flask import render_template
from pydantic_core import to_json

from sentinel.server.api.alerts import AlertOut, StepOut
from sentinel.server.api.clip_models import ClipOut
from sentinel.server.site import Site
from sentinel.store.clip_file import ClipFile
from sentinel.store.clips import Clip
from sentinel.store.history.spreadsheet import time_and_offset
from sentinel.store.tables.alerts import Step, StoredAlert

_PRIVATE_FILE = 0o100600 << 16


class _Archive:
    """Puts its files into one folder, and remembers their checksums."""

    def __init__(self, zipped: ZipFile, folder: str, at: datetime) -> None:
        self._zipped = zipped
        self._folder = folder
        self._at = at
        self.checksums: dict[str, str] = {}

    def add(self, name: str, content: bytes) -> None:
        entry = ZipInfo(f"{self._folder}/{name}", self._at.timetuple()[:6])
        entry.external_attr = _PRIVATE_FILE
        self._zipped.writestr(entry, content)
        self.checksums[name] = hashlib.sha256(content).hexdigest()

    def seal(self) -> None:
        lines = (f"{checksum}  {name}\n" for name, checksum in self.checksums.items())
        self.add("SHA256SUMS", "".join(lines).encode())


def export_name(alert: StoredAlert) -> str:
    """Holds nothing that a user typed, so it is safe in any header and on any disk."""
    return f"incident-{alert.raised_at:%Y%m%dT%H%M%SZ}-{alert.id[:8]}"


def export_incident(site: Site, alert: StoredAlert, zone: ZoneInfo, user: str) -> IO[bytes]:
    """An open file at its start, which is deleted when it is closed."""
    now, steps = datetime.now(zone), site.alerts.timeline(alert.id)
    clips, snapshot = site.evidence.clips_of(alert), site.alerts.snapshot(alert.id)
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile(dir=site.folder))
        with ZipFile(file, "w") as zipped:
            archive = _Archive(zipped, export_name(alert), now)
            if snapshot:
                archive.add("snapshot.jpg", snapshot)
            strip_name, strips = "hands" if alert.hand_signal else "arms", {}
            for index, clip in enumerate(clips):
                clips[index], strips[clip.id] = _add_clip(archive, clip, index + 1, strip_name)
            archive.add("incident.json", _record(alert, steps, clips))
            report = render_template(
                "incident_report.html",
                alert=alert,
                steps=steps,
                clips=clips,
                strips=strips,
                snapshot=snapshot,
                checksums=archive.checksums,
                exported_at=now,
                exported_by=user,
                zone=zone,
                when=lambda at: " ".join(time_and_offset(at, zone)),
                inline=lambda jpeg: f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}",
            )
            archive.add("report.html", report.encode())
            archive.seal()
        on_failure.pop_all()
    file.seek(0)
    return file


def _add_clip(archive: _Archive, clip: Clip, number: int, strip_name: str) -> tuple[Clip, bytes]:
    """The clip as it turned out to be, and its strip. A store that is away fails the export."""
    video, strip = _content(clip.video), _content(clip.hands)
    for name, content in {f"clip-{number}.mp4": video, f"{strip_name}-{number}.jpg": strip}.items():
        if content:
            archive.add(name, content)
    if clip.video and not video:
        clip = Clip(clip.id, "failed", "Its file is gone.", hands=clip.hands)
    return replace(clip, hands=clip.hands if strip else None), strip


def _content(file: ClipFile | None) -> bytes:
    try:
        return file.read_bytes() if file else b""
    except FileNotFoundError:
        return b""


def _record(alert: StoredAlert, steps: list[Step], clips: list[Clip]) -> bytes:
    record = {
        "alert": AlertOut.of(alert),
        "timeline": [StepOut.model_validate(step) for step in steps],
        "clips": [ClipOut.model_validate(clip) for clip in clips],
    }
    return to_json(record, indent=2)
