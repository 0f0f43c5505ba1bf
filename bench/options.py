"""What the command line tells every benchmark."""

from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Options:
    trundle: Path
    lammps: str
    liggghts: str
    precision: str
    rounds: int
    at_least: float
    jobs: list[str]  # The whole jobs to run. If there are none, each benchmark has its own choice.
    size: float | None  # Of the whole jobs; likewise.
    scratch: Path  # An empty folder for start states and results.


class BenchError(Exception):
    """A benchmark has no figure that can be trusted."""
