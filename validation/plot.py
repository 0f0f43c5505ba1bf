"""Small SVG plots: points for what was simulated, and lines for what is expected."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import matplotlib
from matplotlib.figure import Figure

from validation.runs import Array


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: Sequence[float]
    logarithmic: bool = False

    @property
    def scale(self) -> str:
        return "log" if self.logarithmic else "linear"

    @property
    def tick_labels(self) -> list[str]:
        return [f"{tick:g}" for tick in self.ticks]


@dataclass(frozen=True)
class Series:
    name: str
    x: Array | Sequence[float]
    y: Array | Sequence[float]
    is_line: bool = False


def plot(x: Axis, y: Axis, *all_series: Series) -> str:
    figure = Figure(figsize=(4.8, 3), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=x.label, ylabel=y.label, xscale=x.scale, yscale=y.scale)
    for series in all_series:
        axes.plot(series.x, series.y, "-" if series.is_line else "o", label=series.name, markersize=4)
    axes.set_xticks(x.ticks, x.tick_labels)
    axes.set_yticks(y.ticks, y.tick_labels)
    axes.minorticks_off()
    axes.grid(color="0.9")
    axes.legend()
    drawing = io.StringIO()
    # So that the same figures give the same small file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "plot"}):
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return drawing.getvalue()
