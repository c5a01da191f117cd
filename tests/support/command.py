"""Runs `sentinel` as a user would, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from sentinel.inference.models import find_model
from tests.support.waiting import until


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen
    _out: Path
    _log: Path

    @property
    def out(self):
        return self._out.read_text()

    @property
    def log(self):
        return self._log.read_text()

    def wait_for(self, pattern):
        """The first match in its output or its log."""

        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.out + self.log)
            assert match or not ended, self.log
            return match

        return until(found, 180)[0]

    def link(self):
        return self.wait_for(r"http://127\.0\.0\.1:\d+\S*")

    def health(self):
        return httpx.get(httpx.URL(self.link()).join("/healthz"), trust_env=False).json()

    def children(self):
        """The process ids of its workers."""
        tasks = Path(f"/proc/{self.process.pid}/task")
        pids = [pid for task in tasks.iterdir() for pid in _read(task / "children").split()]
        return [int(pid) for pid in pids if "spawn_main" in _read(Path(f"/proc/{pid}/cmdline"))]


def is_running(pid):
    """An orphan that has ended stays listed until it is reaped, but with no command line."""
    return bool(_read(Path(f"/proc/{pid}/cmdline")))


def _read(path):
    try:
        return path.read_text()
    except FileNotFoundError, ProcessLookupError:
        return ""


@contextmanager
def sentinel(*arguments, **environment):
    """Offline, so that no test ever reaches for a publisher's download."""
    # MediaPipe's models come together, through the package index.
    find_model("hand_landmark_lite.tflite")
    with tempfile.TemporaryDirectory() as folder:
        out, log = Path(folder, "out"), Path(folder, "log")
        with out.open("w") as stdout, log.open("w") as stderr:
            process = subprocess.Popen(
                [sys.executable, "-m", "sentinel", *map(str, arguments)],
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**os.environ, "SENTINEL_OFFLINE": "1", **environment},
                start_new_session=True,
                # A shell has what it runs in the background ignore Ctrl-C, children included.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            yield Running(process, out, log)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            print(log.read_text())
