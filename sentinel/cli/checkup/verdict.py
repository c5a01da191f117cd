"""What one check concludes."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Verdict:
    level: Literal["ok", "warning", "problem"]
    """With a problem, Sentinel cannot start, or can miss an alert, or gives secrets away."""
    topic: str
    text: str
    """Ends with the cure, unless all is well."""
