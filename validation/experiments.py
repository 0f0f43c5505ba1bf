"""Each experiment prints its figures, and returns a plot of them."""

import math
from itertools import pairwise

import numpy as np

from validation.plot import Axis, Series, plot
from validation.runs import GRAVITY, Array, Columns, Runner

DIAMETER = 0.002
DENSITY = 2500


def discharge_rate(runner: Runner, slot: float) -> float:
    """In kg/s for each metre of the slot's length, while 10 to 30 % of the silo run out."""
    edge = slot / 2 + 0.05
    floors: dict[str, object] = {
        f"surface.{side}.position": [sign * edge, 0, -0.0005] for side, sign in (("left", -1), ("right", 1))
    }
    results = runner.run(
        "silo", f"{slot:g}", floors | {"world.duration": 0.25 + 0.8 * (6 * DIAMETER / slot) ** 1.6}
    )
    rows = results.table("outlets")
    share = rows["count"] / results.table("totals")["spheres"][0]
    steady = (share > 0.1) & (share < 0.3)
    return float(np.polyfit(rows["t"][steady], rows["mass"][steady], 1)[0]) / (4 * DIAMETER)


def beverloo(runner: Runner) -> str:
    slots = np.array([6, 8, 10, 12, 15.0])
    rates = np.array([discharge_rate(runner, slot * DIAMETER) for slot in slots])
    for k in (1, 1.4, 2):
        print(f"  with k = {k} the exponent is {np.polyfit(np.log(slots - k), np.log(rates), 1)[0]:.2f}")
    slope, offset = np.polyfit(slots, rates ** (2 / 3), 1)
    fitted = (slope * slots + offset) ** 1.5
    factor = (slope / DIAMETER) ** 1.5 / (0.6 * DENSITY * math.sqrt(GRAVITY))
    print(f"  with the exponent 3/2: k = {-offset / slope:.2f}, C = {factor:.2f}")
    print(f"    and the worst point is off by {np.abs(rates / fitted - 1).max():.1%}")
    return plot(
        Axis("slot width in diameters", [5, 7, 10, 16], logarithmic=True),
        Axis("kg/s for each metre of slot", [2, 5, 10, 30], logarithmic=True),
        Series("simulated", slots, rates),
        Series("(W - k d)^1.5", slots, fitted, is_line=True),
    )


def fraction_between(grains: Columns, low: float, high: float, area: float) -> float:
    radius = grains["radius"]
    top, bottom = (np.clip(level - grains["z"], -radius, radius) for level in (high, low))
    return float(
        np.pi * (radius**2 * (top - bottom) - (top**3 - bottom**3) / 3).sum() / (area * (high - low))
    )


def packing(runner: Runner) -> str:
    frictions, fractions = [0, 0.1, 0.3, 0.6], []
    for friction in frictions:
        grains = runner.run("packing", f"{friction}", {"material.bead.friction": friction}).table("final")
        top = float(np.quantile(grains["z"], 0.99))
        fractions.append(fraction_between(grains, 4 * DIAMETER, top - 3 * DIAMETER, (9 * DIAMETER) ** 2))
        print(f"  friction {friction}: {fractions[-1]:.3f}")
    return plot(
        Axis("friction", [0, 0.2, 0.4, 0.6]),
        Axis("volume fraction", [0.56, 0.6, 0.64, 0.68]),
        Series("simulated", frictions, fractions),
        Series("random close packing", [0, 0.6], [0.64, 0.64], is_line=True),
    )


def haff(runner: Runner) -> str:
    restitution, side = 0.95, 0.05
    region: dict[str, object] = {"grains.gas.region.min": [0] * 3, "grains.gas.region.max": [side] * 3}
    grains = runner.run(
        "gas",
        "start",
        region | {"grains.gas.radius": DIAMETER / 2, "grains.gas.count": 3000, "world.duration": 0},
    ).table("final")
    velocities = np.random.default_rng(1).normal(scale=0.3, size=(3000, 3))
    start = runner.scratch / "gas.txt"
    rows = np.column_stack(
        [*(grains[key] for key in ("x", "y", "z", "radius")), velocities - velocities.mean(0)]
    )
    np.savetxt(start, rows, header="x y z radius vx vy vz", comments="")
    totals = runner.run("gas", "cooling", {"grains.gas.file": str(start)}).table("totals")

    # Enskog's rate of collisions, with Carnahan and Starling's pair correlation at contact.
    count = 3000 / side**3
    fraction = count * math.pi * DIAMETER**3 / 6
    temperature = 2 * totals["kinetic"][0] / (3 * grains["mass"].sum())
    collisions = (
        4 * math.sqrt(math.pi * temperature) * count * DIAMETER**2 * (1 - fraction / 2) / (1 - fraction) ** 3
    )
    expected = 6 / ((1 - restitution**2) * collisions)
    time, energy = totals["t"], (totals["kinetic"] + totals["elastic"]) / totals["kinetic"][0]
    measured, law = 1 / np.polyfit(time, energy**-0.5, 1)[0], (1 + time / expected) ** -2
    print(f"  cooling time {measured:.4f} s, against {expected:.4f} s")
    print(f"  the energy is off by at most {np.abs(energy / law - 1).max():.1%}, down to {energy[-1]:.3f}")
    return plot(
        Axis("time in s", [0, 0.3, 0.6, 0.9, 1.2]),
        Axis("share of the energy left", [0.03, 0.1, 0.3, 1], logarithmic=True),
        Series("simulated", time[::10], energy[::10]),
        Series("Haff's law, with nothing fitted", time[::5], law[::5], is_line=True),
    )


def slope_of(grains: Columns) -> float:
    """In degrees: of a line through the heap's outline, from 20 to 80 % of its height."""
    columns = np.floor(grains["x"] / (2 * DIAMETER))
    places = np.unique(columns)
    outline: Array = np.array([grains["z"][columns == place].max() for place in places]) + DIAMETER / 2
    flank = (outline > 0.2 * outline.max()) & (outline < 0.8 * outline.max())
    return math.degrees(math.atan(-np.polyfit(2 * DIAMETER * places[flank], outline[flank], 1)[0]))


def heap(runner: Runner) -> str:
    frictions, angles = [0.02, 0.1, 0.2, 0.4], []
    for friction in frictions:
        grains = runner.run("heap", f"{friction}", {"material.bead.rolling_friction": friction}).table(
            "final"
        )
        angles.append(slope_of(grains))
        print(f"  rolling friction {friction}: {angles[-1]:.1f} degrees")
    return plot(
        Axis("rolling friction", [0, 0.1, 0.2, 0.3, 0.4]),
        Axis("angle of the heap in degrees", [0, 10, 20, 30, 40, 50]),
        Series("simulated", frictions, angles),
    )


def creep(runner: Runner) -> str:
    """The steepest heap, left to stand. Its source stops at 1.2 s."""
    settings = {"material.bead.rolling_friction": 0.4, "world.duration": 8, "output.frames": 5}
    series = []
    for precision in ("double", "mixed"):
        results = runner.run("heap", precision, {**settings, "world.precision": precision})
        places = [results.positions(frame) for frame in range(1, 5)]
        moves = [np.linalg.norm(after - before, axis=1) / DIAMETER for before, after in pairwise(places)]
        medians = [float(np.median(move)) for move in moves]
        print(
            f"  {precision}: the median grain moves",
            ", ".join(f"{median:.1e}" for median in medians),
            "diameters",
        )
        print(f"    and the quickest {moves[-1].max():.1e} in the last 2 s")
        series.append(Series(f"{precision} precision", [4, 6, 8], medians))
    return plot(
        Axis("time in s", [4, 6, 8]),
        Axis("diameters moved in the last 2 s", [1e-8, 1e-6, 1e-4, 1e-2], logarithmic=True),
        *series,
    )
