import numpy as np

from sentinel.geometry import Box
from sentinel.hands.body import Arm, Body
from sentinel.hands.search import HandSearch

PICTURE = Box(0, 0, 1920, 1080)


def person(x):
    """With forearms level, as a detector often reports a small person's raised hand."""
    arm = Arm("right", np.array([x + 20.0, 450]), np.array([1.0, 0]), np.array([x + 20.0, 550]))
    return Body(Box(x, 300, x + 120, 670), 40, (arm,), has_shoulders=True)


PEOPLE = {number: person(180 * number) for number in range(10)}


def looked_at_in_two_rounds(motion):
    search = HandSearch()
    looks = [
        look for time_s in (0, 0.67) for look in search.plan(time_s, PICTURE, PEOPLE, motion, [])
    ]
    return {look.key[0] for look in looks if look.key[1:] == ("wrists",)}


def test_everyone_who_stands_and_stirs_gets_a_look():
    fingers = [Box.centred(body.box.x1 + 25, 420, 30, 30) for body in PEOPLE.values()]
    assert looked_at_in_two_rounds(fingers) == set(PEOPLE)


def test_walkers_take_turns():
    assert len(looked_at_in_two_rounds([body.box for body in PEOPLE.values()])) == 4
