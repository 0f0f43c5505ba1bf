"""Runs the `trundle` command on scenes, and reads what it writes.

A scene is TOML text, or a dict of its tables. The environment variable TRUNDLE names the program to test.
"""

import csv
import itertools
import json
import os
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("TRUNDLE", ROOT / "build" / "trundle")).resolve()
TEXT_COLUMNS = {"name", "a", "b", "material"}


def toml_value(value):
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return "{ " + ", ".join(toml_pairs(value)) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def toml_pairs(table):
    return [f"{key} = {toml_value(value)}" for key, value in table.items() if value is not None]


def toml_text(scene):
    """A dict's keys are table headers, such as "world" and "ball.cue". Keys set to None are left out."""
    if isinstance(scene, str):
        return scene
    return "\n".join(line for name, table in scene.items() for line in [f"[{name}]", *toml_pairs(table), ""])


class Table:
    """A CSV file. `table["x"]` is a column, and `table["x", "y", "z"]` has a row for each of the file's."""

    def __init__(self, columns):
        self.columns = columns

    @classmethod
    def read(cls, path):
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        return cls(
            {
                name: np.array([row[i] for row in rows], dtype=str if name in TEXT_COLUMNS else float)
                for i, name in enumerate(header)
            }
        )

    def __len__(self):
        return len(next(iter(self.columns.values())))

    def __getitem__(self, key):
        return self.columns[key] if isinstance(key, str) else np.column_stack([self.columns[k] for k in key])

    def where(self, mask):
        return Table({name: column[mask] for name, column in self.columns.items()})

    def named(self, name):
        rows = self.where(self["name"] == name)
        assert len(rows) > 0, f"no row is named {name}"
        return rows

    position = property(lambda self: self["x", "y", "z"])
    velocity = property(lambda self: self["vx", "vy", "vz"])
    spin = property(lambda self: self["wx", "wy", "wz"])
    force = property(lambda self: self["fx", "fy", "fz"])


class Results:
    """A results folder."""

    def __init__(self, folder, stderr=""):
        self.folder = folder
        self.stderr = stderr

    def table(self, name):
        return Table.read(self.folder / f"{name}.csv")

    def body(self, name):
        return self.table("bodies").named(name)

    def surface(self, name):
        return self.table("surfaces").named(name)

    summary = property(lambda self: json.loads((self.folder / "summary.json").read_text(encoding="utf-8")))
    totals = property(lambda self: self.table("totals"))
    impacts = property(lambda self: self.table("impacts"))
    final = property(lambda self: self.table("final"))

    def ledger_error(self):
        """The most that the energy balance strays, as a share of the largest change in any of its terms."""
        terms = self.totals["kinetic", "potential", "elastic", "dissipated", "work"]
        change = terms - terms[0]
        return np.abs(change @ [1, 1, 1, 1, -1]).max() / np.abs(change).max()


class Trundle:
    """The command, at work in a folder of its own."""

    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self._runs = itertools.count(1)

    def __call__(self, *arguments, status=0):
        done = subprocess.run(
            [self.program, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == status, f"exit status {done.returncode}: {done.stderr}"
        return done

    def write(self, scene, name="scene.toml"):
        """Returns the scene file's path. A path is passed through."""
        if isinstance(scene, Path):
            return scene
        (self.folder / name).write_text(toml_text(scene), encoding="utf-8")
        return Path(name)

    def run(self, scene, *arguments, threads=1, frames=0, status=0):
        """Runs into a new folder. `frames=None` leaves the number of frames to the scene."""
        folder = self.folder / f"run{next(self._runs)}"
        options = ["-o", folder, "--quiet", "--threads", threads]
        if frames is not None:
            options += ["--set", f"output.frames={frames}"]
        return Results(folder, self("run", self.write(scene), *options, *arguments, status=status).stderr)

    def check(self, scene, *arguments):
        return self("check", self.write(scene), *arguments).stdout


@pytest.fixture
def trundle(tmp_path):
    return Trundle(tmp_path)


@pytest.fixture
def run(trundle):
    """`run(scene, *arguments)` gives the Results."""
    return trundle.run


@pytest.fixture
def convert(trundle):
    """`convert(xml)` gives the scene that SDF or URDF becomes, as a dictionary."""
    return lambda xml, name="test.sdf": tomllib.loads(trundle("convert", trundle.write(xml, name)).stdout)


@pytest.fixture
def refused(trundle):
    """`refused(scene, *words)` expects exit status 2, no results and each of the words in the message."""

    def expect(scene, *words, arguments=()):
        results = trundle.run(scene, *arguments, frames=None, status=2)
        assert not results.folder.exists()
        for word in words:
            assert word in results.stderr
        return results.stderr

    return expect
