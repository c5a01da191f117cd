import numpy as np
import pytest

from sentinel.detection.people import Joint
from sentinel.errors import SentinelError
from sentinel.simulation.actor import Bone
from sentinel.simulation.arms.everyday import EVERYDAY
from sentinel.simulation.arms.operators import ACTIONS, LENSES, operator
from sentinel.simulation.arms.scenes import arm_look_alikes, waving
from sentinel.simulation.arms.waves import STYLES
from sentinel.simulation.hand import THUMB_TIP

WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


def keypoints(scene, time_s):
    return scene.truth(time_s)[0].keypoints


def hands_overhead(scene, time_s):
    points = keypoints(scene, time_s)
    return points[WRISTS, 1] < points[Joint.NOSE, 1]


@pytest.mark.parametrize("style", STYLES)
def test_three_waves_go_overhead_within_ten_seconds(style):
    scene = waving(1, style=style, turn_deg=0)
    first, _, last = scene.waves
    assert last.end_s - first.start_s < 10
    assert not hands_overhead(scene, 0).any()
    assert not hands_overhead(scene, scene.duration_s).any()
    for wave in scene.waves:
        assert hands_overhead(scene, wave.peak_s).all()
        left, right = keypoints(scene, wave.peak_s)[WRISTS, 0]
        left_after, right_after = keypoints(scene, wave.end_s)[WRISTS, 0]
        assert left - right < left_after - right_after or wave is last
        assert left < right or "crossed" not in style


@pytest.mark.parametrize("seed", range(4))
def test_a_waver_is_as_tall_as_asked(seed):
    scene = waving(seed, 80)
    assert (scene.width, scene.height) == (1920, 1080)
    assert scene.truth(0)[0].box.height == pytest.approx(80, rel=0.1)


@pytest.mark.parametrize("kind", EVERYDAY)
def test_no_look_alike_lifts_both_hands_overhead_three_times_in_ten_seconds(kind):
    scene = arm_look_alikes(2, duration_s=10, kind=kind)
    overhead = [hands_overhead(scene, time_s).all() for time_s in np.arange(0, 10, 0.25)]
    assert not scene.waves
    assert (np.diff(np.array(overhead, int)) > 0).sum() < 3


@pytest.mark.parametrize("action", [name for name in ACTIONS if name != "no_person"])
def test_arms_keep_their_length_and_never_jump(action):
    scene = operator(5000, action, start_s=0.2, duration_s=2)
    [actor] = scene.actors
    joints = np.array([actor.posture(time_s).skeleton for time_s in np.arange(0, 3, 0.05)])
    bones = joints[:, Bone.ELBOW : Bone.HIP] - joints[:, Bone.SHOULDER : Bone.WRIST]
    assert np.ptp(np.linalg.norm(bones, axis=2), axis=0).max() < 0.005
    assert np.linalg.norm(np.diff(joints, axis=0), axis=2).max() < 0.3


@pytest.mark.parametrize(("action", "side"), [("detecting_fire", 0), ("finding_survivors", 1)])
def test_the_circling_hand_says_which_command_it_is(action, side):
    heights = -keypoints(operator(5001, action), 1)[WRISTS, 1]
    assert heights.argmax() == side


@pytest.mark.parametrize(("action", "sign"), [("ok_to_go", 1), ("evacuate", -1)])
def test_thumbs_point_up_or_down(action, sign):
    for person in range(5000, 5005):
        hands = operator(person, action).actors[0].posture(1).hands
        assert (sign * (hands[:, THUMB_TIP, 1] - hands[:, 5, 1]) > 0.03).all()


@pytest.mark.parametrize("lens", LENSES.values())
def test_an_operator_stays_in_view(lens):
    for person in range(5000, 5010):
        for action in ("walking", "finding_survivors", "mapping"):
            scene = operator(person, action, lens=lens)
            for time_s in (0, scene.duration_s):
                points = keypoints(scene, time_s)[: Joint.LEFT_ELBOW]
                assert ((points > 0) & (points < lens.size)).all()


def test_a_condition_changes_the_picture_but_not_the_movement():
    clear, harsh = (operator(5002, "mapping", name) for name in ("clear", "smoke_and_gear"))
    assert np.array_equal(keypoints(clear, 1), keypoints(harsh, 1))
    assert np.array_equal(harsh.render(1), operator(5002, "mapping", "smoke_and_gear").render(1))
    assert not np.array_equal(clear.render(1), harsh.render(1))


@pytest.mark.parametrize(
    "make",
    [
        lambda: operator(1, "juggling"),
        lambda: operator(1, "mapping", "juggling"),
        lambda: waving(1, style="juggling"),
        lambda: arm_look_alikes(1, kind="juggling"),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(make):
    with pytest.raises(SentinelError, match=r"juggling.*Use one of"):
        make()
