from pathlib import Path

import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.rules.cross_validation import Evidence, Pair
from sentinel.simulation.recording import film_once
from sentinel.training.data.clip import Clip
from sentinel.training.evaluation.joint import Outcome, find_enrolments, list_trials
from sentinel.training.evaluation.joint_report import JointReport
from tests.support.pilots import coded, enrolled, scene_of


def outcome(label, seen, *sent, has_hovered=False):
    """g1 and a1 are the runners-up to whatever is `seen`."""
    evidence = seen and Evidence(*(0.8 * np.eye(6)[it] + 0.2 * np.eye(6)[0] for it in seen))
    return Outcome(Clip(label, "ana", Path("ana_1.mp4")), evidence, sent, has_hovered, False)


def test_evaluate_reports_each_part_their_combination_and_cross_validation(shared, run, tmp_path):
    enrolled(tmp_path / "people")
    film_once(coded("g3a3"), tmp_path / "clips/g3a3/Ana_1.mp4")
    film_once(coded("g1a1"), tmp_path / "clips/g1a5/Ana_1.mp4")
    film_once(scene_of("shrug"), tmp_path / "clips/none/Ana_1.mp4")
    page = tmp_path / "report.html"
    output = run(
        "evaluate", tmp_path / "clips", "--enrolment", tmp_path / "people", "--report", page
    )
    rows = {line[:17].strip(): line[17:].split()[:5] for line in output.splitlines()}
    half = ["1", "1", "0", "0", "50.0%"]
    assert rows["Hand shape alone"] == ["2", "0", "0", "0", "100.0%"]
    assert rows["Action alone"] == rows["Plain combination"] == rows["Cross-validation"] == half
    assert rows["Commands sent"] == half
    assert "Other movements: of 1, 0 gave a command" in output
    assert page.read_text().count("<img") == 5


def test_hovers_and_wrong_commands_are_counted_apart_and_neither_is_right():
    report = JointReport(
        [
            outcome("g1a1", Pair(0, 0), "g1a1"),
            outcome("g1a1", Pair(0, 1), "g1a1"),
            outcome("g1a1", Pair(1, 0), has_hovered=True),
            outcome("g1a1", Pair(1, 1), "g2a2"),
            outcome("g1a1", None),
            outcome("g1a2", Pair(0, 1), "g1a1"),
        ]
    )
    assert [row[:6] for row in report.table()[1:]] == [
        ["Action alone", "2", "2", "0", "1", "40.0%"],
        ["Hand shape alone", "2", "2", "0", "1", "40.0%"],
        ["Plain combination", "1", "3", "0", "1", "20.0%"],
        ["Cross-validation", "3", "1", "0", "1", "60.0%"],
        ["Commands sent", "2", "1", "1", "1", "40.0%"],
    ]
    findings = " ".join(report.findings())
    assert "Only the action was misread in 1: 1 right" in findings
    assert "Pairs that are no code: of 1, 1 gave a command" in findings


def test_a_class_that_is_no_pair_and_a_person_without_an_enrolment_are_refused(tmp_path):
    (tmp_path / "fly_up").mkdir()
    (tmp_path / "fly_up/ana_1.mp4").touch()
    with pytest.raises(SentinelError, match='"fly_up" is no joint command'):
        list_trials([tmp_path], ())
    with pytest.raises(SentinelError, match='no enrolment of "ana"'):
        find_enrolments(tmp_path, [outcome("g1a1", None).clip])
