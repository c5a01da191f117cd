import io
import json
import re
import subprocess
import uuid
import zipfile
from datetime import UTC, datetime

import pytest

from tests.support.api import audited, signed_in_client
from tests.support.clips import write_clip
from tests.support.evidence import WAVES, keep_clip, possible, ramp
from tests.support.sightings import JPEG, sighting
from tests.support.waiting import until

AWKWARD = '<script>alert("ü")</script> ../{{ 7 * 7 }}'


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("evidence") / "in.mp4", ramp())


@pytest.fixture
def client(site):
    return signed_in_client(site, "operator")


def fetch(client, path, **options):
    return client.get(f"/api/v1/{path}", buffered=True, **options)


def test_a_clip_is_pending_and_then_served_by_ranges(site, client, video):
    site.alerts.record(seen := sighting())
    assert fetch(client, f"evidence/{seen.id}").json["clips"][0]["state"] == "pending"
    assert fetch(client, f"evidence/{seen.id}/clip.mp4").status_code == 404
    keep_clip(site.evidence, seen, video)
    (clip,) = fetch(client, f"evidence/{seen.id}").json["clips"]
    assert (clip["state"], clip["has_hands"], len(clip["folds"])) == ("ready", True, 3)
    piece = fetch(client, f"evidence/{seen.id}/clip.mp4", headers={"Range": "bytes=4-7"})
    assert (piece.status_code, piece.data) == (206, b"ftyp")
    assert "no-store" in piece.headers["Cache-Control"]
    assert fetch(client, f"evidence/{seen.id}/hands.jpg").data.startswith(b"\xff\xd8")
    assert fetch(client, f"evidence/{seen.id}/clip.mp4?clip=1").status_code == 404
    assert fetch(client, f"evidence/{uuid.uuid4()}").status_code == 404


def test_an_export_checks_out_and_keeps_text_as_text(site, client, video, tmp_path):
    at = datetime(2026, 7, 1, 10, tzinfo=UTC)
    site.alerts.record(seen := sighting(camera_name=AWKWARD, location=AWKWARD, seen_at=at))
    site.alerts.resolve(seen.id, AWKWARD, "real", f"First line\n{AWKWARD}")
    keep_clip(site.evidence, seen, video)
    answer = fetch(client, f"alerts/{seen.id}/export.zip?zone=Europe/Berlin")
    name = f"incident-20260701T100000Z-{seen.id[:8]}"
    assert answer.headers["Content-Disposition"] == f"attachment; filename={name}.zip"
    zipfile.ZipFile(io.BytesIO(answer.data)).extractall(tmp_path)
    folder = tmp_path / name
    check = subprocess.check_output(["sha256sum", "--strict", "-c", "SHA256SUMS"], cwd=folder)
    files = ["snapshot.jpg", "clip-1.mp4", "hands-1.jpg", "incident.json", "report.html"]
    assert check.decode().splitlines() == [f"{file}: OK" for file in files]
    report = (folder / "report.html").read_text()
    assert "<script" not in report
    assert report.count("&lt;script&gt;alert(&#34;ü&#34;)&lt;/script&gt; ../{{ 7 * 7 }}") == 6
    assert "2026-07-01 12:00:00 UTC+02:00" in report
    assert report.count('src="') == report.count('src="data:image/jpeg') == 2
    assert json.loads((folder / "incident.json").read_text())["alert"]["outcome"] == "real"
    assert audited(site) == [("operator", "alert.exported", seen.id)]


def test_the_report_of_a_wave_speaks_of_no_hand_or_fold(site, client, video):
    site.alerts.record(seen := sighting(gesture="two_arm_wave"))
    keep_clip(site.evidence, seen, video, WAVES)
    archive = zipfile.ZipFile(io.BytesIO(fetch(client, f"alerts/{seen.id}/export.zip").data))
    report = re.sub(r'src="[^"]*"', "", archive.read(archive.namelist()[-2]).decode())
    assert "Waves: 1.5 s, 2.5 s, 3.5 s" in report
    assert "arms-1.jpg" in report
    assert not re.search(r"\b(hand|fold)s?\b", report, re.IGNORECASE)


def test_an_export_says_what_is_missing_and_refuses_an_unknown_zone(site, client):
    site.alerts.record(seen := sighting())
    archive = zipfile.ZipFile(io.BytesIO(fetch(client, f"alerts/{seen.id}/export.zip").data))
    assert b"was not ready yet" in archive.read(archive.namelist()[-2])
    assert fetch(client, f"alerts/{seen.id}/export.zip?zone=Nowhere").status_code == 422


def test_a_possible_signal_is_silent_until_an_operator_raises_it(site, client):
    site.recorder.submit(possible())
    (signal,) = until(lambda: fetch(client, "possible-signals").json["signals"])
    path = f"possible-signals/{signal['id']}"
    assert fetch(client, f"{path}/snapshot.jpg").data == JPEG
    assert client.post(f"/api/v1/{path}/dismiss").json["state"] == "dismissed"
    assert fetch(client, "possible-signals").json == {"signals": [], "counts": {"dismissed": 1}}
    assert site.alerts.current() == []

    assert client.post(f"/api/v1/{path}/raise").json["reviewed_by"] == "operator"
    assert [alert.id for alert in site.alerts.current()] == [signal["id"]]
    assert client.post(f"/api/v1/{path}/dismiss").status_code == 409
    assert [action for _, action, _ in audited(site)] == ["possible.dismissed", "possible.raised"]
