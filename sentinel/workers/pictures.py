"""The JPEGs that leave a worker: previews for the wall, and the snapshot of an alert."""

import cv2
import numpy as np

from sentinel.geometry import Box, Image, Region
from sentinel.video.frame import Frame

_Point = tuple[float, float]

_PREVIEW_WIDTH_PX = 640
_SNAPSHOT_WIDTH_PX = 1920
_RED, _WHITE = (255, 59, 72), (255, 255, 255)

ARMS_REACH = 1.6
"""A square of this many times a person's box holds their arms, wherever they go next."""
_CLOSE_UP_SHARE = 0.42
"""Of the picture's shorter side."""
_LEAST_ZOOM = 1.25


def preview_jpeg(frame: Frame) -> bytes:
    return encode_jpeg(frame.scaled(_PREVIEW_WIDTH_PX), quality=75)


def snapshot_jpeg(frame: Frame, person: Box, hand: Box | None = None) -> bytes:
    """The whole picture, with frames drawn just outside the person and hand so as to hide nothing.

    The hand has its own because its owner may be hidden behind the person who was detected.
    Someone too far away to show a hand is enlarged in a corner as well.
    """
    image = frame.scaled(_SNAPSHOT_WIDTH_PX)
    scale = image.shape[1] / frame.width
    line_px = max(round(image.shape[1] / 240), 2)
    if hand is None:
        _add_close_up(image, frame, person, line_px)
    _mark(image, Box(*(edge * scale for edge in person)), line_px)
    if hand and hand != person:
        _mark(image, Box(*(edge * scale for edge in hand)).padded(line_px), line_px // 2)
    return encode_jpeg(image, quality=85)


def _add_close_up(image: Image, frame: Frame, person: Box, line_px: int) -> None:
    """In the corner furthest from the person, with a line that leads the eye to them."""
    height, width = image.shape[:2]
    scale, side_px = width / frame.width, round(_CLOSE_UP_SHARE * min(width, height))
    shown_px = ARMS_REACH * max(person.width, person.height)
    if not 0 < _LEAST_ZOOM * shown_px * scale < side_px:
        return
    margin_px, (x, y) = 3 * line_px, person.centre
    left = margin_px if x > frame.width / 2 else width - margin_px - side_px
    top = margin_px if y > frame.height / 2 else height - margin_px - side_px
    corner = Box(left, top, left + side_px, top + side_px)
    marked = Box(*(edge * scale for edge in person)).padded(2 * line_px)
    _stroke(image, [_nearest(corner, marked.centre), _nearest(marked, corner.centre)], line_px // 2)
    close_up = frame.crop(Region(x, y, shown_px, shown_px), side_px, side_px)
    image[top : top + side_px, left : left + side_px] = close_up
    _mark(image, corner.padded(-2 * line_px), line_px)


def _nearest(box: Box, point: _Point) -> _Point:
    return min(max(point[0], box.x1), box.x2), min(max(point[1], box.y1), box.y2)


def _mark(image: Image, box: Box, line_px: int) -> None:
    inside = Box(0, 0, image.shape[1], image.shape[0]).padded(-line_px)
    x1, y1, x2, y2 = box.padded(2 * line_px).intersection(inside)
    _stroke(image, [(x1, y1), (x2, y1), (x2, y2), (x1, y2)], line_px)


def _stroke(image: Image, points: list[_Point], line_px: int) -> None:
    corners = np.rint(points).astype(np.int32)
    # The white rim shows on any background, and to people who do not see red.
    for colour, thickness in ((_WHITE, line_px + line_px // 2 + 1), (_RED, line_px)):
        cv2.polylines(image, [corners], True, colour, thickness, cv2.LINE_AA)


def encode_jpeg(image: Image, quality: int) -> bytes:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
