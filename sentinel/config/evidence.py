"""The settings of clips and of possible signals."""

from pydantic import Field

from sentinel.config.base import Section

CONFIDENT = 0.8
"""With two classes, the probability that gives the default `t_early` its lead."""


class EvidenceSettings(Section):
    before: float = Field(default=3.0, ge=1, le=60)
    """Seconds of video before the first fold."""
    after: float = Field(default=5.0, ge=1, le=60)
    """Seconds of video after the alert. The clip is ready that much later."""
    buffer_mb: int = Field(default=64, ge=1, le=2048)
    """The most memory that one camera's recent video may take."""
    possible_confidence: float = Field(default=CONFIDENT, gt=0, le=1)
    """A fold this sure that raises no alert is listed for review. Lowering it lists more."""
    possible_per_camera: int = Field(default=1000, ge=0, le=10_000)
    """How many possible signals each camera keeps with their pictures. 0 turns them off."""
    possible_clips: int = Field(default=50, ge=1, le=10_000)
    """How many of those keep their video too."""
