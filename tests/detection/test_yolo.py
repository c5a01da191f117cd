import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from sentinel.detection.choice import load_detector
from sentinel.detection.yolo import YoloDetector
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.video.frame import Frame
from tests.support.tiny_yolo import write_tiny_yolo


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return YoloDetector(write_tiny_yolo(tmp_path_factory.mktemp("tiny")))


def frame_with_bright(box):
    image = np.zeros((384, 640, 3), np.uint8)
    image[box.y1 : box.y2, box.x1 : box.x2] = 255
    return Frame.from_rgb(0, image)


@pytest.mark.parametrize(
    ("area", "side_px", "cell"),
    [
        (Box(0, 0, 640, 384), 320, Box(128, 64, 192, 128)),
        (Box(100, 50, 180, 130), 160, Box(116, 82, 132, 98)),
        (Box(-64, -64, 96, 96), 160, Box(0, 32, 32, 64)),
    ],
)
def test_boxes_come_back_in_frame_pixels(tiny, area, side_px, cell):
    [person] = tiny.detect(frame_with_bright(cell), area, side_px)
    assert person.box == pytest.approx(cell)
    assert person.keypoints is None


def test_an_empty_scene_or_area_has_nobody(tiny):
    frame = frame_with_bright(Box(0, 0, 0, 0))
    assert tiny.detect(frame, frame.box, 320) == []
    assert tiny.detect(frame, Box(5, 5, 5, 5), 320) == []


@pytest.mark.parametrize("change", [{"task": "segment"}, {"task": "pose"}, {"person": "cat"}])
def test_other_kinds_of_model_are_refused(tmp_path, change):
    with pytest.raises(SentinelError, match="not a YOLO export that Sentinel can run"):
        YoloDetector(write_tiny_yolo(tmp_path, **change))


def test_a_folder_without_its_metadata_is_refused(tmp_path):
    (write_tiny_yolo(tmp_path) / "metadata.yaml").unlink()
    with pytest.raises(SentinelError, match="not a YOLO export"):
        YoloDetector(tmp_path)


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "model.onnx").write_text("<html>")
    with pytest.raises(SentinelError, match="not a model"):
        YoloDetector(tmp_path / "model.onnx")


def test_people_and_joints_are_where_cocos_annotators_put_them(yolo, shared, photograph):
    coco = json.loads((shared / "data/people/person_keypoints.json").read_text())
    clear = [label for label in coco["annotations"] if label["num_keypoints"] >= 15]
    for label in sorted(clear, key=lambda label: -label["area"])[:4]:
        frame = photograph(f"{label['image_id']:012}.jpg")
        x, y, width, height = label["bbox"]
        box, joints = Box(x, y, x + width, y + height), np.reshape(label["keypoints"], (-1, 3))
        square = Box.centred(*frame.box.centre, 640, 640)
        person = max(yolo.detect(frame, square, 320), key=lambda found: found.box.iou(box))
        errors = np.hypot(*(person.keypoints - joints)[joints[:, 2] > 0, :2].T)
        assert person.box.iou(box) > 0.7
        assert np.median(errors) < 0.05 * height


def test_a_boxes_only_export_finds_the_same_people(yolo, street):
    boxes = load_detector("yolov8n_int8_openvino_model")[0].detect(street, street.box, 640)
    sure = [person for person in yolo.detect(street, street.box, 640) if person.score > 0.6]
    assert len(sure) >= 2
    assert all(max(person.box.iou(other.box) for other in boxes) > 0.7 for person in sure)
    assert all(person.keypoints is None for person in boxes)


def test_threads_sharing_a_detector_get_their_own_results(tiny):
    cells = [Box(64 * column, 64, 64 * column + 64, 128) for column in range(10)] * 4

    def find(cell):
        return tiny.detect(frame_with_bright(cell), Box(0, 0, 640, 384), 320)[0].box

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find, cells)) == cells
