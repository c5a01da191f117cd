"""A worker whose decoder goes wrong in native code, on pictures of certain widths."""

import ctypes
import resource

from sentinel.video import live_decoder
from sentinel.workers import entry, watch

HANGS_AT_PX, CRASHES_AT_PX = 112, 128


def run_fragile_worker(connection, *arguments):
    decode = live_decoder.decode

    def fragile(packet):
        pictures = decode(packet)
        while pictures and pictures[0].width == HANGS_AT_PX:
            ctypes.CDLL(None).pause()
        if pictures and pictures[0].width == CRASHES_AT_PX:
            ctypes.string_at(0)
        return pictures

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    live_decoder.decode, watch.HUNG_AFTER_S = fragile, 5.0
    entry.run_worker(connection, *arguments)
