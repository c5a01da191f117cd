import io
import uuid
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import audited, signed_in_client
from tests.support.clips import write_clip
from tests.support.evidence import FOLDS, WAVES, keep_clip, ramp
from tests.support.sightings import sighting

NOON = datetime(2024, 10, 27, 12, tzinfo=UTC)


@pytest.fixture
def client(site):
    return signed_in_client(site, "operator")


def raise_alert(site, outcome=None, clip=None, **changes):
    seen = sighting(run=str(uuid.uuid4()), **changes)
    site.alerts.record(seen)
    if clip:
        keep_clip(site.evidence, seen, clip, WAVES if "gesture" in changes else FOLDS)
    if outcome:
        site.alerts.resolve(seen.id, "guard", outcome)
    return seen.id


def read(client, path="", **query):
    response = client.get(f"/api/v1/history{path}", query_string=query)
    assert response.status_code == 200, response.text
    return response.json


def test_paging_is_not_upset_by_a_new_alert(site, client):
    ids = [raise_alert(site, seen_at=NOON - timedelta(seconds=n)) for n in range(4)]
    first = read(client, limit=2)
    raise_alert(site)
    second = read(client, limit=2, after=first["next"])
    assert [alert["id"] for alert in first["alerts"] + second["alerts"]] == ids
    assert second["next"] is None


def test_tests_trials_and_drills_count_only_when_they_alone_are_asked_for(site, client):
    for outcome in ("real", "real", "real", "false", "drill", None):
        raise_alert(site, outcome)
    raise_alert(site, "false", test=True)
    raise_alert(site, "false", trial=True)
    total = read(client, "/trend")["total"]
    assert (total["matching"], total["alerts"], total["answered"]) == (8, 5, 4)
    assert total["false_rate"] == 0.25
    assert read(client, "/trend", mode="trial")["total"]["false_rate"] == 1
    assert read(client, "/trend", outcome="drill")["total"]["alerts"] == 1


def test_an_alert_falls_on_the_viewers_day(site, client):
    raise_alert(site, seen_at=NOON.replace(hour=18, minute=30))
    span = {"since": "2024-10-20T00:00Z", "until": "2024-11-01T00:00Z"}
    for zone, start in (("Asia/Calcutta", "10-27T18:30"), ("Europe/London", "10-26T23:00")):
        periods = read(client, "/trend", zone=zone, **span)["periods"]
        assert [p["since"] for p in periods if p["figures"]["alerts"]] == [f"2024-{start}:00Z"]


def test_a_removed_camera_can_still_be_chosen(site, client):
    old = raise_alert(site, "real", camera_id="gate", camera_name="Old gate")
    raise_alert(site)
    choices = read(client, "/choices")
    assert [camera["removed"] for camera in choices["cameras"]] == [False, False, True]
    assert choices["cameras"][-1]["name"] == "Old gate"
    assert choices["owners"] == ["guard"]
    assert [alert["id"] for alert in read(client, camera="gate")["alerts"]] == [old]


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/trend", {"zone": "Europe"}),
        ("/alerts.csv", {"zone": "Mars/Olympus"}),
        ("", {"after": "yesterday"}),
        ("", {"since": "2024-10-27T12:00"}),
        ("", {"state": "closed"}),
    ],
)
def test_a_bad_filter_is_named(client, path, query):
    response = client.get(f"/api/v1/history{path}", query_string=query)
    assert (response.status_code, list(response.json["fields"])) == (422, list(query))


def test_the_widest_and_backward_ranges_are_answered(site, client):
    raise_alert(site, seen_at=NOON)
    ends = "1970-01-01T00:00+23:00", "2999-12-31T23:59-23:00"
    assert read(client, "/trend", since=ends[0], until=ends[1])["total"]["alerts"] == 1
    assert read(client, "/trend", since=ends[1], until=ends[0])["periods"] == []
    assert read(client, since=ends[1], until=ends[0], after=f"{'9' * 17}_a")["alerts"] == []


def test_the_csv_follows_the_filters_and_is_audited(site, client):
    wanted, other = raise_alert(site, "false"), raise_alert(site, "real")
    response = client.get("/api/v1/history/alerts.csv?outcome=false")
    assert response.headers["Content-Disposition"].startswith('attachment; filename="alerts-2')
    assert wanted in response.text
    assert other not in response.text
    assert audited(site) == [("operator", "history.exported", "CSV")]


def test_the_training_set_sorts_by_outcome_and_says_what_it_left_out(site, client, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", ramp())
    real, drill, false = (raise_alert(site, each, clip) for each in ("real", "drill", "false"))
    for outcome, changes in ((None, {}), ("real", {"test": True})):
        raise_alert(site, outcome, clip, **changes)
    without_clip, damaged = raise_alert(site, "real"), raise_alert(site, "real", clip)
    site.evidence.clips_of(site.alerts.get(damaged))[0].video.path.write_text("torn")
    with client.get("/api/v1/history/training-set.zip") as response:
        archive = zipfile.ZipFile(io.BytesIO(response.data))
    folders = [(name.split("/")[1], name[-42:-6]) for name in archive.namelist()[:-1]]
    expected = [("signal_for_help", real), ("signal_for_help", drill), ("none", false)]
    assert sorted(folders) == sorted(expected * 3)
    listing = archive.read("training-set/clips.csv").decode()
    assert f"{without_clip},It has no clip." in listing
    assert f"{damaged},Its clip cannot be read." in listing


def test_waves_are_a_training_set_of_their_own_and_crowd_out_no_fold(site, client, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", ramp())
    raise_alert(site, "real", clip)
    for outcome in ("real", "false"):
        raise_alert(site, outcome, clip, gesture="two_arm_wave")
    with client.get("/api/v1/history/training-set.zip?limit=1") as response:
        names = zipfile.ZipFile(io.BytesIO(response.data)).namelist()
    assert Counter(name.rpartition("/")[0] for name in names) == {
        "training-set": 1,
        "training-set/signal_for_help": 3,
        "body-training-set": 1,
        "body-training-set/two_arm_wave": 1,
        "body-training-set/none": 1,
    }


def test_one_training_set_is_made_at_a_time(site, client, tmp_path):
    path = "/api/v1/history/training-set.zip"
    assert "None of these alerts has both a clip and an outcome" in client.get(path).json["error"]
    raise_alert(site, "real", write_clip(tmp_path / "clip.mp4", ramp()))
    with client.get(path):
        assert client.get(path).status_code == 409
    with client.get(path) as response:
        assert response.status_code == 200
