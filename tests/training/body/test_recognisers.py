"""Every body recogniser, from simulated clips to an event, through the commands alone."""

import json

import cv2
import pytest

from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.gestures.body.kinds import KINDS
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.operators import Lens, operator
from sentinel.simulation.recording import write_depth, write_thermal, write_video
from sentinel.training.body.learners import LEARNERS
from sentinel.training.data.bodies import TakeReader, main_person
from sentinel.training.data.clip import Clip
from tests.support.stick_figures import perform

pytest.importorskip("torch")

GESTURES = "finding_survivors", "detecting_fire"
OPTIONS = {"svm": (), "discriminant": (), "stills": ("--from", "none", "--side", 32, "--epochs", 2)}
# Seconds and no pretrained weights teach an image classifier little, so it gets a single pose.
CLASSIFIERS = {name for name, learner in LEARNERS.items() if learner == "stills"}


def scene(person, action, condition="clear"):
    lens = Lens((320, 240), 69)
    return operator(
        person, action, condition, duration_s=2.5, start_s=1.0, distance_m=(2.5, 3), lens=lens
    )


@pytest.fixture(scope="module")
def site(shared, tmp_path_factory):
    """Three people to learn from, and a fourth in two conditions."""
    folder = tmp_path_factory.mktemp("site")
    rows = ["path,label,person,condition,split"]
    for person, condition in ((0, "clear"), (1, "clear"), (2, "clear"), (3, "clear"), (3, "gear")):
        for action in GESTURES:
            name = f"{action}-{person}-{condition}.mp4"
            write_video(scene(5000 + person, action, condition), folder / name)
            rows.append(f"{name},{action},p{person},{condition},{'test' * (person == 3)}")
    (folder / "set.csv").write_text("\n".join(rows))
    (folder / "pictures/move_away").mkdir(parents=True)
    for person in range(4):
        picture = scene(5000 + person, "move_away").render(2.4)[..., ::-1]
        cv2.imwrite(str(folder / f"pictures/move_away/p{person}_1.png"), picture)
    write_video(scene(5000, "move_away"), folder / "move_away-0-clear.mp4")
    return folder


@pytest.fixture(scope="module")
def trained(run, site):
    def trained(network):
        path = site / f"{network}.onnx"
        if not path.exists():
            data = site / ("pictures" if network in CLASSIFIERS else "set.csv")
            brief = OPTIONS.get(LEARNERS[network], ("--epochs", 2))
            options = "--output", path, "--work", site, *brief
            assert "Tested on p3." in run("train", data, "--network", network, *options)
        return path

    return trained


@pytest.mark.parametrize("network", KINDS)
def test_each_recogniser_turns_a_video_into_an_alert(run, site, trained, network, tmp_path):
    gesture, person = ("move_away", 0) if network in CLASSIFIERS else ("detecting_fire", 3)
    video = site / f"{gesture}-{person}-clear.mp4"
    (tmp_path / "config.yaml").write_text(
        f"recognition:\n  models: [{trained(network)}]\nrules: [{{gesture: {gesture}, count: 1}}]"
    )
    lines = run("analyze", video, "--json", "--config", tmp_path / "config.yaml").splitlines()
    events = [(event["type"], event["gesture"]) for event in map(json.loads, lines)]
    assert events == [("gesture", gesture), ("alert", gesture)]


def test_models_are_compared_by_condition_without_reading_a_clip_again(
    run, site, trained, monkeypatch
):
    models = "--model", trained("skeleton-svm"), "--model", trained("hog-svm")
    monkeypatch.delattr(Pipeline, "step")
    output = run("evaluate", site / "set.csv", *models, "--work", site, "--report", site / "r.html")
    rows = [line.split() for line in output.splitlines()]
    assert ["Model", "Recogniser", "Sensor", "clear", "gear"] in rows
    assert ["skeleton-svm.onnx", "skeleton-svm", "rgb", *["100.0", "/", "100.0"] * 2] in rows
    assert "flatter" not in output
    assert (site / "r.html").read_text().count('alt="Confusion matrix') == 4


def test_footage_is_scored_for_a_body_model_and_for_the_wave(run, site, trained, tmp_path):
    (tmp_path / "a.mp4").write_bytes((site / "detecting_fire-3-clear.mp4").read_bytes())
    write_video(operator(5003, "two_arm_wave", start_s=1, distance_m=(3, 4)), tmp_path / "b.mp4")
    (tmp_path / "config.yaml").write_text("rules:\n  - {gesture: detecting_fire, count: 1}")
    model = "--model", trained("skeleton-svm"), "--config", tmp_path / "config.yaml"
    for options, (first, second) in ((model, (1, 0)), (("--gesture", "two_arm_wave"), (0, 1))):
        labels = f"file,alerts,fold_times\na.mp4,{first}\nb.mp4,{second}"
        (tmp_path / "labels.csv").write_text(labels)
        output = run("evaluate", tmp_path, *options, "--work", site, "--report", site / "f.html")
        assert "Found 1 of 1 alerts" in output
        assert "min: 0." in output


@pytest.mark.parametrize(("sensor", "write"), [("thermal", write_thermal), ("depth", write_depth)])
def test_a_take_is_read_from_other_sensors(shared, tmp_path, sensor, write):
    write(scene(5000, "move_away"), tmp_path / "a.mkv")
    clip = Clip("move_away", "p0", tmp_path / "a.mkv", sensor=sensor)
    activities = [pose.activity for pose in TakeReader(Recognition(), tmp_path).read(clip)]
    assert activities[0] == "neutral"
    assert activities.count("static") > 3


def test_a_picture_of_nobody_gives_an_empty_take(shared, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), scene(5000, "no_person").render(1))
    assert TakeReader(Recognition(), tmp_path).read(Clip("none", "p0", tmp_path / "a.png")) == []


def test_the_main_person_is_the_one_who_gestures_even_if_lost_for_a_while():
    signaller, nearer = perform(0, "spread"), perform(1, "standing", trunk_px=130, at=(900, 300))
    assert main_person([nearer, signaller[:8], signaller[12:]]) == signaller[:8] + signaller[12:]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--network", "svm"), "for bodies, skeleton-svm"),
        (("--network", "skeleton-svm", "--depth"), "use --sensor depth"),
        (("--network", "st-gcn", "--from", "a.onnx"), "no use for --from"),
        (("--network", "skeleton-svm", "--hold-out", "p0"), "at least 3 clips"),
        (("--protocol", "uniform", "--hold-out", "p0"), "Use it or name people"),
    ],
)
def test_a_bad_request_is_refused_before_any_reading(run, tmp_path, options, message):
    (tmp_path / "go").mkdir()
    for person in range(3):
        (tmp_path / f"go/p{person}_1.mp4").touch()
    with pytest.raises(SentinelError, match=message):
        run("train", tmp_path, "--output", tmp_path / "m.onnx", "--work", tmp_path, *options)


def test_the_help_names_every_recogniser(run):
    words = run("train", "--help").replace("-\n", "-").replace(" ", "")
    assert all(name in words for name in KINDS)
