"""Simulated detections of someone standing and signalling while others cross in front."""

from collections.abc import Iterator

import numpy as np

from sentinel.detection.people import Detection
from sentinel.geometry import Box
from sentinel.tracking.tracker import Tracker
from sentinel.video.frame import Frame

STANDER = 0
_HEIGHT_PX = 100
_PICTURE = Box(0, 0, 640, 240)


def painted(dressed) -> Frame:
    """A grey picture with each (box, colours from top to bottom) drawn over those before."""
    image = np.full((_PICTURE.y2, _PICTURE.x2, 3), 120, np.uint8)
    for box, colours in dressed:
        x1, y1, x2, y2 = (max(round(edge), 0) for edge in box)
        for part, colour in zip(
            np.array_split(image[y1:y2, x1:x2], len(colours)), colours, strict=True
        ):
            part[:] = colour
    return Frame.from_rgb(0, image)


def crossing(seed: int, step_s: float) -> Iterator[tuple[float, dict[int, Detection], Frame]]:
    """Twelve seconds, unevenly sampled. Three people pass; one may pause before the stander."""
    random = np.random.default_rng(seed)
    clothes = random.uniform(40, 200, (4, 2, 1)) + random.normal(0, 18, (4, 2, 3))
    heights = _HEIGHT_PX * np.sort(random.uniform(1, 1.35, 3))
    speeds = heights * random.uniform(0.5, 1, 3) * random.choice([-1, 1], 3)
    arrivals_s, pauses_s = random.uniform(3, 8, 3), [0, 0, random.choice([0, 1, 2])]
    time_s = 0.0
    while time_s < 12:
        arm = _HEIGHT_PX * 0.2 * (time_s % 5 > 2)
        boxes = [Box(302, 60 - arm, 338 + arm, 60 + _HEIGHT_PX)]
        for height, speed, arrival_s, pause_s in zip(
            heights, speeds, arrivals_s, pauses_s, strict=True
        ):
            walked_s = time_s - arrival_s - np.clip(time_s - arrival_s, 0, pause_s)
            boxes.append(Box.centred(320 + speed * walked_s, 10 + height, 0.4 * height, height))
        lit = (clothes * random.normal(1, 0.05)).clip(0, 255)
        yield time_s, dict(_detect(boxes, random)), painted(zip(boxes, lit, strict=True))
        time_s += step_s * random.uniform(0.7, 1.3)


def _detect(boxes, random):
    for person, box in enumerate(boxes):
        hidden = max((box.intersection(b).area / box.area for b in boxes[person + 1 :]), default=0)
        if _PICTURE.contains(*box.centre) and hidden < 0.6 and random.random() > 0.05:
            edges = np.array(box) + random.standard_t(5, 4) * 0.02 * box.height
            score = random.uniform(0.35, 0.6) * (1 - hidden)
            yield person, Detection(Box(*edges.tolist()), score)


def stander_outcomes(scenes: int, step_s: float, *, appearance: bool, first_seed=0):
    """In how many scenes the stander keeps one id, and in how many someone else gets it."""
    kept = stolen = 0
    for seed in range(first_seed, first_seed + scenes):
        tracker, given = Tracker(), []
        for time_s, found, frame in crossing(seed, step_s):
            people = {detection: person for person, detection in found.items()}
            tracks = tracker.update(time_s, list(people), frame if appearance else None)
            given += [(people[track.detection], track.id) for track in tracks]
        own = [track for person, track in given if person == STANDER]
        kept += len(set(own)) == 1
        stolen += any(person != STANDER and track == own[0] for person, track in given)
    return kept, stolen
