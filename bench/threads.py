"""Two threads against one on the bed, with a check that both give the same bits."""

from dataclasses import replace

from bench.machine import usable_cores
from bench.options import BenchError, Options
from bench.trundle_runs import StepTimer, prepare_job
from bench.workloads import WORKLOADS

STEPS = 1000  # More than beside the peers, since a short difference of two times is noisy.


def run(options: Options) -> None:
    if usable_cores() < 2:
        raise BenchError("this needs two cores")
    bed = WORKLOADS["bed"]
    job = prepare_job(bed, options)
    one, two = (StepTimer(replace(job, threads=threads), bed.lead, STEPS) for threads in (1, 2))
    for _ in range(options.rounds):
        one.run_round()
        two.run_round()
    if one.job.summary("hash") != two.job.summary("hash"):
        raise BenchError("one thread and two ended in different states")
    slow, fast = (bed.spheres / timer.seconds_per_step() / 1e6 for timer in (one, two))
    print(f"  million sphere-steps/s: {slow:.2f} with one thread, {fast:.2f} with two")
    print(f"  two threads are {fast / slow:.2f} times as fast, in {options.precision} precision")
