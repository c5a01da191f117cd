"""Stick figures with their wrists wherever a test wants them."""

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.detection.people import Joint
from sentinel.geometry import Box

ARM_PX = 100


def keypoints(left_degrees, right_degrees, length=1.0):
    """Arms at angles outwards from straight up, so that 180 is hanging."""
    joints = np.tile([500.0, 270.0, 1.0], (len(Joint), 1))
    for side, degrees in enumerate(np.radians([left_degrees, right_degrees])):
        outwards = 1 - 2 * side
        shoulder = np.array([500 + 34 * outwards, 300])
        arm = length * ARM_PX * np.array([outwards * np.sin(degrees), -np.cos(degrees)])
        joints[Joint.LEFT_SHOULDER + side, :2] = shoulder
        joints[Joint.LEFT_ELBOW + side, :2] = shoulder + 0.54 * arm
        joints[Joint.LEFT_WRIST + side, :2] = shoulder + arm
        joints[Joint.LEFT_HIP + side :: 2, :2] = np.add(shoulder, [[0, 95], [0, 170], [0, 245]])
    return joints


def pose(time_s, joints):
    return BodyPose(time_s, Box.around(joints[:, :2]).padded(20), joints, Activity.DYNAMIC)
