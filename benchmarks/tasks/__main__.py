"""Plays simulated operators to `sentinel serve`, and checks what arrives at a real MQTT broker.

    python -m benchmarks.tasks

It runs in real time, so give it a quiet machine. The videos are kept in --work.
"""

import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.tasks.trials import DEVELOPMENT_PERSON, TEST_PERSON, Trial, trials
from tests.support.command import sentinel
from tests.support.mosquitto import Mosquitto
from tests.support.waiting import until

_AFTER_S = 1.5
"""Too little for a second playing of the file to give anything."""


def commands_for(group: list[Trial], work: Path, folder: Path) -> list[list[dict]]:
    """The commands of each trial's camera, while its file plays once."""
    broker, commands = Mosquitto(sys.exit, folder), {"tasks": True, "scene": "square"}
    cameras = [
        {"id": f"c{it.person}", "url": str(it.film(work).absolute()), "commands": commands}
        for it in group
    ]
    mqtt = {"id": "drone", "host": "127.0.0.1", "port": broker.port, "events": ["command.issued"]}
    config = folder / "config.yaml"
    config.write_text(json.dumps({"server": {"port": 0}, "cameras": cameras, "mqtt": [mqtt]}))
    heard = []
    with (
        broker.running(),
        broker.watched(heard),
        sentinel("serve", "--config", config, SENTINEL_DATA=str(folder / "data")) as server,
    ):
        until(lambda: server.health()["status"] == "ok", 120)
        time.sleep(max(it.scene.duration_s for it in group) + _AFTER_S)
        bodies = [json.loads(payload)["data"] for topic, payload in heard if "/commands/" in topic]
    return [[it for it in bodies if it["camera"]["id"] == camera["id"]] for camera in cameras]


def outcome(trial: Trial, commands: list[dict]) -> str:
    tasks = [command["task"] for command in commands if command["task"]]
    if any(task != (trial.expected and asdict(trial.expected)) for task in tasks):
        return "wrong"
    return "right" if tasks else "nothing"


def main(
    work: Path = Path("runs/tasks"),
    at_once: Annotated[int, typer.Option(min=1, help="Cameras on one server.")] = 3,
    only: Annotated[str, typer.Option(help="The kinds of trial with this in their name.")] = "",
    development: Annotated[bool, typer.Option(help="Leave the test people unseen.")] = False,
) -> None:
    chosen = [
        it for it in trials(DEVELOPMENT_PERSON if development else TEST_PERSON) if only in it.kind
    ]
    counts = defaultdict(Counter)
    for first in range(0, len(chosen), at_once):
        group = chosen[first : first + at_once]
        with tempfile.TemporaryDirectory() as folder:
            for trial, commands in zip(group, commands_for(group, work, Path(folder)), strict=True):
                hovers = [it["reason"] for it in commands if not it["task"]]
                counts[trial.kind].update([outcome(trial, commands), *["hover"] * bool(hovers)])
                print(
                    f"> {trial.person} {outcome(trial, commands)} {hovers} {trial.signs}",
                    flush=True,
                )
    print("| Trial | Right task | No task | Wrong task | Hover |\n|---|---|---|---|---|")
    for kind, count in counts.items():
        print(f"| {kind} |", *(f"{count[it]} |" for it in ("right", "nothing", "wrong", "hover")))


if __name__ == "__main__":
    typer.run(main)
