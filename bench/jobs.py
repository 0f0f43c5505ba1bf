"""Whole jobs with default settings: beside LIGGGHTS on one core, and on two threads against one."""

from collections.abc import Iterable

from bench.job_runs import JobRunner
from bench.machine import usable_cores
from bench.options import BenchError, Options
from bench.peer_runs import find_liggghts
from bench.whole_jobs import JOBS, WholeJob

THREADED_JOBS, THREADED_SIZE = ("hopper", "gravel"), 4


def chosen_jobs(options: Options, usual_names: Iterable[str], usual_size: float) -> list[WholeJob]:
    return [JOBS[name](options.size or usual_size) for name in options.jobs or usual_names]


def run(options: Options) -> None:
    liggghts = find_liggghts(options)
    faults = []
    for job in chosen_jobs(options, JOBS, usual_size=1):
        runner = JobRunner(job, options)
        # The codes take turns, so that a slow spell of the machine falls on both.
        rounds = [(runner.trundle(threads=1), runner.liggghts(liggghts)) for _ in range(options.rounds)]
        ours, theirs = (min(runs, key=lambda run: run.cpu_seconds) for runs in zip(*rounds, strict=True))
        ratio = theirs.cpu_seconds / ours.cpu_seconds
        print(f"  {job.name}: Trundle {ours.cpu_seconds:.3g} s, LIGGGHTS {theirs.cpu_seconds:.3g} s")
        print(f"    {job.answer.what}: {ours.answer:.4g} and {theirs.answer:.4g}", flush=True)
        if not job.answer.agree(ours.answer, theirs.answer):
            faults.append(f"the answers to {job.name} differ by more than {job.answer.tolerance:.0%}")
            continue
        print(f"    {ratio:.2f} times as fast", flush=True)
        if ratio < options.at_least:
            faults.append(f"{job.name} is below {options.at_least}")
    if faults:
        raise BenchError("; ".join(faults))


def run_threads(options: Options) -> None:
    if usable_cores() < 2:
        raise BenchError("this needs two cores")
    faults = []
    for job in chosen_jobs(options, THREADED_JOBS, THREADED_SIZE):
        runner = JobRunner(job, options)
        seconds: dict[int, list[float]] = {1: [], 2: []}
        hashes = set()
        for _ in range(options.rounds):
            for threads, times in seconds.items():
                times.append(runner.trundle(threads).wall_seconds)
                hashes.add(runner.summary("hash"))
        if len(hashes) > 1:
            faults.append(f"one thread and two ended {job.name} in different states")
            continue
        one, two = map(min, seconds.values())
        print(f"  {job.name}: {one:.3g} s with one thread, {two:.3g} s with two")
        print(f"    {one / two:.2f} times as fast", flush=True)
        if one / two < options.at_least:
            faults.append(f"{job.name} is below {options.at_least}")
    if faults:
        raise BenchError("; ".join(faults))
