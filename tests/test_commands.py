"""A task from a video file through `sentinel serve` and Mosquitto to the manual's subscriber."""

import json
import re
import subprocess
import sys
from pathlib import Path

from sentinel.simulation.arms.tasks import Pointing, instructing
from sentinel.simulation.recording import write_video
from tests.support.command import sentinel
from tests.support.mosquitto import Mosquitto
from tests.support.waiting import until

MANUAL = Path(__file__).parents[1] / "docs" / "commands.md"


def test_a_task_arrives_though_a_bystander_contradicts_it(shared, missing, tmp_path):
    signs, others = [Pointing(270), 3, "mapping", "come_to_me"], [5, Pointing(90), "move_away"]
    write_video(instructing(5102, signs, bystander=others), tmp_path / "field.mp4")
    broker, printed = Mosquitto(missing, tmp_path), tmp_path / "printed"
    settings, program = re.findall(r"```(?:yaml|python)\n(.*?)```", MANUAL.read_text(), re.S)[:2]
    settings = re.sub(r"rtsp://\S+", "field.mp4", settings).replace("1883", str(broker.port))
    (tmp_path / "config.yaml").write_text(f"{settings}server: {{port: 0}}\n")
    subscriber = [sys.executable, "-uc", program.replace("1883", str(broker.port))]
    with (
        broker.running(),
        broker.watched() as latest,
        printed.open("w") as out,
        subprocess.Popen(subscriber, stdout=out) as process,
    ):
        try:
            with sentinel("serve", "--config", tmp_path / "config.yaml"):
                # A busy machine drops frames, so the file plays until it has been understood.
                until(lambda: "map_area" in printed.read_text(), 300)
                command = json.loads(latest["sentinel/commands/field"])["data"]
            until(lambda: printed.read_text().splitlines()[-1].startswith("hover"))
        finally:
            process.kill()
    assert command["task"] == {
        "task": {"name": "map_area", "detail": None},
        "direction": {"degrees": 0, "reference": "north"},
        "distance_m": 30,
        "after": {"name": "return", "detail": None},
        "time_limit_s": None,
    }
    assert (command["limits"]["scene"], command["fence"]["radius_m"]) == ("woods", 80)
