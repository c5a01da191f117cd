"""The grammar of composed tasks. Its defaults are gestures of the two ready vocabularies."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from sentinel.commands import LAND
from sentinel.config.base import Name, Section


class Meaning(Section):
    name: Name
    """What subscribers receive. A name alone stands for this key."""
    then: Literal["direction", "number"] | dict[Name, Name] | None = None
    """What must follow: pointing, counted fingers, or one of these gestures with its value."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @property
    def choices(self) -> dict[str, str]:
        return self.then if isinstance(self.then, dict) else {}


class Tasks(Section):
    task: dict[Name, Meaning] = Field(
        default={
            "detecting_fire": Meaning(name="detect_fire"),
            "finding_survivors": Meaning(name="find_survivors"),
            "mapping": Meaning(name="map_area"),
        },
        min_length=1,
    )
    """The gestures that declare a task, and what each means."""
    after: dict[Name, Meaning] = Field(
        default={
            "come_to_me": Meaning(name="return"),
            "operation_finished": Meaning(name=LAND),
            "move_away": Meaning(name="move_on", then="direction"),
        },
        min_length=1,
    )
    """The gestures that say what to do afterwards."""
    time_limit: Name = "lost_connection"
    """The gesture that announces a time limit. A number follows it."""
    cancel: Name = "evacuate"
    """The gesture that drops the task being composed."""
    metres_per_finger: float = Field(default=10.0, gt=0, le=1000)
    """The distance that each counted finger adds."""
    seconds_per_finger: float = Field(default=60.0, gt=0, le=3600)
    """What each adds to a time limit."""
    timeout: float = Field(default=15.0, ge=3, le=120)
    """Seconds without a new part, after which the task is dropped."""

    @property
    def gestures(self) -> set[str]:
        meanings = (*self.task.values(), *self.after.values())
        return {*self._openers, *(gesture for each in meanings for gesture in each.choices)}

    @property
    def _openers(self) -> list[str]:
        return [*self.task, *self.after, self.time_limit, self.cancel]

    @model_validator(mode="after")
    def _check_gestures(self) -> Self:
        openers = self._openers
        choices = [
            it for each in (*self.task.values(), *self.after.values()) for it in each.choices
        ]
        if twice := [it for it in openers if openers.count(it) > 1 or it == self.cancel in choices]:
            raise ValueError(f'The gesture "{twice[0]}" has two meanings. Give it one.')
        return self
