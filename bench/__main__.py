"""Time Trundle. A workload's name compares it with LAMMPS and LIGGGHTS; see bench/README.md."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import (
    bodies,
    body_workloads,
    comparison,
    crowd,
    forces,
    gpu,
    instruction_sets,
    jobs,
    mechanisms,
    memory,
    mixed_sizes,
    one_ball,
    pool_break,
    ranks,
    scaling,
    stacks,
    street,
    threads,
)
from bench.machine import describe_cpu
from bench.options import BENCH, BenchError, Options
from bench.whole_jobs import JOBS, LARGEST_SIZE, SMALLEST_SIZE
from bench.workloads import WORKLOADS

BENCHMARKS: dict[str, Callable[[Options], None]] = {
    "jobs": jobs.run,
    "job-threads": jobs.run_threads,
    **{name: partial(comparison.run, workload) for name, workload in WORKLOADS.items()},
    "threads": threads.run,
    "instruction-sets": instruction_sets.run,
    "ranks": ranks.run_speed,
    "halos": ranks.run_halos,
    "rank-memory": ranks.run_memory,
    "gpu": gpu.run,
    "memory": memory.run,
    "scaling": scaling.run,
    "boulder": mixed_sizes.run_boulder,
    "tenfold": mixed_sizes.run_tenfold,
    "big-mesh": mixed_sizes.run_big_mesh,
    "stragglers": mixed_sizes.run_stragglers,
    **{name: partial(bodies.run, make()) for name, make in body_workloads.WORKLOADS.items()},
    **{name: partial(mechanisms.run, make()) for name, make in mechanisms.MECHANISMS.items()},
    "stacks": stacks.run,
    "one-ball": one_ball.run,
    "break": pool_break.run,
    "street": street.run,
    "chain": forces.run_chain,
    "formula": forces.run_formula,
    "crowd": crowd.run,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all but gpu)")
    add(
        "--precision",
        choices=("mixed", "double"),
        default="mixed",
        help="of the grain workloads (default: mixed)",
    )
    add(
        "--job",
        dest="jobs",
        action="append",
        default=[],
        choices=JOBS,
        help="a whole job to run; may be repeated",
    )
    add("--size", type=float, help="scales the grains of the whole jobs (default: 1, and 4 for job-threads)")
    add("--rounds", type=int, default=3, help="runs of each kind, of which the best counts (default: 3)")
    add("--at-least", type=float, default=0, metavar="RATIO", help="fail below this ratio of speeds")
    add("--trundle", type=Path, default=BENCH.parent / "build/trundle", metavar="PROGRAM")
    add("--lammps", default=str(BENCH.parent / ".tools/lammps/bin/lmp"), metavar="PROGRAM")
    add("--liggghts", default="liggghts", metavar="PROGRAM")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {', '.join(BENCHMARKS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if arguments.size is not None and not SMALLEST_SIZE <= arguments.size <= LARGEST_SIZE:
        parser.error(f"--size must be from {SMALLEST_SIZE} to {LARGEST_SIZE}")
    if not arguments.trundle.is_file():
        parser.error(f"there is no {arguments.trundle}; run ./dev build")
    return arguments


def main() -> int:
    settings = vars(parse_arguments())
    names = settings.pop("names") or [name for name in BENCHMARKS if name != "gpu"]
    failures = 0
    for name in names:
        print(f"\n{name}, on {describe_cpu()}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                BENCHMARKS[name](Options(**settings, scratch=Path(scratch)))
            except BenchError as error:
                print(f"  FAILED: {error}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
