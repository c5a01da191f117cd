"""A data set that a CSV file describes: a row for each clip."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import get_args

from sentinel.config.sensor import SensorName
from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip, class_name
from sentinel.training.data.table import read_rows

_COLUMNS = ("path", "label", "person")
_PARTS = ("train", "val", "validation", "test")


def is_listing(path: Path) -> bool:
    return path.suffix.lower() in {".csv", ".tsv"} and not path.is_dir()


def listed_clips(table: Path) -> Iterator[Clip]:
    paths: set[Path] = set()
    for place, row in read_rows(table, _COLUMNS, "Put quotation marks around a path with a comma."):
        if empty := [name for name in _COLUMNS if not row[name]]:
            raise SentinelError(f'{place} has nothing under "{empty[0]}". Fill it in.')
        path = table.parent / row["path"].replace("\\", "/")
        if "\0" in row["path"] or not os.access(path, os.F_OK):
            raise SentinelError(
                f'{place} names "{row["path"]}", which is not there. '
                "Give its path from the folder that the CSV file is in."
            )
        if path.resolve() in paths:
            raise SentinelError(f'{place} names "{row["path"]}" again. Give each clip one row.')
        paths.add(path.resolve())
        yield Clip(
            _label(row["label"], place),
            row["person"].lower(),
            path,
            published_test=_one_of(_PARTS, "split", row, place) == "test",
            sensor=_one_of(get_args(SensorName), "sensor", row, place),
            condition=row.get("condition", "").lower(),
        )


def _label(text: str, place: str) -> str:
    if not text.isascii() or not class_name(text):
        raise SentinelError(
            f'{place} has the label "{text}", which a rule could not name. '
            "Spell it with a-z, digits and spaces."
        )
    return class_name(text)


def _one_of(choices: Collection[str], column: str, row: dict[str, str], place: str) -> str:
    choice = row.get(column, "").lower()
    if choice and choice not in choices:
        raise SentinelError(
            f'{place} has "{row[column]}" under {column}. Write one of {", ".join(choices)}.'
        )
    return choice
