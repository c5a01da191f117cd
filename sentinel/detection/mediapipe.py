"""A person detector free of the AGPL, from MediaPipe's two pose models. It needs to see a face."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentinel.detection.people import Detection, Joint
from sentinel.geometry import Box, Floats, Region
from sentinel.inference.activations import expit
from sentinel.inference.compiled import CPU, Device
from sentinel.inference.runtime import Graph, Network, image_network, read_graph, take_rgb_bytes
from sentinel.inference.ssd import Anchors
from sentinel.video.frame import Frame

_FINDER_PX = 224
_LANDMARKS_PX = 256
_ANCHORS = Anchors(_FINDER_PX, {8: 2, 16: 2, 32: 6})
# Below this the finder mostly sees things that are not people, and each costs a landmark pass.
_MIN_SCORE = 0.5
_MAX_PEOPLE = 8
_TILE_OVERLAP = 0.4
_SAME_BODY_IOU = 0.7
_BODY_MARGIN = 1.25
_BODY_LANDMARKS = 33
_COCO_ORDER = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]


@dataclass(frozen=True, slots=True)
class _Candidate:
    face: Box
    body: Region
    score: float


def _joints_only(landmarks: Path) -> Graph:
    whole = read_graph(landmarks)
    # Its other outputs, a mask and heat maps, are a third of its cost.
    needed = Graph(whole.get_results()[:2], whole.get_parameters())
    return take_rgb_bytes(needed, channels_first=False)


class MediaPipeDetector:
    name = "mediapipe"
    has_keypoints = True

    def __init__(self, finder: Path, landmarks: Path, device: Device = CPU) -> None:
        self.files: tuple[Path, ...] = (finder, landmarks)
        self._finder = image_network(finder, low=-1, device=device)
        self._landmarks = Network.cached(landmarks, lambda: _joints_only(landmarks), device=device)

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        """The networks' sizes are fixed, so `longest_side_px` is ignored."""
        if not area.area:
            return []
        candidates = [found for tile in tiles(area) for found in self._candidates(frame, tile)]
        people: list[Detection] = []
        for candidate in _one_per_face(candidates)[:_MAX_PEOPLE]:
            person = self._read_pose(frame, candidate)
            if person and all(person.box.iou(other.box) < _SAME_BODY_IOU for other in people):
                people.append(person)
        return people

    def _candidates(self, frame: Frame, tile: Region) -> list[_Candidate]:
        offsets, logits = self._finder(frame.crop(tile, _FINDER_PX, _FINDER_PX)[None])
        return [
            _Candidate(
                Box.around(tile.to_picture(np.reshape(hit.box, (2, 2)))),
                _upright_square(*tile.to_picture(hit.points[:2])),
                hit.score,
            )
            for hit in _ANCHORS.decode(offsets, logits, _MIN_SCORE)
        ]

    def _read_pose(self, frame: Frame, candidate: _Candidate) -> Detection | None:
        crop = frame.crop(candidate.body, _LANDMARKS_PX, _LANDMARKS_PX)
        raw, presence = self._landmarks(crop[None])
        if presence.item() < _MIN_SCORE:
            return None
        # A row holds x, y, depth, then the logits of being visible and of being in the crop.
        rows = raw.reshape(-1, 5)[:_BODY_LANDMARKS]
        points = candidate.body.to_picture(rows[:, :2] / _LANDMARKS_PX)
        keypoints = np.column_stack([points, expit(rows[:, 3:].min(axis=1))])[_COCO_ORDER]
        box = _outline(points, keypoints).intersection(frame.box)
        return Detection(box, candidate.score, keypoints) if box.area else None


def tiles(area: Box) -> list[Region]:
    """Overlapping squares along the area: three for 16:9, and smaller ones give false people."""
    side = max(min(area.width, area.height), max(area.width, area.height) / 4)
    travel = np.maximum([area.width - side, area.height - side], 0)
    count = 1 + math.ceil(round(travel.max() / (side * (1 - _TILE_OVERLAP)), 1))
    shifts = np.linspace(-0.5, 0.5, count) if count > 1 else [0.0]
    centres = (area.centre + shift * travel for shift in shifts)
    return [Region(float(x), float(y), side, side) for x, y in centres]


def _upright_square(hips: Floats, crown: Floats) -> Region:
    """The finder gives the middle of the hips, and a point above the head on a circle about it."""
    across, down = (crown - hips).tolist()
    side = 2 * math.hypot(across, down) * _BODY_MARGIN
    return Region(float(hips[0]), float(hips[1]), side, side, math.atan2(across, -down))


def _one_per_face(candidates: list[_Candidate]) -> list[_Candidate]:
    """Tiles overlap, so most people are found twice."""
    kept: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda found: -found.score):
        if not any(other.face.contains(*candidate.face.centre) for other in kept):
            kept.append(candidate)
    return kept


def _outline(points: Floats, keypoints: Floats) -> Box:
    """Landmarks lie inside the body and stop at the eyes, so add flesh and a forehead."""
    nose = keypoints[Joint.NOSE, :2]
    shoulders = keypoints[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER], :2].mean(axis=0)
    crown = nose + (nose - shoulders) * 0.6
    return Box.around(np.vstack([points, crown])).padded(0.25 * math.dist(nose, shoulders))
