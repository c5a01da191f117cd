import json
import subprocess
import sys
from pathlib import Path


def test_kills_and_a_flaky_subscriber_lose_and_double_nothing():
    command = [sys.executable, "-m", "benchmarks.faults", "--alerts=40", "--kills=4"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True)
    report = json.loads(run.stdout)
    assert set(report["failures"].values()) == {0}
    assert (report["stored"], sum(report["kills"].values())) == (40, 5)
    assert report["requests"] > 40
