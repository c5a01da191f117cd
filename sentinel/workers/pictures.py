"""The JPEGs that leave a worker: previews for the wall, and the snapshot of an alert."""

import cv2

from sentinel.geometry import Box, Image
from sentinel.video.frame import Frame

_PREVIEW_WIDTH_PX = 640
_SNAPSHOT_WIDTH_PX = 1920
_RED, _WHITE = (255, 59, 72), (255, 255, 255)


def preview_jpeg(frame: Frame) -> bytes:
    return _encode(frame.scaled(_PREVIEW_WIDTH_PX), quality=75)


def snapshot_jpeg(frame: Frame, person: Box) -> bytes:
    """The whole picture, with a frame drawn just outside the person so as to hide nothing."""
    image = frame.scaled(_SNAPSHOT_WIDTH_PX)
    scale = image.shape[1] / frame.width
    line_px = max(round(image.shape[1] / 240), 2)
    inside = frame.box.padded(-line_px / scale)
    mark = person.padded(2 * line_px / scale).intersection(inside)
    x1, y1, x2, y2 = (round(edge * scale) for edge in mark)
    # The white rim shows on any background, and to people who do not see red.
    for colour, thickness in ((_WHITE, line_px + line_px // 2 + 1), (_RED, line_px)):
        cv2.rectangle(image, (x1, y1), (x2, y2), colour, thickness, cv2.LINE_AA)
    return _encode(image, quality=85)


def _encode(image: Image, quality: int) -> bytes:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
