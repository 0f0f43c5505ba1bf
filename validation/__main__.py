"""Run the experiments of docs/validation.md, and fail if one misses its law. Plots go to docs/plots/."""

import argparse
import sys
import tempfile
from pathlib import Path

from validation.cooling import haff
from validation.discharge import beverloo
from validation.heaps import creep, heap
from validation.pedestrian_flow import doors, weidmann
from validation.random_packing import packing
from validation.rimea import rimea
from validation.runs import Runner

ROOT = Path(__file__).resolve().parents[1]
EXPERIMENTS = {
    experiment.__name__: experiment
    for experiment in (beverloo, packing, haff, heap, creep, weidmann, doors, rimea)
}


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m validation", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(EXPERIMENTS)} (default: all)")
    add("--short", action="store_true", help="run the small forms that the tests run, and keep no plots")
    add("--seed", type=int, default=0, help="for all that is drawn at random (default: 0)")
    add("--trundle", type=Path, default=ROOT / "build/trundle", metavar="PROGRAM")
    add("--threads", type=int, default=1)
    arguments = parser.parse_args(words)
    if unknown := set(arguments.names) - set(EXPERIMENTS):
        parser.error(f"there is no experiment {', '.join(sorted(unknown))}")
    if arguments.seed < 0:
        parser.error("--seed must be 0 or more")
    if not arguments.trundle.is_file():
        parser.error(f"there is no {arguments.trundle}; run ./dev build")
    return arguments


def main(words: list[str]) -> int:
    arguments = parse_arguments(words)
    program, missed = arguments.trundle.resolve(), []
    for name in arguments.names or EXPERIMENTS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            runner = Runner(program, Path(scratch), arguments.threads, arguments.seed, arguments.short)
            findings = EXPERIMENTS[name](runner)
        for figure in findings.figures:
            print(f"  {figure}")
        if not all(figure.holds for figure in findings.figures):
            missed.append(name)
        if not arguments.short:
            (ROOT / "docs/plots" / f"{name}.svg").write_text(findings.drawing)
    if missed:
        print(f"FAILED: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
