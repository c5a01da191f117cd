"""The figures of joint commands: each recogniser alone, both together, and cross-validated."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from scipy.stats import binomtest

from sentinel.config.site import Config
from sentinel.rules.cross_validation import Evidence, Pair, cross_validate
from sentinel.training.evaluation.joint import (
    Outcome,
    commands_for,
    find_enrolments,
    list_trials,
    try_clips,
)
from sentinel.training.evaluation.page import matrix, write_page
from sentinel.training.evaluation.verdicts import Verdict

_NOTE = "All but the last are forced choices, at the moment when the command was decided."
_HOVER, _NOTHING = "hover", "nothing"
_FORCED: dict[str, tuple[Callable[[Evidence], Pair], Callable[[Pair], str]]] = {
    "Action alone": (attrgetter("plain"), lambda pair: f"a{pair.action + 1}"),
    "Hand shape alone": (attrgetter("plain"), lambda pair: f"g{pair.shape + 1}"),
    "Plain combination": (attrgetter("plain"), str),
    "Cross-validation": (lambda evidence: cross_validate(evidence).code, str),
}
"""How each chooses a pair, and the part of it that is scored."""
_SENT = "Commands sent"
_MISREADINGS = {
    (False, False): "Both were read right",
    (False, True): "Only the action was misread",
    (True, False): "Only the hand shape was misread",
    (True, True): "Both were misread",
    None: "They could not be read",
}


@dataclass(frozen=True, slots=True)
class JointReport:
    outcomes: Sequence[Outcome]
    failures: Sequence[str] = ()
    subject = "joint commands"
    legend = (
        f'"{_SENT}" is cross-validation that hovers when unsure, as a camera does. '
        "A hover is not counted as right. The interval is the exact binomial one."
    )

    def table(self) -> list[list[str]]:
        heading = ["", "Right", "Wrong", "Hover", "No answer", "Accuracy", "95% interval"]
        rows = [[name, *_cells(verdicts)] for name, verdicts in self._verdicts().items()]
        return [heading, *rows] if rows else []

    def findings(self) -> list[str]:
        others = [each for each in self.outcomes if not each.made]
        return [
            *self._breakdown(),
            *_strays("Pairs that are no code", [each for each in others if each.is_pair]),
            *_strays("Other movements", [each for each in others if not each.is_pair]),
        ]

    def cautions(self) -> list[str]:
        return [f"Left out of the figures: {failure}" for failure in self.failures] + [
            f'"{each.clip}" raised the alert of the two-arm wave.'
            for each in self.outcomes
            if each.made and each.has_alerted
        ]

    def write(self, path: Path) -> None:
        matrices = [matrix(name, verdicts) for name, verdicts in self._verdicts().items()]
        write_page(path, report=self, matrices=matrices, matrix_note=_NOTE)

    def _verdicts(self) -> dict[str, list[Verdict]]:
        coded = [(each, each.made) for each in self.outcomes if each.made]
        verdicts = {
            name: [
                Verdict(
                    replace(each.clip, label=part(made)),
                    part(choose(each.evidence)) if each.evidence else _NOTHING,
                    None,
                )
                for each, made in coded
            ]
            for name, (choose, part) in _FORCED.items()
        }
        verdicts[_SENT] = [_as_sent(each) for each, _ in coded]
        return verdicts if coded else {}

    def _breakdown(self) -> Iterator[str]:
        groups: dict[tuple[bool, bool] | None, list[Verdict]] = {it: [] for it in _MISREADINGS}
        for each in self.outcomes:
            if made := each.made:
                seen = each.evidence.plain if each.evidence else None
                misread = (seen.shape != made.shape, seen.action != made.action) if seen else None
                groups[misread].append(_as_sent(each))
        for misread, verdicts in groups.items():
            if verdicts:
                right, wrong, hover, nothing = _counts(verdicts)
                yield (
                    f"{_MISREADINGS[misread]} in {len(verdicts)}: {right} right, {wrong} wrong, "
                    f"{hover} hover, {nothing} no answer."
                )


def evaluate(
    config: Config,
    roots: Sequence[Path],
    people: Collection[str],
    enrolment: Path,
    model: str | None = None,
) -> JointReport:
    """With the settings of the first camera that takes joint commands, if there is one."""
    like = next((it.commands for it in config.cameras if it.commands and it.commands.joint), None)
    clips = list_trials(roots, people)
    files = find_enrolments(enrolment, clips)
    commands = {person: commands_for(file, like, model) for person, file in files.items()}
    return JointReport(*try_clips(clips, commands, config.recognition))


def _strays(kind: str, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if outcomes:
        sent = [each for each in outcomes if each.sent]
        hovers = sum(each.has_hovered and not each.sent for each in outcomes)
        yield f"{kind}: of {len(outcomes)}, {len(sent)} gave a command and {hovers} a hover."
        yield from (f'"{each.clip}" gave {", ".join(each.sent)}.' for each in sent)


def _as_sent(outcome: Outcome) -> Verdict:
    """A command that is sent twice is wrong too."""
    chosen = "+".join(outcome.sent) or (_HOVER if outcome.has_hovered else _NOTHING)
    return Verdict(outcome.clip, chosen, None)


def _counts(verdicts: Sequence[Verdict]) -> tuple[int, int, int, int]:
    """Right, wrong, hover and no answer."""
    missed = Counter(each.chosen for each in verdicts if not each.is_right)
    hover, nothing = missed[_HOVER], missed[_NOTHING]
    return len(verdicts) - missed.total(), missed.total() - hover - nothing, hover, nothing


def _cells(verdicts: Sequence[Verdict]) -> list[str]:
    counts = _counts(verdicts)
    low, high = binomtest(counts[0], len(verdicts)).proportion_ci()
    return [*map(str, counts), f"{counts[0] / len(verdicts):.1%}", f"{low:.1%} to {high:.1%}"]
