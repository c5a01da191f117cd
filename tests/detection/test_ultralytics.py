import math

import numpy as np
import pytest

from sentinel.detection.choice import load_detector
from sentinel.errors import SentinelError
from sentinel.video.frame import Frame

torch = pytest.importorskip("torch")
ultralytics = pytest.importorskip("ultralytics")

NOISE = np.random.default_rng(0).integers(0, 256, (96, 160, 3), np.uint8)
FRAME = Frame.from_rgb(0, NOISE)


def untrained(architecture, folder):
    """A checkpoint of random weights, tuned just enough to see things in noise."""
    torch.manual_seed(0)
    model = ultralytics.YOLO(f"{architecture}.yaml")
    network = model.model
    network.names = {**network.names, 0: "person"}
    for name, layer in network.named_modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
            layer.weight.data.fill_(0.3)
        elif "cv3" in name and getattr(layer, "out_channels", 0) and layer.bias is not None:
            layer.bias.data[0] = -2.1
    with torch.no_grad():
        network.train()(torch.tensor(NOISE / 255).float().permute(2, 0, 1)[None])
    model.save(folder / f"{architecture}.pt")
    return folder / f"{architecture}.pt"


def assert_same_people(found, expected, frame, tolerance_px):
    assert expected
    for person in expected:
        wanted = (*person.box, person.score)
        twin = min(found, key=lambda other: math.dist((*other.box, other.score), wanted))
        assert twin.box == pytest.approx(person.box, abs=tolerance_px)
        assert twin.score == pytest.approx(person.score, abs=0.01)
        if person.keypoints is not None:
            # Ultralytics moves joints that are outside the picture to its edge.
            inside = [frame.box.padded(-1).contains(x, y) for x, y, _ in person.keypoints]
            assert np.abs(twin.keypoints - person.keypoints)[inside].max(initial=0) < tolerance_px


def test_the_checkpoint_and_its_onnx_export_agree(yolo, street):
    expected = load_detector("yolov8n-pose.pt")[0].detect(street, street.box, 640)
    found = yolo.detect(street, street.box, 640)
    assert len(found) == len(expected)
    assert_same_people(found, expected, street, tolerance_px=0.5)


def test_yolov3_loads_and_runs(tmp_path):
    detector, _ = load_detector(str(untrained("yolov3", tmp_path)))
    people = detector.detect(FRAME, FRAME.box, 160)
    assert people
    assert all(person.keypoints is None and person.score >= 0.1 for person in people)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Converting a tensor")
@pytest.mark.parametrize("architecture", ["yolo11n-pose", "yolo26n-pose", "yolo26n"])
def test_newer_exports_match_their_checkpoints_at_another_size(architecture, tmp_path):
    checkpoint = untrained(architecture, tmp_path)
    export = ultralytics.YOLO(checkpoint).export(format="onnx", imgsz=224, simplify=False)
    expected, found = (
        load_detector(str(path))[0].detect(FRAME, FRAME.box, 160) for path in (checkpoint, export)
    )
    assert_same_people(expected, found, FRAME, tolerance_px=0.05)


def test_a_classifier_is_refused(tmp_path):
    ultralytics.YOLO("yolov8n-cls.yaml").save(tmp_path / "classifier.pt")
    with pytest.raises(SentinelError, match="does not detect people"):
        load_detector(str(tmp_path / "classifier.pt"))


def test_a_damaged_checkpoint_is_refused(tmp_path):
    (tmp_path / "model.pt").write_text("<html>")
    with pytest.raises(SentinelError, match="not a model that Ultralytics can load"):
        load_detector(str(tmp_path / "model.pt"))
