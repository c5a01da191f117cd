"""The JPEGs that leave a worker: previews for the wall, and the snapshot of an alert."""

import cv2

from sentinel.geometry import Box, Image
from sentinel.video.frame import Frame

_PREVIEW_WIDTH_PX = 640
_SNAPSHOT_WIDTH_PX = 1920
_RED, _WHITE = (255, 59, 72), (255, 255, 255)


def preview_jpeg(frame: Frame) -> bytes:
    return encode_jpeg(frame.scaled(_PREVIEW_WIDTH_PX), quality=75)


def snapshot_jpeg(frame: Frame, person: Box, hand: Box | None = None) -> bytes:
    """The whole picture, with frames drawn just outside the person and hand so as to hide nothing.

    The hand has its own because its owner may be hidden behind the person who was detected.
    """
    image = frame.scaled(_SNAPSHOT_WIDTH_PX)
    scale = image.shape[1] / frame.width
    line_px = max(round(image.shape[1] / 240), 2)
    _mark(image, Box(*(edge * scale for edge in person)), line_px)
    if hand and hand != person:
        _mark(image, Box(*(edge * scale for edge in hand)).padded(line_px), line_px // 2)
    return encode_jpeg(image, quality=85)


def _mark(image: Image, box: Box, line_px: int) -> None:
    inside = Box(0, 0, image.shape[1], image.shape[0]).padded(-line_px)
    x1, y1, x2, y2 = map(round, box.padded(2 * line_px).intersection(inside))
    # The white rim shows on any background, and to people who do not see red.
    for colour, thickness in ((_WHITE, line_px + line_px // 2 + 1), (_RED, line_px)):
        cv2.rectangle(image, (x1, y1), (x2, y2), colour, thickness, cv2.LINE_AA)


def encode_jpeg(image: Image, quality: int) -> bytes:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
