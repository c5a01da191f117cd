"""The settings of a camera that takes gesture commands."""

from typing import Any, Self

from pydantic import Field, TypeAdapter, field_validator, model_validator

from sentinel.commands import HOVER, Scene
from sentinel.config.base import Name, Section
from sentinel.config.gloves import GloveColour
from sentinel.config.joint import Joint
from sentinel.config.recognition import Rule
from sentinel.config.tasks import Tasks

READY = {
    "firefighter": {
        "detecting_fire": "detect_fire",
        "hazardous_materials": "find_hazardous_materials",
        "finding_survivors": "find_survivors",
        "mapping": "map_area",
    },
    "fr_gesture": {
        "come_to_me": "come_to_me",
        "i_need_help": "bring_help",
        "freeze": HOVER,
        "emergency": "report_emergency",
        "move_away": "move_away",
        "ok_to_go": "go",
        "evacuate": "evacuate",
        "lost_connection": "report_lost_connection",
        "operation_finished": "finish",
        "fetch_shovel": "fetch_shovel",
        "fetch_ax": "fetch_ax",
        "fetch_gas_mask": "fetch_gas_mask",
    },
}
"""For each shipped vocabulary, its gestures and their commands."""
DISTRESS = ("i_need_help", "emergency")


class Fence(Section):
    radius_m: float = Field(default=100.0, gt=0, le=100_000)
    """A task that goes further is refused."""
    latitude: float | None = Field(default=None, ge=-90, le=90)
    """Of its centre. Without one, that is where the vehicle set out."""
    longitude: float | None = Field(default=None, ge=-180, le=180)
    """Of its centre. Give both or neither."""

    @model_validator(mode="after")
    def _check_centre(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("Give both latitude and longitude, or neither.")
        return self


class Commands(Section):
    gloves: GloveColour = "orange"
    """Only their wearer commands: `red`, `orange`, `yellow`, `green`, `blue`, `purple`, `pink`, or
    a vivid colour such as `"#00b0ff"`. With `none`, which thermal and depth cameras need, anyone
    commands who is alone in the picture."""
    single: dict[Name, Name] = Field(default={})
    """Gestures and their commands, or `firefighter` or `fr_gesture` for a ready mapping. See
    docs/commands.md#single-commands."""
    tasks: Tasks | None = None
    """`true` for the ready grammar, or the keys that differ from it. See
    docs/commands.md#composed-tasks."""
    joint: Joint | None = None
    """An action with a hand shape. It excludes `single` and `tasks`. See docs/joint-commands.md."""
    models: tuple[str, ...] = ()
    """Body models for gestures that are in neither ready vocabulary."""
    scene: Scene | None = None
    """A fixed scene, which sets the limits. Without this or `scene_model` it is unknown, and has
    the strictest. See docs/scenes.md."""
    scene_model: str | None = Field(default=None, min_length=1)
    """A classifier that finds the scene instead, by name or path."""
    heading: float | None = Field(default=None, ge=0, le=360)
    """Degrees clockwise from north in which a fixed camera looks. Without it, directions are
    relative to the camera."""
    fence: Fence = Fence()
    """A circle that travels with each command, for the subscriber to enforce."""
    expiry: float = Field(default=3.0, ge=0.5, le=60)
    """Seconds after its gesture at which a command is no longer sent or to be obeyed."""

    @property
    def gestures(self) -> set[str]:
        return {*self.single, *(self.tasks.gestures if self.tasks else ())}

    @property
    def alert_rules(self) -> tuple[Rule, ...]:
        """Anyone who makes one of these raises an alert, with or without gloves."""
        is_spoken = self.single.keys() & READY["fr_gesture"].keys()
        return tuple(Rule(gesture=name, count=1) for name in DISTRESS if is_spoken)

    @field_validator("single", mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        if isinstance(given, str) and given.lower() not in READY:
            raise ValueError(f"Give {' or '.join(READY)}, or gestures with their commands.")
        return READY[given.lower()] if isinstance(given, str) else given

    @field_validator("tasks", mode="before")
    @classmethod
    def _from_switch(cls, given: Any) -> Any:
        if isinstance(given, bool | str):
            return {} if TypeAdapter(bool).validate_python(given) else None
        return given

    @model_validator(mode="before")
    @classmethod
    def _check_gloves_are_given(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("gloves", "") is None:
            raise ValueError('"gloves" is empty. Put quotes around a colour that starts with "#".')
        return given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if not (self.single or self.tasks or self.joint):
            raise ValueError("Say which commands the camera takes: single, tasks or joint.")
        if self.joint and (self.single or self.tasks):
            raise ValueError("Joint commands look like other gestures. Leave out single and tasks.")
        if self.tasks and (both := sorted(self.single.keys() & self.tasks.gestures)):
            raise ValueError(f'"{both[0]}" is both a single command and part of a task. Keep one.')
        if self.scene and self.scene_model:
            raise ValueError("Give scene or scene_model, not both.")
        return self
