"""Tasks that stand for an encoder that goes wrong."""

import os
import threading


def crash(_reel, _folder):
    os._exit(9)


def hang(_reel, folder):
    (folder / "begun").touch()
    threading.Event().wait()
