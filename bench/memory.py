"""The peak resident memory of a whole run of a large bed, reading and writing included."""

import shutil
from dataclasses import replace

from bench.machine import output_of
from bench.options import BenchError, Options
from bench.trundle_runs import Job, prepare_job
from bench.workloads import WORKLOADS

SPHERES = 256_000


def peak_bytes(job: Job, steps: int) -> int:
    # Linux counts the parent's peak into a child's, so a small program must stand between Python and Trundle.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("this needs GNU time, which Debian has as the package 'time'")
    report = job.options.scratch / "peak-kibibytes"
    output_of([gnu_time, "-f", "%M", "-o", report, *job.command(steps)])
    return 1024 * int(report.read_text())


def run(options: Options) -> None:
    bed = replace(WORKLOADS["bed"], spheres=SPHERES)
    peak = peak_bytes(prepare_job(bed, options), bed.lead + bed.steps)
    print(f"  {peak / SPHERES:.0f} bytes a sphere at {SPHERES:,} spheres, in {options.precision} precision")
