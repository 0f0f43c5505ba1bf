"""The peak resident memory of a large bed of spheres or clumps, reading and writing included."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.machine import output_of
from bench.options import BenchError, Options
from bench.start_states import lattice
from bench.trundle_runs import Job, prepare_job
from bench.workloads import WORKLOADS

SPHERES = 256_000
SPHERE_LIMIT, CLUMP_LIMIT = 450, 1800  # Bytes, in mixed precision.

CLUMPS_ACROSS, CLUMP_LAYERS, TILES_ACROSS = 12, 36, 4  # The first two are of one tile.
CLUMPS = (TILES_ACROSS * CLUMPS_ACROSS) ** 2 * CLUMP_LAYERS  # They have about as many spheres.
CLUMP_RADIUS, CLUMP_PITCH, CLUMP_DENSITY = 0.004, 0.00804, 2500
SETTLING_STEPS, CLUMP_STEPS = 8000, 500
DENSE = 0.5


def peak_bytes(job: Job, steps: int) -> int:
    # Linux counts the parent's peak into a child's, so a small program must stand between Python and Trundle.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("this needs GNU time, which Debian has as the package 'time'")
    report = job.options.scratch / "peak-kibibytes"
    output_of([gnu_time, "-f", "%M", "-o", report, *job.command(steps)])
    return 1024 * int(report.read_text())


def prepare_clump_bed(options: Options, across: int) -> Job:
    """A cubic lattice of the spheres that hold the clumps. It has to fall, since they hold mostly air."""
    centres = CLUMP_PITCH * lattice(across, across, CLUMP_LAYERS)
    path = options.scratch / "clumps.txt"
    np.savetxt(path, centres)
    cell: dict[str, object] = {f"world.periodic.{axis}": [0, across * CLUMP_PITCH] for axis in "xy"}
    grains = {"grains.all.file": str(path), "grains.all.radius": CLUMP_RADIUS}
    return Job(options, "clump-bed", {"world.precision": options.precision, **cell, **grains})


def clump_bed_fraction(job: Job) -> float:
    """The share of the bed that is solid, at the end. The bed is twice as high as its centre."""
    clumps = np.genfromtxt(job.results / "clumps.csv", delimiter=",", names=True)
    area_each = CLUMP_PITCH**2 / CLUMP_LAYERS
    return float(clumps["mass"].mean() / CLUMP_DENSITY / (2 * clumps["z"].mean() * area_each))


def sphere_bytes(options: Options) -> float:
    bed = replace(WORKLOADS["bed"], spheres=SPHERES)
    return peak_bytes(prepare_job(bed, options), bed.lead + bed.steps) / SPHERES


def tiled(job: Job, tile: Path, width: float) -> Job:
    """The bed of a `clumps.csv`, repeated side by side, as `bed` is made of a settled tile."""
    columns = ["x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "qw", "qx", "qy", "qz"]
    clumps = np.genfromtxt(tile, delimiter=",", names=True)
    rows = np.column_stack([clumps[name] for name in columns])
    shifts = width * np.indices((TILES_ACROSS, TILES_ACROSS)).reshape(2, -1).T
    path = job.options.scratch / "tiled.txt"
    copies = np.vstack([rows + np.pad(shift, (0, len(columns) - 2)) for shift in shifts])
    np.savetxt(path, copies, header=" ".join(columns), comments="")
    cell: dict[str, object] = {f"world.periodic.{axis}": [0, TILES_ACROSS * width] for axis in "xy"}
    return replace(job, settings=job.settings | cell | {"grains.all.file": str(path)})


def clump_bytes(options: Options) -> float:
    tile = prepare_clump_bed(options, CLUMPS_ACROSS)
    output_of(tile.command(SETTLING_STEPS))
    job = tiled(tile, tile.results / "clumps.csv", CLUMPS_ACROSS * CLUMP_PITCH)
    peak = peak_bytes(job, CLUMP_STEPS)
    if not (fraction := clump_bed_fraction(job)) > DENSE:
        raise BenchError(f"the clumps fill only {fraction:.2f} of their bed, so they have too few contacts")
    return peak / CLUMPS


def run(options: Options) -> None:
    over = []
    for grain, count, measure, limit in (
        ("sphere", SPHERES, sphere_bytes, SPHERE_LIMIT),
        ("clump", CLUMPS, clump_bytes, CLUMP_LIMIT),
    ):
        each = measure(options)
        print(
            f"  {each:.0f} bytes a {grain} at {count:,} {grain}s, in {options.precision} precision",
            flush=True,
        )
        if options.precision == "mixed" and each > limit:
            over.append(f"a {grain} takes more than {limit:,} bytes")
    if over:
        raise BenchError("; ".join(over))
