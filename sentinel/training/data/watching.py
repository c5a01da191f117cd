"""The models with which the pipeline watches clips."""

import logging

from sentinel.config.recognition import Recognition
from sentinel.perception import Perception

logger = logging.getLogger(__name__)


def load_perception(detector: str) -> Perception:
    """Without config.yaml's gesture models, of which one may be about to be trained."""
    perception = Perception.load(Recognition(detector=detector))
    if perception.notice:
        logger.warning(perception.notice)
    return perception
