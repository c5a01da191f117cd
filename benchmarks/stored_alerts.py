"""Simulated alerts for benchmarks/dashboard.py, written straight into the product's tables."""

import itertools
import random
import shutil
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sentinel.store.database import Database, open_database

CAMERAS = [f"camera-{number:02}" for number in range(1, 17)]
GUARDS = [f"guard{number:02}" for number in range(1, 13)]
REMOVED_CAMERA, RARE_CAMERA, RARE_GESTURE, RARE_GUARD = "old-gate", "roof", "victory", "relief"
FILTER_VALUES = {
    "camera": [CAMERAS[0], REMOVED_CAMERA, RARE_CAMERA, "unknown"],
    "gesture": ["signal_for_help", "two_arm_wave", RARE_GESTURE],
    "state": ["new", "acknowledged", "resolved", "resolved"],
    "outcome": ["real", "false", "drill"],
    "priority": ["high", "medium", "low"],
    "owner": [GUARDS[0], RARE_GUARD],
    "mode": ["live", "trial", "test"],
}

_OPEN_ALERTS = 12
_COLUMNS = (
    "id, camera_id, camera_name, location, run, track, gesture, priority, urgency, confidence, "
    "test, trial, state, outcome, owner, sequence, repeats, last_sighting_id, started_at, "
    "raised_at, last_seen_at, acknowledged_at, acknowledged_by, resolved_at, resolved_by"
)


def cached_database(runs: Path, count: int, days: int) -> Path:
    """A SQLite file. It is made afresh each day, so that the last 24 hours are never empty."""
    folder = runs / f"alerts-{count}-{days}-{datetime.now(UTC):%Y%m%d}"
    if not (folder / "done").exists():
        for stale in runs.glob(f"alerts-{count}-{days}-*"):
            shutil.rmtree(stale)
        folder.mkdir(parents=True)
        with open_database(None, folder) as database:
            fill(database, count, days)
        (folder / "done").touch()
    return folder / "sentinel.db"


def fill(database: Database, count: int, days: int) -> None:
    """The alerts end now and have timelines, but no pictures."""
    with database.writing() as session:
        connection = session.connection()
        connection.exec_driver_sql("PRAGMA cache_size=-800000")
        marks = ", ".join("?" for _ in _COLUMNS.split(","))
        alerts = _alerts(count, days)
        while batch := list(itertools.islice(alerts, 10_000)):
            connection.exec_driver_sql(f"INSERT INTO alerts ({_COLUMNS}) VALUES ({marks})", batch)
        for kind, actor in (("raised", "NULL"), ("acknowledged", "owner"), ("resolved", "owner")):
            connection.exec_driver_sql(
                "INSERT INTO alert_steps (alert_id, at, kind, actor, note) "
                f"SELECT id, {kind}_at, '{kind}', {actor}, '' FROM alerts "
                f"WHERE {kind}_at IS NOT NULL"
            )


def _alerts(count: int, days: int) -> Iterator[tuple[object, ...]]:
    """Guards work no shifts and cameras have no habits, which is the worst case for tallies."""
    rng = random.Random(0)
    step = timedelta(days=days) / count
    start = datetime.now(UTC).replace(tzinfo=None) - timedelta(days=days, minutes=10)
    for number in range(count):
        alert_id = str(uuid.UUID(int=rng.getrandbits(128), version=4))
        raised, age = start + step * (number + rng.random()), 1 - number / count
        camera = _mostly(CAMERAS, RARE_CAMERA, rng)
        if age > 0.8 and camera == CAMERAS[-1]:
            camera = REMOVED_CAMERA
        gesture = _mostly(["signal_for_help"] * 4 + ["two_arm_wave"], RARE_GESTURE, rng)
        guard, verdict = _mostly(GUARDS, RARE_GUARD, rng), rng.random()
        outcome = "drill" if verdict < 0.03 else "false" if verdict < 0.2 + 0.4 * age else "real"
        answered = raised + timedelta(seconds=rng.lognormvariate(2.3 + age, 0.7))
        is_open = count - number <= _OPEN_ALERTS
        yield (
            *(alert_id, camera, camera.replace("-", " ").capitalize(), "Ground floor"),
            *("simulated", number, gesture),
            *(("high", 5) if gesture == "signal_for_help" else ("medium", 1)),
            *(rng.uniform(0.7, 1), rng.random() < 0.01, rng.random() < 0.03),
            *(("acknowledged", None) if is_open else ("resolved", outcome)),
            *(guard, 3, 0, alert_id, *[_text(raised)] * 3, _text(answered), guard),
            *((None, None) if is_open else (_text(answered + timedelta(minutes=3)), guard)),
        )


def _mostly(usual: list[str], rare: str, rng: random.Random) -> str:
    return rare if rng.random() < 0.0001 else rng.choice(usual)


def _text(moment: datetime) -> str:
    return moment.isoformat(" ", "microseconds")
