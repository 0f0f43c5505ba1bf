"""The bed on a GPU: its speed, with checks that it repeats and that it ends as on the CPU."""

from dataclasses import replace

from bench.machine import output_of, usable_cores
from bench.options import BenchError, Options
from bench.trundle_runs import StepTimer, prepare_job
from bench.workloads import WORKLOADS

SPHERES = 1_152_000
STEPS = 20_000  # Enough to stand out from the time that reading and writing take.


def run(options: Options) -> None:
    bed = replace(WORKLOADS["bed"], spheres=SPHERES)
    on_cpu = replace(prepare_job(bed, options), threads=usable_cores())
    on_gpu = replace(on_cpu, device="cuda")
    hashes = set()
    for _ in range(2):
        output_of(on_gpu.command(bed.lead + bed.steps))
        hashes.add(on_gpu.summary("hash"))
    if len(hashes) > 1:
        raise BenchError("two runs on the GPU ended in different states")
    end = on_gpu.end_state()
    output_of(on_cpu.command(bed.lead + bed.steps))
    if not end.agrees_with(on_cpu.end_state(), bed.energy_tolerance):
        raise BenchError(f"the GPU ended with {end}, but the CPU with {on_cpu.end_state()}")

    timer = StepTimer(on_gpu, bed.lead, STEPS)
    for _ in range(options.rounds):
        timer.run_round()
    speed = SPHERES / timer.seconds_per_step() / 1e6
    print(f"  {speed:.0f} million sphere-steps/s at {SPHERES:,} spheres, in {options.precision} precision")
