"""One part of a peer stack, or decoding alone, on one clip.

    python peer.py decode|hands|usual|tuned CLIP MODELS

It runs in MediaPipe's environment too, so it imports nothing of Sentinel's. It prints a line of
JSON: what it saw, to show that it worked, and how long it spent getting its pictures.
"""

import json
import os
import sys
import time
from functools import partial


def decode(_models):
    return lambda _image: 0


def hands(_models):
    from mediapipe.python.solutions.hands import Hands

    reader = Hands()
    return lambda image: len(reader.process(image).multi_hand_landmarks or ())


def track(weights, models, **options):
    from ultralytics import YOLO

    model = YOLO(f"{models}/{weights}", task="pose")
    options |= {"persist": True, "device": "cpu", "verbose": False}
    return lambda image: len(model.track(image, **options)[0].boxes)


PARTS = {
    "decode": (decode, None, 1),
    "hands": (hands, "rgb24", 1),
    "usual": (partial(track, "yolov8n-pose.pt"), "bgr24", 1),
    "tuned": (
        partial(track, "peer/yolov8n-pose_int8_openvino_model", imgsz=(384, 640)),
        "bgr24",
        3,
    ),
}
"""What loads each part, the pixels that it takes, and the step between the frames that it sees."""


def pictures(clip, pixels, step):
    import av

    with av.open(clip) as container:
        container.streams.video[0].codec_context.thread_count = 1
        converter = av.video.reformatter.VideoReformatter()
        for number, frame in enumerate(container.decode(video=0)):
            if pixels and number % step == 0:
                yield converter.reformat(frame, format=pixels, threads=1).to_ndarray()


def main(part, clip, models):
    # On one core, every library makes one thread, and no idle thread spins.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    load, pixels, step = PARTS[part]
    look, images = load(models), pictures(clip, pixels, step)
    seen, decoding_s, asked_s = 0, 0.0, time.thread_time()
    for image in images:
        decoding_s += time.thread_time() - asked_s
        seen += look(image)
        asked_s = time.thread_time()
    print(json.dumps({"seen": seen, "decoding_s": decoding_s}))


if __name__ == "__main__":
    main(*sys.argv[1:])
