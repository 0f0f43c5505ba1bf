"""Running a case in Trundle."""

import csv
import json
import math
from dataclasses import replace
from pathlib import Path

from validation.peers.case import Case
from validation.peers.commands import output_of
from validation.peers.granular import write_inputs
from validation.peers.states import State


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_value(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value)


def run_file(program: Path, file: Path, keys: dict[str, object], table: str) -> list[dict[str, str]]:
    command: list[str | Path] = [program, "run", file, "-o", "results", "--quiet", "--threads", "1"]
    for key, value in {"output.frames": 0, **keys}.items():
        command += ["--set", f"{key}={toml_value(value)}"]
    output_of(command, file.parent)
    with (file.parent / "results" / table).open(newline="", encoding="utf-8") as rows:
        return list(csv.DictReader(rows))


def run_world(program: Path, case: Case, folder: Path) -> list[State]:
    """Gazebo's own file, with the step that Trundle chooses."""
    (folder / "case.world").write_text(case.input, encoding="utf-8")
    keys = {"world.duration": case.start.duration, **case.scene}
    rows = run_file(program, folder / "case.world", keys, "bodies.csv")
    last = next(row for row in reversed(rows) if row["name"] == "watched")
    yaw = 2 * math.atan2(float(last["qz"]), float(last["qw"]))
    return [replace(State.from_row(last, "w"), yaw=yaw)]


def run_grains(program: Path, case: Case, folder: Path) -> list[State]:
    """The peer's data file and step, so that only the laws can differ."""
    start = case.start
    write_inputs(start, folder)
    (folder / "case.toml").write_text("[world]\n")
    keys: dict[str, object] = {"world.duration": start.duration, "world.step": start.step}
    keys["world.gravity"] = start.gravity
    if start.spheres:
        keys |= {"grains.beads.file": "start.data", "grains.beads.material": "bead"}
    rows = run_file(program, folder / "case.toml", keys | dict(case.scene), "final.csv")
    return [State.from_row(row, "w") for row in rows]


def run_trundle(program: Path, case: Case, folder: Path) -> list[State]:
    return (run_world if case.peer == "gazebo" else run_grains)(program, case, folder)
