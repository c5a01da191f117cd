"""A data set that a CSV file describes: a row for each clip."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import get_args

from sentinel.config.sensor import SensorName
from sentinel.errors import SentinelError
from sentinel.gestures.body.model import NO_PERSON
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.table import read_rows

_COLUMNS = ("path", "label", "person")
_PARTS = ("train", "val", "validation", "test")


def is_listing(path: Path) -> bool:
    return path.suffix.lower() in {".csv", ".tsv"} and not path.is_dir()


def listed_clips(table: Path) -> Iterator[Clip]:
    paths: set[Path] = set()
    spellings: dict[str, str] = {}
    for place, row in read_rows(table, _COLUMNS, "Put quotation marks around a path with a comma."):
        needed = _COLUMNS[:2] if class_name(row["label"]) == NO_PERSON else _COLUMNS
        if empty := [name for name in needed if not row[name]]:
            raise SentinelError(f'{place} has nothing under "{empty[0]}". Fill it in.')
        path = _path(row["path"], table.parent, place)
        if path.resolve() in paths:
            raise SentinelError(f'{place} names "{row["path"]}" again. Give each clip one row.')
        paths.add(path.resolve())
        yield Clip(
            distinct_label(row["label"], spellings, place),
            row["person"].lower(),
            path,
            published_test=_one_of(_PARTS, "split", row, place) == "test",
            sensor=_one_of(get_args(SensorName), "sensor", row, place),
            condition=row.get("condition", "").lower(),
        )


def _path(text: str, folder: Path, place: str) -> Path:
    path = folder / text.replace("\\", "/")
    if "\0" in text or not os.access(path, os.F_OK):
        cure = (
            "Save the CSV file as UTF-8."
            if "\N{REPLACEMENT CHARACTER}" in text
            else "Give its path from the folder that the CSV file is in."
        )
        raise SentinelError(f'{place} names "{text}", which is not there. {cure}')
    return path


def distinct_label(text: str, spellings: dict[str, str], place: str) -> str:
    """`spellings` keeps how each class was first written."""
    if not text.isascii() or not class_name(text):
        raise SentinelError(
            f'{place} has the label "{text}", which a rule could not name. '
            "Spell it with a-z, digits and spaces."
        )
    name = class_name(text)
    if _signs(first := spellings.setdefault(name, text)) != _signs(text):
        raise SentinelError(
            f'{place} has the label "{text}", and an earlier one is "{first}". Both would be the '
            f"class {name}. Write them alike, or tell them apart with letters or digits."
        )
    return name


def _signs(label: str) -> str:
    """What `class_name` drops, and may be all that tells "zoom +" from "zoom -"."""
    return re.sub(r"\b-\b|[\w\s]", "", label)


def _one_of(choices: Collection[str], column: str, row: dict[str, str], place: str) -> str:
    choice = row.get(column, "").lower()
    if choice and choice not in choices:
        raise SentinelError(
            f'{place} has "{row[column]}" under {column}. Write one of {", ".join(choices)}.'
        )
    return choice
