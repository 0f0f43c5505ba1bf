"""The peak resident memory of a whole run of a large bed, reading and writing included."""

import shutil
from dataclasses import replace

from bench.machine import output_of
from bench.options import BenchError, Options
from bench.trundle_runs import prepare_job
from bench.workloads import WORKLOADS

SPHERES = 256_000


def run(options: Options) -> None:
    # Linux counts the parent's peak into a child's, so a small program must stand between Python and Trundle.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("this needs GNU time, which Debian has as the package 'time'")
    bed = replace(WORKLOADS["bed"], spheres=SPHERES)
    report = options.scratch / "peak-kibibytes"
    output_of([gnu_time, "-f", "%M", "-o", report, *prepare_job(bed, options).command(bed.lead + bed.steps)])
    peak = 1024 * int(report.read_text())
    print(f"  {peak / SPHERES:.0f} bytes a sphere at {SPHERES:,} spheres, in {options.precision} precision")
