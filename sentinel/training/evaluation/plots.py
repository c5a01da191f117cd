"""The report's plots, each as the address of an image that holds the image itself."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from sentinel.training.evaluation.scoring import Rate, Score, Tally

_BLUE, _ORANGE = "#2563a8", "#d9822b"


def confusion_plot(names: Sequence[str], counts: NDArray[np.int64]) -> str:
    side = 2.6 + 0.3 * len(names)
    figure, axes = _figure(side, side)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, size=8)
    axes.set_xticks(range(len(names)), names, rotation=60, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Chosen class", ylabel="True class")
    return _address(figure)


def recall_plot(by_size: Mapping[float, Score]) -> str:
    figure, axes = _figure(7, 3.2)
    series = {
        "Gestures": ([each.gestures for each in by_size.values()], -0.2, _BLUE),
        "Alerts": ([each.alerts for each in by_size.values()], 0.2, _ORANGE),
    }
    for name, (tallies, offset, colour) in series.items():
        recalls = [tally.recall or 0 for tally in tallies]
        bars = axes.bar(np.arange(len(tallies)) + offset, recalls, 0.38, color=colour, label=name)
        axes.bar_label(bars, [f"{tally.found}/{tally.expected}" for tally in tallies], size=8)
    axes.set_xticks(range(len(by_size)), [f"{size:g}" for size in by_size])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="Hand length (px)", ylabel="Found", ylim=(0, 1.1))
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return _address(figure)


def rate_plot(rates: Mapping[str, Rate]) -> str:
    figure, axes = _figure(7, 1.9)
    for row, rate in enumerate(rates.values()):
        reach = [[rate.per_hour - rate.low], [rate.high - rate.per_hour]]
        axes.errorbar(
            rate.per_hour, row, xerr=reach, fmt="o", color=_BLUE, capsize=5, clip_on=False
        )
    axes.set_yticks(range(len(rates)), list(rates))
    axes.set(
        xlabel="Per hour, with the 95% interval", xlim=(0, None), ylim=(len(rates) - 0.5, -0.5)
    )
    return _address(figure)


def delay_plot(by_t_early: Mapping[float, Tally], in_use: float) -> str:
    figure, axes = _figure(7, 3)
    found = {t_early: tally.delays_s for t_early, tally in by_t_early.items() if tally.delays_s}
    low, median, high = np.array([np.quantile(it, (0.1, 0.5, 0.9)) for it in found.values()]).T
    axes.fill_between(list(found), low, high, color=_BLUE, alpha=0.15, label="Middle 80%")
    axes.plot(list(found), median, "o-", color=_BLUE, label="Median")
    axes.axvline(in_use, color=_ORANGE, linestyle="--", label="In use")
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.set(xlabel="t_early", ylabel="Delay (s)")
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return _address(figure)


def _figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _address(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
