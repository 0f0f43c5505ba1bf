"""Running a program in a case's folder."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

MOST_SECONDS = 300


class RunError(Exception):
    """A program failed, or did not write what it should have."""


def output_of(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise RunError(f"{command[0]} did not end within {MOST_SECONDS} s") from error
    if done.returncode != 0:
        raise RunError(f"{command[0]} ended with status {done.returncode}:\n{done.stdout[-1000:]}")
    return done.stdout
