"""Reads a CSV file as spreadsheets and people save it."""

import codecs
import csv
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from sentinel.errors import SentinelError


def read_rows(
    path: Path, columns: Sequence[str], stray_cure: str
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row that is not empty, after the words that point to it in an error.

    `columns` must be there, in any order and case. `stray_cure` is for a value beyond them.
    """
    rows = _cells(path)
    header = [name.lower().replace(" ", "_") for name in next(rows, ("", []))[1]]
    if missing := [name for name in columns if name not in header]:
        raise SentinelError(
            f'"{path}" has no column "{missing[0]}". Save it as UTF-8, '
            f'with "{",".join(columns)}" as its first line.'
        )
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise SentinelError(f'"{path}" has two columns named "{repeated[0]}". Rename one.')
    for place, cells in rows:
        pairs = list(zip_longest(header, cells, fillvalue=""))
        if any(cell and not name for name, cell in pairs):
            raise SentinelError(f"{place} has a value under no column. {stray_cure}")
        yield place, dict(pairs)


def _cells(path: Path) -> Iterator[tuple[str, list[str]]]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SentinelError(f'"{path}" cannot be read: {error.strerror}. Check it.') from error
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace").splitlines()
    first = next(filter(str.strip, lines), "")
    delimiter = max(",;\t", key=first.count)
    # The empty line comes back as a row, unless a quotation mark that is left open swallows it.
    table = csv.reader([*lines, ""], delimiter=delimiter, skipinitialspace=True)
    read_lines = 0
    try:
        for cells in ([cell.strip() for cell in row] for row in table):
            if cells and table.line_num > len(lines):
                raise SentinelError(
                    f'"{path}", line {read_lines + 1}, has a quotation mark that is never closed. '
                    "Close it or remove it."
                )
            read_lines = table.line_num
            # Excel's way of naming the delimiter is a line such as "sep=;".
            if any(cells) and cells[0] != "sep=":
                yield f'"{path}", line {table.line_num},', cells
    except csv.Error as error:
        raise SentinelError(
            f'"{path}", line {table.line_num}, is not CSV: {error}. Check its quotation marks.'
        ) from error
