"""A real S3 server on loopback, and the two kinds of evidence store behind one interface."""

import json
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from sentinel.config.evidence import EvidenceStore
from tests.support.mediamtx import free_port
from tests.support.waiting import until

KEYS = {"access_key": "sentinel", "secret_key": "not-a-secret"}
_TOOLS = Path(__file__).parents[2] / ".tools" / "bin"
_BUCKET = "clips"


class Seaweed:
    def __init__(self, process, endpoint):
        self.process, self.endpoint = process, endpoint

    def client(self, prefix=None):
        from obstore.store import S3Store

        return S3Store(
            _BUCKET,
            prefix=prefix,
            endpoint=self.endpoint,
            access_key_id=KEYS["access_key"],
            secret_access_key=KEYS["secret_key"],
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    def is_ready(self):
        from obstore.exceptions import BaseError

        assert self.process.poll() is None, "weed did not start"
        # For an administrator, SeaweedFS makes the bucket with its first object.
        with suppress(BaseError, OSError):
            return self.client().put("first", b"?")


@contextmanager
def seaweed(missing):
    """`missing` is the fixture."""
    pytest.importorskip("obstore")
    binary = shutil.which("weed") or shutil.which("weed", path=_TOOLS)
    if binary is None:
        missing("needs SeaweedFS's weed on PATH or in .tools/bin")
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    numbers = set()
    while len(numbers) < len(names):
        numbers.add(free_port())
    ports = dict(zip(names, numbers, strict=True))
    login = {"accessKey": KEYS["access_key"], "secretKey": KEYS["secret_key"]}
    identity = {"name": "sentinel", "credentials": [login], "actions": ["Admin"]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = ports | {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": folder,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 16,
            "volume.minFreeSpace": "16MiB",
            "filer.localSocket": f"{folder}/filer.sock",
            "s3": "true",
            "s3.config": f"{folder}/s3.json",
            "s3.localSocket": f"{folder}/s3.sock",
            "s3.port.iceberg": 0,
        }
        command = [binary, f"-logdir={folder}", "server"]
        command += [f"-{name}={value}" for name, value in options.items()]
        with subprocess.Popen(command, cwd=folder) as process:
            try:
                server = Seaweed(process, f"http://127.0.0.1:{ports['s3.port']}")
                until(server.is_ready, 120)
                yield server
            finally:
                process.kill()
                # It makes these in /tmp, whatever it is told.
                for port in numbers:
                    for socket in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                        socket.unlink()


class InBucket:
    def __init__(self, server):
        self._server, prefix = server, f"site-{uuid.uuid4()}"
        self._client = server.client(prefix)
        self.settings = EvidenceStore(
            bucket=f"{_BUCKET}/{prefix}", endpoint=server.endpoint, **KEYS
        )

    def listing(self):
        return {each["path"] for each in self._client.list().collect()}

    def put(self, key, content):
        self._client.put(key, content)

    def delete(self, key):
        self._client.delete(key)

    @contextmanager
    def away(self):
        """It takes connections and answers none."""
        self._server.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.process.send_signal(signal.SIGCONT)


class InFolder:
    def __init__(self, root):
        self._root = root
        self.settings = EvidenceStore(folder=root)
        root.mkdir()

    def listing(self):
        return {
            str(path.relative_to(self._root)) for path in self._root.rglob("*") if path.is_file()
        }

    def put(self, key, content):
        (self._root / key).parent.mkdir(exist_ok=True)
        (self._root / key).write_bytes(content)

    def delete(self, key):
        (self._root / key).unlink()

    @contextmanager
    def away(self):
        """As when it is not mounted, there is an empty folder, which must stay empty."""
        hidden = self._root.rename(self._root.with_name("unmounted"))
        self._root.mkdir()
        try:
            yield
        finally:
            self._root.rmdir()
            hidden.rename(self._root)
