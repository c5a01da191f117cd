"""Gives each hand to one track and one side, or to nobody in sight."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sentinel.events import TrackId
from sentinel.hands.body import Arm, Body
from sentinel.hands.hand import NOBODY, Hand, Owner
from sentinel.hands.pose import WRIST, HandPose
from sentinel.tracking import cascade

_MAX_COST = 1.1
_UNSEEN_WRIST_COST = 0.6
_OUTSIDE = 2.0
_ARM_SPAN = 6.0
_MEMORY = 0.75
_NOBODY_EVIDENCE = 0.3


def assign(hands: Sequence[Hand], bodies: Mapping[TrackId, Body]) -> None:
    """Adds this moment's evidence to each hand's, so that one misplaced wrist changes nothing."""
    arms = [(track, body, arm) for track, body in bodies.items() for arm in body.arms]
    costs = np.array([[_cost(hand.last, body, arm) for _, body, arm in arms] for hand in hands])
    matches = cascade.assign(costs - _MAX_COST)
    for row, hand in enumerate(hands):
        owner, evidence = NOBODY, _NOBODY_EVIDENCE
        if row in matches:
            track, _, arm = arms[matches[row]]
            owner, evidence = Owner(track, arm.side), _MAX_COST - costs[row, matches[row]]
        kept = {key: _MEMORY * value for key, value in hand.evidence.items() if value > 0.02}
        hand.evidence = kept | {owner: kept.get(owner, 0.0) + evidence}
        hand.owner = max(hand.evidence, key=hand.evidence.__getitem__)


def _cost(pose: HandPose, body: Body, arm: Arm) -> float:
    """About the distance from the hand to the arm's end, in hand lengths."""
    if not 0.45 < pose.length_px / body.hand_px < 2.5:
        return _MAX_COST
    x, y = wrist = pose.points[WRIST]
    if arm.wrist is not None:
        cost = math.dist(wrist, arm.wrist) / max(pose.length_px, body.hand_px)
        # A neighbour's hand can be as near as a misplaced wrist, but it is outside the box.
        return min(cost * (1 if body.box.contains(*pose.centre) else _OUTSIDE), _MAX_COST)
    if not body.box.padded(0.5 * body.hand_px).contains(x, y):
        return _MAX_COST
    # Someone who faces the camera has their left hand on the picture's right.
    shoulder_x = body.box.centre[0] + (1 if arm.side == "left" else -1) * body.hand_px
    offset = math.dist(wrist, (shoulder_x, body.box.y1 + 2 * body.hand_px)) / body.hand_px
    return min(_UNSEEN_WRIST_COST + 0.06 * offset, _MAX_COST)


def other_hand(hand: Hand, hands: Sequence[Hand]) -> Hand | None:
    """The nearest hand that may be the same person's."""
    near = [
        other
        for other in hands
        if other is not hand
        and (None in (hand.owner.track, other.owner.track) or hand.owner.track == other.owner.track)
        and hand.last.distance(other.last) < _ARM_SPAN
    ]
    return min(near, key=lambda other: hand.last.distance(other.last), default=None)
