"""Finger counting: real hands near and far, and the same painted as gloves."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from benchmarks.hand_shapes.clips import Hold
from benchmarks.hand_shapes.tally import Tally
from sentinel.bodies.gloves import Colour
from sentinel.bodies.wrists import WristReader
from sentinel.config.gloves import colour_of
from sentinel.geometry import Floats, pointing
from sentinel.gestures.shapes.outline import HAND_PX, skin_outline
from sentinel.hands.fingers import count_fingers
from sentinel.hands.pose import WRIST, HandPose
from sentinel.perception import Perception
from sentinel.training.enrolment.reading import close_up_hand, close_up_hands
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

_FAR_PX, _JPEG_QUALITY = 35, 75
_FAR = {
    "Real, shrunk to 35 px": ("none", False),
    "Painted orange, 35 px": ("orange", True),
    "Painted blue, 35 px": ("blue", True),
    "Painted orange, not shown as skin": ("orange", False),
    "Painted blue, not shown as skin": ("blue", False),
}

Wrist = tuple[Frame, Floats, Floats, float]
"""A frame, the wrist and elbow in it, and the hand's length."""


def on_real_hands(holds: Iterable[Hold], models: Perception, tally: Tally) -> None:
    for hold in holds:
        frames = [EnhancedFrame(frame.copy()) for frame in hold.clip.frames()]
        poses = [close_up_hand(frame, models.palms, models.landmarks) for frame in frames]
        tally.add("Real, close up", hold.fingers, [it and count_fingers(it) for it in poses])
        for condition, (gloves, skinned) in _FAR.items():
            colour = colour_of(gloves)
            far = (_from_afar(*seen, colour) for seen in zip(frames, poses, strict=True))
            tally.add(
                condition, hold.fingers, list(_counts(far, models, colour if skinned else None))
            )


def on_two_hands(holds: Iterable[Hold], models: Perception, tally: Tally) -> None:
    """As in a command, there is no number unless both hands are read."""
    for hold in holds:
        answers = []
        for frame in map(EnhancedFrame, hold.clip.frames()):
            each = map(count_fingers, close_up_hands(frame, models.palms, models.landmarks, 2))
            read = [count for count in each if count is not None]
            answers.append(sum(read) if len(read) == 2 else None)
        tally.add("Real, two hands, close up", hold.fingers, answers)


def _counts(
    wrists: Iterable[Wrist | None], models: Perception, colour: Colour | None
) -> Iterator[int | None]:
    reader, pose = WristReader(models.palms, models.landmarks, colour), None
    for seen in wrists:
        if seen:
            frame, wrist, elbow, hand_px = seen
            pose = reader.hand(EnhancedFrame(frame), wrist, elbow, hand_px, pose)
        yield count_fingers(pose) if seen and pose else None


def _from_afar(frame: Frame, pose: HandPose | None, colour: Colour | None) -> Wrist | None:
    """The paint keeps the hand's shading and creases, which a real glove would partly hide."""
    if not pose or not (outline := skin_outline(frame, pose)):
        return None
    square, side = outline.square, len(outline.mask)
    image = frame.crop(square, side, side)
    if colour:
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        shade = np.minimum(grey / np.percentile(grey[outline.mask > 0], 90), 1)[..., None]
        cover = cv2.GaussianBlur(outline.mask, (0, 0), 0.7)[..., None] / 255
        image = (image * (1 - cover) + cover * shade * colour).astype(np.uint8)
    px = round(side * _FAR_PX / HAND_PX)
    small = cv2.resize(image[..., ::-1], (px, px), interpolation=cv2.INTER_AREA)
    packed = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
    far = Frame.from_rgb(0, np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB), np.uint8))
    wrist = ((pose.points[WRIST] - (square.x, square.y)) / square.width + 0.5) * px
    return far, wrist, wrist - _FAR_PX * pointing(pose.angle), _FAR_PX
