"""AVX-512 against AVX2 on each workload, with a check that both give the same bits."""

from dataclasses import replace

from bench.machine import has_avx512
from bench.options import BenchError, Options
from bench.trundle_runs import StepTimer, prepare_job
from bench.workloads import WORKLOADS

LONGER = 3  # Than beside the peers, since a short difference of two times is noisy.


def run(options: Options) -> None:
    if not has_avx512():
        print("  not measured: this processor has no AVX-512")
        return
    held = options.trundle.with_name("trundle-avx2")
    if not held.is_file():
        raise BenchError(f"there is no {held}; ./dev bench builds it")
    (options.scratch / "avx2").mkdir()
    narrow_options = replace(options, trundle=held, scratch=options.scratch / "avx2")
    print(f"  million sphere-steps/s, in {options.precision} precision")
    print(f"  {'':10}{'AVX2':>10}{'AVX-512':>10}")
    for workload in WORKLOADS.values():
        job = prepare_job(workload, options)
        narrow, wide = (
            StepTimer(each, workload.lead, LONGER * workload.steps)
            for each in (replace(job, options=narrow_options), job)
        )
        for _ in range(options.rounds):
            narrow.run_round()
            wide.run_round()
        if narrow.job.summary("hash") != wide.job.summary("hash"):
            raise BenchError(f"{workload.name} ended in different states")
        rates = (workload.spheres / timer.seconds_per_step() / 1e6 for timer in (narrow, wide))
        print(f"  {workload.name:10}" + "".join(f"{rate:10.2f}" for rate in rates))
