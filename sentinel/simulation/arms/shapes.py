"""The six hand shapes of joint commands, each held still beside the shoulder."""

from numpy.random import Generator

from sentinel.simulation.arms.script import DOWN, FORWARD, IN, OUT, UP, Arm, within

# The forearm goes most of the way that the fingers point, since a wrist bends little sideways.
_UPRIGHT = (0.36, 1.33, 0.14), (0.46, 1.45, 0.24)
_LEVEL = (0.56, 1.26, 0.08), (0.63, 1.35, 0.16)
_ELBOW = (0.25, -1.0, -0.1)
_HELD = {
    "paper": (_UPRIGHT, "spread", FORWARD, UP),
    "horizontal_palm": (_LEVEL, "flat", FORWARD, OUT),
    "horizontal_knife": (_LEVEL, "flat", DOWN, OUT),
    "rock": (_UPRIGHT, "fist_thumb_over", FORWARD, UP),
    "vertical_knife": (_UPRIGHT, "flat", IN, UP),
    "vertical_palm": (_UPRIGHT, "flat", FORWARD, UP),
}


def shown(name: str, rng: Generator) -> Arm:
    """A palm faces the viewer, and a knife shows its edge."""
    place, hand, palm, fingers = _HELD[name]
    return Arm(within(rng, *place), hand, palm, fingers, _ELBOW)
