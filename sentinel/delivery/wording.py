"""Each event in a few words, for phones, chats and the delivery log."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sentinel.config.delivery import COMMAND
from sentinel.store.bodies import HEARTBEAT, TEST

# Each names its gesture, or the end of a wave's alert would call off those answering a hand signal.
_TITLES = {
    "alert.raised": "{gesture}: {camera}",
    "alert.escalated": "Still unanswered: {gesture}: {camera}",
    "alert.acknowledged": "Acknowledged: {gesture}: {camera}",
    "alert.taken_over": "Taken over: {gesture}: {camera}",
    "alert.resolved": "Resolved: {gesture}: {camera}",
    "alert.corrected": "Outcome corrected: {gesture}: {camera}",
    "evidence.ready": "Video is ready: {gesture}: {camera}",
    "camera.lost": "Camera lost",
    "camera.back": "Camera back",
    "system.raised": "Sentinel has a fault",
    "system.acknowledged": "Fault acknowledged",
    "system.cleared": "Fault cleared",
    HEARTBEAT: "Sentinel is running",
    TEST: "Test from Sentinel",
}
_OUTCOMES = {"real": "It was real.", "false": "It was a false alarm.", "drill": "It was a drill."}
_LONGEST_LINE = 300


@dataclass(frozen=True, slots=True)
class Words:
    title: str
    lines: tuple[str, ...]
    link: str | None = None


def in_words(body: str) -> Words:
    event = json.loads(body)
    event_type, data = event.get("type", ""), event.get("data", {})
    title = _TITLES.get(event_type, event_type)
    if event_type == TEST:
        return Words(title, ("Messages reach you. Nobody needs help.",))
    if event_type == COMMAND:
        title = _line(f"Command {data['name'].replace('_', ' ')}: {data['camera']['name']}")
    if data.get("test"):
        title = f"TEST: {title}"
    if "gesture" not in data:
        return Words(title, _tidy(data.get("text"), _when(event.get("timestamp"))))
    gesture = data["gesture"].replace("_", " ").capitalize()
    title = title.format(gesture=gesture, camera=data["camera"]["name"])
    link = data["evidence"]["clip_url"] if "evidence" in data else data.get("url")
    return Words(
        _line(title),
        _tidy(data["camera"]["location"], _when(data["raised_at"]), *_details(data)),
        link if link and link.startswith("http") else None,
    )


def _details(alert: dict[str, Any]) -> list[str | None]:
    if alert["state"] == "resolved":
        return [f"Resolved by {alert['resolved_by']}.", _OUTCOMES.get(alert.get("outcome", ""))]
    if owner := alert.get("owner"):
        return [f"{owner} is dealing with it."]
    return [
        None if alert["priority"] == "high" else f"{alert['priority'].capitalize()} priority.",
        "This is a test camera. Do not send help." if alert["test"] else alert.get("instructions"),
    ]


def _when(timestamp: str | None) -> str | None:
    """With its date, since a retry may arrive hours later."""
    return timestamp and f"{datetime.fromisoformat(timestamp).astimezone():%d %b %H:%M:%S %Z}"


def _tidy(*lines: str | None) -> tuple[str, ...]:
    return tuple(_line(line) for line in lines if line)


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"
