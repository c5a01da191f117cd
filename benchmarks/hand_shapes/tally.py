"""Right, unclear and wrong answers, by frame and by the vote of each hold."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

_VERDICTS = ("right", "unclear", "wrong")


class Tally:
    def __init__(self) -> None:
        self._frames: dict[str, Counter[str]] = defaultdict(Counter)
        self._holds: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, condition: str, truth: Hashable, answers: Sequence[Hashable]) -> None:
        """None is unclear. A hold's answer is the one that more than half of its frames give."""
        voted = next((it for it, n in Counter(answers).items() if 2 * n > len(answers)), None)
        self._frames[condition].update(_verdict(truth, answer) for answer in answers)
        self._holds[condition][_verdict(truth, voted)] += 1

    def __str__(self) -> str:
        lines = ["| | Frames | Right | Unclear | Wrong | Holds right, unclear, wrong |"]
        lines.append("|---" * 6 + "|")
        for condition, frames in self._frames.items():
            shares = " | ".join(f"{frames[it] / frames.total():.1%}" for it in _VERDICTS)
            holds = ", ".join(str(self._holds[condition][it]) for it in _VERDICTS)
            lines.append(f"| {condition} | {frames.total()} | {shares} | {holds} |")
        return "\n".join(lines)


def _verdict(truth: Hashable, answer: Hashable) -> str:
    return "right" if answer == truth else "unclear" if answer is None else "wrong"
