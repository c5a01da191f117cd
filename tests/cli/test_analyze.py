import csv
import json
import os
import re

import pytest

from tests.support.clips import write_clip
from tests.support.command import sentinel
from tests.support.recordings import write_counter


def analyze(*arguments):
    with sentinel("analyze", *arguments) as command:
        return command.process.wait(900), command.out, command.log


def alert_times(out, source):
    records = map(json.loads, out.splitlines())
    return [r["time"] for r in records if (r["type"], r["source"]) == ("alert", str(source))]


@pytest.mark.parametrize("folder", ["real", "composed"])
def test_labelled_footage_gives_exactly_its_alerts_in_time(shared, folder):
    folder = shared / "data/signal" / folder
    with (folder / "labels.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if int(row.get("hand_px", 96)) >= 32]
    status, out, _ = analyze(*(folder / row["file"] for row in rows), "--json")
    assert status == 0
    for row in rows:
        people = row["fold_times"].split(";")[: int(row["alerts"])]
        expected = [float(person.split()[2]) for person in people]
        assert alert_times(out, folder / row["file"]) == pytest.approx(expected, abs=1), row


def test_streets_raise_no_alert(shared):
    status, out, _ = analyze(shared / "data/street")
    assert status == 0
    assert "0 alerts" in out
    assert "3 files read" in out
    assert out.count("with no gaps") == 3
    assert re.search(r"could not be read reliably: \d+ of \d+ \((9\d|100)%\)", out)


def test_json_has_the_documented_fields_and_a_bad_file_does_not_stop_the_rest(shared, tmp_path):
    broken = tmp_path / "notes [1].mp4"
    broken.write_text("not a video")
    status, out, log = analyze(
        broken, shared / "data/signal/real/three-folds-hand-only.mp4", "--json"
    )
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert f'"{broken}" is not a video' in log
    assert [record["type"] for record in records] == ["gesture"] * 3 + ["alert"]
    assert list(records[0]) == ["type", "source", "gesture", "track", "time", "box", "confidence"]


def test_the_table_shows_when_the_alert_came(shared):
    _, out, _ = analyze(shared / "data/signal/real/three-folds-hand-only.mp4")
    (row,) = (line.split() for line in out.splitlines() if "ALERT" in line)
    assert row[0].startswith("0:00:05")


def test_a_folder_without_videos_is_an_error_not_an_all_clear(tmp_path):
    (tmp_path / "empty").mkdir()
    status, out, log = analyze(tmp_path / "empty", write_clip(tmp_path / "clip.mp4"))
    assert status == 1
    assert "has no videos in it" in log
    assert "1 file read" in out
    assert f'wait 30 days in "{tmp_path / "data"}"' in log


def test_it_still_works_with_a_warning_when_the_data_folder_cannot_be_written(tmp_path):
    (tmp_path / "data").touch()
    clip = write_clip(tmp_path / "clip.mp4")
    status, out, log = analyze(clip, clip, "--json")
    assert (status, out) == (0, "")
    assert log.count("will not be on the Footage page") == 1


def test_it_can_leave_no_record_and_never_loads_the_database_libraries(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4")
    with sentinel("analyze", clip, "--no-record", PYTHONPROFILEIMPORTTIME="1") as command:
        assert command.process.wait(900) == 0
        assert " openvino" in command.log
        assert not re.search("sqlalchemy|alembic|flask", command.log)
    assert not (tmp_path / "data").exists()


def test_pictures_that_damage_has_smeared_do_not_pass_for_an_all_clear(shared):
    _, out, _ = analyze(shared / "data/containers/raw_test.264")
    assert re.search(r"Damage smeared 0:00:0[5-9]", out)


def test_a_batch_of_odd_names_and_bad_files_gives_a_line_for_each_fault(tmp_path):
    names = ["Entrée 12:30.MP4", "rtsp:[b]大门 100%d.Mkv", os.fsdecode(b"latin-\xe9.mp4")]
    for name in names:
        write_clip(tmp_path / "clip.mp4").rename(tmp_path / name)
    (tmp_path / "A empty.mp4").touch()
    (tmp_path / "B page.mp4").write_text("<html>" * 99)
    cut = write_counter(tmp_path / "C cut.mkv", 4)
    os.truncate(cut, cut.stat().st_size // 2)
    # As when Windows sends the output to a file.
    with sentinel("analyze", tmp_path, "--no-record", PYTHONIOENCODING="ascii") as command:
        assert command.process.wait(900) == 1
        out, log = command.out, command.log
    empty, page, short = (line for line in log.splitlines() if not line.startswith("Warning"))
    assert 'A empty.mp4" is empty' in empty
    assert 'B page.mp4" is not a video' in page
    assert re.search(r'C cut.mkv" is cut short: it ends at [12]\.\d s', short)
    assert "e 12:30.MP4" in out
    assert "rtsp:[b]" in out
    assert "3 files read to the end. 3 could not" in out
