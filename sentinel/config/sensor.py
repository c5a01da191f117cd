"""What kind of picture a camera gives."""

from typing import Literal

from sentinel.config.base import Section


class Sensor(Section):
    kind: Literal["rgb", "thermal", "depth"] = "rgb"
    hot: Literal["white", "black"] = "white"
    """How a thermal camera shows warmth."""
