"""Two servers on one PostgreSQL, with a data folder each and one evidence store."""

import pytest

from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.server.health import notices
from sentinel.store.vault import mover
from tests.support.api import signed_in_client
from tests.support.clips import write_clip
from tests.support.evidence import keep_clip, part, ramp
from tests.support.seaweed import InFolder
from tests.support.sightings import sighting
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


def test_a_clip_made_on_one_is_pending_and_then_plays_on_the_other(
    database_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(mover, "_EVERY_S", 0.2)
    store = InFolder(tmp_path / "share")
    config = Config(
        server={"port": 0}, database={"url": database_url}, evidence={"store": store.settings}
    )
    with (
        running(config, tmp_path / "a", print) as one,
        running(config, tmp_path / "b", print) as other,
    ):
        client, evidence = signed_in_client(other.site), one.site.evidence
        until(store.listing, 90)
        one.site.alerts.record(seen := sighting())
        evidence.add(part(seen, [], last=False))
        address = f"/api/v1/evidence/{seen.id}"
        assert client.get(address).json["clips"][0]["state"] == "pending"
        evidence.reels.discard(seen.id)
        keep_clip(evidence, seen, write_clip(tmp_path / "in.mp4", ramp()))
        until(lambda: client.get(address).json["clips"][0]["state"] == "ready", 90)
        piece = client.get(f"{address}/clip.mp4", headers={"Range": "bytes=4-7"}, buffered=True)
        assert (piece.status_code, piece.data) == (206, b"ftyp")
        evidence.give_up_videos([seen.id])
        until(lambda: f"{seen.id}/clip.mp4" not in store.listing(), 90)
        assert client.get(f"{address}/hands.jpg", buffered=True).status_code == 200


def test_a_standby_that_lacks_the_share_says_so(database_url, tmp_path):
    config = Config(server={"port": 0}, database={"url": database_url})
    unmounted = Config(**dict(config) | {"evidence": {"store": {"folder": tmp_path / "a/b/c"}}})
    with running(config, tmp_path / "one", print), running(unmounted, tmp_path / "b", print) as b:
        (notice,) = until(lambda: notices(b.site))
    assert "evidence store" in notice.text
