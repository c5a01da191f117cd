"""Results as Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Cell = str | int | float | tuple[float, float] | None
Row = Mapping[str, Cell]


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    rows: Sequence[Row]

    def markdown(self) -> str:
        columns = list(self.rows[0])
        lines = [
            " | ".join(columns),
            *(" | ".join(_text(r[c]) for c in columns) for r in self.rows),
        ]
        header, *body = (f"| {line} |" for line in lines)
        return "\n".join([f"### {self.title}", "", header, "|---" * len(columns) + "|", *body, ""])


def aim(what: str, value: float, *, least: float | None = None, most: float | None = None) -> Row:
    """A figure against its bound. One that is not above zero is noise, and meets none."""
    bound = f"at least {least:g}" if most is None else f"at most {most:g}"
    is_met = value > 0 and (value >= least if most is None else value <= most)
    return {"Measure": what, "Value": value, "Aim": bound, "Met": "yes" if is_met else "no"}


def _text(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return " to ".join(map(_text, cell))
    if isinstance(cell, float):
        return f"{cell:.{3 if abs(cell) < 1 else 2 if abs(cell) < 10 else 1}f}"
    return "" if cell is None else str(cell)
