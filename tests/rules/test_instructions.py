from itertools import permutations

import pytest

from sentinel.commands import HOVER, Direction, Limits, Step, Task
from sentinel.config.commands import Commands
from sentinel.rules.composer import SETTLE_S, Sign, Wanted
from sentinel.rules.instructions import AFRESH_S, Instructions

LEFT, AWAY = Direction(270, "camera"), Direction(0, "camera")
SQUARE = Limits.of("square")
FOUR = ["mapping", LEFT, 3, "come_to_me"]


class Operator:
    """Gives a sign every four seconds, as the commander would pass it on."""

    def __init__(self, limits=SQUARE, **settings):
        self.instructions = Instructions(Commands.model_validate({"tasks": True} | settings))
        self.limits, self.now_s, self.sent = limits, 0.0, []

    def signs(self, *values):
        for value in values:
            self.rests(1)
            self.now_s += 3
            wanted = self.instructions.wanted
            kinds = {str: value in wanted.gestures, int: wanted.number, Direction: wanted.direction}
            if kinds[type(value)]:
                self.sent.append(self.instructions.give(Sign(value), self.now_s, self.limits))
            else:
                self.instructions.note_unread()
        return self

    def rests(self, seconds=SETTLE_S):
        self.now_s += seconds
        self.sent.append(self.instructions.due(self.now_s, seconds, self.limits))
        return list(filter(None, self.sent))

    @property
    def prompt(self):
        return self.instructions.prompt(self.limits)


def test_the_parts_may_come_in_any_order():
    parts = [["mapping"], [LEFT], [3], ["move_away", AWAY], ["lost_connection", 2]]
    for order in permutations(parts):
        (command,) = Operator().signs(*(sign for part in order for sign in part)).rests()
        assert command.task == Task(Step("map_area"), LEFT, 30, Step("move_on", AWAY), 120)
        assert (command.name, command.limits) == ("map_area", SQUARE)


@pytest.mark.parametrize("left_out", FOUR)
def test_an_incomplete_task_is_never_sent_and_times_out(left_out):
    operator = Operator().signs(*(sign for sign in FOUR if sign != left_out))
    assert operator.rests() == []
    assert len(operator.prompt.waiting_for) == 1
    assert operator.rests(15) == []
    assert operator.prompt.given == ()
    assert "nothing was understood for 15 s" in operator.prompt.refusal
    assert operator.rests(AFRESH_S) == operator.signs(left_out).rests() == []


def test_a_whole_task_waits_for_the_arms_to_rest():
    operator = Operator().signs(*FOUR)
    assert operator.rests(SETTLE_S / 2) == []
    assert operator.prompt.waiting_for == ("the arms to rest",)
    assert len(operator.rests()) == len(operator.rests()) == 1


def test_one_task_may_follow_another_at_once():
    operator = Operator().signs(*FOUR)
    operator.rests()
    assert len(operator.signs(*FOUR).rests()) == 2


def test_only_what_is_missing_is_wanted():
    operator = Operator().signs("mapping", 3, "move_away")
    assert operator.instructions.wanted == Wanted(frozenset({"evacuate"}), direction=True)
    assert operator.prompt.given == (("task", "map area"), ("distance", "30 m"))
    assert operator.prompt.waiting_for == ("a direction for “move on”",)
    wanted = operator.signs(AWAY, LEFT).instructions.wanted
    assert wanted == Wanted(frozenset({"evacuate", "lost_connection"}))


def test_a_following_gesture_may_be_a_choice():
    fetch = {"name": "fetch", "then": {"fetch_ax": "ax", "fetch_shovel": "shovel"}}
    operator = Operator(tasks={"task": {"ok_to_go": fetch}})
    (command,) = operator.signs("ok_to_go", "fetch_ax", *FOUR[1:]).rests()
    assert command.task.task == Step("fetch", "ax")


@pytest.mark.parametrize("place", range(5))
def test_a_task_whose_time_limit_was_not_understood_is_not_sent_without_it(place):
    operator = Operator().signs(*FOUR[:place], "not_understood", 2, *FOUR[place:])
    assert operator.rests() == []
    assert operator.prompt.waiting_for == ("the arms to rest for 4 s",)
    operator.rests(AFRESH_S)
    assert operator.signs(*FOUR).rests()[0].task.distance_m == 30


def test_the_operator_can_cancel_to_the_last():
    operator = Operator().signs(*FOUR, "evacuate")
    assert operator.rests() == []
    assert operator.prompt.refusal == "The operator cancelled the task."


@pytest.mark.parametrize(
    ("scene", "signs", "refusal"),
    [
        ("square", ["mapping", LEFT, 6, "come_to_me"], "60 m is beyond the fence, at 50 m."),
        ("water", ["mapping", LEFT, 5, "operation_finished"], "not allowed on water"),
        (None, ["mapping", LEFT, 5, "operation_finished"], "while the scene is unknown"),
        ("indoor", [*FOUR, "lost_connection", 2], "30 m cannot be covered in 20 s"),
    ],
)
def test_the_implausible_is_refused_with_its_reason(scene, signs, refusal):
    operator = Operator(Limits.of(scene), fence={"radius_m": 50}, tasks={"seconds_per_finger": 10})
    assert operator.signs(*signs).rests() == []
    assert refusal in operator.prompt.refusal


def test_a_single_command_goes_at_once_and_ends_the_task_under_way():
    operator = Operator(single={"freeze": HOVER}).signs(*FOUR, "freeze")
    assert [command.name for command in operator.rests()] == [HOVER]


def test_a_single_command_to_land_obeys_the_scene():
    operator = Operator(Limits.of("water"), tasks=False, single={"freeze": "land"})
    assert operator.signs("freeze").rests() == []


def test_an_unknown_scene_has_the_least_of_each_limit():
    assert Limits.of(None) == Limits("unknown", 1, 0.25, 2, may_land=False)
