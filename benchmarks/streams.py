"""What PyAV's read timeout costs, against FFmpeg's own, as one process reads more streams.

    python -m benchmarks.streams [--seconds S]

Each stream comes from mediamtx at 15 frames a second, and is read but not decoded. "Busy"
adds one thread that runs Python without a pause: analysis at its worst.
"""

import argparse
import multiprocessing
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import av
import numpy as np

from tests.support.clips import write_clip
from tests.support.mediamtx import publishing, rtsp_server

FPS = 15
TIMEOUTS = {
    "PyAV": {"timeout": (10, 6)},
    "FFmpeg": {"timeout": (10, None), "options": {"timeout": "6000000"}},
}


def read(url, timeouts, counts, index, stop):
    options = {"rtsp_transport": "tcp", "probesize": "32"}
    with av.open(url, container_options=options, **timeouts) as container:
        for _ in container.demux():
            counts[index] += 1
            if stop.is_set():
                return


def keep_busy(stop):
    while not stop.is_set():
        pass


def measure(url, timeouts, streams, is_busy, seconds):
    """The share of frames that were read, and the process's CPU milliseconds for each."""
    counts, stop = [0] * streams, threading.Event()
    threads = [
        threading.Thread(target=read, args=(url, timeouts, counts, index, stop))
        for index in range(streams)
    ]
    for thread in threads:
        thread.start()
    while not all(counts):
        time.sleep(0.1)
    time.sleep(0.5)
    if is_busy:
        threading.Thread(target=keep_busy, args=(stop,)).start()
    before, began_s, began_cpu_s = sum(counts), time.monotonic(), time.process_time()
    time.sleep(seconds)
    frames, cpu_s = sum(counts) - before, time.process_time() - began_cpu_s
    expected = streams * FPS * (time.monotonic() - began_s)
    stop.set()
    for thread in threads:
        thread.join()
    return frames / expected, 1000 * cpu_s / frames


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3)
    seconds = parser.parse_args().seconds
    noise = list(np.random.default_rng(0).integers(256, size=(30, 180, 320, 3), dtype=np.uint8))
    with (
        tempfile.TemporaryDirectory() as folder,
        rtsp_server(sys.exit) as server,
        publishing(
            clip := write_clip(Path(folder, "noise.mp4"), noise, rate=FPS, bit_rate=2_000_000),
            url := f"{server.url}/noise",
            loop=True,
        ),
        # Apart from the publisher, which wants the GIL too.
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        print(f"{clip.stat().st_size * 8 * FPS / len(noise) / 1e6:.1f} Mbit/s a stream")
        print("streams  timeout  CPU ms a frame  frames read  when busy")
        for streams in (4, 12, 32):
            for name, timeouts in TIMEOUTS.items():
                (share, cpu_ms), (busy_share, _) = (
                    pool.submit(measure, url, timeouts, streams, is_busy, seconds).result()
                    for is_busy in (False, True)
                )
                print(f"{streams:7}  {name:7}  {cpu_ms:14.2f}  {share:11.0%}  {busy_share:9.0%}")


if __name__ == "__main__":
    main()
