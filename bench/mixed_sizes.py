"""What unlike sizes, a large mesh and far-off spheres cost, beside the same scene without them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.machine import output_of
from bench.memory import peak_bytes
from bench.options import Options
from bench.start_states import Array
from bench.trundle_runs import Job, StepTimer

SPHERES = 20_000
RADIUS = 1e-3
FRACTION = 0.3
DRUM_RADIUS, DRUM_LENGTH = 0.06, 0.06
COLUMNS = "x y z radius vx vy vz"


def filled(options: Options, settings: dict[str, object], scene: str = "mixture", steps: int = 1) -> Array:
    """Let Trundle fill a region, and return the grains' COLUMNS."""
    job = Job(options, scene, {"world.precision": options.precision, **settings})
    output_of(job.command(steps))
    final = np.genfromtxt(job.results / "final.csv", delimiter=",", names=True)
    return np.column_stack([final[column] for column in COLUMNS.split()])


def saved(options: Options, name: str, rows: Array) -> dict[str, object]:
    path = options.scratch / f"{name}.txt"
    np.savetxt(path, rows, header=COLUMNS, comments="")
    return {"world.precision": options.precision, "grains.all.file": str(path)}


def cube(side: float) -> dict[str, object]:
    return {f"world.periodic.{axis}": [0, side] for axis in "xyz"}


def gas(options: Options, side: float, settings: dict[str, object]) -> Array:
    region = {"grains.all.region.min": [0] * 3, "grains.all.region.max": [side] * 3}
    rows = filled(options, cube(side) | region | settings)
    rows[:, 4:] = np.random.default_rng(1).normal(scale=0.3, size=(len(rows), 3))
    return rows


def compare(what: str, limit: float, jobs: list[tuple[Job, int]], steps: int) -> None:
    """Each job comes with its number of spheres; the first is the plain one."""
    timers = [StepTimer(job, lead=50, steps=steps, counts_cpu=True) for job, _ in jobs]
    for _ in range(jobs[0][0].options.rounds):
        for timer in timers:
            timer.run_round()
    plain, other = (
        1e9 * timer.seconds_per_step() / count for timer, (_, count) in zip(timers, jobs, strict=True)
    )
    print(f"  {what}: {other:.1f} against {plain:.1f} ns a sphere-step")
    print(f"    {other / plain:.2f} times as long (aim: at most {limit})")


def run_boulder(options: Options) -> None:
    # The beads lie as a shell round the large sphere, so that as many as possible are near it.
    large = 50 * RADIUS
    outer = (large**3 + SPHERES * RADIUS**3 / (0.8 * FRACTION)) ** (1 / 3)
    settings: dict[str, object] = {
        "ball.large.radius": large,
        "grains.all.region.shape": "sphere",
        "grains.all.region.radius": outer + 2 * RADIUS,
        "grains.all.radius": RADIUS,
        "grains.all.count": SPHERES,
    }
    rows = filled(options, settings)
    rows[:SPHERES, 4:] = np.random.default_rng(1).normal(scale=0.3, size=(SPHERES, 3))
    plain = Job(options, "mixture", saved(options, "beads", rows[:SPHERES])), SPHERES
    as_grain = replace(plain[0], settings=saved(options, "with-large", rows)), SPHERES
    as_ball = replace(plain[0], settings=plain[0].settings | {"ball.large.radius": large}), SPHERES
    compare("as a grain", 1.5, [plain, as_grain], steps=1500)
    compare("as a named ball", 1.5, [plain, as_ball], steps=1500)


def run_tenfold(options: Options) -> None:
    def job(name: str, radius: dict[str, object], mean_cube: float) -> tuple[Job, int]:
        side = (SPHERES * 4 / 3 * np.pi * mean_cube / FRACTION) ** (1 / 3)
        rows = gas(options, side, {"grains.all.count": SPHERES, **radius})
        return Job(options, "mixture", saved(options, name, rows) | cube(side)), SPHERES

    equal = job("equal", {"grains.all.radius": RADIUS}, RADIUS**3)
    uniform = {"grains.all.radius.min": RADIUS, "grains.all.radius.max": 10 * RADIUS}
    sieved: dict[str, object] = {"grains.all.radius.sieve": [[2 * RADIUS, 0], [20 * RADIUS, 1]]}
    compare("uniform by number", 2, [equal, job("uniform", dict(uniform), 277.75 * RADIUS**3)], steps=1500)
    compare("equal mass in each octave", 2, [equal, job("sieved", sieved, 6.915 * RADIUS**3)], steps=1500)


def write_drum(path: Path, around: int, along: int) -> None:
    """A closed cylinder of 4 * around * along triangles, half of them in its ends."""
    rings = along // 2
    profile = [(DRUM_RADIUS * k / rings, -0.5) for k in range(rings)]
    profile += [(DRUM_RADIUS, k / along - 0.5) for k in range(along)]
    profile += [(DRUM_RADIUS * (1 - k / rings), 0.5) for k in range(rings + 1)]
    angles = np.linspace(0, 2 * np.pi, around, endpoint=False)
    lines = [f"v {r * np.cos(a)} {r * np.sin(a)} {z * DRUM_LENGTH}" for r, z in profile for a in angles]
    for row in range(0, around * (len(profile) - 1), around):
        for k in range(around):
            first, second = row + k + 1, row + (k + 1) % around + 1
            lines += [
                f"f {first} {second} {second + around}",
                f"f {first} {second + around} {first + around}",
            ]
    path.write_text("\n".join(lines))


def run_big_mesh(options: Options) -> None:
    cylinder: dict[str, object] = {
        "surface.drum.shape": "cylinder",
        "surface.drum.radius": DRUM_RADIUS,
        "surface.drum.length": DRUM_LENGTH,
        "surface.drum.inside": True,
    }
    fill = {
        "grains.all.region.min": [-DRUM_RADIUS, -DRUM_LENGTH / 2, -DRUM_RADIUS],
        "grains.all.region.max": [DRUM_RADIUS, DRUM_LENGTH / 2, 0.2 * DRUM_RADIUS],
        "grains.all.radius": RADIUS,
        "grains.all.count": SPHERES,
    }
    bed = saved(options, "bed", filled(options, cylinder | fill, "drum", steps=6000))
    path = options.scratch / "drum.obj"
    write_drum(path, around=250, along=100)
    mesh = {"surface.drum.shape": "mesh", "surface.drum.file": str(path)}
    jobs = [(Job(options, "drum", bed | shape), SPHERES) for shape in (cylinder, mesh)]
    compare("100,000 triangles against an exact cylinder", 2, jobs, steps=500)


def run_stragglers(options: Options) -> None:
    count = 10 * SPHERES
    side = (count * 4 / 3 * np.pi * RADIUS**3 / 0.2) ** (1 / 3)
    rows = gas(options, side, {"grains.all.count": count, "grains.all.radius": RADIUS})
    inside = rows[((rows[:, :3] > RADIUS) & (rows[:, :3] < side - RADIUS)).all(axis=1)]
    scattered = inside.copy()
    scattered[:6, :3] = 1e6 * np.vstack([np.eye(3), -np.eye(3)])
    together, apart = (
        peak_bytes(Job(options, "mixture", saved(options, "gas", state)), steps=100) / len(state)
        for state in (inside, scattered)
    )
    print(f"  {apart:.0f} bytes a sphere with six spheres 1,000 km away, and {together:.0f} without")
