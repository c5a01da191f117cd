"""False gestures and alerts on sign language that training left out, joined as one person.

python -m benchmarks.signing SHARED_DATA/hands/signing-landmarks.npz
"""

import math
from pathlib import Path

import typer

from sentinel.config.recognition import Recognition, Rule
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.gestures.spotter import Spotter
from sentinel.hands.pose import HandPose
from sentinel.perception import Perception
from sentinel.pipeline import MIN_STEP_S
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.training.signal import signing


def main(path: Path, validation: bool = False) -> None:
    """`validation` takes the share that thresholds may be chosen on, instead of the test share."""
    frames = signing.read_frames(path, signing.VALIDATION if validation else signing.TEST)
    settings, step = Recognition(), math.ceil(MIN_STEP_S * signing.FRAME_RATE)
    (recogniser,) = Perception.load(settings).recognisers
    gestures = []
    for number, hand in enumerate(signing.follow_hands(frames)):
        poses = [HandPose(*at, 1.0) for at in zip(hand.times_s, hand.points, strict=True)][::step]
        gestures += [
            Gesture(made.name, 1, made.time_s, Box(0, 0, 0, 0), made.confidence, number)
            for made in Spotter(recogniser, settings).read(poses, (), math.inf)
        ]
    rule = CounterGesture(Rule())
    met = filter(None, map(rule.observe, sorted(gestures, key=lambda gesture: gesture.time_s)))
    alerts, minutes = (
        sum(not alert.continued for alert in met),
        len(frames) / signing.FRAME_RATE / 60,
    )
    print(f"{len(gestures)} false gestures and {alerts} false alerts in {minutes:.1f} minutes.")


if __name__ == "__main__":
    typer.run(main)
