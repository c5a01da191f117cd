import gc
import itertools
import sys
import threading

import httpx
from flask import Flask, Response

from sentinel.config.server import Server
from sentinel.server.listener import listen


def test_a_viewer_who_leaves_in_mid_reply_causes_no_traceback(tmp_path, monkeypatch):
    gc.collect()
    faults, ended, app = [], threading.Event(), Flask(__name__)
    monkeypatch.setattr(sys, "unraisablehook", lambda fault: faults.append(fault.exc_value))

    @app.get("/")
    def endless():
        reply = Response(itertools.repeat(bytes(4096)))
        reply.call_on_close(ended.set)
        return reply

    with listen(app, Server(port=0), tmp_path) as address:
        with httpx.stream("GET", address, trust_env=False) as reply:
            next(reply.iter_raw())
        assert ended.wait(30)
    gc.collect()
    assert faults == []
