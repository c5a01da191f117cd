"""Data sets that a CSV file describes, and the two protocols."""

from collections import Counter

import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.splits import people_in, split
from sentinel.training.evaluation.verdicts import Verdict, accuracy, macro_f1
from tests.support.sensors import write_pictures


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "day 1").mkdir()
    for name in ("a.mp4", "b.mp4"):
        (tmp_path / "day 1" / name).touch()

    def listed(text, encoding="utf-8", **options):
        (tmp_path / "set.csv").write_bytes(text.encode(encoding))
        return list_clips(tmp_path / "set.csv", **options)

    return listed


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("path,label,person\nday 1/a.mp4,come_to_me,zoë\n", "utf-8"),
        ("Person;Notes;PATH;Label\r\nZoë;a, b;day 1\\a.mp4;Come to me\r\n;;;\r\n", "utf-8-sig"),
        ('\n path , label, person,\n\n "day 1/a.mp4", come to me , zoë ,\n\n', "utf-8"),
        ("sep=;\npath;label;person\n.\\day 1\\a.mp4;Come-to-me;zoë", "utf-8"),
        ("path\tlabel\tperson\r\nday 1/a.mp4\tcome to me\tzoë\r\n", "utf-16"),
    ],
)
def test_a_list_is_read_however_it_was_saved(listed, tmp_path, text, encoding):
    assert listed(text, encoding) == [Clip("come_to_me", "zoë", tmp_path / "day 1/a.mp4")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("day 1/c.mp4,go,ana", "is not there"),
        ("day 1/../day 1/a.mp4,go,ana", "again"),
        ("day 1/b.mp4,,ana", 'nothing under "label"'),
        ("day 1/b.mp4,go", 'nothing under "person"'),
        ("day 1/b.mp4,stöp,ana", "a rule could not name"),
        ("day 1/b.mp4,go +,ana", "Both would be the class go"),
        ("day 1/b.mp4,go-,ana", "Both would be the class go"),
        ('day 1/b.mp4,go,"ana\nday 1/c.mp4,go,bo', "never closed"),
        ("day 1/b.mp4,go,ana,lidar", "one of rgb, thermal"),
        ("day 1/b.mp4,go,ana,rgb,exam", "under split"),
        ("day 1/b.mp4,go,ana,rgb,test,more", "under no column"),
    ],
)
def test_a_bad_row_is_named_by_its_line(listed, row, message):
    with pytest.raises(SentinelError, match=f"line 4, .*{message}"):
        listed(f"path,label,person,sensor,split\nday 1/a.mp4,go,ana\n\n{row}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'no column "path"'),
        ("path,label\n", 'no column "person"'),
        ("path,label,person,Label\n", "two columns"),
        ("path,label,person\n", "lists no clips"),
    ],
)
def test_a_bad_list_is_explained(listed, text, message):
    with pytest.raises(SentinelError, match=message):
        listed(text)


def test_spellings_of_one_label_are_one_class(listed):
    clips = listed("path,label,person\nday 1/a.mp4,Go-on,ana\nday 1/b.mp4,go  on,bo")
    assert {clip.label for clip in clips} == {"go_on"}


def test_a_clip_of_nobody_needs_no_person(listed):
    assert people_in(listed("path,label,person\nday 1/a.mp4,No person,")) == []


def test_a_path_in_another_encoding_is_not_blamed_on_the_folder(listed, tmp_path):
    (tmp_path / "zoë.mp4").touch()
    with pytest.raises(SentinelError, match="as UTF-8"):
        listed("path,label,person\nzoë.mp4,go,ana", "cp1252")


def test_a_sensor_chooses_its_rows_or_names_those_without_one(listed):
    text = "path,label,person,sensor\nday 1/a.mp4,go,ana,RGB\nday 1/b.mp4,go,ana,thermal\n"
    assert [clip.path.name for clip in listed(text, sensor="thermal")] == ["b.mp4"]
    with pytest.raises(SentinelError, match="from rgb, thermal"):
        listed(text, sensor="depth")
    [clip] = listed("path,label,person\nday 1/a.mp4,go,ana", sensor="thermal-black-hot")
    assert clip.camera.hot == "black"


def test_a_lists_own_split_is_kept(listed):
    text = "path,label,person,split\nday 1/a.mp4,go,ana,Test\nday 1/b.mp4,go,bo,val\n"
    assert [people_in(part) for part in split(listed(text))] == [["bo"], ["ana"]]


def test_the_uniform_protocol_tests_on_the_same_share_of_every_class(tmp_path):
    clips = [Clip("ab"[n % 3 > 0], f"p{n % 4}", tmp_path / str(n)) for n in range(120)]
    training, testing = split(clips, protocol="uniform")
    assert Counter(clip.label for clip in testing) == {"a": 6, "b": 12}
    assert sorted(training + testing, key=clips.index) == clips
    assert testing == split(clips, protocol="uniform")[1] != split(clips, (), "uniform", 1)[1]


def test_class_folders_may_hold_pictures_but_thumbnails_are_not_clips(tmp_path):
    for name in ("go/ana_1.png", "go/bo_1/1.png", "go/bo_1/2.png", "stop/thumbnail.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(tmp_path / name), np.full((32, 32), 2000, np.uint16))
    (tmp_path / "go/bo_1/fps.txt").write_text("5")
    (tmp_path / "stop/ana_1.mp4").touch()
    still, sequence, video = list_clips(tmp_path)
    assert [frame.time_s for frame in still.frames()] == [0]
    assert [frame.time_s for frame in sequence.frames()] == [0, 0.2]
    assert video.path.name == "ana_1.mp4"


def test_a_folder_of_pictures_counts_beside_videos_and_its_damage_is_named(tmp_path):
    folder = write_pictures(tmp_path / "go/bo_1", [np.zeros((32, 32), np.uint8)] * 8, rate=5)
    (tmp_path / "go/ana_1.mp4").touch()
    _, sequence = list_clips(tmp_path)
    assert len(list(sequence.frames())) == 8
    for number in range(2, 7):
        (folder / f"frame{number}.png").write_text("damaged")
    with pytest.raises(SentinelError, match='bo_1" is damaged'):
        list(sequence.frames())


def test_f1_weighs_a_rare_class_like_a_common_one(tmp_path):
    verdicts = [Verdict(Clip(label, "", tmp_path), "a", None) for label in "aaab"]
    assert (accuracy(verdicts), macro_f1(verdicts)) == pytest.approx((0.75, 3 / 7))


def test_a_folder_of_pictures_is_read_again_when_its_rate_is_corrected(tmp_path):
    (tmp_path / "fps.txt").write_text("5")
    clip = Clip("wave", "p1", tmp_path)
    before = clip.identity()
    (tmp_path / "fps.txt").write_text("15")
    assert clip.identity() != before
