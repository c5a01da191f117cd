"""What every part of the API is built from."""

import re
from datetime import UTC, datetime
from typing import Annotated

from apiflask import APIBlueprint
from apiflask.schemas import EmptySchema, FileSchema
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from sentinel.server.requests import LARGEST_INTEGER, body_limit
from sentinel.server.visitor import audit, needs, visitor

__all__ = [
    "FILE",
    "NOTHING",
    "PREFIX",
    "Count",
    "Input",
    "Line",
    "Name",
    "Output",
    "Text",
    "Time",
    "api_blueprint",
    "audit",
    "body_limit",
    "needs",
    "visitor",
]

PREFIX = "/api/v1"
FILE = FileSchema()
"""The output of a route that returns a Response of its own."""
NOTHING = EmptySchema
"""The output of a route that answers 204."""

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_YEARS = range(1970, 3000)


def api_blueprint(name: str) -> APIBlueprint:
    return APIBlueprint(f"api_{name}", __name__, tag=name.capitalize(), url_prefix=PREFIX)


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Output(BaseModel):
    """Can be filled from a record's attributes, so a route may return the record."""

    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


def _plain(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("Leave out control characters")
    return text.strip()


def _one_line(text: str) -> str:
    if len(text.splitlines()) > 1:
        raise ValueError("Keep it to one line")
    return text


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("Fill this in")
    return text


def _in_utc(time: datetime) -> datetime:
    if time.year not in _YEARS:
        raise ValueError(f"Use a year from {_YEARS[0]} to {_YEARS[-1]}")
    return time.astimezone(UTC)


Text = Annotated[str, Field(max_length=2000), AfterValidator(_plain)]
Line = Annotated[str, Field(max_length=200), AfterValidator(_plain), AfterValidator(_one_line)]
Name = Annotated[
    str,
    Field(min_length=1, max_length=64),
    AfterValidator(_plain),
    AfterValidator(_one_line),
    AfterValidator(_not_blank),
]
Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Count = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
