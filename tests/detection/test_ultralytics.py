import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sentinel.detection.choice import load_detector
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.inference import devices
from sentinel.video.frame import Frame
from tests.support.gathering import gathered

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


def exact(model):
    return load_detector(str(model), "cpu", "full")[0]


def test_the_checkpoint_and_its_onnx_export_agree(street):
    expected = exact("yolov8n-pose.pt").detect(street, street.box, 640)
    found = exact("yolov8n-pose.onnx").detect(street, street.box, 640)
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
    expected, found = (exact(path).detect(FRAME, FRAME.box, 160) for path in (checkpoint, export))
    assert_same_people(expected, found, FRAME, tolerance_px=0.05)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Converting a tensor")
@pytest.mark.parametrize(
    ("architecture", "options"),
    [("yolo26n-pose", {"nms": False}), ("yolo11n", {"nms": True, "dynamic": True})],
    ids=["end to end", "with suppression"],
)
def test_an_export_that_picks_its_own_boxes_finds_the_same(architecture, options, tmp_path):
    checkpoint = untrained(architecture, tmp_path)
    export = ultralytics.YOLO(checkpoint).export(
        format="onnx", imgsz=224, simplify=False, **options
    )
    (seen,) = ultralytics.YOLO(checkpoint).predict(
        FRAME.scaled(160)[..., ::-1].copy(), imgsz=160, conf=0.1, classes=[0], nms=options["nms"]
    )
    found = exact(export).detect(FRAME, FRAME.box, 160)
    best = max(found, key=lambda person: person.score)
    box = seen.boxes[0]
    assert (*best.box, best.score) == pytest.approx(box.data[0, :5].tolist(), abs=0.05)


def test_a_classifier_is_refused(tmp_path):
    ultralytics.YOLO("yolov8n-cls.yaml").save(tmp_path / "classifier.pt")
    with pytest.raises(SentinelError, match="does not detect people"):
        load_detector(str(tmp_path / "classifier.pt"))


def test_a_damaged_checkpoint_is_refused(tmp_path):
    (tmp_path / "model.pt").write_text("<html>")
    with pytest.raises(SentinelError, match="not a model that Ultralytics can load"):
        load_detector(str(tmp_path / "model.pt"))


def test_batches_of_mixed_sizes_find_what_single_calls_find(street):
    detector = exact("yolov8n-pose.pt")
    areas = [street.box, Box(0, 0, 960, 540), Box(900, 200, 1700, 1000), Box(960, 300, 1920, 840)]
    alone = [detector.detect(street, area, 320) for area in areas]
    sizes = gathered(detector._batched, len(areas))
    with ThreadPoolExecutor(len(areas)) as cameras:
        together = list(cameras.map(lambda area: detector.detect(street, area, 320), areas))
    assert sorted(sizes) == [1, 3]
    for found, expected in zip(together, alone, strict=True):
        assert len(found) == len(expected)
        assert_same_people(found, expected, street, tolerance_px=0.05)


def test_a_model_that_gives_no_numbers_is_refused_at_the_start(tmp_path):
    model = ultralytics.YOLO(untrained("yolo11n", tmp_path))
    next(model.model.parameters()).data.fill_(math.nan)
    model.save(tmp_path / "blind.pt")
    with pytest.raises(SentinelError, match="not numbers"):
        exact(tmp_path / "blind.pt")


@pytest.fixture
def unusable_gpu(monkeypatch, shared):
    monkeypatch.setattr(devices, "has_nvidia_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


@pytest.mark.usefixtures("unusable_gpu")
@pytest.mark.parametrize(
    ("setting", "name"), [("auto", "yolov8n-pose.onnx"), ("yolov8n-pose.pt", "yolov8n-pose.pt")]
)
def test_the_cpu_stands_in_when_cuda_does_not_start(setting, name, street):
    detector, notice = load_detector(setting, precision="full")
    assert detector.name == name
    assert 'PyTorch cannot run "yolov8n-pose.pt" on "cuda"' in notice
    assert detector.detect(street, street.box, 320)


@pytest.mark.usefixtures("unusable_gpu")
def test_cuda_asked_for_by_name_never_falls_back():
    with pytest.raises(SentinelError, match="PyTorch cannot run"):
        load_detector("auto", "cuda")


@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(("precision", "half"), [("auto", True), ("full", False)])
def test_ultralytics_is_asked_for_the_gpu_and_the_precision(precision, half, monkeypatch):
    """Its backend is told what it would do on a GPU, and then runs on the CPU."""
    predictor = pytest.importorskip("ultralytics.engine.predictor")
    backend, asked = predictor.AutoBackend, []
    monkeypatch.setattr(devices, "has_nvidia_gpu", lambda: True)
    monkeypatch.setattr(
        predictor, "select_device", lambda name, **_: asked.append(name) or torch.device("cpu")
    )
    monkeypatch.setattr(
        predictor, "AutoBackend", lambda **given: asked.append(given["fp16"]) or backend(**given)
    )
    detector, _ = load_detector("auto", "cuda:1", precision)
    detector.detect(FRAME, FRAME.box, 160)
    assert asked == ["cuda:1", half]
    assert detector.name == "yolov8n-pose.pt on cuda:1"
