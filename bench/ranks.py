"""Runs that MPI ranks share: two ranks against one process, the sizes of halos, and each rank's memory."""

import shutil
from dataclasses import dataclass, replace

from bench.machine import Command, output_of, usable_cores
from bench.options import BenchError, Options
from bench.trundle_runs import Job, StepTimer, prepare_job
from bench.workloads import WORKLOADS

BED = replace(WORKLOADS["bed"], spheres=256_000)
STEPS = 600


@dataclass(frozen=True)
class SharedJob(Job):
    ranks: int = 1
    wrapper: Command = ()

    def command(self, steps: int) -> Command:
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(self.ranks)]
        return [*launcher, *self.wrapper, *(word for word in super().command(steps) if word != "--quiet")]


def prepare_bed(options: Options) -> SharedJob:
    if not shutil.which("mpirun") or not options.trundle.with_name("trundle-mpi").is_file():
        raise BenchError("this needs mpirun and trundle-mpi; run ./dev build")
    job = prepare_job(BED, options)
    return SharedJob(options, job.scene, job.settings)


def run_speed(options: Options) -> None:
    if usable_cores() < 2:
        raise BenchError("this needs two cores")
    job = prepare_bed(options)
    job = replace(job, settings=job.settings | {"output.checkpoint_every": 0})
    timers = [StepTimer(replace(job, ranks=ranks), BED.lead, STEPS) for ranks in (1, 2)]
    ends = []
    for _ in range(options.rounds):
        for timer in timers:
            timer.run_round()
            ends.append(timer.job.end_state())
    if not ends[1].agrees_with(ends[0], 1e-3):
        raise BenchError(f"one rank and two did not do the same work: {ends[0]} and {ends[1]}")
    slow, fast = (BED.spheres / timer.seconds_per_step() / 1e6 for timer in timers)
    print(f"  million sphere-steps/s: {slow:.2f} with one process, {fast:.2f} with two ranks")
    print(f"  two ranks are {fast / slow:.2f} times as fast, in {options.precision} precision")
    if fast / slow < options.at_least:
        raise BenchError(f"that is below {options.at_least}")


def run_halos(options: Options) -> None:
    """Counts do not depend on the machine, so there may be more ranks than cores."""
    job = prepare_bed(options)
    for ranks in (2, 8, 32):
        lines = output_of(replace(job, ranks=ranks).command(BED.steps)).splitlines()
        print(f"  {lines[-2]}. {lines[-1]}, in {BED.steps} steps", flush=True)


def peaks(job: SharedJob) -> str:
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("this needs GNU time, which Debian has as the package 'time'")
    report = job.options.scratch / "peak-kibibytes"
    script = 'report=$1.$OMPI_COMM_WORLD_RANK; shift; exec "$0" -f %M -o "$report" "$@"'
    output_of(replace(job, wrapper=["sh", "-c", script, gnu_time, report]).command(10))
    first, *others = (int(report.with_suffix(f".{rank}").read_text()) / 1024 for rank in range(job.ranks))
    return f"{first:.0f} MiB on rank 0" + (f", at most {max(others):.0f} on the others" if others else "")


def run_memory(options: Options) -> None:
    """Of whole runs, with two frames, a checkpoint, final.csv and the report."""
    bed = prepare_bed(options)
    bed = replace(bed, settings=bed.settings | {"output.frames": 2})
    for ranks in (1, 2, 8):
        print(f"  {BED.spheres:,} grains, -np {ranks}: {peaks(replace(bed, ranks=ranks))}", flush=True)
