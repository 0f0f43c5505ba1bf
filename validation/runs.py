"""Running a scene of scenes/ with settings, and reading its tables."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

Array = NDArray[np.float64]
Columns = dict[str, Array]

SCENES = Path(__file__).resolve().parent / "scenes"
GRAVITY = 9.80665
DIAMETER = 0.002  # The mean, in every scene.
DENSITY = 2500


@dataclass(frozen=True)
class Results:
    folder: Path

    def table(self, name: str) -> Columns:
        rows = np.genfromtxt(self.folder / f"{name}.csv", delimiter=",", names=True)
        return {column: rows[column] for column in rows.dtype.names or ()}

    def positions(self, frame: int) -> dict[int, Array]:
        """By the spheres' ids."""
        reader = vtkXMLPolyDataReader()
        reader.SetFileName(str(self.folder / f"frames/spheres_{frame:05}.vtp"))
        reader.Update()
        spheres = reader.GetOutput()
        points = np.array(spheres.GetPoints().GetData(), dtype=np.float64)
        return dict(zip(np.array(spheres.GetPointData().GetArray("id")).tolist(), points, strict=True))


@dataclass(frozen=True)
class Runner:
    program: Path
    scratch: Path
    threads: int
    seed: int
    short: bool  # Whether the experiments take their small forms.

    def run(self, scene: str, name: str, settings: dict[str, object]) -> Results:
        folder = self.scratch / f"{scene}-{name}"
        command: list[str | Path] = [self.program, "run", SCENES / f"{scene}.toml", "-o", folder, "--quiet"]
        for key, value in {"output.frames": 0, "world.seed": self.seed, **settings}.items():
            command += ["--set", f"{key}={json.dumps(value)}"]
        subprocess.run([*command, "--threads", str(self.threads)], check=True)
        return Results(folder)
