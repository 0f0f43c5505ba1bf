"""Run each case of docs/migrating.md in Trundle and in its peer, and fail if a figure is off."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from validation.peers.case import PEERS, Case, read_cases
from validation.peers.commands import RunError
from validation.peers.gazebo import run_gazebo
from validation.peers.granular import run_granular
from validation.peers.own_side import run_trundle
from validation.peers.states import MEASURES, State

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = {
    "trundle": str(ROOT / "build/trundle"),
    "lammps": str(ROOT / ".tools/lammps/bin/lmp"),
    "liggghts": "liggghts",
    "gazebo": str(ROOT / ".tools/gazebo/bin/gzserver"),
}


def parse_arguments(words: list[str]) -> tuple[list[Case], dict[str, Path]]:
    """The cases to run, and the programs that they need."""
    parser = argparse.ArgumentParser(prog="python -m validation.peers", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of {', '.join(PEERS)}, or a case such as lammps.freeze (default: all)",
    )
    for code, program in PROGRAMS.items():
        parser.add_argument(f"--{code}", default=program, metavar="PROGRAM", help="default: %(default)s")
    arguments = parser.parse_args(words)
    names = set(arguments.names or PEERS)
    cases = [case for peer in PEERS for case in read_cases(peer) if {peer, str(case)} & names]
    if unknown := names - {*PEERS, *map(str, cases)}:
        parser.error(f"there is no peer or case {', '.join(sorted(unknown))}")
    programs = {}
    for code in ("trundle", *dict.fromkeys(case.peer for case in cases)):
        path = shutil.which(getattr(arguments, code))
        if not path:
            parser.error(f"there is no program {getattr(arguments, code)}; install it, or give --{code}")
        programs[code] = Path(path).absolute()
    return cases, programs


def measure(run: Callable[[Path, Case, Path], list[State]], program: Path, case: Case) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return MEASURES[case.measure](run(program, case, Path(folder)))


def holds(case: Case, programs: dict[str, Path]) -> bool:
    try:
        there = measure(run_gazebo if case.peer == "gazebo" else run_granular, programs[case.peer], case)
        here = measure(run_trundle, programs["trundle"], case)
    except RunError as error:
        print(f"{case}: FAILED: {error}", flush=True)
        return False
    faults = case.faults(there, here)
    verdict = f"MISSED: {'; '.join(faults)}" if faults else "agree" if case.agree else "differ, as stated"
    print(f"{case!s:36} {case.measure:14} {there:11.5g} {here:11.5g}  {verdict}", flush=True)
    return not faults


def main(words: list[str]) -> int:
    cases, programs = parse_arguments(words)
    print(f"{'case':36} {'measure':14} {'peer':>11} {'trundle':>11}")
    missed = [str(case) for case in cases if not holds(case, programs)]
    print(f"FAILED: {', '.join(missed)}" if missed else f"All {len(cases)} cases hold.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
