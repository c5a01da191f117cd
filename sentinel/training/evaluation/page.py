"""Writes a report as one HTML file that needs no other."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sentinel.paths import shipped
from sentinel.training.evaluation import plots
from sentinel.training.evaluation.verdicts import Verdict, confusion


def matrix(title: str, verdicts: Sequence[Verdict]) -> dict[str, object]:
    return {
        "title": title,
        "plot": plots.confusion_plot(*confusion(verdicts)),
        "wrong": [verdict for verdict in verdicts if not verdict.is_right],
    }


def write_page(path: Path, *, footage: object = None, **contents: object) -> None:
    loader = FileSystemLoader(shipped("web") / "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    template = environment.get_template("evaluation.html")
    page = template.render(footage=footage, median=median, rounded=rounded, **contents)
    path.write_text(page, encoding="utf-8", errors="replace")


def rounded(rate: float) -> str:
    """To three significant figures, since one false alert a day is 0.0417 an hour."""
    return np.format_float_positional(rate, precision=3, fractional=False, trim="-")
