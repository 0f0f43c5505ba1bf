"""Running a whole job in Trundle and in LIGGGHTS, timed from the start of the process to its end."""

import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.machine import Command, children_cpu_seconds, output_of
from bench.options import BENCH, BenchError, Options
from bench.peer_runs import variable_flags
from bench.trundle_runs import setting_flags
from bench.walls import write_stl
from bench.whole_jobs import Columns, WholeJob

LIGGGHTS_STEP = 4.8e-5  # It has no default. This is the customary 20 % of the Rayleigh time.
FRAMES = 100  # After the start, as Trundle writes by default.
COLUMNS = ("x", "z", "vx")


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    wall_seconds: float
    answer: float


def timed(command: Command, folder: Path | None = None) -> tuple[float, float]:
    """The seconds of the processor, and those on the clock."""
    cpu, wall = children_cpu_seconds(), time.perf_counter()
    output_of(command, folder)
    return children_cpu_seconds() - cpu, time.perf_counter() - wall


def columns_of(rows: list[str], header: list[str], delimiter: str | None = None) -> Columns:
    if not rows:
        raise BenchError("no grains are left at the end; use a larger --size")
    table = np.loadtxt(rows, delimiter=delimiter, usecols=[header.index(name) for name in COLUMNS], ndmin=2)
    return dict(zip(COLUMNS, table.T, strict=True))


def read_last_frame(dump: str, step: int) -> Columns:
    lines = dump.rpartition("ITEM: TIMESTEP\n")[2].splitlines()
    if lines[:1] != [str(step)]:
        raise BenchError(f"LIGGGHTS wrote no frame at its last step, {step}")
    start = next(k for k, line in enumerate(lines) if line.startswith("ITEM: ATOMS"))
    return columns_of(lines[start + 1 :], header=lines[start].split()[2:])


class JobRunner:
    """Writes the job's mesh, and then runs it in either code."""

    def __init__(self, job: WholeJob, options: Options) -> None:
        self._job, self._options = job, options
        self._wall = options.scratch / f"{job.name}.stl"
        self._results = options.scratch / job.name
        write_stl(job.wall, self._wall)

    def trundle(self, threads: int) -> Run:
        job = self._job
        shutil.rmtree(self._results, ignore_errors=True)  # So that no run pays for clearing the last one's.
        scene = BENCH / "scenes" / "jobs" / f"{job.name}.toml"
        settings = {"world.duration": job.duration, "surface.wall.file": str(self._wall), **job.settings}
        command: Command = [self._options.trundle.resolve(), "run", scene, "-o", self._results, "--quiet"]
        cpu, wall = timed([*command, "--threads", str(threads), *setting_flags(settings)])
        header, *rows = (self._results / job.end_table).read_text().splitlines()
        return Run(cpu, wall, job.answer.of(columns_of(rows, header.split(","), delimiter=",")))

    def summary(self, key: str) -> str:
        """Of Trundle's last run."""
        return str(json.loads((self._results / "summary.json").read_text())[key])

    def liggghts(self, program: Path) -> Run:
        job = self._job
        steps, dump = round(job.duration / LIGGGHTS_STEP), self._options.scratch / f"{job.name}.dump"
        variables = {
            **dict(zip(("xlo", "xhi", "ylo", "yhi", "zlo", "zhi"), job.box, strict=True)),
            "wall": self._wall,
            "step": LIGGGHTS_STEP,
            "steps": steps,
            "frames": dump,
            "frame_steps": steps // FRAMES,
            **job.variables,
        }
        command: Command = [program, "-in", f"{job.name}.lig", "-log", "none", *variable_flags(variables)]
        cpu, wall = timed(command, BENCH / "peers" / "jobs")
        return Run(cpu, wall, job.answer.of(read_last_frame(dump.read_text(), steps)))
