"""From one operator's signs to commands: single ones at once, and tasks when they are whole."""

from dataclasses import replace

from sentinel.commands import HOVER, Command, Limits, Prompt
from sentinel.config.commands import Commands
from sentinel.rules.composer import SETTLE_S, Composer, Sign, Wanted
from sentinel.rules.validator import objection

AFRESH_S = 4.0
"""The rest that must follow a failed task. What is left of one may itself look like a whole one."""


class Instructions:
    def __init__(self, settings: Commands) -> None:
        self._settings = settings
        self._composer = settings.tasks and Composer(settings.tasks)
        self._is_barred = False
        self._refusal: str | None = None
        self.stops = frozenset(name for name, to in settings.single.items() if to == HOVER)
        """The gestures that count even with no rest since the one before."""

    @property
    def wanted(self) -> Wanted:
        wanted = self._composer.wanted if self._composer and not self._is_barred else Wanted()
        return replace(wanted, gestures=wanted.gestures.union(self._settings.single))

    def give(self, sign: Sign, time_s: float, limits: Limits) -> Command | None:
        self._refusal = None
        if isinstance(sign.value, str) and (name := self._settings.single.get(sign.value)):
            return self.checked(Command(name, time_s, limits, confidence=sign.confidence))
        if self._settings.tasks and sign.value == self._settings.tasks.cancel:
            self.drop("The operator cancelled the task.")
        elif self._composer:
            self._composer.give(sign, time_s)
        return None

    def note_unread(self) -> None:
        """It may have been a time limit, whose number would then be taken for a distance."""
        self.drop("The task was dropped: a gesture was not understood.")
        self._is_barred = self._composer is not None

    def due(self, time_s: float, rested_s: float, limits: Limits) -> Command | None:
        """Call it on every step. `rested_s` is how long the operator's arms have been down."""
        composer, grammar = self._composer, self._settings.tasks
        self._is_barred &= rested_s < AFRESH_S
        if not (composer and grammar and composer.has_begun):
            return None
        if (task := composer.task) and rested_s >= SETTLE_S:
            name, confidence = task.task.name, composer.confidence
            return self.checked(Command(name, time_s, limits, confidence=confidence, task=task))
        if time_s - composer.given_s > grammar.timeout:
            self.drop(f"The task was dropped: nothing was understood for {grammar.timeout:g} s.")
        return None

    def checked(self, command: Command) -> Command | None:
        """Whether it goes or is refused, it ends any task that was under way."""
        self.drop()
        self._is_barred &= command.task is None
        self._refusal = objection(command, self._settings.fence)
        return None if self._refusal else command

    def drop(self, why: str | None = None) -> None:
        if self._settings.tasks and self._composer and self._composer.has_begun:
            self._composer, self._refusal = Composer(self._settings.tasks), why
            self._is_barred = True

    def prompt(self, limits: Limits) -> Prompt:
        composer = self._composer
        if not (composer and composer.has_begun):
            rest = (f"the arms to rest for {AFRESH_S:g} s",) if self._is_barred else ()
            return Prompt("ready", limits, (), rest, self._refusal)
        waiting_for = composer.waiting_for or ("the arms to rest",)
        return Prompt("composing", limits, composer.given, waiting_for)
