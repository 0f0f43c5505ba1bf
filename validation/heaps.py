"""A poured heap stands at an angle of repose that rolling friction raises, and then it stays put."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from validation.bounds import DEVIATIONS, Figure, Findings
from validation.plot import Axis, Series, plot
from validation.runs import DIAMETER, Columns, Results, Runner

# In degrees. The least rolling friction stands for round beads, and the most for angular sand.
ROUND, ANGULAR = (15, 25), (30, 40)


@dataclass(frozen=True)
class Pour:
    ledge: int  # In diameters.
    until: float
    rolling_frictions: list[float]
    angle_time: float
    creep_times: list[float]  # Multiples of their spacing.
    creep_limit: float  # In diameters a second. The elastic ringing of the heap has died down to less.
    precisions: list[str]


FULL = Pour(
    ledge=30,
    until=1.2,
    rolling_frictions=[0.02, 0.1, 0.2, 0.4],
    angle_time=2,
    creep_times=[2, 4, 6, 8],
    creep_limit=1e-5,
    precisions=["double", "mixed"],
)
SHORT = Pour(
    ledge=16,
    until=0.42,
    rolling_frictions=[0.02, 0.4],
    angle_time=0.8,
    creep_times=[1.25, 1.5, 1.75, 2],
    creep_limit=1e-4,
    precisions=["mixed"],
)


def poured(runner: Runner, pour: Pour, name: str, settings: dict[str, object]) -> Results:
    ledge = pour.ledge * DIAMETER
    feed = 0.85 * ledge  # Just above the top of the steepest heap.
    layout: dict[str, object] = {
        "surface.ledge.size": [2 * ledge, 1, DIAMETER],
        "source.feed.until": pour.until,
        "source.feed.region.min": [0, 0, feed],
        "source.feed.region.max": [5 * DIAMETER, 5 * DIAMETER, feed + 5 * DIAMETER],
    }
    return runner.run("heap", name, layout | settings)


def wedge_angle(grains: Columns) -> float:
    """In degrees. A wedge has its centre at a third of its base and of its height, so every grain counts."""
    return math.degrees(math.atan2(grains["mass"] @ grains["z"], grains["mass"] @ grains["x"]))


def heap(runner: Runner) -> Findings:
    pour = SHORT if runner.short else FULL
    angles = []
    for friction in pour.rolling_frictions:
        settings: dict[str, object] = {
            "material.bead.rolling_friction": friction,
            "world.duration": pour.angle_time,
        }
        angles.append(wedge_angle(poured(runner, pour, f"{friction}", settings).table("final")))
    # The last avalanche leaves the top higher or lower by up to a grain: 0.4 diameters in deviation.
    scatter = math.degrees(0.4 / pour.ledge)
    allowed = [ROUND, *[(ROUND[0], ANGULAR[1])] * (len(angles) - 2), ANGULAR]
    figures = [
        Figure(f"the angle in degrees with rolling friction {friction}", angle, low, high, scatter)
        for friction, angle, (low, high) in zip(pour.rolling_frictions, angles, allowed, strict=True)
    ]
    by_chance = DEVIATIONS * math.sqrt(2) * scatter
    figures.append(Figure("its rise with rolling friction", angles[-1] - angles[0], low=by_chance))
    drawing = plot(
        Axis("rolling friction", [0, 0.1, 0.2, 0.3, 0.4]),
        Axis("angle of the heap in degrees", [0, 10, 20, 30, 40, 50]),
        Series("simulated", pour.rolling_frictions, angles),
    )
    return Findings(figures, drawing)


def median_speeds(runner: Runner, pour: Pour, precision: str) -> list[float]:
    """In diameters a second, from each of the creep_times to the next, in the steepest heap."""
    spacing = pour.creep_times[1] - pour.creep_times[0]
    frames = [round(time / spacing) for time in pour.creep_times]
    settings: dict[str, object] = {
        "material.bead.rolling_friction": pour.rolling_frictions[-1],
        "world.duration": pour.creep_times[-1],
        "world.precision": precision,
        "output.frames": frames[-1] + 1,
    }
    results = poured(runner, pour, precision, settings)
    return [
        float(np.median([math.dist(before[grain], after[grain]) for grain in after])) / DIAMETER / spacing
        for before, after in pairwise(map(results.positions, frames))
    ]


def listed(numbers: list[float]) -> str:
    return ", ".join(f"{number:.1e}" for number in numbers)


def creep(runner: Runner) -> Findings:
    pour = SHORT if runner.short else FULL
    speeds = {precision: median_speeds(runner, pour, precision) for precision in pour.precisions}
    # Creep would show in every interval, whereas a grain that topples late shakes the heap in one.
    figures = [
        Figure(
            f"{precision} precision, the least of the median speeds {listed(each)} diameters a second",
            min(each),
            high=pour.creep_limit,
        )
        for precision, each in speeds.items()
    ]
    ends = pour.creep_times[1:]
    drawing = plot(
        Axis("time in s", ends),
        Axis("diameters a second", [1e-8, 1e-6, 1e-4, 1e-2], logarithmic=True),
        *(Series(f"{precision} precision", ends, each) for precision, each in speeds.items()),
    )
    return Findings(figures, drawing)
