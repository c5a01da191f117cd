import io
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from sentinel.config.footage import Footage
from sentinel.config.retention import Retention
from sentinel.store.alerts import Alerts
from sentinel.store.audit import AuditLog
from sentinel.store.evidence import Evidence
from sentinel.store.folder import deletion_lock
from sentinel.store.footage.archive import Archive
from sentinel.store.gauges import Gauges
from sentinel.store.outbox import Outbox
from sentinel.store.retention import sweeper
from sentinel.store.retention.kinds import EXPIRED, kinds
from sentinel.store.retention.pins import Pins
from sentinel.store.reviews import Reviews
from sentinel.store.tables.alerts import Snapshot, Step, StoredAlert
from sentinel.store.tables.outbox import Message
from sentinel.store.tables.review import StoredClip, StoredPossible
from tests.support.evidence import part, possible
from tests.support.sightings import JPEG, sighting
from tests.support.waiting import until

CLIP_BYTES = 1000


class Store:
    def __init__(self, database, folder):
        self.database, self.folder, self.pins = database, folder, Pins(database)
        self.alerts = Alerts(database, Outbox(database, ["dispatch"]))
        self.evidence = Evidence(database, folder)
        self.reviews = Reviews(database, self.alerts, self.evidence, 100, 100)
        self.footage = Archive(database, folder, Footage(keep_free_gb=0), cut=None)
        self.tracks = iter(range(1000))

    def clip(self, seen):
        self.evidence.add(part(seen, [], last=False))
        self.evidence.reels.discard(seen.id)
        (self.evidence.make_folder(seen.id) / "clip.mp4").write_bytes(bytes(CLIP_BYTES))

    def alert(self, outcome="false", *, resolved=True, messages="delivered", track=None):
        seen = sighting(track=next(self.tracks) if track is None else track)
        self.alerts.record(seen)
        self.clip(seen)
        if resolved:
            self.alerts.resolve(seen.id, "guard", outcome)
        with self.database.writing() as session:
            own = update(Message).where(Message.body.contains(seen.id))
            session.execute(own.values(state=messages))
        return seen.id

    def possible(self):
        signal = possible()
        self.reviews.add(signal)
        self.clip(signal.sighting)
        return signal.id

    def upload(self, *, finished=True):
        recording = self.footage.upload("a.mp4", io.BytesIO(bytes(1000)), 1000, "guard", None)
        if finished:
            self.footage.recordings.cancel(recording.id)
        return recording.id

    def kinds(self, **settings):
        return kinds(Retention(**settings), self.evidence, self.footage)

    def sweep(self, days, chosen=None, **settings):
        chosen = chosen or self.kinds(**settings)
        with closing(sweeper.Sweeper(self.database, self.folder, chosen)) as running:
            running.sweep(datetime.now(UTC) + timedelta(days=days))

    def all(self, column):
        with self.database.reading() as session:
            return set(session.scalars(select(column)))

    def videos(self):
        return {path.parent.name for path in self.evidence.folder.glob("*/clip.mp4")}

    def uploads(self):
        return {path.name for path in (self.folder / "footage/uploads").iterdir()}


@pytest.fixture(autouse=True)
def _quick_and_faultless(monkeypatch, caplog):
    monkeypatch.setattr(sweeper, "_REST_S", 0)
    yield
    assert [each.message for each in caplog.get_records("call") if each.levelname == "ERROR"] == []


@pytest.fixture
def store(database, tmp_path):
    return Store(database, tmp_path)


def test_age_takes_clips_then_alerts_and_spares_what_is_needed(database, tmp_path):
    store = Store(database, tmp_path)
    plain, unsaid, unpinned, pinned = map(store.alert, ("false", None, "real", "false"))
    store.pins.set(unpinned, False)
    store.pins.set(pinned, True)
    undelivered = {store.alert(messages="pending"), store.alert(messages="abandoned")}
    spared = {pinned, store.alert("real"), store.alert(resolved=False), *undelivered}
    everything = spared | {plain, unsaid, unpinned}

    store.sweep(days=89)
    assert store.videos() == everything
    store.sweep(days=91)
    assert (store.videos(), store.all(StoredAlert.id)) == (spared, everything)
    assert store.evidence.clips_of(store.alerts.get(plain))[0].problem == EXPIRED
    store.sweep(days=366)
    for column in (StoredAlert.id, Snapshot.alert_id, Step.alert_id, StoredClip.id):
        assert store.all(column) == spared
    assert store.videos() == spared
    assert store.all(Message.state) == {"pending", "abandoned"}
    assert Gauges(database).read().alerts == {"new": 1, "resolved": 4}
    assert store.pins.is_pinned(pinned) is True
    store.sweep(days=366, abandoned_days=100)
    assert store.all(Message.id) == set()


def test_a_pinned_alert_keeps_every_clip_of_its_signaller(store):
    first, second = store.alert(track=7), store.alert("real", track=7)
    store.sweep(days=400)
    assert (store.all(StoredAlert.id), store.videos()) == ({second}, {first, second})


def test_only_reviewed_possible_signals_go(database, tmp_path):
    store = Store(database, tmp_path)
    waiting, dismissed, raised = (store.possible() for _ in range(3))
    store.reviews.dismiss(dismissed, "guard")
    store.reviews.raise_alert(raised, "guard")
    store.sweep(days=29)
    assert len(store.videos()) == 3
    store.sweep(days=3000)
    assert store.all(StoredPossible.id) == store.videos() == {waiting, raised}


def test_size_takes_the_oldest_and_no_more_than_it_must(database, tmp_path):
    store = Store(database, tmp_path)
    real, _, older, newer, newest = store.alert("real"), *(store.alert() for _ in range(4))
    store.sweep(days=2, clips_gb=3 * CLIP_BYTES / 1e9, alerts_gb=4 * len(JPEG) / 1e9)
    assert store.all(StoredAlert.id) == {real, older, newer, newest}
    assert store.videos() == {real, newer, newest}


def test_size_leaves_the_last_day_alone_and_warns(store, caplog):
    today = store.alert()
    store.sweep(days=0.5, clips_gb=1e-9, alerts_gb=1e-9)
    assert store.videos() == store.all(StoredAlert.id) == {today}
    assert "more than retention.clips_gb" in caplog.text


def test_uploads_go_by_size_and_age_but_not_while_they_wait(database, tmp_path):
    store = Store(database, tmp_path)
    waiting, _, newer = store.upload(finished=False), store.upload(), store.upload()
    store.sweep(days=2, uploads_gb=2000 / 1e9)
    assert store.uploads() == {waiting, newer}
    store.sweep(days=91)
    assert store.uploads() == {waiting}
    assert store.footage.recordings.newest(0, 10)[1] == 1


def test_the_audit_log_tells_of_deletions_and_is_itself_trimmed(store):
    store.alert()
    audit = AuditLog(store.database)
    store.sweep(days=91)
    (entry,) = audit.latest(10)
    assert (entry.subject, entry.detail) == ("clips", "1, older than 90 days")
    store.sweep(days=731)
    assert audit.latest(10) == []


def test_zero_sets_no_limit(store):
    kept = store.alert()
    store.sweep(days=30_000, **dict.fromkeys(Retention.model_fields, 0))
    assert store.videos() == store.all(StoredAlert.id) == {kept}
    assert store.all(Message.state) == {"delivered"}


def test_between_small_batches_an_alert_is_stored_and_a_pin_is_heeded(store):
    *_, last = (store.alert() for _ in range(12))
    batches, fresh = [], []

    def meanwhile(keys):
        batches.append(len(keys))
        store.pins.set(last, True)
        fresh.append(store.alert(resolved=False))

    store.sweep(days=400, chosen=[replace(store.kinds()[0], tidy=meanwhile)])
    assert batches == [10, 1]
    assert store.all(StoredAlert.id) == {last, *fresh}


def test_nothing_goes_during_a_backup(store):
    kept = store.alert()
    with deletion_lock(store.folder, wait_s=0):
        store.sweep(days=400)
    assert store.videos() == store.all(StoredAlert.id) == {kept}


@pytest.mark.parametrize("clock_jumped", [False, True])
def test_it_runs_by_itself_unless_the_clock_jumped(store, monkeypatch, clock_jumped):
    monkeypatch.setattr(sweeper, "_FIRST_AFTER_S", 0)
    old, ancient = store.alert(), store.alert()
    then = datetime.now(UTC) - timedelta(days=400)
    with store.database.writing() as session:
        session.get(StoredAlert, old).resolved_at = then
        session.get(StoredAlert, ancient).resolved_at = then - timedelta(days=400)
    if clock_jumped:
        sweeper.WaryClock(store.folder).read(then, 0)
    with closing(sweeper.Sweeper(store.database, store.folder, store.kinds())):
        until(lambda: store.alerts.get(ancient) is None)
    assert store.all(func.count(StoredAlert.id)) == {int(clock_jumped)}
