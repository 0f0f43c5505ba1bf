"""Running a case in LAMMPS or LIGGGHTS, whose scripts and files have the same form."""

import math
import shutil
from pathlib import Path

from validation.peers.case import CASES, Case, Start
from validation.peers.commands import output_of
from validation.peers.states import DENSITY, RADIUS, State

HALF_BOX = 0.5


def words(*values: object) -> str:
    return " ".join(map(str, values))


def write_inputs(start: Start, folder: Path) -> None:
    """The data file and the mesh, which Trundle reads too."""
    lines = ["The start", "", f"{len(start.spheres)} atoms", "2 atom types"]
    lines += [f"{-HALF_BOX} {HALF_BOX} {axis}lo {axis}hi" for axis in "xyz"]
    if spheres := list(enumerate(start.spheres, 1)):
        lines += ["", "Atoms", "", *(words(i, s.type, 2 * RADIUS, DENSITY, *s.position) for i, s in spheres)]
        lines += ["", "Velocities", "", *(words(i, *s.velocity, *s.spin) for i, s in spheres)]
    (folder / "start.data").write_text("\n".join(lines) + "\n")
    shutil.copy(CASES / "plate.stl", folder)


def run_granular(program: Path, case: Case, folder: Path) -> list[State]:
    start = case.start
    write_inputs(start, folder)
    (folder / "script").write_text(case.input, encoding="utf-8")
    pull = math.hypot(*start.gravity)
    variables = {"step": start.step, "steps": start.steps, "g": pull}
    # Even no gravity needs a direction.
    variables |= dict(zip(("gx", "gy", "gz"), start.gravity if pull else (0, 0, -1), strict=True))
    flags = [word for name, value in variables.items() for word in ("-var", name, str(value))]
    output_of([program, "-in", "script", "-log", "none", *flags], folder)
    return read_dump(folder / "end.dump")


def read_dump(path: Path) -> list[State]:
    header, *lines = path.read_text().rpartition("ITEM: ATOMS")[2].splitlines()
    rows = [dict(zip(header.split(), line.split(), strict=True)) for line in lines]
    return [State.from_row(row, "omega") for row in sorted(rows, key=lambda row: int(row["id"]))]
