"""What kind of picture a camera gives."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema, model_validator

from sentinel.config.base import Section

SensorName = Literal["rgb", "thermal", "thermal-black-hot", "depth"]
_NAMES = get_args(SensorName)


class Sensor(Section):
    kind: Literal["rgb", "thermal", "depth"] = "rgb"
    hot: Literal["white", "black"] = "white"
    """How a thermal camera shows warmth."""

    @classmethod
    def named(cls, name: object) -> Self:
        if not isinstance(name, str) or name not in _NAMES:
            raise ValueError(f"Give one of {', '.join(_NAMES)}.")
        kind, _, polarity = name.partition("-")
        return cls.model_validate({"kind": kind, "hot": "black" if polarity else "white"})

    @property
    def name(self) -> SensorName:
        return "thermal-black-hot" if self.hot == "black" else self.kind

    @property
    def shows_hands(self) -> bool:
        return self.kind != "depth"

    @model_validator(mode="after")
    def _check_polarity(self) -> Self:
        if self.hot == "black" and self.kind != "thermal":
            raise ValueError("Only a thermal camera can be black-hot.")
        return self


def _from_name(given: Any) -> Sensor:
    return given if isinstance(given, Sensor) else Sensor.named(given)


RGB = Sensor()
NamedSensor = Annotated[
    Sensor,
    BeforeValidator(_from_name),
    PlainSerializer(lambda sensor: sensor.name),
    WithJsonSchema({"type": "string", "enum": list(_NAMES)}),
]
"""A setting that is written as one word."""
