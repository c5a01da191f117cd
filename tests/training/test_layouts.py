import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip
from sentinel.training.data.depth import DepthReader
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.splits import people_in, split
from tests.support.clips import write_clip


def counting(count):
    """Each image's brightness tells its number."""
    return [np.full((32, 48, 3), 4 * number, np.uint8) for number in range(count)]


def numbers(clip):
    return [round(frame.scaled(48).mean() / 4) for frame in clip.frames()]


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def put_images(folder, count, digits):
    folder.mkdir(parents=True)
    for number, image in enumerate(counting(count), 1):
        cv2.imwrite(str(folder / f"{number:0{digits}}.jpg"), image)


def put_video(path, count):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_clip(path, counting(count), codec="ffv1")


def test_folders_give_the_class_and_names_the_person(tmp_path):
    for name in ("wave/Ana_left_1.mp4", "wave/._ana_1.mp4", "wave/notes.txt", "none/bo_2.mov"):
        put(tmp_path / name)
    found = [(clip.label, clip.person) for clip in list_clips(tmp_path)]
    assert found == [("none", "bo"), ("wave", "ana")]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Thumbs Up/ana_1.mp4", 'such as "thumbs_up"'),
        ("wave/clip.mp4", "does not say who"),
        ("ana_1.mp4", "has no clips"),
    ],
)
def test_a_badly_laid_out_folder_is_explained(tmp_path, name, message):
    put(tmp_path / name)
    with pytest.raises(SentinelError, match=message):
        list_clips(tmp_path)


def test_jester_is_read_with_its_own_split(tmp_path):
    put(tmp_path / "jester-v1-train.csv", "7;Swiping Left\n8;Doing other things\n")
    put(tmp_path / "jester-v1-validation.csv", "9;No gesture\r\n")
    put_images(tmp_path / "20bn-jester-v1/7", 13, digits=5)
    training, testing = split(list_clips(tmp_path))
    assert [clip.label for clip in training] == ["swiping_left", "none"]
    assert [(clip.label, clip.path.name) for clip in testing] == [("none", "9")]
    assert numbers(training[0]) == list(range(13))
    assert list(training[0].frames())[-1].time_s == 1


def test_a_damaged_list_is_pointed_out_by_line(tmp_path):
    put(tmp_path / "jester-v1-train.csv", "7;Swiping Left\n8\n")
    with pytest.raises(SentinelError, match="line 2"):
        list_clips(tmp_path)


@pytest.mark.parametrize("form", ["videos", "images_320-240"])
@pytest.mark.parametrize(("depth", "name"), [(False, "Color/rgb3"), (True, "Depth/depth3")])
def test_ego_gesture_is_cut_into_gestures_and_pauses(tmp_path, form, depth, name):
    for subject in ("02", "03"):
        table = tmp_path / f"labels-final-revised1/subject{subject}/Scene1/Group3.csv"
        put(table, "12,3,6\n5,30,32\n,,\n")
        place = tmp_path / form / f"Subject{subject}/Scene1" / name
        if form == "videos":
            put_video(place.with_suffix(".avi"), 34)
        else:
            put_images(place, 34, digits=6)
    training, testing = split(list_clips(tmp_path, depth=depth))
    assert (people_in(training), people_in(testing)) == (["subject03"], ["subject02"])
    assert {clip.label: numbers(clip) for clip in training} == {
        "ego_12": [2, 3, 4, 5],
        "none": list(range(6, 29)),
        "ego_05": [29, 30, 31],
    }


@pytest.mark.parametrize(("depth", "expected"), [(False, [4, 5, 6]), (True, [2, 3, 4])])
def test_nv_gesture_is_cut_to_each_sensors_frames(tmp_path, depth, expected):
    for part, subject in (("train", 13), ("test", 4)):
        folder = f"Video_data/class_01/subject{subject}_r0"
        put(
            tmp_path / f"nvgesture_{part}_correct_cvpr2016_v2.lst",
            f"path:./{folder} depth:sk_depth:2:5 color:sk_color:4:7 "
            "duo_left:duo_left:1:9 label:1\n",
        )
        put_video(tmp_path / folder / ("sk_depth.avi" if depth else "sk_color.avi"), 10)
    [trained], [tested] = split(list_clips(tmp_path, depth=depth))
    assert (trained.label, trained.person, tested.person) == ("nv_01", "subject13", "subject4")
    assert numbers(trained) == expected
    assert numbers(list_clips(tmp_path, sensor="depth" if depth else "rgb")[0]) == expected


@pytest.mark.parametrize(("people", "held_out"), [(2, 0), (3, 1), (5, 1), (10, 2)])
def test_nobody_is_both_trained_and_tested_on(tmp_path, people, held_out):
    clips = [Clip("a", f"p{n % people}", tmp_path / str(n)) for n in range(3 * people)]
    training, testing = split(clips)
    assert len(people_in(testing)) == held_out
    assert len(people_in(training)) == people - held_out


def test_an_unknown_person_is_refused(tmp_path):
    with pytest.raises(SentinelError, match="Use one of ana"):
        split([Clip("a", "ana", tmp_path)], ["anna"])


def test_depth_is_cropped_to_the_subject_and_nearer_is_brighter(tmp_path):
    distances = np.zeros((3, 240, 320), np.uint16)
    distances[:, 20:60, 200:220], distances[:, 20:60, 220:240] = 2000, 3000
    np.save(tmp_path / "a_1.npy", distances)
    crops = DepthReader(tmp_path).read(Clip("a", "a", tmp_path / "a_1.npy"))
    assert crops[0, 24, [2, 12, 36], 0].tolist() == [0, 255, 64]


def test_a_file_that_is_not_depth_is_refused(tmp_path):
    put(tmp_path / "a_1.npy", "text")
    with pytest.raises(SentinelError, match="holds no depth images"):
        DepthReader(tmp_path).read(Clip("a", "a", tmp_path / "a_1.npy"))
