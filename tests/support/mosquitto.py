"""A real Mosquitto, on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from paho.mqtt.client import CallbackAPIVersion, Client

from tests.support.waiting import until


class Mosquitto:
    def __init__(self, missing, folder):
        """`missing` is the fixture."""
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._program, self._folder = program or missing("needs mosquitto"), folder

    @contextmanager
    def running(self, *settings):
        lines = [f"user {getpass.getuser()}", f"listener {self.port} 127.0.0.1"]
        file = self._folder / "mosquitto.conf"
        file.write_text("\n".join([*lines, *(settings or ["allow_anonymous true"]), ""]))
        with subprocess.Popen([self._program, "-c", file], stderr=subprocess.DEVNULL) as process:
            try:
                until(self._listens)
                yield process
            finally:
                process.kill()

    @contextmanager
    def watched(self, heard=None):
        """Fills with the latest payload of each topic, and `heard` with every topic and payload."""
        latest, client = {}, Client(CallbackAPIVersion.VERSION2)
        client.on_connect = lambda *_: client.subscribe("#")

        def note(_client, _data, message):
            latest[message.topic] = message.payload.decode()
            if heard is not None:
                heard.append((message.topic, latest[message.topic]))

        client.on_message = note
        client.connect("127.0.0.1", self.port)
        client.loop_start()
        try:
            yield latest
        finally:
            client.disconnect()
            client.loop_stop()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
