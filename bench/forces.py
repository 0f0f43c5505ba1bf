"""The cost of springs, and of a formula beside the built-in law that it copies."""

from pathlib import Path

import numpy as np

from bench.options import BenchError, Options
from bench.trundle_runs import Job, StepTimer

CHAIN_PARTICLES = 100
POINTS = 1_000_000


def run_chain(options: Options) -> None:
    settings: dict[str, object] = {}
    for i in range(CHAIN_PARTICLES):
        ball = {"radius": 0, "mass": 0.01, "position": [0.01 * i, 0, 0], "fixed": i == 0}
        settings |= {f"ball.b{i}.{key}": value for key, value in ball.items()}
        if i > 0:
            settings |= {f"spring.s{i}.between": [f"b{i - 1}", f"b{i}"], f"spring.s{i}.stiffness": 1000}
    timer = StepTimer(Job(options, "chain", settings), lead=10_000, steps=300_000)
    for _ in range(options.rounds):
        timer.run_round()
    print(f"  {1 / timer.seconds_per_step():,.0f} steps a second for {CHAIN_PARTICLES} particles")


def write_points(path: Path) -> None:
    motion = np.random.default_rng(1).normal(size=(POINTS, 6))
    rows = np.column_stack([motion, np.zeros(POINTS), np.full(POINTS, 1e-3)])
    np.savetxt(path, rows, fmt="%.4g", header="x y z vx vy vz radius mass", comments="")


def run_formula(options: Options) -> None:
    points = options.scratch / "points.txt"
    write_points(points)
    drags: dict[str, dict[str, object]] = {
        "built in": {"drag.stokes.magnitude": "2 g/s"},
        "formula": {"force.stokes.force": "-2 g/s * velocity"},
    }
    timers = {
        name: StepTimer(Job(options, "points", {"grains.cloud.file": str(points), **drag}), lead=2, steps=60)
        for name, drag in drags.items()
    }
    energies = []
    for timer in timers.values():
        for _ in range(options.rounds):
            timer.run_round()
        energies.append(float((timer.job.results / "totals.csv").read_text().split()[-1].split(",")[3]))
    if abs(energies[1] / energies[0] - 1) > 1e-4:
        raise BenchError(f"the two runs end with different energies: {energies}")
    built_in, formula = (1e9 * timer.seconds_per_step() / POINTS for timer in timers.values())
    print(f"  a whole step takes {built_in:.1f} ns a point built in, and {formula:.1f} ns as a formula")
    print(f"  the formula costs {formula / built_in:.2f} times as much")
