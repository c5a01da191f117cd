"""Gathers the results of evaluating gesture models, for the terminal and for the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os.path import commonpath
from pathlib import Path

from sentinel.config.recognition import Recognition, Rule
from sentinel.training.evaluation import clips, comparison, footage, plots
from sentinel.training.evaluation.page import matrix, rounded, write_page
from sentinel.training.evaluation.scoring import EARLY_S, LATE_S, Rate, hourly_rate
from sentinel.training.evaluation.verdicts import by_setting, summary


@dataclass
class Report:
    models: Sequence[clips.Model]
    """Empty for a gesture that is built in."""
    settings: Recognition
    rule: Rule
    trials: list[comparison.Trial] = field(default_factory=list)
    recordings: list[footage.Recording] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why each video that is missing from the figures could not be read."""
    legend = comparison.LEGEND

    @property
    def subject(self) -> str:
        if len(self.models) > 1:
            return f"{len(self.models)} models"
        return self.models[0].path.name if self.models else self.rule.gesture

    def table(self) -> list[list[str]]:
        return comparison.table(self.trials)

    def findings(self) -> list[str]:
        """The results in a few sentences."""
        sentences = [self._about(trial, summary(trial.verdicts)) for trial in self.trials]
        if self.recordings:
            score, rate = footage.total(self.recordings), self._rates()["False alerts"]
            if score.gestures.expected or score.alerts.expected:
                sentences.append(
                    f"Found {score.alerts.found} of {score.alerts.expected} alerts and "
                    f"{score.gestures.found} of {score.gestures.expected} gestures."
                )
            sentences.append(
                f"False alerts in {self._duration_s() / 60:.1f} min: {score.alerts.false}. That is "
                f"{rounded(rate.per_hour)} an hour "
                f"(95% interval {rounded(rate.low)} to {rounded(rate.high)})."
            )
        return sentences

    def cautions(self) -> list[str]:
        familiar = [
            self._about(trial, f"{warning} Choose other people with --person.")
            for trial in self.trials
            if (warning := clips.familiar_people([it.clip for it in trial.verdicts], trial.model))
        ]
        return [
            *(f"Left out of the figures: {failure}" for failure in self.failures),
            *self.warnings,
            *familiar,
            *footage.doubts(self.recordings),
        ]

    def write(self, path: Path) -> None:
        write_page(
            path,
            report=self,
            matrices=list(self._matrices()),
            footage=self._footage() if self.recordings else None,
        )

    def _about(self, trial: comparison.Trial, sentence: str) -> str:
        return f"{trial.model.path.name}: {sentence}" if len(self.trials) > 1 else sentence

    def _matrices(self) -> Iterator[dict[str, object]]:
        for trial in self.trials:
            for sensor, groups in by_setting(trial.verdicts).items():
                for condition, verdicts in groups.items():
                    title = ", ".join(filter(None, [trial.model.path.name, sensor, condition]))
                    yield matrix(title, verdicts)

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
