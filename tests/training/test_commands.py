"""`evaluate` on footage, and what both commands say to bad requests. None of it needs torch."""

import base64
import importlib.util
import re
import shutil

import numpy as np
import pytest

from sentinel.cli.workspace import check_writable
from sentinel.config.recognition import Recognition, Rule
from sentinel.errors import SentinelError
from sentinel.inference.models import find_model
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.training.custom.plan import Plan
from sentinel.training.data.clip import Clip
from sentinel.training.data.hands import ClipHand, HandReader
from sentinel.training.data.readers import Readers
from sentinel.training.evaluation.clips import judge
from sentinel.training.evaluation.footage import Recording, list_footage, measure
from sentinel.training.evaluation.labels import Labels
from sentinel.training.evaluation.run import evaluate, start_report
from sentinel.training.evaluation.scoring import Score, Tally
from tests.support.clips import write_clip
from tests.support.histories import opening

SIGNAL = "data/signal/real/three-folds-hand-only.mp4"


def test_the_report_stands_alone_and_has_each_plot(shared, run, tmp_path):
    for folder in ("signal", "quiet"):
        (tmp_path / "footage" / folder).mkdir(parents=True)
    shutil.copy(shared / SIGNAL, tmp_path / "footage/signal/a.mp4")
    (tmp_path / "footage/signal/labels.csv").write_text(
        "file,alerts,hand_px,fold_times\na.mp4,1,200,1.3 3.3 5.2\n"
    )
    write_clip(tmp_path / "footage/quiet/<b>.mp4")
    output = run(
        "evaluate", tmp_path / "footage", "--report", tmp_path / "r.html", "--work", tmp_path
    )
    assert "Found 1 of 1 alerts and 3 of 3 gestures." in output
    assert re.search(r"False alerts in .* min: 0\.", output)

    page = (tmp_path / "r.html").read_text()
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 3
    for source in sources:
        assert b"<svg" in base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))
    assert "&lt;b&gt;.mp4" in page
    assert "No labels.csv covers 1 of 2 videos" in page


def test_the_replay_agrees_with_the_pipeline_and_waits_longer_for_a_higher_lead(shared):
    settings = Recognition(t_early=0.6)
    labels = Labels(1, ((1.3, 3.3, 5.2),))
    recording = measure(shared / SIGNAL, labels, Perception.load(settings), Rule())
    assert recording.by_t_early[0.6] == recording.score.gestures
    assert sum(recording.by_t_early[0.2].delays_s) < sum(recording.by_t_early[0.9].delays_s)


def test_a_clip_is_read_once_until_it_changes(shared, tmp_path, monkeypatch):
    clip = Clip("a", "a", shutil.copy(shared / SIGNAL, tmp_path / "a.mp4"), stop=30)
    first = HandReader(Recognition(), tmp_path, crops=True).read(clip)[0].own
    assert len(first.crops) == len(first.points) > 5

    monkeypatch.setattr(Pipeline, "step", lambda *_: [])
    again = HandReader(Recognition(), tmp_path, crops=True).read(clip)[0].own
    assert (again.points == first.points).all()
    write_clip(clip.path)
    assert HandReader(Recognition(), tmp_path, crops=True).read(clip) == []


def test_a_video_left_out_of_its_labels_is_not_taken_for_quiet(tmp_path):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "labels.csv").write_text("file,alerts,fold_times\n")
    with pytest.raises(SentinelError, match=r'add the row "a\.mp4,0"'):
        list_footage(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--gesture", "wave"), "Use one of signal_for_help"),
        (("--report", "clip.mp4"), r"ends in \.html"),
        ((), "has no videos"),
    ],
)
def test_a_bad_evaluation_is_refused(run, tmp_path, options, message):
    with pytest.raises(SentinelError, match=message):
        run("evaluate", tmp_path, "--work", tmp_path, "--report", tmp_path / "r.html", *options)


def test_training_without_torch_says_what_to_install(run, tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda *_: None)
    with pytest.raises(SentinelError, match='"torch" extra'):
        run("train", tmp_path, "--output", tmp_path / "m.onnx")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"depth": True}, "Add --network table2"),
        ({"network": "table2", "frames": 20}, "Use 16 or 24 or 32"),
        ({"start": find_model("signal_for_help.onnx")}, "--network heatmap"),
    ],
)
def test_choices_that_do_not_fit_together_are_refused(choices, message):
    with pytest.raises(SentinelError, match=message):
        Plan(**choices)


def test_labels_may_name_videos_in_folders_below(tmp_path):
    (tmp_path / "door").mkdir()
    (tmp_path / "door/a.mp4").touch()
    (tmp_path / "labels.csv").write_text("file,alerts,fold_times\ndoor/a.mp4,1,1 2 3\n")
    assert list_footage(tmp_path) == {tmp_path / "door/a.mp4": Labels(1, ((1, 2, 3),))}


def test_a_damaged_video_is_named_and_a_repeated_one_counts_once(shared, tmp_path):
    write_clip(tmp_path / "good.mp4")
    (tmp_path / "bad.mp4").write_text("not a video")
    report = start_report(Recognition(), [Rule()], None)
    evaluate(report, [tmp_path, tmp_path / ".." / tmp_path.name], (), tmp_path)
    assert [each.path.name for each in report.recordings] == ["good.mp4"]
    assert re.match(r"Left out of the figures: .*bad\.mp4", report.cautions()[0])


def test_one_false_alert_a_day_is_not_rounded_to_none(tmp_path):
    report = start_report(Recognition(), [Rule()], None)
    report.recordings = [Recording(tmp_path, Labels(), 86400, Score(Tally(), Tally(false=1)), {})]
    assert "0.0417 an hour (95% interval 0.00105 to 0.232)" in report.findings()[0]


@pytest.mark.parametrize(
    ("labels", "message"), [(Labels(1), "no fold_times"), (Labels(0, ((450,),)), "in seconds")]
)
def test_labels_that_weaken_the_figures_are_pointed_out(tmp_path, labels, message):
    report = start_report(Recognition(), [Rule()], None)
    report.recordings = [Recording(tmp_path, labels, 30, Score(Tally(), Tally()), {})]
    assert message in report.cautions()[0]


def test_a_clips_label_has_no_say_in_its_chosen_class(tmp_path):
    readers = Readers.open(Recognition(), tmp_path, crops=False)
    readers.hands.read = lambda _: [ClipHand(opening(np.random.default_rng(0), "two"), None)]
    clips = [Clip(label, "a", tmp_path) for label in ("none", "signal_for_help")]
    verdicts = judge(clips, find_model("signal_for_help.onnx"), readers, Recognition())
    assert verdicts[0].chosen == verdicts[1].chosen


def test_only_a_file_of_the_same_kind_is_replaced(run, tmp_path):
    (tmp_path / "r.html").write_text("<title>Minutes</title>")
    with pytest.raises(SentinelError, match="did not write it"):
        run("evaluate", tmp_path, "--report", tmp_path / "r.html")
    check_writable(tmp_path / "r.html", ".html", b"Minutes")
