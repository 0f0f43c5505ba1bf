"""The computer that the benchmarks run on, and running programs there."""

import os
import platform
import re
import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bench.options import BenchError

Command = Sequence[str | Path]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0))


def describe_cpu() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()} (usable cores: {usable_cores()})"


def has_avx512() -> bool:
    """All four parts of it that the kernels need."""
    words = set(Path("/proc/cpuinfo").read_text().split())
    return {"avx512f", "avx512vl", "avx512dq", "avx512bw"} <= words


def children_cpu_seconds() -> float:
    """Of all programs that have been run to their end. Other work on the machine hardly changes it."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def output_of(command: Command, folder: Path | None = None) -> str:
    """Run a program to its end. OpenMP, which a peer may use, is held to one thread."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        last_words = (done.stdout + done.stderr)[-1500:]
        raise BenchError(f"{command[0]} ended with status {done.returncode}:\n{last_words}")
    return done.stdout
