"""`sentinel train --scenes`, from folders to a camera's scene."""

import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.inference.work import admit_all
from sentinel.scenes.watcher import SceneWatcher
from sentinel.training.scenes.head import fit_head
from sentinel.training.scenes.scoring import Look, summary
from sentinel.training.scenes.views import frames_of, list_views
from sentinel.video.frame import Frame
from tests.support.clips import write_clip
from tests.support.scenery import BLUE, GREEN, RED, tinted


def write_site(root, folders, count=4):
    for name, channel in folders.items():
        (root / name).mkdir(parents=True)
        for seed in range(count):
            cv2.imwrite(str(root / name / f"view {seed}.JPG"), tinted(channel, seed)[..., ::-1])
    return root


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    """Random ones, which are enough to tell colours apart."""
    torch, timm = pytest.importorskip("torch"), pytest.importorskip("timm")
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("weights") / "resnet18.pth"
    torch.save(timm.create_model("resnet18").state_dict(), path)
    return path


@pytest.fixture
def train(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    fixed = "--scenes", "--output", tmp_path / "scenes.onnx", "--network", "resnet18"
    return lambda site, *options: run("train", site, *fixed, *options)


def test_a_trained_model_sets_a_cameras_scene(train, weights, tmp_path):
    site = write_site(tmp_path / "site", {"Woods": GREEN, "water": BLUE, "other": RED})
    write_clip(site / "water/lake.mp4", [tinted(BLUE, 9)] * 3)
    output = train(site, "--from", weights)
    assert "right for 3 of 3 pictures" in output
    assert "has not seen indoor, buildings, factory, square, and" in output
    for channel, scene in {GREEN: "woods", BLUE: "water", RED: None}.items():
        watcher = SceneWatcher(tmp_path / "scenes.onnx")
        for time_s in (0, 3, 6):
            watcher.observe(Frame.from_rgb(time_s, tinted(channel, 20)), admit_all)
        assert watcher.scene == scene


def test_blank_pictures_do_not_count_as_examples(train, weights, tmp_path, caplog):
    site = write_site(tmp_path / "site", {"woods": GREEN, "water": BLUE}, count=2)
    cv2.imwrite(str(site / "woods/night.png"), np.zeros((64, 64), np.uint8))
    with pytest.raises(SentinelError, match='Too few pictures or clips of "woods"'):
        train(site, "--from", weights, "--everyone")
    assert 'night.png" is black or blank' in caplog.text


@pytest.mark.parametrize(
    ("folders", "options", "complaint"),
    [
        (["woods", "beach"], [], r'"beach", which is no scene\. Use indoor, .* or "other"'),
        (["woods"], [], "fewer than two scenes"),
        (["woods", "water"], ["--epochs", 3], "no use for --epochs"),
        (["woods", "water"], ["--network", "st-gcn"], "st-gcn cannot learn scenes"),
        (["woods", "water"], [f"--hold-out=view {n}" for n in range(4)], "is held out"),
    ],
)
def test_bad_requests_are_refused_before_training(train, tmp_path, folders, options, complaint):
    with pytest.raises(SentinelError, match=complaint):
        train(write_site(tmp_path / "site", dict.fromkeys(folders, RED)), *options)


def test_folders_may_nest_and_a_clip_gives_a_picture_a_second(tmp_path):
    write_site(tmp_path, {"woods/north": GREEN, "woods/.thumbnails": GREEN, "water": BLUE}, 1)
    write_clip(tmp_path / "water/Lake_1.mp4", [tinted(BLUE)] * 12, rate=4)
    views = [(it.label, it.person, len(list(frames_of(it)))) for it in list_views(tmp_path)]
    assert views == [("water", "view 0", 1), ("water", "lake", 3), ("woods", "view 0", 1)]


def test_two_scenes_get_a_row_of_weights_each():
    labels = np.arange(8) % 2
    features = np.random.default_rng(0).normal(5, 0.1, (8, 2, 4)) + labels[:, None, None]
    weights, biases = fit_head(list(features), labels)
    assert ((features[:, 0] @ weights.T + biases).argmax(axis=1) == labels).all()


def test_unsafe_mistakes_are_counted_apart_from_cautious_ones():
    votes = [("water", "square"), ("woods", "square"), ("woods", "indoor"), ("other", None)]
    text = summary([Look(truth, vote or "other", vote) for truth, vote in votes])
    assert "1 right, 1 stricter than needed, and 2 too loose, of which 1 would land" in text
