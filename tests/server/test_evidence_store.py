"""Clips in a shared folder and in a real S3 bucket, through the whole server."""

import io
import os
import subprocess
import sys
import uuid
import zipfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from sentinel.cli.backup import backup, restore
from sentinel.cli.checkup.evidence import check_store
from sentinel.cli.service import running
from sentinel.config.alarms import Alarms
from sentinel.config.evidence import EvidenceSettings, EvidenceStore
from sentinel.config.loading import load_config
from sentinel.config.retention import Retention
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.clips import EXPECTED_WITHIN, STORE_IS_AWAY
from sentinel.store.database import open_database
from sentinel.store.evidence import Evidence
from sentinel.store.links import Grant
from sentinel.store.retention import sweeper
from sentinel.store.retention.kinds import EXPIRED, kinds
from sentinel.store.tables.review import StoredClip
from sentinel.store.vault import access, mover
from sentinel.store.vault.access import MARK, Vault
from tests.support.api import app_of, signed_in_client
from tests.support.clips import write_clip
from tests.support.evidence import keep_clip, part, possible, ramp
from tests.support.mediamtx import free_port
from tests.support.seaweed import KEYS, InBucket, InFolder, seaweed
from tests.support.sightings import sighting
from tests.support.waiting import until

only_in_a_folder = pytest.mark.parametrize("store", ["folder"], indirect=True)
only_in_a_bucket = pytest.mark.parametrize("store", ["bucket"], indirect=True)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("evidence") / "in.mp4", ramp())


@pytest.fixture(scope="module")
def s3(missing):
    with seaweed(missing) as server:
        yield server


@pytest.fixture(params=["folder", "bucket"])
def store(request, tmp_path):
    if request.param == "folder":
        return InFolder(tmp_path / "share")
    return InBucket(request.getfixturevalue("s3"))


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts the server, after stopping the one before."""
    monkeypatch.setattr(mover, "_EVERY_S", 0.2)
    # A new SeaweedFS can be slow enough to raise a fault, which would make the next a relapse.
    monkeypatch.setattr("sentinel.store.system.judge._RELAPSE_S", 0)
    with ExitStack() as stack:

        def start(settings, folder=tmp_path / "data"):
            stack.close()
            evidence = EvidenceSettings(store=settings, possible_per_camera=2, possible_clips=1)
            alarms = Alarms(fault_after=1, clear_after=1)
            config = Config(server=Server(port=0), evidence=evidence, alarms=alarms)
            return stack.enter_context(running(config, folder, lambda _: None)).site

        yield start


@pytest.fixture
def site(start, store):
    site = start(store.settings)
    until(store.listing, 90)
    return site


@pytest.fixture
def clipped(video):
    def clipped(site, outcome=None):
        site.alerts.record(seen := sighting(track=uuid.uuid4().int % 10**6))
        keep_clip(site.evidence, seen, video)
        if outcome:
            site.alerts.resolve(seen.id, "guard", outcome)
        return seen.id

    return clipped


def files_of(*clip_ids):
    return {f"{each}/{name}" for each in clip_ids for name in ("clip.mp4", "hands.jpg")}


def held_by(site):
    return [*site.evidence.folder.glob("*/*.mp4"), *site.evidence.folder.glob("*/*.jpg")]


def moved(site):
    until(lambda: not held_by(site), 90)


def fetch(client, path, **headers):
    return client.get(f"/api/v1/{path}", buffered=True, headers=headers)


def shown(client, clip_id):
    return fetch(client, f"evidence/{clip_id}").json["clips"][0]


def follow_link(site, clip_id):
    grant = Grant(clip_id, clip_id, datetime.now(UTC) + timedelta(hours=1))
    link = f"{site.alerts.reports.links.folder_of(grant)}/clip.mp4"
    return app_of(site).test_client().get(link, buffered=True)


def test_earlier_clips_move_and_are_played_linked_and_exported_from_the_store(
    start, store, clipped, monkeypatch
):
    monkeypatch.setattr(access, "_PIECE_BYTES", 1000)
    site = start(None)
    old = clipped(site, "real")
    content = (site.evidence.folder / old / "clip.mp4").read_bytes()
    site = start(store.settings)
    new = clipped(site)
    moved(site)
    assert store.listing() == {MARK} | files_of(old, new)
    client, address = signed_in_client(site, "operator"), f"evidence/{old}/clip.mp4"
    assert (shown(client, old)["state"], shown(client, old)["has_hands"]) == ("ready", True)
    assert fetch(client, address).data == follow_link(site, old).data == content
    for asked, wanted in {"4-7": b"ftyp", "900-": content[900:], "-9": content[-9:]}.items():
        piece = fetch(client, address, Range=f"bytes={asked}")
        assert (piece.status_code, piece.data) == (206, wanted)
        assert "no-store" in piece.headers["Cache-Control"]
    assert fetch(client, address, Range=f"bytes={len(content)}-").status_code == 416
    assert fetch(app_of(site).test_client(), address).status_code == 401
    incident = zipfile.ZipFile(io.BytesIO(fetch(client, f"alerts/{old}/export.zip").data))
    assert incident.read(incident.namelist()[1]) == content
    assert incident.read(incident.namelist()[-2]).count(b'src="data:image/jpeg') == 2
    takes = zipfile.ZipFile(io.BytesIO(fetch(client, "history/training-set.zip").data))
    assert sum(name.endswith(".mp4") for name in takes.namelist()) == 3

    store.delete(f"{old}/clip.mp4")
    assert fetch(client, address).status_code == follow_link(site, old).status_code == 404
    incident = zipfile.ZipFile(io.BytesIO(fetch(client, f"alerts/{old}/export.zip").data))
    assert b"Its file is gone" in incident.read(incident.namelist()[-2])
    assert "no longer set" in shown(signed_in_client(start(None)), new)["problem"]


def test_a_store_that_is_away_is_reported_and_loses_nothing(site, store, clipped):
    client, before = signed_in_client(site, "operator"), clipped(site, "real")
    moved(site)
    with store.away():
        during = clipped(site)
        assert fetch(client, f"evidence/{during}/clip.mp4").status_code == 200
        (fault,) = until(site.watchdog.open_alerts, 90)
        assert (fault.kind, "wait in the data folder" in fault.detail) == ("evidence", True)
        clip = shown(client, before)
        assert (clip["state"], clip["problem"]) == ("ready", STORE_IS_AWAY)
        for path in ("evidence/{}/clip.mp4", "alerts/{}/export.zip", "history/training-set.zip"):
            assert fetch(client, path.format(before)).status_code == 503
        refusal = follow_link(site, before)
        assert refusal.status_code == 503
        assert site.evidence.transfers.vault.name not in refusal.text
    moved(site)
    assert store.listing() == {MARK} | files_of(before, during)
    until(lambda: not site.watchdog.open_alerts(), 90)
    assert shown(client, before)["problem"] == ""
    assert fetch(client, f"evidence/{during}/clip.mp4").status_code == 200


def test_retention_and_newer_signals_delete_only_our_own_unwanted_files(
    site, store, clipped, video, monkeypatch
):
    monkeypatch.setattr(sweeper, "_REST_S", 0)
    others = {MARK, "notes.txt"} | files_of(uuid.uuid4())
    for key in others - {MARK}:
        store.put(key, b"another site's")
    oldest, newer, pinned = (clipped(site, each) for each in ("false", "false", "real"))
    signals = [possible() for _ in range(3)]
    for signal in signals:
        site.reviews.add(signal)
        keep_clip(site.evidence, signal.sighting, video)
    moved(site)
    kept = others | files_of(pinned, signals[2].id) | {f"{signals[1].id}/hands.jpg"}
    until(lambda: store.listing() == kept | files_of(oldest, newer), 90)

    def sweep(days, **settings):
        chosen = kinds(Retention(**settings), site.evidence, site.footage)
        with (
            open_database(None, site.folder) as database,
            closing(sweeper.Sweeper(database, site.folder, chosen)) as running,
        ):
            running.sweep(datetime.now(UTC) + timedelta(days=days))

    (clip,) = site.evidence.clips_of(site.alerts.get(pinned))
    video_bytes, strip_bytes = len(clip.video.read_bytes()), len(clip.hands.read_bytes())
    sweep(2, clips_gb=(3.5 * video_bytes + 4.5 * strip_bytes) / 1e9)
    until(lambda: store.listing() == kept | files_of(newer), 90)
    assert site.evidence.clips_of(site.alerts.get(oldest))[0].problem == EXPIRED
    sweep(100)
    until(lambda: store.listing() == kept, 90)


def test_a_backup_holds_the_stores_clips_and_a_restore_fills_another_store(
    site, start, store, clipped, tmp_path, monkeypatch
):
    clip_id = clipped(site)
    moved(site)
    content = follow_link(site, clip_id).data
    written = store.settings.model_dump(mode="json", exclude_none=True)
    config = tmp_path / "config.yaml"
    config.write_text(f"evidence: {{store: {written | (KEYS if 'bucket' in written else {})}}}")
    monkeypatch.setenv("SENTINEL_DATA", str(site.folder))
    backup(tmp_path / "whole.zip", config=config)
    with store.away():
        with pytest.raises(SentinelError, match="No backup was made"):
            backup(tmp_path / "lean.zip", config=config)
        backup(tmp_path / "lean.zip", without_store=True, config=config)
    monkeypatch.setenv("SENTINEL_DATA", str(tmp_path / "restored"))
    restore(tmp_path / "whole.zip", config=config)
    other = InFolder(tmp_path / "other")
    moved(site := start(other.settings, tmp_path / "restored"))
    assert other.listing() == {MARK} | files_of(clip_id)
    assert follow_link(site, clip_id).data == content


@only_in_a_folder
def test_another_server_shows_a_clip_as_pending_until_the_store_has_it(
    site, store, video, tmp_path
):
    alert = site.alerts.record(seen := sighting())
    with open_database(None, site.folder) as database:
        other = Evidence(database, tmp_path, store=store.settings)
        site.evidence.add(part(seen, [], last=False))
        with database.writing() as session:
            session.get(StoredClip, seen.id).begun_at -= 2 * EXPECTED_WITHIN
        assert other.clips_of(alert)[0].state == "pending"
        keep_clip(site.evidence, sighting(track=2), video)
        with store.away():
            keep_clip(site.evidence, seen, video)
            (clip,) = other.clips_of(alert)
            assert (clip.state, "another server" in clip.problem) == ("pending", True)
        moved(site)
        assert other.clips_of(alert)[0].video.read_bytes() == follow_link(site, seen.id).data


@only_in_a_folder
def test_a_share_that_hangs_does_not_hang_its_reader(store, monkeypatch):
    monkeypatch.setattr(access, "_PATIENCE_S", 0.5)
    vault = Vault(store.settings)
    # Opening a pipe waits, as opening a file on a lost NFS server does.
    os.mkfifo(pipe := store.settings.folder / "clip.mp4")
    monkeypatch.setattr(access.SharedFolder, "size_of", lambda *_: 1)
    with pytest.raises(access.VaultError, match="does not answer"), vault.open(pipe.name) as file:
        file.read()
    pipe.open("wb").close()


@only_in_a_bucket
def test_a_file_of_several_upload_parts_comes_back_whole(store):
    vault, content = Vault(store.settings), os.urandom(11 << 20)
    vault.write("long/clip.mp4", content)
    with vault.open("long/clip.mp4") as file:
        assert file.read() == content


def test_the_data_folder_is_refused_as_its_own_store(start, clipped, tmp_path):
    clip_id = clipped(start(None))
    (tmp_path / "share").symlink_to(tmp_path / "data" / "evidence")
    site = start(EvidenceStore(folder=tmp_path / "share"))
    assert "itself" in until(site.watchdog.open_alerts, 90)[0].detail
    later = clipped(site)
    assert [follow_link(site, each).status_code for each in (clip_id, later)] == [200, 200]


def test_the_doctor_tries_the_store_and_leaves_nothing(store):
    assert "never been used" in next(check_store(store.settings)).text
    Vault(store.settings).mark()
    assert (next(check_store(store.settings)).level, store.listing()) == ("ok", {MARK})


@only_in_a_bucket
def test_the_doctor_names_the_cause(store, s3, tmp_path):
    usual = {"bucket": "clips", "endpoint": s3.endpoint, **KEYS}
    for settings, cause in (
        (usual | {"secret_key": "wrong"}, "refuses these keys"),
        (usual | {"endpoint": f"http://127.0.0.1:{free_port()}"}, "cannot be reached"),
        ({"folder": tmp_path / "absent"}, "No such file or directory"),
    ):
        (verdict,) = check_store(EvidenceStore(**settings))
        assert (verdict.level, cause in verdict.text) == ("warning", True), verdict.text
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({}, "either a folder or a bucket"),
        ({"folder": "a", "bucket": "clips", **KEYS}, "either a folder or a bucket"),
        ({"folder": "a", **KEYS}, "takes no endpoint"),
        ({"bucket": "clips"}, "access_key and secret_key"),
        ({"bucket": "clips", "access_key": "", "secret_key": ""}, "access_key and secret_key"),
        ({"bucket": "clips/../other", **KEYS}, "its name and any folder"),
        ({"bucket": "clips", "endpoint": "https://me:pw@s3.test", **KEYS}, "only a host"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, advice):
    with pytest.raises(ValidationError, match=advice):
        EvidenceStore(**settings)


def test_a_folder_is_found_beside_the_configuration_and_needs_no_s3_library(tmp_path):
    (path := tmp_path / "config.yaml").write_text("evidence: {store: {folder: clips}}")
    assert load_config(path).evidence.store.folder == tmp_path / "clips"
    script = "import sys, sentinel.store.evidence; sys.exit('obstore' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
