"""Haff's law: the energy of a gas of inelastic spheres falls as (1 + t/tau)^-2."""

import math
from dataclasses import dataclass

import numpy as np

from validation.bounds import Figure, Findings
from validation.plot import Axis, Series, plot
from validation.runs import DIAMETER, Columns, Runner

RESTITUTION = 0.95
FRACTION = 0.1
SPEED = 0.3  # The root mean square along an axis.
# Enskog's impacts take no time and are independent. These take 2 % of the time between them, and leave
# neighbours moving a little alike. Each is allowed 2 % of tau.
ENSKOG_ERROR = 0.04


@dataclass(frozen=True)
class Gas:
    count: int
    duration: float


FULL = Gas(count=3000, duration=1.2)
SHORT = Gas(count=1000, duration=0.3)


def cool(runner: Runner, gas: Gas) -> tuple[Columns, float]:
    """Returns the totals, and the mass of the gas."""
    side = DIAMETER * (gas.count * math.pi / 6 / FRACTION) ** (1 / 3)
    common: dict[str, object] = {f"world.periodic.{axis}": [0, side] for axis in "xyz"}
    common["material.bead.restitution"] = RESTITUTION
    fill: dict[str, object] = {
        "world.duration": 0,
        "grains.gas.region.min": [0] * 3,
        "grains.gas.region.max": [side] * 3,
        "grains.gas.radius": DIAMETER / 2,
        "grains.gas.count": gas.count,
    }
    grains = runner.run("gas", "start", common | fill).table("final")
    velocities = np.random.default_rng(runner.seed).normal(scale=SPEED, size=(gas.count, 3))
    rows = np.column_stack(
        [*(grains[key] for key in ("x", "y", "z", "radius")), velocities - velocities.mean(0)]
    )
    start = runner.scratch / "gas.txt"
    np.savetxt(start, rows, header="x y z radius vx vy vz", comments="")
    results = runner.run(
        "gas", "cooling", common | {"world.duration": gas.duration, "grains.gas.file": str(start)}
    )
    return results.table("totals"), float(grains["mass"].sum())


def collision_rate(temperature: float) -> float:
    """Enskog's, for one sphere, with Carnahan and Starling's pair correlation at contact."""
    correlation = (1 - FRACTION / 2) / (1 - FRACTION) ** 3
    return 24 * FRACTION * correlation * math.sqrt(temperature / math.pi) / DIAMETER


def haff(runner: Runner) -> Findings:
    gas = SHORT if runner.short else FULL
    totals, mass = cool(runner, gas)
    rate = collision_rate(temperature=2 * totals["kinetic"][0] / (3 * mass))
    expected = 6 / ((1 - RESTITUTION**2) * rate)
    time, energy = totals["t"], (totals["kinetic"] + totals["elastic"]) / totals["kinetic"][0]
    measured = float(1 / np.polyfit(time, energy**-0.5, 1)[0])
    law = (1 + time / expected) ** -2

    # Impacts come at random with exponentially spread losses, so the loss in n varies by sqrt(2 / n) of it.
    slowing = 1 + gas.duration / expected
    impacts = gas.count / 2 * rate * expected * math.log(slowing)
    energy_scatter = 2 * math.log(slowing) * math.sqrt(2 / impacts)
    # The energy's relative error is this many times tau's.
    sensitivity = 2 * (1 - 1 / slowing)
    figures = [
        Figure(
            "the cooling time over Enskog's",
            measured / expected,
            low=1 - ENSKOG_ERROR,
            high=1 + ENSKOG_ERROR,
            scatter=energy_scatter / sensitivity,
        ),
        Figure(
            f"the largest relative error in the energy, down to {energy[-1]:.3f} of it",
            float(np.abs(energy / law - 1).max()),
            high=sensitivity * ENSKOG_ERROR,
            scatter=energy_scatter,
        ),
    ]
    drawing = plot(
        Axis("time in s", [0, 0.3, 0.6, 0.9, 1.2]),
        Axis("share of the energy left", [0.03, 0.1, 0.3, 1], logarithmic=True),
        Series("simulated", time[::10], energy[::10]),
        Series("Haff's law, with nothing fitted", time[::5], law[::5], is_line=True),
    )
    return Findings(figures, drawing)
