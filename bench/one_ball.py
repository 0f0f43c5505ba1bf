"""The time that a step takes for one ball rolling on a plane."""

from bench.options import BenchError, Options
from bench.trundle_runs import Job, StepTimer

LEAD = 100_000
STEPS = 1_900_000


def run(options: Options) -> None:
    timer = StepTimer(Job(options, "one-ball"), LEAD, STEPS)
    for _ in range(options.rounds):
        timer.run_round()
    if timer.job.end_state().spin == 0:
        raise BenchError("the ball came to rest, so not every step was one of rolling")
    print(f"  {1e9 * timer.seconds_per_step():.0f} ns a step, in double precision")
