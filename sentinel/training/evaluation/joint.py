"""Runs labelled clips of joint commands through the pipeline, as a camera would see them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentinel.commands import Command
from sentinel.config.commands import Commands
from sentinel.config.recognition import Recognition, Rule
from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE, Alert
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.rules.cross_validation import CODES, PAIRS, Evidence, Pair
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.splits import split
from sentinel.training.progress import with_progress

_PAIRS = {str(pair): pair for pair in PAIRS}
_OWN_NAMES = {str(code): str(code) for code in CODES}
"""A codebook that tells all eighteen apart, whatever commands the user gives them."""


@dataclass(frozen=True, slots=True)
class Outcome:
    clip: Clip
    evidence: Evidence | None
    """When the command was decided, or else the last there was. None if it could not be read."""
    sent: tuple[str, ...]
    """The codes that became commands."""
    has_hovered: bool
    has_alerted: bool
    """Whether it passed for the two-arm wave."""

    @property
    def is_pair(self) -> bool:
        return self.clip.label in _PAIRS

    @property
    def made(self) -> Pair | None:
        """None for a clip that should command nothing."""
        pair = _PAIRS.get(self.clip.label)
        return pair if pair and pair.is_code else None


def list_trials(roots: Sequence[Path], people: Collection[str]) -> list[Clip]:
    clips = [clip for root in dict.fromkeys(roots) for clip in list_clips(root, sensor="rgb")]
    if unknown := sorted({clip.label for clip in clips} - {*_PAIRS, NO_GESTURE}):
        raise SentinelError(
            f'The class "{unknown[0]}" is no joint command. Name each class by its hand shape and '
            f"action, from g1a1 to g6a6, or {NO_GESTURE}."
        )
    return split(clips, people)[1] if people else clips


def find_enrolments(path: Path, clips: Sequence[Clip]) -> dict[str, Path]:
    """By person. A file serves everyone, and a folder has one with each person's name."""
    people = sorted({clip.person for clip in clips})
    if not path.is_dir():
        return dict.fromkeys(people, path)
    files = {file.stem.lower(): file for file in path.iterdir() if file.suffix.lower() == ".json"}
    if missing := [person for person in people if person.lower() not in files]:
        raise SentinelError(
            f'"{path}" has no enrolment of "{missing[0]}". Write "{path / missing[0]}.json" with '
            '"sentinel enroll", or choose other people with --person.'
        )
    return {person: files[person.lower()] for person in people}


def try_clips(
    clips: Sequence[Clip], commands: Mapping[str, Commands], settings: Recognition
) -> tuple[list[Outcome], list[str]]:
    """With each person's `commands`. Also says why any clip could not be read."""
    perception = Perception.load(settings.model_copy(update={"models": ()}))
    for each in commands.values():
        # A bad enrolment is refused before any time is spent.
        Pipeline(perception, (), commands=each)
    outcomes, failures = [], []
    for clip in with_progress(clips, "Testing"):
        try:
            outcomes.append(_try(clip, commands[clip.person], perception))
        except SentinelError as error:
            failures.append(str(error))
    if not outcomes:
        raise SentinelError("\n".join(failures))
    return outcomes, failures


def commands_for(
    enrolment: Path, like: Commands | None = None, model: str | None = None
) -> Commands:
    """With the gloves, model and rings of `like`."""
    joint = like.joint.model_dump() if like and like.joint else {}
    joint |= {"enrolment": str(enrolment), "codebook": _OWN_NAMES}
    joint |= {"model": model} if model else {}
    return Commands.model_validate({"joint": joint} | ({"gloves": like.gloves} if like else {}))


def _try(clip: Clip, commands: Commands, perception: Perception) -> Outcome:
    pipeline = Pipeline(perception, [Rule(gesture=TWO_ARM_WAVE)], commands=commands)
    events = [event for frame in clip.frames() for event in pipeline.step(frame)]
    given = [each for each in pipeline.take_commands() if isinstance(each, Command)]
    reader = pipeline.commander.joint if pipeline.commander else None
    return Outcome(
        clip,
        reader.evidence if reader else None,
        tuple(command.name for command in given if command.reason == "gesture"),
        any(command.reason != "gesture" for command in given),
        any(isinstance(event, Alert) for event in events),
    )
