"""Walkers beside measured crowds: speed against density, and flow through a door."""

import csv
from statistics import fmean

from bench.machine import output_of
from bench.options import BENCH, BenchError, Options
from bench.trundle_runs import Job

WEIDMANN = {0.5: 1.30, 1: 1.06, 2: 0.61, 3: 0.33}  # m/s, by people a square metre.
CORRIDOR_AREA = 80
SEEDS = range(3)


def corridor_speed(options: Options, density: float, seed: int) -> float:
    settings = {"crowd.people.count": round(density * CORRIDOR_AREA), "world.seed": seed, "output.every": 1}
    job = Job(options, "corridor", dict(settings))
    output_of(job.command(steps=6000))
    with (job.results / "bodies.csv").open(newline="") as file:
        return fmean(float(row["vx"]) for row in csv.DictReader(file) if float(row["t"]) >= 30)


def door_flow(options: Options, width: float, seed: int) -> float:
    """People a second for each metre of width, between the 15th and the 135th of 150."""
    settings = {
        "world.seed": seed,
        "world.duration": 300,
        "output.every": 0.1,
        "output.frames": 0,
        "surface.left_wall.position": [0, 2.5 + width / 2, 1],
        "surface.right_wall.position": [0, -2.5 - width / 2, 1],
    }
    results = options.scratch / "door"
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    output_of([options.trundle, "run", BENCH.parent / "examples/room.toml", "-o", results, "--quiet", *flags])
    with (results / "outlets.csv").open(newline="") as file:
        rows = [(float(row["t"]), int(row["count"])) for row in csv.DictReader(file)]
    if rows[-1][1] < 150:
        raise BenchError(f"only {rows[-1][1]} of 150 left through {width} m")
    first, last = (next(t for t, count in rows if count >= n) for n in (15, 135))
    return 120 / (last - first) / width


def spread(values: list[float]) -> str:
    return f"{fmean(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def run(options: Options) -> None:
    for density, measured in WEIDMANN.items():
        speeds = [corridor_speed(options, density, seed) for seed in SEEDS]
        print(f"  {density} people/m2: {spread(speeds)} m/s; Weidmann {measured}", flush=True)
    for width in (0.8, 1.2, 2.0):
        flows = [door_flow(options, width, seed) for seed in SEEDS]
        print(f"  a door of {width} m: {spread(flows)} people/m/s", flush=True)
