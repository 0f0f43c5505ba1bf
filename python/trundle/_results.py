"""Reads a results folder."""

import html
import json
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._values import Array, FilePath

Table: TypeAlias = NDArray[np.void]

_FORMAT = 1
_TEXT_COLUMNS = ("name", "a", "b", "material")
_WHOLE_COLUMNS = ("id", "impact", "spheres", "contacts", "count", "fixed")
# Text that a spreadsheet would take for a formula is written behind an apostrophe.
_SPREADSHEET_GUARD = re.compile(r"^'(?=[=+\-@'])")


def _column_type(name: str) -> type:
    return object if name in _TEXT_COLUMNS else np.int64 if name in _WHOLE_COLUMNS else np.float64


def _read_table(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "loadtxt: input contained no data")
        names = file.readline().strip().split(",")
        layout = [(name, _column_type(name)) for name in names]
        table: Table = np.loadtxt(file, layout, comments=None, delimiter=",", quotechar='"', ndmin=1)
    for name in set(names).intersection(_TEXT_COLUMNS):
        table[name] = [_SPREADSHEET_GUARD.sub("", text) for text in table[name]]
    return table


@dataclass(frozen=True, eq=False)
class Track:
    """One body through a run, with a row for each time in `t`."""

    t: Array
    position: Array
    velocity: Array
    spin: Array
    rotation: Array
    surface_force: Array


class Results:
    """A folder that `Simulation.run` or `trundle run` wrote. Tables are read when first asked for."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).absolute()
        self.summary: dict[str, Any] = self._read_summary()
        self._tables: dict[str, Table] = {}

    def _read_summary(self) -> dict[str, Any]:
        path = self.folder / "summary.json"
        try:
            summary = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"{self.folder} holds no results: cannot read {path.name}: {error}") from None
        if not isinstance(summary, dict) or summary.get("format") != _FORMAT:
            raise InputError(f"{path}: this version of Trundle reads only results of format {_FORMAT}")
        return summary

    def table(self, name: str) -> Table:
        """NAME.csv as a structured array: `table("totals")["kinetic"]`."""
        if name not in self._tables:
            paths = {path.stem: path for path in sorted(self.folder.glob("*.csv"))}
            if name not in paths:
                raise InputError(f"{self.folder} has no table {name!r}; it has {', '.join(paths)}")
            try:
                self._tables[name] = _read_table(paths[name])
            except (OSError, ValueError) as error:
                raise InputError(f"{paths[name]}: {error}") from None
        return self._tables[name]

    def body(self, name: str) -> Track:
        bodies = self.table("bodies")
        rows = bodies[bodies["name"] == name]
        if len(rows) == 0:
            raise InputError(f"{self.folder} has no body named {name!r}")

        def vectors(prefix: str, axes: str = "xyz") -> Array:
            return np.column_stack([rows[prefix + axis] for axis in axes])

        return Track(rows["t"], vectors(""), vectors("v"), vectors("w"), vectors("q", "wxyz"), vectors("f"))

    def _repr_html_(self) -> str | None:
        """Lets a notebook show the report, in a frame that keeps it from the rest of the page."""
        try:
            report = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        except FileNotFoundError:
            return None
        style = "width: 100%; height: 620px; box-sizing: border-box; border: 1px solid #dfe3e9"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{report}"></iframe>'

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
