"""Which of a camera's packets are decoded when the machine cannot afford them all.

A picture depends on all those since the last key frame. So a resting camera has only its key
frames decoded, and the packets since are held: if that picture shows a raised hand, none is lost.
A dozing camera holds them too, and gives them up only if the next key frame looks the same.
"""

import math
from collections.abc import Callable, Iterable

import av
from av.video.frame import PictureType

from sentinel.video.dozing import Doze
from sentinel.video.frame import Frame
from sentinel.video.intake import Arrived

OVERRUN_S = 2.5
"""A packet that has waited this long is left out, with the rest up to the next key frame."""
LONGEST_REST_S = 2.5
"""Where key frames are further apart than this, what is held is decoded after all."""
KEY_STEP_S = 0.9
"""Where they are closer than this, as in Motion JPEG, some of them are left out too."""
GLIMPSE_S = 0.1
"""Decoded after a key frame, since a hand that is found in one picture is ranked in the next."""


class Pace:
    """What a decoder asks and tells its scheduler. This one always wants every picture."""

    def may_rest(self) -> bool:
        return False

    def may_doze(self) -> bool:
        return False

    def differs(self, key_frame: Frame) -> bool:
        """From the one that it was last asked about."""
        return True

    def must_wake(self) -> bool:
        return True

    def make_way(self, arrived_s: float) -> None:
        """May wait, before a packet that arrived then is decoded."""

    def note_decoding(self, wall_s: float, cpu_s: float) -> None:
        """What one packet took."""

    def note_skipped(self) -> None:
        """One picture will never be analysed."""

    def note_unchanged(self) -> None:
        """One picture was left out between two key frames that look the same."""


class Thinner:
    """For one connection. Each packet is let through or given to `pass_over`, in order."""

    def __init__(self, pace: Pace, pass_over: Callable[[Arrived], None]) -> None:
        self._pace = pace
        self._pass_over = pass_over
        self._doze = Doze(pace.may_doze, pace.differs, LONGEST_REST_S)
        self._held: list[Arrived] = []
        self._held_since_s = self._key_at_s = -math.inf
        self._is_overrun = False
        self._awaits_key_picture = True

    def let_through(self, arrived: Arrived, now_s: float) -> list[Arrived]:
        """The packets to decode now."""
        was_dozing = self._doze.is_on and not self._is_overrun
        self._doze.note(arrived)
        if was_dozing and not self._doze.is_on:
            return self._release([*self._held, arrived])
        if arrived.is_key:
            for each in self._held:
                (self._pace.note_unchanged if was_dozing else self._pace.note_skipped)()
                self._pass_over(each)
            self._held, self._is_overrun = [], False
        if not self._held:
            self._held_since_s = now_s
        self._held.append(arrived)
        self._is_overrun |= now_s - arrived.at_s > OVERRUN_S
        return [] if self._holds(arrived, now_s) else self._release(self._held)

    def _release(self, due: list[Arrived]) -> list[Arrived]:
        self._held, self._is_overrun = [], False
        self._awaits_key_picture |= any(each.is_key for each in due)
        return due

    def note_pictures(self, pictures: Iterable[av.VideoFrame]) -> None:
        """A decoder that reorders gives up a key frame's picture only some packets later.

        A stream that refreshes gradually has no such picture, and never rests.
        """
        if any(each.key_frame and each.pict_type == PictureType.I for each in pictures):
            self._awaits_key_picture = False

    def _holds(self, arrived: Arrived, now_s: float) -> bool:
        if arrived.is_key and arrived.at_s - self._key_at_s >= KEY_STEP_S:
            self._key_at_s = arrived.at_s
            return False
        if now_s - self._held_since_s > LONGEST_REST_S:
            return False
        if self._is_overrun:
            return True
        if self._awaits_key_picture or arrived.at_s - self._key_at_s < GLIMPSE_S:
            return False
        if self._doze.is_on:
            return True
        # When the pressure ends, each camera goes on from its own next key frame. If all caught
        # up at once, it would begin again.
        return self._pace.may_rest() if len(self._held) == 1 else not self._pace.must_wake()
