"""Gathers an evaluation's results, and writes them as one HTML file that needs no other."""

from dataclasses import dataclass, field
from os.path import commonpath
from pathlib import Path
from statistics import median

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sentinel.config.recognition import Recognition, Rule
from sentinel.gestures.model import GestureModel
from sentinel.paths import shipped
from sentinel.training.evaluation import clips, footage, plots
from sentinel.training.evaluation.scoring import EARLY_S, LATE_S, Rate, hourly_rate


@dataclass
class Report:
    model: GestureModel
    settings: Recognition
    rule: Rule
    verdicts: list[clips.Verdict] = field(default_factory=list)
    recordings: list[footage.Recording] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why each video that is missing from the figures could not be read."""

    def findings(self) -> list[str]:
        """The results in a few sentences."""
        sentences = [clips.summary(self.verdicts)] if self.verdicts else []
        if self.recordings:
            score, rate = footage.total(self.recordings), self._rates()["False alerts"]
            if score.gestures.expected or score.alerts.expected:
                sentences.append(
                    f"Found {score.alerts.found} of {score.alerts.expected} alerts and "
                    f"{score.gestures.found} of {score.gestures.expected} gestures."
                )
            sentences.append(
                f"False alerts in {self._duration_s() / 60:.1f} min: {score.alerts.false}. That is "
                f"{_rounded(rate.per_hour)} an hour "
                f"(95% interval {_rounded(rate.low)} to {_rounded(rate.high)})."
            )
        return sentences

    def cautions(self) -> list[str]:
        familiar = clips.familiar_people([each.clip for each in self.verdicts], self.model)
        return [
            *(f"Left out of the figures: {failure}" for failure in self.failures),
            *self.warnings,
            *([f"{familiar} Choose other people with --person."] if familiar else []),
            *footage.doubts(self.recordings),
        ]

    def write(self, path: Path) -> None:
        loader = FileSystemLoader(shipped("web") / "templates")
        environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        page = environment.get_template("evaluation.html").render(
            report=self,
            matrix=plots.confusion_plot(*clips.confusion(self.verdicts)) if self.verdicts else None,
            footage=self._footage() if self.recordings else None,
            median=median,
            rounded=_rounded,
        )
        path.write_text(page, encoding="utf-8", errors="replace")

    def _footage(self) -> dict[str, object]:
        by_size = footage.by_hand_size(self.recordings)
        by_t_early = footage.by_t_early(self.recordings)
        has_delays = any(tally.delays_s for tally in by_t_early.values())
        return {
            "folder": Path(commonpath(each.path.absolute().parent for each in self.recordings)),
            "tolerance_s": (EARLY_S, LATE_S),
            "rates": self._rates(),
            "by_t_early": by_t_early,
            "rate_plot": plots.rate_plot(self._rates()),
            "recall_plot": by_size and plots.recall_plot(by_size),
            "delay_plot": has_delays and plots.delay_plot(by_t_early, self.settings.t_early),
        }

    def _duration_s(self) -> float:
        return sum(each.duration_s for each in self.recordings)

    def _rates(self) -> dict[str, Rate]:
        score = footage.total(self.recordings)
        return {
            "False alerts": hourly_rate(score.alerts.false, self._duration_s()),
            "False gestures": hourly_rate(score.gestures.false, self._duration_s()),
        }


def _rounded(rate: float) -> str:
    """To three significant figures, since one false alert a day is 0.0417 an hour."""
    return np.format_float_positional(rate, precision=3, fractional=False, trim="-")
