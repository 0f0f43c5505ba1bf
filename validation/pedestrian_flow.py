"""Walkers beside measured crowds: speed against density, and flow through a door."""

import numpy as np

from validation.bounds import Figure, Findings
from validation.floors import THICKNESS, Settings, crowd, evacuate, outlet, walls
from validation.plot import Axis, Series, plot
from validation.runs import Array, Runner

LENGTH = 20
LEAST_FLOW, MOST_FLOW = 1.2, 1.8  # People a second for each metre of a door, in handbooks.


def weidmann_speed(density: Array) -> Array:
    return np.asarray(1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4))))


def corridor_speed(runner: Runner, density: float, width: float) -> float:
    duration = 30 if runner.short else 80
    settings: Settings = {"world.duration": duration, "world.periodic.x": [0, LENGTH]}
    for name, side in (("left", 1), ("right", -1)):
        keys = {"shape": "plane", "position": [0, side * width / 2, 0], "normal": [0, -side, 0]}
        settings |= {f"surface.{name}.{key}": value for key, value in keys.items()}
    settings |= crowd("c", round(density * LENGTH * width), (0, -width / 2), (LENGTH, width / 2), [1e6, 0])
    rows = runner.run("floor", f"corridor-{density}-{width}", settings).table("bodies")
    return float(rows["vx"][rows["t"] >= duration / 2].mean())


def weidmann(runner: Runner) -> Findings:
    """RiMEA's test 4, in endless corridors."""
    densities = np.array([1, 2, 3] if runner.short else [0.5, 1, 1.5, 2, 2.5, 3])
    figures, series = [], []
    for width in [4] if runner.short else [2, 4, 10]:
        speeds = np.array([corridor_speed(runner, density, width) for density in densities])
        series.append(Series(f"{width} m wide", densities, speeds))
        figures += [
            Figure(f"m/s at {density:g} a square metre, {width} m wide", speed, 0.88 * law, 1.12 * law)
            for density, speed, law in zip(densities, speeds, weidmann_speed(densities), strict=True)
        ]
    smooth = np.linspace(0.2, 3.5, 34)
    curve = Series("Weidmann's curve", smooth, weidmann_speed(smooth), is_line=True)
    axes = Axis("people a square metre", [0, 1, 2, 3]), Axis("speed in m/s", [0, 0.5, 1, 1.5])
    return Findings(figures, plot(*axes, *series, curve))


def door_flow(runner: Runner, width: float) -> float:
    jamb = (width + THICKNESS) / 2
    room = walls([(0, jamb), (0, 5), (-10, 5), (-10, -5), (0, -5), (0, -jamb)])
    people = crowd("c", 80 if runner.short else 200, (-10, -5), (0, 5), "out")
    return evacuate(runner, f"door-{width}", room | people | outlet("out", (3, -9), (9, 9))).steady_flow()


def doors(runner: Runner) -> Findings:
    widths = np.array([1.2] if runner.short else [0.8, 1, 1.2, 1.6, 2, 3])
    flows = np.array([door_flow(runner, width) for width in widths])
    figures = [
        Figure(
            f"people a second for each metre of a door of {width:g} m", flow / width, LEAST_FLOW, MOST_FLOW
        )
        for width, flow in zip(widths, flows, strict=True)
    ]
    drawing = plot(
        Axis("width of the door in m", [0.5, 1, 2, 3]),
        Axis("people a second", [0, 2, 4, 6]),
        Series("simulated", widths, flows),
        *(Series(f"{flow} a metre", widths, flow * widths, is_line=True) for flow in (MOST_FLOW, LEAST_FLOW)),
    )
    return Findings(figures, drawing)
