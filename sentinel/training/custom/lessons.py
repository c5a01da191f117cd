"""Draws the labelled moments that a network for live video learns from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.gestures.inputs import INPUTS, History
from sentinel.training.custom import splicing
from sentinel.training.custom.everyday import everyday_hand
from sentinel.training.custom.stream import NOTHING, Stream, refilmed
from sentinel.training.custom.takes import Take, Timing, find_take, span_s
from sentinel.training.data.clip import Clip
from sentinel.training.data.hands import ClipHand
from sentinel.training.fitting import Batch, reshuffled

_EVERYDAY_HANDS = 400
_BATCHES_MIXED = 4
_TAKES_IN_MEMORY = 4096


class Lessons:
    """Every one of `clips` must have a hand in it. `kind` is a key of `INPUTS`."""

    def __init__(
        self,
        clips: Sequence[Clip],
        read: Callable[[Clip], list[ClipHand]],
        classes: Sequence[str],
        kind: str,
        frames: int,
    ) -> None:
        self._kind = kind
        self._read = read
        # Moments of one stream are alike. Where the network is the greater cost, fewer are drawn.
        self._moments_per_stream = 1 if kind == "rgb" else 4
        self._take = lru_cache(_TAKES_IN_MEMORY)(self._find_take)
        self._clips: dict[int, list[Clip]] = defaultdict(list)
        timings, hand_counts = [], defaultdict(list)
        for clip in clips:
            self._clips[label := classes.index(clip.label)].append(clip)
            if label != NOTHING:
                timings.append(self._take(clip).timing)
                hand_counts[label].append(self._take(clip).is_two_handed)
        self._labels = sorted(hand_counts)
        self._two_handed = [label for label in self._labels if np.mean(hand_counts[label]) > 0.5]
        for label in self._two_handed:
            # A clip in which one of the hands was missed would teach a different gesture.
            whole = [clip for clip in self._clips[label] if self._take(clip).hands[0].other]
            self._clips[label] = whole or self._clips[label]
        self.two_handed = [classes[label] for label in self._two_handed]
        self.ages_s: Floats = np.linspace(span_s(timings), 0, frames)
        # The simulator's hands have no pixels worth learning from.
        count, rng = 0 if kind == "rgb" else _EVERYDAY_HANDS, np.random.default_rng(0)
        self._everyday = [everyday_hand(rng) for _ in range(count)]
        self._idle = [everyday_hand(rng, "idle") for _ in range(count // 8)]

    def batches(self, size: int, rng: Generator) -> Iterator[Batch]:
        while True:
            streams = _BATCHES_MIXED * size // self._moments_per_stream
            drawn = [self._draw(rng) for _ in range(streams)]
            yield from reshuffled(drawn, _BATCHES_MIXED, rng)

    def _find_take(self, clip: Clip) -> Take:
        hands = []
        for hand in self._read(clip):
            # Pixels are slow to splice, so they go only where the network looks at them.
            own = hand.own if self._kind == "rgb" else replace(hand.own, crops=None)
            hands.append(ClipHand(own, hand.other and replace(hand.other, crops=None)))
        return find_take(hands)

    def _draw(self, rng: Generator) -> Batch:
        # With few gestures to learn, more of the effort goes to what they are not.
        is_nothing = rng.random() < max(0.12, 0.9 / (1 + len(self._labels)))
        stream = self._nothing(rng) if is_nothing else self._gestures(rng)
        tempo = float(np.exp(rng.normal(0, 0.2)))
        hands = [splicing.joined(parts) for parts in (stream.own, stream.other) if parts]
        hand, *others = (replace(h, times_s=h.times_s * tempo) for h in refilmed(hands, rng))
        labels = stream.labels(hand.times_s / tempo)
        chosen = _moments(labels, self._moments_per_stream, rng)
        other = others[0] if others else None
        inputs = INPUTS[self._kind](hand, other, hand.times_s[chosen], self.ages_s)
        return Batch(inputs, labels[chosen])

    def _gestures(self, rng: Generator) -> Stream:
        """One gesture, perhaps repeated, with something before it and something after."""
        stream, label = Stream(), _pick(self._labels, rng)
        take = self._take(_pick(self._clips[label], rng))
        hand, before = _pick(take.hands, rng), rng.random()
        if before < 0.2:
            self._add_everyday(stream, rng.uniform(0.5, 2.5), rng)
        elif before < 0.26:
            earlier = _pick(self._labels, rng)
            other_take = self._take(_pick(self._clips[earlier], rng))
            _perform(stream, earlier, other_take, other_take.hands[0], 2.0, rng)
        repeats = 0 if take.is_still else rng.choice([0, 0, 1, 2])
        for _ in range(repeats):
            _perform(stream, label, take, hand, 0.7, rng)
        _perform(stream, label, take, hand, 3.0, rng)
        if rng.random() < 0.2:
            self._add_everyday(stream, rng.uniform(0.5, 2.0), rng)
        if not stream.other and rng.random() < 0.08:
            stream.other = [_phantom(stream, rng)]
        elif not stream.other and rng.random() < 0.1:
            stream.other = self._beside(stream, rng)
            if stream.other and label not in self._two_handed and rng.random() < 0.25:
                # The idle hand sees the gesture too, and must keep quiet about it.
                return Stream(stream.other, stream.own)
        return stream

    def _nothing(self, rng: Generator) -> Stream:
        stream, source = Stream(), rng.random()
        if NOTHING in self._clips and source < 0.5:
            hand = _pick(self._read(_pick(self._clips[NOTHING], rng)), rng)
            start_s = rng.choice(hand.own.times_s) - self.ages_s[0]
            stream.add(hand, start_s, start_s + 2 * self.ages_s[0], 0)
        elif source < 0.88 and self._everyday:
            self._add_everyday(stream, 6.0, rng)
            stream.other = self._beside(stream, rng) if rng.random() < 0.25 else []
        else:
            take = self._take(_pick(self._clips[_pick(self._labels, rng)], rng))
            start_s = take.hands[0].own.times_s[0] - 2 * self.ages_s[0]
            stream.add(take.hands[0], start_s, start_s + 2 * self.ages_s[0], 0)
        return stream

    def _add_everyday(self, stream: Stream, duration_s: float, rng: Generator) -> None:
        if self._everyday:
            hand = _pick(self._everyday, rng)
            start_s = rng.uniform(0, max(hand.own.times_s[-1] - duration_s, 0))
            stream.add(hand, start_s, start_s + duration_s, _gap_s(rng))

    def _beside(self, stream: Stream, rng: Generator) -> list[History]:
        if not self._idle:
            return []
        idle = Stream()
        idle.add(_pick(self._idle, rng), 0, stream.end_s, 0)
        shift = np.array([rng.choice([-1, 1]) * rng.uniform(1, 4), rng.normal(0.5, 1)])
        return [splicing.moved(part, 0, 1, shift) for part in idle.own]


def _perform(
    stream: Stream, label: int, take: Take, hand: ClipHand, longest_rest_s: float, rng: Generator
) -> None:
    lead_s = 0 if take.is_still else rng.uniform(0, 0.5 if stream.own else 2.0)
    end_s = take.timing.end_s + rng.uniform(0.25, longest_rest_s)
    delay_s = stream.add(hand, take.timing.start_s - lead_s, end_s, _gap_s(rng))
    stream.gestures.append((label, Timing(*(time_s + delay_s for time_s in take.timing))))


def _phantom(stream: Stream, rng: Generator) -> History:
    """The follower sometimes takes one hand for two, for a moment."""
    hand = _pick(stream.own, rng)
    start_s = float(rng.choice(hand.times_s))
    part = splicing.between(hand, start_s, start_s + rng.uniform(0.1, 0.8))
    return splicing.moved(part, 0, 1, rng.normal(0, 0.4, 2))


def _moments(labels: NDArray[np.int64], count: int, rng: Generator) -> NDArray[np.int64]:
    """Mostly those with a gesture in view, if there are any."""
    weights = np.full(len(labels), 1e-9)
    which, ended = labels.T
    for group, share in ((ended == 1, 0.3), (which != NOTHING, 0.42), (ended == NOTHING, 0.28)):
        weights[group] += share / max(group.sum(), 1)
    return rng.choice(len(labels), count, p=weights / weights.sum())


def _gap_s(rng: Generator) -> float:
    return rng.uniform(0.1, 0.3)


def _pick[Item](items: Sequence[Item], rng: Generator) -> Item:
    return items[int(rng.integers(len(items)))]
