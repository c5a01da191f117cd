from dataclasses import replace

import pytest

from sentinel.config.recognition import Rule
from sentinel.config.sensor import RGB
from sentinel.errors import SentinelError
from sentinel.inference.models import ModelUnavailableError
from sentinel.workers.suitability import check_suitability
from tests.support.footage import DEFAULT_RULES, perception


def test_a_missing_model_for_arms_is_told_before_any_picture_and_only_if_needed():
    def load():
        raise ModelUnavailableError('Model "pose_detection.tflite" is missing.')

    boxes_only = replace(perception(), load_arm_detector=load)
    assert check_suitability(boxes_only, [Rule()], RGB) == []
    with pytest.raises(SentinelError, match=r"two_arm_wave need MediaPipe.*pose_detection"):
        check_suitability(boxes_only, DEFAULT_RULES, RGB)
