"""Where an image classifier's weights come from, and what training does with them."""

import os
import subprocess
import sys

import numpy as np
import pytest

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.gestures.body.model import BodyModel
from sentinel.training.body.course import Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.stills_weights import find_weights
from sentinel.training.body.takes import BodyTake
from tests.support.mediamtx import free_port

timm = pytest.importorskip("timm")
safetensors = pytest.importorskip("safetensors.torch")
onnx = pytest.importorskip("onnx")

RESNET = "resnet18.a1_in1k"
FIND = f"""
from sentinel.errors import SentinelError
from sentinel.training.body.stills_weights import find_weights
try:
    print(find_weights("{RESNET}", None))
except SentinelError as error:
    print(error)
from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
assert HF_HUB_DISABLE_TELEMETRY
"""


def still(label, seed):
    crop = np.random.default_rng(seed).integers(0, 60, (128, 128, 3), np.uint8)
    crop[30:50, np.s_[20:60] if label == "left" else np.s_[68:108]] = 230
    pose = BodyPose(0.0, Box(0, 0, 9, 9), np.zeros((17, 3)), Activity.STATIC, crop)
    return BodyTake(label, str(seed), [pose])


TAKES = [still(label, seed) for label in ("left", "right") for seed in range(4)]


def find_elsewhere(folder, offline):
    """On a machine whose cache is `folder`, and whose hub does not answer."""
    hub = {"HF_HUB_CACHE": str(folder), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    environment = {"HOME": str(folder), "SENTINEL_OFFLINE": offline, "PATH": os.defpath, **hub}
    return subprocess.check_output([sys.executable, "-c", FIND], env=environment, text=True)


@pytest.mark.parametrize(
    ("offline", "cause"), [("1", "SENTINEL_OFFLINE is set"), ("0", "could not be downloaded")]
)
def test_weights_that_cannot_be_had_are_an_error_with_two_ways_forward(tmp_path, offline, cause):
    message = find_elsewhere(tmp_path, offline)
    assert cause in message
    assert f"huggingface.co/timm/{RESNET}" in message
    assert "--from none" in message


def test_weights_downloaded_earlier_are_used_offline(tmp_path):
    repository, commit = tmp_path / f"models--timm--{RESNET}", "a" * 40
    weights = repository / "snapshots" / commit / "model.safetensors"
    for path in (repository / "refs/main", weights):
        path.parent.mkdir(parents=True)
        path.write_text(commit)
    assert find_elsewhere(tmp_path, "1").strip() == str(weights)


def test_weights_are_found_by_file_by_folder_and_in_the_weights_folder(tmp_path, monkeypatch):
    given, named = tmp_path / "model.safetensors", tmp_path / f"{RESNET}.safetensors"
    with pytest.raises(SentinelError, match=r"There are no weights at .*model\.safetensors"):
        find_weights(RESNET, str(tmp_path))
    given.touch()
    named.touch()
    monkeypatch.setenv("SENTINEL_WEIGHTS", str(tmp_path))
    found = [find_weights(RESNET, start) for start in (str(given), str(tmp_path), None, "none")]
    assert found == [given, given, named, None]


def test_a_file_of_other_weights_is_refused(tmp_path):
    junk, other = tmp_path / "junk.pth", tmp_path / "other.safetensors"
    junk.write_text("junk")
    safetensors.save_file(timm.create_model("test_resnet").state_dict(), other)
    for weights in (junk, other):
        with pytest.raises(SentinelError, match=f"does not hold weights of {RESNET}"):
            train_body("resnet18", TAKES, tmp_path / "model.onnx", Options(start=str(weights)))


def test_tuning_keeps_the_early_stages_and_tells_left_from_right(tmp_path):
    weights, path = tmp_path / "start.safetensors", tmp_path / "model.onnx"
    start = timm.create_model("resnet18").state_dict()
    safetensors.save_file(start, weights)
    train_body("resnet18", TAKES, path, Options(epochs=8, start=str(weights), side_px=48))
    tuned = {it.name: onnx.numpy_helper.to_array(it) for it in onnx.load(path).graph.initializer}
    for name, is_kept in (("layer1.0.conv1.weight", True), ("layer3.0.conv1.weight", False)):
        assert np.allclose(tuned[f"network.backbone.{name}"], start[name], atol=1e-4) == is_kept
    model = BodyModel(path)
    for label in ("left", "right"):
        assert model.labels[model.scores(still(label, 99).poses).argmax()] == label
