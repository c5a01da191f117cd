"""What is compared. Each takes a video and says what it used."""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.speed import meter
from benchmarks.speed.meter import Usage
from benchmarks.speed.places import MEDIAPIPE_PYTHON, MODELS
from sentinel.inference import telemetry

SENTINEL, DECODING, TUNED, USUAL = "Sentinel", "Decoding alone", "Tuned stack", "Usual stack"
COMMAND = Path(sys.executable).with_name("sentinel")
_PEER = Path(__file__).with_name("peer.py")


def set_environment() -> None:
    """For all that the benchmark starts: no telemetry, no download and no limit on threads."""
    telemetry.switch_off()
    os.environ.update(SENTINEL_WEIGHTS=str(MODELS), SENTINEL_OFFLINE="1")
    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        del os.environ[name]
    # Every start would otherwise compile Sentinel's source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def analyze(video: Path) -> Usage:
    # Nothing stored about the file may save work. Compiled models are in the cache, not here.
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "SENTINEL_DATA": data}
        usage, out = meter.run([COMMAND, "analyze", video, "--json"], environment)
    return replace(usage, alerts=sum(json.loads(x)["type"] == "alert" for x in out.splitlines()))


def decode(video: Path) -> Usage:
    return _part(sys.executable, "decode", video)[0]


def stack(detector: str, video: Path) -> Usage:
    """The two parts cannot share an environment, so each decodes. Only the first pays for it."""
    people, _ = _part(sys.executable, detector, video)
    hands, decoding_s = _part(MEDIAPIPE_PYTHON, "hands", video)
    return Usage(
        people.cpu_s + hands.cpu_s - decoding_s,
        people.wall_s + hands.wall_s - decoding_s,
        people.peak_mb + hands.peak_mb,
    )


def _part(python: Path | str, part: str, video: Path) -> tuple[Usage, float]:
    # -P keeps this folder's modules from hiding the libraries' own.
    usage, out = meter.run([python, "-P", _PEER, part, video, MODELS], os.environ)
    return usage, json.loads(out.splitlines()[-1])["decoding_s"]


CONTENDERS: dict[str, Callable[[Path], Usage]] = {
    SENTINEL: analyze,
    DECODING: decode,
    TUNED: partial(stack, "tuned"),
    USUAL: partial(stack, "usual"),
}
