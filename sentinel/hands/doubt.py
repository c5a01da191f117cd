"""Notices when a signalling hand may not belong to the person whom the detector gives it to."""

import math
from collections.abc import Sequence

from sentinel.geometry import Region
from sentinel.hands.body import Body
from sentinel.hands.hand import NOBODY, Hand
from sentinel.hands.palms import PalmDetector
from sentinel.video.frame import Frame


def meets_a_stranger(hand: Hand, hands: Sequence[Hand]) -> bool:
    """Nobody can tell whose is whose when two people's hands overlap."""
    return any(
        other.owner.track != hand.owner.track and hand.last.distance(other.last) < 1
        for other in hands
    )


def shares_an_arm(hand: Hand, hands: Sequence[Hand]) -> bool:
    """The detector has taken two people's hands for the end of one arm, by turns."""
    return hand.owner != NOBODY and sum(other.owner == hand.owner for other in hands) > 1


def is_third_hand(hand: Hand, body: Body, frame: Frame, palms: PalmDetector) -> bool:
    """Another hand hangs on the same side of `body`, so this one shows from behind it."""
    arm, far_arm = sorted(body.arms, key=lambda arm: arm.side != hand.owner.side)
    if not body.has_shoulders:
        return False
    (x, y), side = arm.hanging, 4 * body.hand_px
    taken = [hand.last.centre] + ([] if far_arm.wrist is None else [far_arm.wrist])
    return any(
        math.dist(palm.centre, arm.hanging) < 1.2 * body.hand_px
        and all(math.dist(palm.centre, place) > body.hand_px for place in taken)
        for palm in palms.find(frame, Region(x, y, side, side), body.hand_px)
    )
