"""Time and memory a sphere, as the bed grows a hundredfold."""

from dataclasses import replace

from bench.memory import peak_bytes
from bench.options import Options
from bench.trundle_runs import StepTimer, prepare_job
from bench.workloads import WORKLOADS

STEPS_BY_SPHERES = {32_000: 1000, 3_200_000: 100}


def run(options: Options) -> None:
    times = []
    for spheres, steps in STEPS_BY_SPHERES.items():
        job = prepare_job(replace(WORKLOADS["bed"], spheres=spheres), options)
        timer = StepTimer(job, lead=10, steps=steps, counts_cpu=True)
        for _ in range(options.rounds):
            timer.run_round()
        times.append(1e9 * timer.seconds_per_step() / spheres)
        memory = peak_bytes(job, steps=30) / spheres
        print(f"  {spheres:>9,} spheres: {times[-1]:.1f} ns a sphere-step, {memory:.0f} bytes a sphere")
    print(f"  the time a sphere grows {times[-1] / times[0]:.2f} times (aim: 2)")
