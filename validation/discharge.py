"""Beverloo's law: each metre of a long slot of width W passes C rho sqrt(g) (W - k d)^(3/2)."""

import math
from dataclasses import dataclass
from statistics import linear_regression

import numpy as np

from validation.bounds import Figure, Findings
from validation.plot import Axis, Series, plot
from validation.runs import DENSITY, DIAMETER, GRAVITY, Array, Runner

BULK_DENSITY = 0.6 * DENSITY
DEPTH = 4 * DIAMETER
LEAST_K, MIDDLE_K, MOST_K = 1, 1.75, 2.5  # The law leaves k to the grains. C is taken as 1.
FIRST_SHARE, LAST_SHARE = 0.1, 0.3  # Of the silo. Between them the flow is steady.


@dataclass(frozen=True)
class Silo:
    """Lengths are in diameters."""

    count: int
    width: int
    slots: list[float]
    opens: float  # In seconds: when the grains have landed.


FULL = Silo(count=6000, width=30, slots=[6, 8, 10, 12, 15], opens=0.25)
SHORT = Silo(count=1400, width=18, slots=[6, 10], opens=0.12)


def law(slots: Array, k: float) -> Array:
    return BULK_DENSITY * math.sqrt(GRAVITY) * (DIAMETER * (slots - k)) ** 1.5


def discharge_rate(runner: Runner, silo: Silo, slot: float) -> float:
    """In kg/s for each metre of the slot's length. It is not a number if the flow stalls."""
    half, floor_centre = silo.width * DIAMETER / 2, slot * DIAMETER / 2 + 0.05
    mass = silo.count * DENSITY * math.pi * DIAMETER**3 / 6
    slowest = 0.8 * float(law(np.array(slot), MOST_K)) * DEPTH
    settings: dict[str, object] = {
        "world.duration": silo.opens + 0.04 + LAST_SHARE * mass / slowest,
        "world.periodic.x": [-half, half],
        "surface.left.position": [-floor_centre, 0, -0.0005],
        "surface.right.position": [floor_centre, 0, -0.0005],
        "surface.gate.until": silo.opens,
        "grains.beads.count": silo.count,
        "grains.beads.region.min": [-half, 0, 0],
        "grains.beads.region.max": [half, DEPTH, 0.45 * DIAMETER * silo.count / silo.width],
    }
    rows = runner.run("silo", f"{slot:g}", settings).table("outlets")
    share = rows["count"] / silo.count
    if share[-1] < LAST_SHARE:
        return math.nan
    steady = (share > FIRST_SHARE) & (share < LAST_SHARE)
    return linear_regression(rows["t"][steady].tolist(), rows["mass"][steady].tolist()).slope / DEPTH


def beverloo(runner: Runner) -> Findings:
    silo = SHORT if runner.short else FULL
    slots = np.array(silo.slots, dtype=np.float64)
    rates = np.array([discharge_rate(runner, silo, slot) for slot in silo.slots])
    least, most = law(slots, MOST_K), law(slots, LEAST_K)
    scatter = 1 / math.sqrt((LAST_SHARE - FIRST_SHARE) * silo.count)  # That of counting random arrivals.
    figures = [
        Figure(f"kg/s for each metre of a slot of {slot:g} diameters", rate, low, high, scatter * usual)
        for slot, rate, low, high, usual in zip(slots, rates, least, most, law(slots, MIDDLE_K), strict=True)
    ]

    widths = np.log(slots - MIDDLE_K)
    exponent, low, high = (
        linear_regression(widths.tolist(), np.log(flows).tolist()).slope for flows in (rates, most, least)
    )
    leverage = float(np.linalg.norm(widths - widths.mean()))
    figures.append(Figure(f"the exponent, with k = {MIDDLE_K}", exponent, low, high, scatter / leverage))
    drawing = plot(
        Axis("slot width in diameters", [5, 7, 10, 16], logarithmic=True),
        Axis("kg/s for each metre of slot", [2, 5, 10, 30], logarithmic=True),
        Series("simulated", slots, rates),
        Series(f"Beverloo's law, k = {LEAST_K}", slots, most, is_line=True),
        Series(f"k = {MOST_K}", slots, least, is_line=True),
    )
    return Findings(figures, drawing)
