"""Compares ways to enhance spoiled pictures of real hands and people.

    python -m benchmarks.enhancement ../shared/data

A hand counts when its pose is read as in the clean, full-size photograph. A person counts when
found again where the detector found them in the clean one.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

from sentinel.config.recognition import Recognition
from sentinel.geometry import Image, Region
from sentinel.hands.pose import HandPose
from sentinel.perception import Perception
from sentinel.video.enhancement import enhance
from sentinel.video.frame import Frame

Method = Callable[[Image, float], Image]
HANDS = ("hagrid/four", "hagrid/fist", "hagrid/palm", "hagrid/stop", "digits/4", "digits/5")


def clahe(image: Image, _: float) -> Image:
    y, cr, cb = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    return cv2.cvtColor(
        cv2.merge([cv2.createCLAHE(3, (2, 2)).apply(y), cr, cb]), cv2.COLOR_YCrCb2RGB
    )


METHODS: dict[str, Method] = {
    "none": lambda image, _: image,
    "gain": lambda image, _: cv2.convertScaleAbs(
        image, alpha=220 / max(np.percentile(image, 99), 25)
    ),
    "gamma": lambda image, _: (255 * (image / 255) ** 0.6).astype(np.uint8),
    "CLAHE": clahe,
    "unsharp mask": lambda image, zoom: cv2.addWeighted(
        image, 2, cv2.GaussianBlur(image, (0, 0), max(zoom, 1)), -1, 0
    ),
    "smoothing": lambda image, zoom: cv2.GaussianBlur(image, (0, 0), 0.8 * zoom),
    "shipped": enhance,
}
# The hand's length in pixels, the blur in pixels, the exposure, and the noise in 8-bit levels.
SPOILS = {
    "clean": (32, 0.5, 1, 1),
    "low light": (40, 0.5, 0.15, 2.5),
    "blur": (36, 1.3, 1, 1),
    "pixelation": (20, 0.5, 1, 1),
}


class Treated(Frame):
    method: Method

    def crop(self, region: Region, width: int, height: int) -> Image:
        return self.method(super().crop(region, width, height), width / region.width)


def spoiled(image: Image, scale: float, blur_px: float, exposure: float, noise: float) -> Treated:
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grain = np.random.default_rng(0).normal(0, noise, small.shape)
    seen = np.clip(cv2.GaussianBlur(small, (0, 0), blur_px) * exposure + grain, 0, 255)
    packed = cv2.imencode(".jpg", seen.astype(np.uint8)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])
    return Treated.from_rgb(0, cv2.imdecode(packed[1], cv2.IMREAD_COLOR_RGB))


def hands(data: Path, models: Perception) -> Iterator[tuple[Image, HandPose]]:
    for folder in HANDS:
        for path in sorted((data / "hands" / folder).glob("*.jpg"))[:20]:
            image = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
            image = cv2.copyMakeBorder(image, *[len(image) // 3] * 4, cv2.BORDER_REPLICATE)
            frame = Frame.from_rgb(0, image)
            for palm in models.palms.find(frame, Region.of(frame.box))[:1]:
                pose = models.landmarks.read(frame, palm.centre, palm.length_px, palm.angle)
                if pose.presence > 0.8:
                    yield image, pose


def hands_read(
    stills: list, models: Perception, method: Method, hand_px: int, *spoil: float
) -> float:
    right = []
    for image, clean in stills:
        scale = hand_px / clean.length_px
        frame = spoiled(image, scale, *spoil)
        frame.method = method
        palm, closed = clean.centre * scale, clean.is_closed
        pose = models.landmarks.read(frame, palm, hand_px, clean.angle, closed=closed)
        right.append(pose.presence > 0.35 and pose.shape_change(clean) < 0.22)
    return float(np.mean(right))


def people_found(stills: list, models: Perception, method: Method, *spoil: float) -> float:
    found = []
    for image, boxes in stills:
        frame = spoiled(image, 1, *spoil)
        frame.method = method
        people = [p for p in models.detector.detect(frame, frame.box, 320) if p.score > 0.3]
        found += [any(person.box.iou(box) > 0.5 for person in people) for box in boxes]
    return float(np.mean(found))


def main(data: Path) -> None:
    models = Perception.load(Recognition())
    stills, scenes = list(hands(data, models)), []
    for path in sorted(data.glob("people/*.jpg")):
        image = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
        people = models.detector.detect(frame := Frame.from_rgb(0, image), frame.box, 320)
        scenes.append((image, [person.box for person in people if person.score > 0.5]))
    print(f"{len(stills)} hands and {sum(len(boxes) for _, boxes in scenes)} people")
    print("| Method |", " | ".join(f"Hands, {name}" for name in SPOILS), "| People, low light |")
    for name, method in METHODS.items():
        shares = [hands_read(stills, models, method, *spoil) for spoil in SPOILS.values()]
        shares.append(people_found(scenes, models, method, *SPOILS["low light"][1:]))
        print(f"| {name} |", " | ".join(f"{share:.0%}" for share in shares), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
