"""A real Ray cluster on loopback, made of `sentinel cluster` processes. Several can run at once."""

import os
import secrets
import socket
import tempfile
from contextlib import ExitStack, contextmanager, suppress

import psutil

from tests.support.command import sentinel

# Ray reads its token once in a process, so all of that process's clusters share one.
TOKEN = secrets.token_hex(32)


class LoopbackCluster:
    def __init__(self, resources):
        self._resources = resources
        self.machines = {}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"

    def add(self, name, *options, wait=True, **environment):
        """The first is the head. `options` are those of `sentinel cluster`."""
        # Not below pytest's folders, whose paths are too long for sockets.
        folder = self._resources.enter_context(
            tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True)
        )
        role = "join" if self.machines else "head"
        arguments = "cluster", role, self.address, "--name", name, "--first-port", 0, *options
        self.machines[name] = self._resources.enter_context(
            sentinel(*arguments, RAY_TMPDIR=folder, **environment)
        )
        if wait:
            self.wait_for(name)
        return self.machines[name]

    def wait_for(self, name):
        self.machines[name].wait_for("is in the cluster")

    def processes(self, name):
        top = psutil.Process(self.machines[name].process.pid)
        return [top, *top.children(recursive=True)]

    def kill(self, name):
        """As a power cut would."""
        processes = self.processes(name)
        for act in (psutil.Process.suspend, psutil.Process.kill):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    act(process)


@contextmanager
def loopback_cluster(*head_options):
    """With a machine called "head". What this process starts meanwhile has the token too."""
    os.environ["RAY_AUTH_TOKEN"] = TOKEN
    try:
        with ExitStack() as resources:
            cluster = LoopbackCluster(resources)
            cluster.add("head", *head_options)
            yield cluster
    finally:
        del os.environ["RAY_AUTH_TOKEN"]
