"""Running and timing Trundle through its command line."""

import csv
import json
import math
import time
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from bench.machine import Command, children_cpu_seconds, output_of
from bench.options import BENCH, BenchError, Options
from bench.start_states import start_state, write_data_file
from bench.workloads import EndState, Workload


def setting_flags(settings: dict[str, object]) -> list[str]:
    # These values read the same in JSON and TOML.
    return [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")]


@dataclass(frozen=True)
class Job:
    """A scene of scenes/ with settings, to be run for any number of steps."""

    options: Options
    scene: str
    settings: dict[str, object] = field(default_factory=dict)
    threads: int = 1
    device: str = "cpu"

    @property
    def results(self) -> Path:
        return self.options.scratch / f"results-{self.threads}"

    def command(self, steps: int) -> Command:
        scene = BENCH / "scenes" / f"{self.scene}.toml"
        duration = steps * tomllib.loads(scene.read_text())["world"]["step"]
        settings = {"world.duration": duration, "output.every": duration, "output.frames": 0, **self.settings}
        command: list[str | Path] = [self.options.trundle.resolve(), "run", scene, "-o", self.results]
        command += setting_flags(settings)
        return [*command, "--threads", str(self.threads), "--device", self.device, "--quiet", "--overwrite"]

    def summary(self, key: str) -> str:
        return str(json.loads((self.results / "summary.json").read_text())[key])

    def end_state(self) -> EndState:
        with (self.results / "final.csv").open(newline="") as file:
            moving = [row for row in csv.DictReader(file) if row["fixed"] in ("0", "false")]

        def length(row: dict[str, str], vector: str) -> float:
            return math.hypot(*(float(row[vector + axis]) for axis in "xyz"))

        return EndState(
            energy=fmean(float(row["mass"]) * length(row, "v") ** 2 / 2 for row in moving),
            drift=fmean(float(row["vx"]) for row in moving),
            spin=fmean(length(row, "w") for row in moving),
        )


def data_file(workload: Workload, options: Options) -> Path:
    return options.scratch / f"{workload.name}.data"


def prepare_job(workload: Workload, options: Options) -> Job:
    """Write the workload's start state to its data_file, and set up Trundle to run from that."""
    state, data = start_state(workload.name, workload.spheres), data_file(workload, options)
    write_data_file(state, workload.name, data)
    settings: dict[str, object] = {"world.precision": options.precision, "grains.all.file": str(data)}
    for axis in workload.periodic_axes:
        settings[f"world.periodic.{axis}"] = [0, float(state.box["xyz".index(axis)])]
    return Job(options, workload.name, settings)


class StepTimer:
    """Times a step as the difference between a long and a short run, which leaves out reading and writing.

    The best run of each kind counts, since on a shared machine one can take twice as long as the next.
    """

    def __init__(self, job: Job, lead: int, steps: int, counts_cpu: bool = False) -> None:
        self.job = job
        self._clock = children_cpu_seconds if counts_cpu else time.perf_counter
        self._least_seconds = {lead: math.inf, lead + steps: math.inf}
        self._steps = steps

    def run_round(self) -> None:
        """Afterwards the job's results are those of the long run."""
        for steps, least in self._least_seconds.items():
            command = self.job.command(steps)
            start = self._clock()
            output_of(command)
            self._least_seconds[steps] = min(least, self._clock() - start)
            if (taken := int(self.job.summary("steps"))) != steps:
                raise BenchError(f"Trundle took {taken} steps instead of {steps}")

    def seconds_per_step(self) -> float:
        short, long = self._least_seconds.values()
        if long <= short:
            raise BenchError("the long run was no slower than the short one; is the machine busy?")
        return (long - short) / self._steps
