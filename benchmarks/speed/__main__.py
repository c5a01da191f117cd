"""Prints Sentinel's cost as Markdown, beside two peer stacks and decoding alone.

Run it on an idle machine. `make bench` also builds the peers' environment.
"""

import argparse
import json
import platform
import re
import signal
import sys
import time
from dataclasses import asdict
from pathlib import Path

from benchmarks.speed import clips, contenders
from benchmarks.speed.places import DATA
from benchmarks.speed.sections import SECTIONS, Effort
from sentinel.cores import usable_cores


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"all by default: {', '.join(SECTIONS)}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the tables there")
    parser.add_argument("--runs", type=int, help="run every contender this often on each clip")
    parser.add_argument("--all-peers", action="store_true", help="run both peers on every clip")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is called {min(unknown)}. Choose from {', '.join(SECTIONS)}.")
    if options.runs is not None and options.runs < 1:
        parser.error("--runs must be 1 or more.")
    if not DATA.is_dir():
        parser.error(f"the test footage is not in {DATA}.")
    return options


def machine() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {usable_cores()} cores"


def main() -> None:
    options = parse()
    # So that a server that it started is stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    contenders.set_environment()
    for clip in clips.ALL:
        if not clip.path.exists():
            print(f"Making {clip.name}", file=sys.stderr)
            clip.file()
    # Fills the cache of compiled models, as a user's first run does.
    contenders.analyze(clips.SIGNAL.file())
    report = {"machine": machine(), "tables": []}
    print(report["machine"], end="\n\n")
    for name in options.sections or SECTIONS:
        began_s = time.monotonic()
        for table in SECTIONS[name](Effort(options.runs, options.all_peers)):
            print(table.markdown(), flush=True)
            report["tables"].append({"section": name, **asdict(table)})
        print(f"{name} took {time.monotonic() - began_s:.0f} s", file=sys.stderr)
        if options.json:
            options.json.write_text(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
