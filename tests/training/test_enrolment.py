"""`sentinel enroll`, from clips to a file."""

import shutil

import pytest

from sentinel.errors import SentinelError
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.simulation.arms.operators import Lens
from sentinel.simulation.arms.pilot import SHAPE_ALONE, pilot
from sentinel.simulation.recording import film_once
from sentinel.training.enrolment.clips import shape_clips
from tests.support.clips import quadrants, write_clip


@pytest.fixture
def enroll(run, tmp_path):
    (tmp_path / "clips").mkdir()

    def enroll(gloves="none"):
        options = "--output", tmp_path / "ana.json", "--gloves", gloves, "--work", tmp_path / "work"
        return run("enroll", tmp_path / "clips", *options)

    return enroll


def test_a_whole_person_in_gloves_is_enrolled_and_twins_are_warned_about(enroll, tmp_path):
    for name in ("paper", "rock"):
        view = {"distance_m": (2.5, 3), "lens": Lens((640, 480), 50)}
        scene = pilot(5001, SHAPE_ALONE, shape=name, sloppiness=0, duration_s=1.5, **view)
        film_once(scene, tmp_path / f"clips/{name}.mp4")
    shutil.copy(tmp_path / "clips/rock.mp4", tmp_path / "clips/My Fist.MP4")
    output = enroll("Orange")
    enrolment = Enrolment.load(tmp_path / "ana.json")
    assert (enrolment.names, enrolment.gloved) == (("paper", "rock", "my_fist"), True)
    assert output.count("too alike") == 1
    assert "rock and my_fist are too alike" in output
    assert "Joint commands also need horizontal_palm" in output
    assert (tmp_path / "ana.json").stat().st_size < 5000


def test_real_close_ups_are_enrolled_without_a_take_that_is_empty(shared, enroll, tmp_path, caplog):
    for name in ("num2", "num5"):
        (folder := tmp_path / "clips" / name).mkdir()
        for take in ("s01_2.mp4", "s01_3.mp4"):
            shutil.copy(shared / "data/hands/clips" / name / take, folder)
    write_clip(folder / "empty.mp4")
    rows = [line.split() for line in enroll().splitlines() if line.startswith("num")]
    assert [row[0] for row in rows] == ["num2", "num5"]
    assert all(int(row[2].rstrip("%")) >= 90 for row in rows)
    assert 'empty.mp4". It is left out.' in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda clip: None, r'No bare hand was found in ".*a\.mp4"'),
        (lambda clip: clip.write_bytes(b"not a video"), r"a\.mp4"),
        (lambda clip: clip.unlink(), 'only the shape "b"'),
        (lambda clip: clip.rename(clip.with_name("+.mp4")), "cannot name a shape"),
        (lambda clip: write_clip(clip, [quadrants()] * 70, rate=1), "longer than 60 s"),
    ],
)
def test_a_failed_run_says_why_and_keeps_the_earlier_file(enroll, tmp_path, spoil, message):
    write_clip(tmp_path / "clips/b.mp4")
    spoil(write_clip(tmp_path / "clips/a.mp4"))
    (tmp_path / "ana.json").write_text(earlier := '{"format": "sentinel-hand-shapes"}')
    with pytest.raises(SentinelError, match=message):
        enroll()
    assert (tmp_path / "ana.json").read_text() == earlier


def test_someone_elses_file_is_not_replaced(enroll, tmp_path):
    for name in "ab":
        write_clip(tmp_path / f"clips/{name}.mp4")
    (tmp_path / "ana.json").write_text("{}")
    with pytest.raises(SentinelError, match="Sentinel did not write it"):
        enroll()


def test_a_dull_glove_is_refused(enroll):
    with pytest.raises(SentinelError, match="too dull"):
        enroll("#808080")


def test_shapes_are_named_by_folder_or_file_and_clutter_is_passed_over(tmp_path):
    names = "Vertical Palm/1.MOV", "rock.mp4", "paper/a.jpg"
    clutter = "Vertical Palm/1.jpg", "._rock.mp4", ".trash/old.mp4", "notes.txt"
    for path in map(tmp_path.joinpath, (*names, *clutter)):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert sorted(it.label for it in shape_clips(tmp_path)) == ["paper", "rock", "vertical_palm"]


def test_folders_whose_names_would_merge_are_refused(tmp_path):
    for name in ("zoom +", "zoom -", "rock"):
        (tmp_path / f"{name}.mp4").touch()
    with pytest.raises(SentinelError, match="Both would be the class zoom"):
        shape_clips(tmp_path)


def test_a_linked_folder_is_searched_and_one_with_no_clips_is_named(tmp_path, caplog):
    for path in map(tmp_path.joinpath, ("elsewhere/1.mp4", "clips/a/1.mp4", "clips/c/1.txt")):
        path.parent.mkdir(parents=True)
        path.touch()
    (tmp_path / "clips/b").symlink_to(tmp_path / "elsewhere")
    found = [(it.label, it.path.name) for it in shape_clips(tmp_path / "clips")]
    assert found == [("a", "1.mp4"), ("b", "1.mp4")]
    assert 'c" has no videos or pictures' in caplog.text


def test_a_list_of_several_people_is_refused(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.mp4").touch()
    (table := tmp_path / "set.csv").write_text("path,label,person\na.mp4,a,p1\nb.mp4,b,p2\n")
    with pytest.raises(SentinelError, match="lists p1, p2"):
        shape_clips(table)
