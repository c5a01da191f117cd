"""A database or a disk fails under a running server, which must still raise the alarm."""

import resource
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from sentinel.cli.service import running
from sentinel.config.site import Config
from tests.support.api import entry_link
from tests.support.bare_server import bare_server
from tests.support.outages import locked_postgres, locked_sqlite, stopped_postgres
from tests.support.postgres import postgres
from tests.support.sightings import sighting
from tests.support.waiting import until

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@contextmanager
def open_page(link):
    """Gives a function that asks the server as a page does. Any refusal is a failure."""
    with httpx.Client(base_url=httpx.URL(link).join("/"), trust_env=False, timeout=30) as client:
        client.get(link)

        def get(path="state"):
            return client.get(f"/api/v1/{path}").raise_for_status().json()

        get.health = lambda: client.get("/healthz").json()
        get()
        yield get


def sent(subscriber, event_type):
    """The message ids of this type, each with its data."""
    pairs = zip(subscriber.ids, subscriber.bodies, strict=False)
    return {key: body["data"] for key, body in pairs if body["type"] == event_type}


def assert_the_alarm_gets_through(outage, submit, link, subscriber, cause):
    seen = sighting()
    with open_page(link) as get:
        with outage:
            submit(seen)
            assert [each["id"] for each in until(lambda: get()["unstored"])] == [seen.id]
            (fault,) = until(lambda: get()["system_alerts"])
            assert fault["kind"] == "storage"
            until(lambda: cause in get()["system_alerts"][0]["detail"])
            assert get()["notices"] == []
            assert "storage" in get.health()["problems"]
            until(lambda: sent(subscriber, "alert.raised") and sent(subscriber, "system.raised"))
        until(lambda: sent(subscriber, "system.cleared"), 60)
        state = get()
        assert [each["id"] for each in state["alerts"]] == [seen.id]
        assert state["unstored"] == state["system_alerts"] == []
        until(lambda: get("system-alerts")["alerts"][0]["cleared_at"])
        assert [each["id"] for each in get("system-alerts")["alerts"]] == [fault["id"]]
    assert [data["id"] for data in sent(subscriber, "alert.raised").values()] == [seen.id]
    assert [data["id"] for data in sent(subscriber, "system.raised").values()] == [fault["id"]]


def test_a_locked_sqlite_database(settings, subscriber, tmp_path):
    with running(Config(**settings), tmp_path, lambda _: None) as service:
        link = service.address + entry_link(service.site, "viewer")
        outage, submit = locked_sqlite(tmp_path / "sentinel.db"), service.site.recorder.submit
        assert_the_alarm_gets_through(outage, submit, link, subscriber, "locked")


@pytest.mark.parametrize("failing", [stopped_postgres, locked_postgres])
def test_a_postgresql_that_restarts_or_hangs(failing, settings, subscriber, tmp_path, missing):
    with (
        postgres(missing) as url,
        running(Config(**settings, database={"url": url}), tmp_path, lambda _: None) as service,
    ):
        link = service.address + entry_link(service.site, "viewer")
        submit = service.site.recorder.submit
        assert_the_alarm_gets_through(failing(url), submit, link, subscriber, "cannot be written")


@contextmanager
def full(process, folder):
    filler = Path(f"/proc/{process.pid}/root{folder}/filler")
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(40 * 2**20))
    yield
    filler.unlink()


@contextmanager
def read_only(process, folder):
    """Only the kernel can do that to files that are open, so a limit refuses writes to those."""
    inside = ["nsenter", f"--target={process.pid}", "--user", "--mount", "--preserve-credentials"]
    subprocess.run([*inside, "mount", "--bind", "-o", "ro", folder, folder], check=True)
    unlimited = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, unlimited[1]))
    yield
    subprocess.run([*inside, "umount", "--lazy", folder], check=True)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)


@pytest.mark.parametrize(("failing", "cause"), [(full, "is full"), (read_only, "Read-only")])
def test_a_disk_that_is_full_or_read_only(failing, cause, settings, subscriber, tmp_path):
    mount = ["sh", "-c", 'mount -t tmpfs -o size=32m disk "$0" && exec "$@"', tmp_path]
    launcher = [*PRIVATE_MOUNTS, *mount]
    if not shutil.which("unshare") or subprocess.run([*launcher, "true"], check=False).returncode:
        # Not `missing`: no installation can cure a kernel that refuses.
        pytest.skip("needs a mount namespace of its own")
    with bare_server(settings, tmp_path, launcher) as (process, pipe, link):
        outage = failing(process, tmp_path)
        assert_the_alarm_gets_through(outage, pipe.send, link, subscriber, cause)


def test_sigterm_while_the_database_is_locked_loses_nothing(settings, subscriber, tmp_path):
    seen = sighting()
    with (
        bare_server(settings, tmp_path) as (process, pipe, _),
        locked_sqlite(tmp_path / "sentinel.db"),
    ):
        pipe.send(seen)
        until(lambda: sent(subscriber, "alert.raised") and sent(subscriber, "system.raised"))
        until(lambda: list(tmp_path.glob("unstored-*")) and list(tmp_path.glob("system-*")))
        process.terminate()
        assert process.wait(60) == 0
    with running(Config(**settings), tmp_path, lambda _: None) as service:
        until(lambda: service.site.alerts.get(seen.id) and sent(subscriber, "system.cleared"))
        (fault,) = service.site.watchdog.ledger.latest(9)
    assert len(sent(subscriber, "alert.raised")) == 1
    assert [data["id"] for data in sent(subscriber, "system.raised").values()] == [fault.id]
