"""Poured spheres pack between random loose and random close packing, the closer the smoother they are."""

import math
from dataclasses import dataclass

import numpy as np

from validation.bounds import DEVIATIONS, Figure, Findings
from validation.plot import Axis, Series, plot
from validation.runs import DIAMETER, Columns, Runner

CLOSE = (0.635, 0.65)  # 0.64 for equal, hard spheres. Softness and the spread of sizes add up to 0.01.
LOOSE = (0.55, 0.60)  # From the loosest packing that stands, to one that is poured briskly.


@dataclass(frozen=True)
class Column:
    count: int
    width: int  # In diameters.
    duration: float
    frictions: list[float]  # From none to rough.


FULL = Column(count=2000, width=9, duration=0.6, frictions=[0, 0.1, 0.3, 0.6])
SHORT = Column(count=700, width=6, duration=0.25, frictions=[0, 0.6])


def fraction_between(grains: Columns, low: float, high: float, area: float) -> float:
    radius = grains["radius"]
    top, bottom = (np.clip(level - grains["z"], -radius, radius) for level in (high, low))
    return float(
        np.pi * (radius**2 * (top - bottom) - (top**3 - bottom**3) / 3).sum() / (area * (high - low))
    )


def settled_fraction(runner: Runner, column: Column, friction: float) -> float:
    """Away from the floor, where spheres lie in layers, and from the loose top."""
    side = column.width * DIAMETER
    settings: dict[str, object] = {
        "world.duration": column.duration,
        "world.periodic.x": [0, side],
        "world.periodic.y": [0, side],
        "material.bead.friction": friction,
        "grains.beads.count": column.count,
        "grains.beads.region.min": [0, 0, 0],
        "grains.beads.region.max": [side, side, 1.85 * DIAMETER * column.count / column.width**2],
    }
    grains = runner.run("packing", f"{friction}", settings).table("final")
    top = float(np.quantile(grains["z"], 0.99))
    return fraction_between(grains, 4 * DIAMETER, top - 3 * DIAMETER, side**2)


def packing(runner: Runner) -> Findings:
    column = SHORT if runner.short else FULL
    fractions = [settled_fraction(runner, column, friction) for friction in column.frictions]
    # One sphere fills its cell to within 0.04, neighbours are alike, and over half of them are counted.
    scatter = 0.07 / math.sqrt(0.6 * column.count)
    allowed = [CLOSE, *[(LOOSE[0], CLOSE[0])] * (len(fractions) - 2), LOOSE]
    figures = [
        Figure(f"the volume fraction with friction {friction}", fraction, low, high, scatter)
        for friction, fraction, (low, high) in zip(column.frictions, fractions, allowed, strict=True)
    ]
    by_chance = DEVIATIONS * math.sqrt(2) * scatter
    figures.append(Figure("its fall with friction", fractions[0] - fractions[-1], low=by_chance))
    drawing = plot(
        Axis("friction", [0, 0.2, 0.4, 0.6]),
        Axis("volume fraction", [0.56, 0.6, 0.64, 0.68]),
        Series("simulated", column.frictions, fractions),
        Series("random close packing", [0, 0.6], [0.64, 0.64], is_line=True),
    )
    return Findings(figures, drawing)
