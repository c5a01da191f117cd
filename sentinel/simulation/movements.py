"""The Signal for Help, and everyday movements that could be taken for it."""

import math
from collections.abc import Callable

from numpy.random import Generator

from sentinel.errors import SentinelError
from sentinel.simulation.choreography import Fold, Movement, Script

# Three folds, from the start of the first to the end of the third, fit the default rule's window.
_THREE_FOLDS_S = 9.3
_FISTS = ("fist_thumb_over", "fist_thumb_over", "fist_thumb_beside", "fist_thumb_out")
_SHAPES = ("ok", "pinch", "two", "three_with_thumb", "horns", "phone", "ell", "claw", "point")


def signal(
    rng: Generator,
    *,
    folds: int = 3,
    fold_s: float | None = None,
    pause_s: float | None = None,
    reopens: bool | None = None,
    lead_s: float | None = None,
) -> Movement:
    """Palm out, thumb tucked, fingers folded over it. What is not given is drawn at random.

    `fold_s` is how long the fingers take to close, and `pause_s` about how long each pose is held.
    Someone who `reopens` takes the thumb out between folds. `lead_s` passes before the first tuck.
    """
    if fold_s is None:
        fold_s = _between(rng, 0.1, 2.0) if rng.random() < 0.4 else _between(rng, 0.18, 0.7)
    pause_s = _between(rng, 0.12, 0.7) if pause_s is None else pause_s
    reopens = rng.random() < 0.65 if reopens is None else reopens
    palm = "open" if rng.random() < 0.75 else "flat"
    script = Script(rng, palm)
    script.hold(rng.uniform(0.2, 0.8) if lead_s is None else lead_s)

    made = []
    travel_s = min(max(fold_s, 0.14), 0.6)
    for index in range(folds):
        tuck_s, open_s = travel_s * rng.uniform(0.7, 1.2, 2)
        tucked_s, closed_s, palm_s = pause_s * rng.uniform([0.5, 0.7, 0.2], [1.2, 1.4, 1.0])
        gap_s = tuck_s + open_s + tucked_s + closed_s + palm_s
        hurry = min(1.0, max(_THREE_FOLDS_S - 3 * 1.1 * fold_s, 1.0) / 2 / gap_s)
        if reopens or index == 0:
            script.move(tuck_s * hurry, "tucked")
        script.hold(tucked_s * hurry)
        start_s = script.now_s
        script.move(min(max(fold_s * rng.uniform(0.9, 1.1), 0.1), max(fold_s, 2.0)), "folded")
        shut_s = script.now_s
        script.hold(closed_s * hurry)
        made.append(Fold(start_s, shut_s, script.now_s))
        if reopens:
            script.move(open_s * hurry, palm, thumb_lag=rng.uniform(0.2, 0.55))
        else:
            script.move(open_s * hurry, "tucked")
        script.hold(palm_s * hurry)
    return script.finish("signal", script.now_s + 0.2, tuple(made))


def look_alike(rng: Generator, duration_s: float, kind: str | None = None) -> Movement:
    """A movement from `LOOK_ALIKES`, repeated with variations for `duration_s`."""
    kind = _pick(rng, *LOOK_ALIKES) if kind is None else kind
    if kind not in LOOK_ALIKES:
        raise SentinelError(f'"{kind}" is not a look-alike. Use one of: {", ".join(LOOK_ALIKES)}.')
    first_poses, bout = LOOK_ALIKES[kind]
    script = Script(rng, _pick(rng, *first_poses))
    script.hold(rng.uniform(0, 0.5))
    while script.now_s < duration_s:
        bout(script, rng)
    return script.finish(kind, duration_s)


def _between(rng: Generator, low: float, high: float) -> float:
    """Log-uniform, as tempos are."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _pick(rng: Generator, *names: str) -> str:
    return names[rng.integers(len(names))]


def _close_and_open(script: Script, closed: str, opened: str, step_s: float, rest_s: float) -> None:
    """The thumb closes with or after the fingers and opens ahead of them, so it is never under."""
    rng = script.rng
    lag = rng.uniform(0.15, 0.6)
    for _ in range(rng.integers(2, 6)):
        script.move(step_s * rng.uniform(0.85, 1.15), closed, thumb_lag=lag)
        script.hold(rest_s * rng.uniform(0.6, 1.4))
        script.move(step_s * rng.uniform(0.85, 1.15), opened, thumb_lag=-lag / 2)
        script.hold(rest_s * rng.uniform(0.6, 1.4))


def _wave(script: Script, rng: Generator) -> None:
    swing_s, roll, reach = rng.uniform(0.16, 0.4), rng.uniform(10, 32), rng.uniform(0.05, 0.45)
    for side in (1, -1) * rng.integers(2, 6):
        script.move(swing_s, turn=(0, 0, roll * side), shift=(-reach * side, 0, 0))
    script.move(swing_s, turn=(0, 0, 0), shift=(0, 0, 0))
    script.hold(rng.uniform(0, 0.8))


def _open_and_fist(script: Script, rng: Generator) -> None:
    step_s, rest_s = _between(rng, 0.12, 1.2), _between(rng, 0.08, 0.8)
    _close_and_open(script, _pick(rng, *_FISTS), "open", step_s, rest_s)


def _finger_flap(script: Script, rng: Generator) -> None:
    closed = _pick(rng, "flapped", "flapped", "fist_thumb_out")
    _close_and_open(script, closed, "open", rng.uniform(0.12, 0.35), rng.uniform(0, 0.1))


def _beckon(script: Script, rng: Generator) -> None:
    script.move(0.4, turn=(-rng.uniform(10, 50), rng.uniform(130, 190), 0))
    closed, opened = ("hook", "point") if rng.random() < 0.25 else ("fist_thumb_out", "open")
    _close_and_open(script, closed, opened, rng.uniform(0.18, 0.45), rng.uniform(0, 0.15))


def _count(script: Script, rng: Generator) -> None:
    # Upwards only: counting down through four to a fist is the signal itself.
    from_index = ("point", "two", "three", "tucked", "open")
    from_thumb = ("thumbs_up", "ell", "three_with_thumb", "open")
    beat_s = rng.uniform(0.15, 0.7)
    for pose in from_index if rng.random() < 0.65 else from_thumb:
        script.move(rng.uniform(0.15, 0.3), pose)
        script.hold(beat_s)
    script.move(rng.uniform(0.25, 0.5), "fist_thumb_over", thumb_lag=0.5)
    script.hold(beat_s)


def _held_tuck(script: Script, rng: Generator) -> None:
    script.move(rng.uniform(0.2, 0.6), "tucked")
    for _ in range(rng.integers(2, 6)):
        _gesticulate(script, rng.uniform(0.5, 1.2), None, 0.35)
    script.move(rng.uniform(0.2, 0.6), "open")
    script.hold(rng.uniform(0.2, 1.0))


def _thumb_tucks(script: Script, rng: Generator) -> None:
    step_s, rest_s = _between(rng, 0.15, 0.7), _between(rng, 0.1, 0.8)
    for pose in ("tucked", _pick(rng, "open", "flat")) * 3:
        script.move(step_s, pose)
        script.hold(rest_s * rng.uniform(0.6, 1.4))


def _point(script: Script, rng: Generator) -> None:
    pitch, yaw, roll = rng.uniform([0, -60, -40], [70, 60, 40])
    script.move(rng.uniform(0.3, 0.6), "point", turn=(pitch, yaw, roll), thumb_lag=0.4)
    for reach in (0.3, 0.0) * rng.integers(1, 4):
        script.move(rng.uniform(0.15, 0.4), shift=(0, 0, reach))
    script.hold(rng.uniform(0.2, 1.2))
    script.move(0.4, _pick(rng, "relaxed", "point", "open"), thumb_lag=-0.2)


def _thumbs_up(script: Script, rng: Generator) -> None:
    turn = (rng.uniform(0, 30), rng.uniform(20, 110), rng.uniform(45, 80))
    script.move(rng.uniform(0.25, 0.6), "thumbs_up", turn=turn)
    script.hold(rng.uniform(0.6, 2.0))
    script.move(rng.uniform(0.3, 0.6), _pick(rng, "relaxed", "open"), turn=(0, 0, 0))
    script.hold(rng.uniform(0.1, 0.8))


def _grab(script: Script, rng: Generator) -> None:
    pitch, yaw = rng.uniform([0, -20], [55, 70])
    script.move(rng.uniform(0.3, 0.8), "open", turn=(pitch, yaw, 0), shift=(0, 0.1, 0.5))
    grip = _pick(rng, "claw", "cupped", "pinch", "fist_thumb_over")
    script.move(_between(rng, 0.15, 0.6), grip, thumb_lag=0.3)
    script.move(rng.uniform(0.3, 0.8), shift=(0, -0.2, 0))
    script.hold(rng.uniform(0, 0.6))
    script.move(0.3, "relaxed", thumb_lag=-0.25)


def _talking_hand(script: Script, rng: Generator) -> None:
    script.move(0.4, turn=(rng.uniform(0, 25), rng.uniform(0, 80), 0))
    _close_and_open(script, "beak", "relaxed", rng.uniform(0.1, 0.25), rng.uniform(0, 0.1))


def _fist_pump(script: Script, rng: Generator) -> None:
    beat_s, height = rng.uniform(0.15, 0.35), rng.uniform(0.2, 0.6)
    for side in (1, -1) * rng.integers(2, 5):
        script.move(beat_s, turn=(10 * side, 30, 0), shift=(0, height * side / 2, 0))
    script.hold(rng.uniform(0, 0.8))


def _gesticulate(script: Script, duration_s: float, pose: str | None, vigour: float) -> None:
    pitch, yaw, roll = vigour * script.rng.uniform([-25, -30, -30], [45, 100, 30])
    x, y, z = vigour * script.rng.uniform(-0.35, 0.35, 3)
    script.move(duration_s, pose, turn=(pitch, yaw, roll), shift=(x, y, z))


def _explain(script: Script, rng: Generator) -> None:
    _gesticulate(script, rng.uniform(0.25, 0.8), _pick(rng, "open", "flat", "relaxed", "cupped"), 1)
    script.hold(rng.uniform(0, 0.4))


def _shapes(script: Script, rng: Generator) -> None:
    script.move(rng.uniform(0.2, 0.5), _pick(rng, *_SHAPES), thumb_lag=0.3)
    script.hold(rng.uniform(0.2, 1.2))
    script.move(rng.uniform(0.2, 0.5), _pick(rng, "open", "relaxed"), thumb_lag=-0.2)


def _fidget(script: Script, rng: Generator) -> None:
    pose = _pick(rng, "relaxed", "claw", "cupped", "pinch", "flat", "fist_thumb_beside")
    _gesticulate(script, _between(rng, 0.15, 0.9), pose, 0.5)
    script.hold(rng.uniform(0, 0.6))


def _idle(script: Script, rng: Generator) -> None:
    _gesticulate(script, rng.uniform(1, 3), None, 0.3)


# The poses that each may start in, and one bout of it.
LOOK_ALIKES: dict[str, tuple[tuple[str, ...], Callable[[Script, Generator], None]]] = {
    "wave": (("open", "open", "flat"), _wave),
    "open_and_fist": (("open",), _open_and_fist),
    "finger_flap": (("open",), _finger_flap),
    "beckon": (("relaxed",), _beckon),
    "count": (("fist_thumb_over",), _count),
    "held_tuck": (("open", "tucked"), _held_tuck),
    "thumb_tucks": (("open", "flat"), _thumb_tucks),
    "point": (("relaxed", "point"), _point),
    "thumbs_up": (("relaxed", "open"), _thumbs_up),
    "grab": (("relaxed",), _grab),
    "talking_hand": (("relaxed",), _talking_hand),
    "fist_pump": (("fist_thumb_over", "fist_thumb_beside"), _fist_pump),
    "explain": (("relaxed", "open"), _explain),
    "shapes": (("relaxed", "open"), _shapes),
    "fidget": (("relaxed",), _fidget),
    "idle": (("relaxed", "relaxed", "open", "flat", "cupped", "fist_thumb_over"), _idle),
}
