"""One simulated operator of joint commands, whom no model has seen."""

from sentinel.config.joint import ACTIONS
from sentinel.config.recognition import Recognition
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.simulation.arms.operators import Lens
from sentinel.simulation.arms.pilot import ORANGE, SHAPE_ALONE, pilot
from sentinel.simulation.recording import film_once
from sentinel.training.enrolment.clips import shape_clips
from sentinel.training.enrolment.run import enrol, save

PERSON = 5250


def scene_of(action, **options):
    usual = {"sloppiness": 0.5, "start_s": 0.5, "duration_s": 3, "fps": 5}
    view = {"distance_m": (3, 3.3), "lens": Lens((640, 480), 45)}
    return pilot(PERSON, action, **usual | view | options)


def coded(code, **options):
    return scene_of(ACTIONS[int(code[3]) - 1], shape=SHAPES[int(code[1]) - 1], **options)


def enrolled(folder):
    for shape in SHAPES:
        held = scene_of(SHAPE_ALONE, shape=shape, start_s=None, duration_s=1.4)
        film_once(held, folder / "shapes" / f"{shape}.mp4")
    enrolment, _ = enrol(shape_clips(folder / "shapes"), ORANGE, Recognition(), folder)
    save(enrolment, folder / "ana.json")
    return folder / "ana.json"
