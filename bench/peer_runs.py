"""Running LAMMPS and LIGGGHTS on the inputs in peers/."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from bench.machine import output_of
from bench.options import BENCH, BenchError, Options
from bench.workloads import EndState, Workload

HOW_TO_GET_LAMMPS = "put micromamba, mamba or conda on PATH, or give --lammps PROGRAM (22 Jul 2025 or later)"
HOW_TO_GET_LIGGGHTS = "install Debian's liggghts, or give --liggghts PROGRAM"


@dataclass(frozen=True)
class Outcome:
    seconds_per_step: float
    end: EndState


@dataclass(frozen=True)
class Peer:
    name: str
    program: Path
    input_suffix: str

    def run(self, workload: Workload, data: Path) -> Outcome:
        command: list[str | Path] = [self.program, "-in", workload.name + self.input_suffix, "-log", "none"]
        variables = {"data": data, "lead": workload.lead, "steps": workload.steps, **workload.peer_tuning}
        return read_log(output_of([*command, *variable_flags(variables)], BENCH / "peers"), workload)


def variable_flags(variables: dict[str, object]) -> list[str]:
    return [word for name, value in variables.items() for word in ("-var", name, str(value))]


def read_log(log: str, workload: Workload) -> Outcome:
    """Take a peer's own loop time and its last row of means, as peers/measure.inc prints them."""
    last_step = workload.lead + workload.steps
    row = rf"^\s*{last_step}\s+{workload.spheres}\s+(\S+)\s+\S+\s+(\S+)\s+(\S+)\s+Loop time of (\S+)"
    found = re.search(row, log, re.MULTILINE)
    if not found:
        raise BenchError(f"the peer did not end with {workload.spheres} spheres at step {last_step}")
    energy, drift, spin, seconds = map(float, found.groups())
    return Outcome(seconds / workload.steps, EndState(energy, drift, spin))


def find_liggghts(options: Options) -> Path:
    path = shutil.which(options.liggghts)
    if not path:
        raise BenchError(f"there is no {options.liggghts}: {HOW_TO_GET_LIGGGHTS}")
    return Path(path).absolute()


def find_peers(options: Options) -> list[Peer]:
    """The peers that are installed. Says which are not."""
    peers = []
    for name, program, suffix, remedy in (
        ("LAMMPS", options.lammps, ".lmp", HOW_TO_GET_LAMMPS),
        ("LIGGGHTS", options.liggghts, ".lig", HOW_TO_GET_LIGGGHTS),
    ):
        if path := shutil.which(program):
            peers.append(Peer(name, Path(path).absolute(), suffix))
        else:
            print(f"  {name} is left out, as there is no {program}: {remedy}")
    if not peers:
        raise BenchError("there is no peer to compare with")
    return peers
