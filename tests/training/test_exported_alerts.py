"""From alerts on simulated people, through the history's export, to training."""

import io
import zipfile
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from sentinel.config.recognition import Recognition
from sentinel.geometry import Box
from sentinel.hands.pose import FINGERTIPS, hand_length
from sentinel.simulation.movements import signal
from sentinel.simulation.recording import write_video
from sentinel.simulation.scenes import signalling
from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.evidence import Evidence
from sentinel.store.history.search import History
from sentinel.store.history.selection import Selection
from sentinel.store.history.training_set import find_examples, training_zip
from sentinel.store.outbox import Outbox
from sentinel.store.records import Fold
from sentinel.training.custom.takes import find_take
from sentinel.training.data.hands import HandReader
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.splits import split
from sentinel.video.files import VideoFile
from tests.support.evidence import keep_clip
from tests.support.footage import events_in, gestures
from tests.support.histories import showing
from tests.support.sightings import sighting

SIZE = (640, 480)
START = datetime(2024, 7, 4, 12, tzinfo=UTC)


def film(path, seed):
    movement = signal(np.random.default_rng(seed), fold_s=0.3, pause_s=0.4)
    scene = signalling(seed, movement=movement, hand_px=64, hold="shoulder", size=SIZE)
    write_video(scene, path)
    return path


def folds_in(path):
    """Those of whoever began first, as the pipeline reports them."""
    with VideoFile(path) as video:
        size = next(iter(video)).box[2:]
    with VideoFile(path) as video:
        found = gestures(events_in(video))
    return [Fold.of(gesture, *size) for gesture in found if gesture.track == found[0].track]


def film_look_alike(path):
    """Two fingers held up, with made-up folds, since the pipeline is not fooled by it."""
    movement = showing(np.random.default_rng(2), "two", times=3)
    scene = signalling(2, movement=movement, hand_px=64, side="right", hold="shoulder", size=SIZE)
    write_video(scene, path)
    times_s = np.linspace(2, scene.duration_s - 2, 3).tolist()
    hands = {at_s: scene.truth(at_s)[0].hands["right"] / SIZE for at_s in times_s}
    return path, [Fold(at_s, Box.around(points), 0.9) for at_s, points in hands.items()]


def export(folder, cases):
    """Each case is a video, its folds and an outcome, and is a day later than the one before."""
    with open_database(None, folder) as database:
        alerts, evidence = Alerts(database, Outbox(database, [])), Evidence(database, folder)
        for number, (video, folds, outcome) in enumerate(cases):
            seen = sighting(track=number, seen_at=START + timedelta(days=number))
            alerts.record(seen)
            keep_clip(evidence, seen, video, folds)
            alerts.resolve(seen.id, "guard", outcome)
        parts = training_zip(find_examples(History(database), evidence, Selection(), 10))
        zipfile.ZipFile(io.BytesIO(b"".join(parts))).extractall(folder)
    return folder / "training-set"


def assert_one_hand_folds_once(clip, cache):
    take = find_take(HandReader(Recognition(detector="yolo"), cache).read(clip))
    (hand,) = take.hands
    points = hand.own.points
    reach = np.linalg.norm(points[:, FINGERTIPS[2]] - points[:, 0], axis=1) / hand_length(points)
    is_open = reach > (reach.max() + reach.min()) / 2
    assert reach.max() > 1.5 * reach.min()
    assert is_open[0]
    assert np.count_nonzero(is_open[:-1] & ~is_open[1:]) == 1
    assert not is_open[np.abs(hand.own.times_s - take.timing.done_s).argmin()]


@pytest.fixture(scope="module")
def training_set(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alerts")
    video = film(folder / "signal.mp4", 0)
    folds = folds_in(video)
    cases = [(video, folds, outcome) for outcome in ("drill", "real", "real", "drill")]
    return export(folder, [*cases, (*film_look_alike(folder / "two.mp4"), "false")])


def test_of_two_people_who_signal_only_the_alerts_own_is_read(shared, tmp_path):
    video = shared / "data/signal/composed/both-signal.mp4"
    clips = list_clips(export(tmp_path, [(video, folds_in(video), "real")]))
    assert [clip.label for clip in clips] == ["signal_for_help"] * 3
    for clip in clips:
        assert_one_hand_folds_once(clip, tmp_path)


def test_each_fold_is_a_take_of_its_own(training_set, tmp_path):
    clips = list_clips(training_set)
    assert [clip.label for clip in clips] == ["none"] * 3 + ["signal_for_help"] * 4 * 3
    assert HandReader(Recognition(detector="yolo"), tmp_path).read(clips[0])
    for clip in clips[-3:]:
        assert_one_hand_folds_once(clip, tmp_path)


def test_the_split_parts_no_alert_and_keeps_drills_together(training_set):
    training, testing = split(list_clips(training_set))
    trained, tested = ({clip.path.stem[7:-2] for clip in part} for part in (training, testing))
    assert (len(trained), len(tested), trained & tested) == (4, 1, set())
    assert sum(c.person == "group1" and c.label != "none" for c in training) == 2 * 3


def test_a_model_trained_on_it_alerts_on_someone_else_and_not_on_the_false_alert(
    training_set, run, tmp_path
):
    pytest.importorskip("torch")
    model, config = tmp_path / "site.onnx", tmp_path / "config.yaml"
    output = run("train", training_set, "--output", model, "--work", tmp_path, "--epochs", 6)
    assert "Tested on group" in output
    config.write_text("recognition:\n  models: [site.onnx]\n")
    lines = run("analyze", film(tmp_path / "unseen.mp4", 1), "--json", "--config", config)
    assert (lines.count('"gesture",'), lines.count('"alert",')) == (3, 1)
    assert '"gesture",' not in run(
        "analyze", training_set.parent / "two.mp4", "--json", "--config", config
    )
