import pytest

from sentinel.cli.track import track
from sentinel.errors import SentinelError


@pytest.fixture
def printed(capsys):
    def run(path, fps=None):
        track(path, fps)
        return [tuple(map(float, row.split(","))) for row in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def written(tmp_path):
    def write(*lines):
        path = tmp_path / "det.txt"
        path.write_text("\n".join(lines))
        return path

    return write


def test_detections_in_any_order_become_motchallenge_rows_from_the_first_frame(printed, written):
    path = written("2,-1,10,20,30,90,0.9,-1,-1,-1", "", "1, -1, 10, 20, 30, 90, 0.8")
    assert printed(path) == [
        (1, 1, 10, 20, 30, 90, 0.8, -1, -1, -1),
        (2, 1, 10, 20, 30, 90, 0.9, -1, -1, -1),
    ]


def test_the_rate_decides_how_far_someone_can_have_walked(printed, written):
    path = written("1,-1,10,20,30,90,0.9", "2,-1,90,20,30,90,0.9")
    assert [row[1] for row in printed(path, fps=1)] == [1, 1]
    assert [row[1] for row in printed(path, fps=30)] == [1, 2]


def test_a_brief_gap_is_bridged_and_a_vast_one_is_skipped(printed, written):
    path = written(*(f"{frame},-1,10,20,30,90,0.9" for frame in (1, 2, 3, 5, 900_000_000)))
    frames_and_ids = [row[:2] for row in printed(path, fps=5)]
    assert frames_and_ids == [*((frame, 1) for frame in range(1, 7)), (900_000_000, 2)]


def test_a_file_with_no_detections_gives_no_rows(printed, written):
    assert printed(written()) == []


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("2 -1 10 20 30 90 0.9", "1 of the 7"),
        ("2,-1,left,20,30,90,0.9", "'left'"),
        ("2,-1,10,20,30,nan,0.9", "'nan'"),
        ("2,-1,10,20,30,1e300,0.9", "'1e300'"),
        ("0,-1,10,20,30,90,0.9", "frame 0"),
        ("2.5,-1,10,20,30,90,0.9", "frame 2.5"),
        ("2,-1,10,20,-30,90,0.9", "negative width"),
    ],
)
def test_a_bad_row_is_named_by_its_line_before_anything_is_printed(written, capsys, line, problem):
    with pytest.raises(SentinelError, match=rf"Line 2 of .*det\.txt.*{problem}"):
        track(written("1,-1,10,20,30,90,0.9", line))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("name", ["absent.txt", "absent.mp4"])
def test_a_missing_file_is_named(tmp_path, name):
    with pytest.raises(SentinelError, match=name):
        track(tmp_path / name)


@pytest.mark.parametrize("fps", [0, -5, float("nan"), float("inf")])
def test_an_impossible_rate_is_refused(written, fps):
    with pytest.raises(SentinelError, match="--fps"):
        track(written(), fps)


def test_a_video_gives_rows_for_every_frame_and_not_only_those_detected(shared, printed):
    rows = printed(shared / "data/street/busy.mp4", fps=0.5)
    assert {row[0] for row in rows} == set(range(1, 264))
    assert len({row[:2] for row in rows}) == len(rows)
