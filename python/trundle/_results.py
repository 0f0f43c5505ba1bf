"""Reads a results folder."""

import csv
import html
import io
import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from ._frames import Frame, Frames, LoadMap, list_frames, read_frame, read_load_map
from ._joint import JointTrack
from ._values import Array, FilePath

Table: TypeAlias = NDArray[np.void]
_Item = TypeVar("_Item")

_FORMAT = 1
_MOST_BYTES_HELD = 4_000_000
_TEXT_COLUMNS = ("name", "a", "b", "material")
_WHOLE_COLUMNS = ("id", "impact", "spheres", "contacts", "count", "fixed")
# Text that a spreadsheet would take for a formula is written behind an apostrophe.
_SPREADSHEET_GUARD = re.compile(r"^'(?=[\x00-\x20\xa0]*[=+\-@'])")


def _column_type(name: str) -> type:
    is_whole = name in _WHOLE_COLUMNS or name.startswith("count_")
    return object if name in _TEXT_COLUMNS else np.int64 if is_whole else np.float64


def _read_table(source: BinaryIO) -> Table:
    with io.TextIOWrapper(source, encoding="utf-8", newline="") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "loadtxt: input contained no data")
        names = next(csv.reader(file), [""])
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
    """A folder that `Simulation.run` or `trundle run` wrote, as it was when this object was made.

    Tables of up to 4 MB are held from the start. A larger one is read when first asked for, which raises
    InputError if another run has used the folder by then.
    """

    __slots__ = ("__weakref__", "_folder", "_frames", "_held", "_summary", "_summary_bytes", "_tables")

    def __init__(self, folder: FilePath) -> None:
        self._folder = Path(folder).absolute()
        self._tables: dict[str, Table] = {}
        self._frames: dict[str, list[tuple[float, Path]]] = {}
        path = self.folder / "summary.json"
        try:
            self._summary_bytes = path.read_bytes()
            self._summary: dict[str, Any] = json.loads(self._summary_bytes)
        except (OSError, ValueError) as error:
            raise InputError(f"{self.folder} holds no results: cannot read {path.name}: {error}") from None
        if not isinstance(self._summary, dict) or self._summary.get("format") != _FORMAT:
            raise InputError(f"{path}: this version of Trundle reads only results of format {_FORMAT}")
        with self._reading(self.folder):
            small = (
                p for p in self.folder.glob("*.csv") if p.is_file() and p.stat().st_size <= _MOST_BYTES_HELD
            )
            self._held = {path.stem: path.read_bytes() for path in small}

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def summary(self) -> dict[str, Any]:
        return self._summary

    def _is_current(self) -> bool:
        """A run takes the summary away before it touches anything else, and no two took the same time."""
        try:
            return (self.folder / "summary.json").read_bytes() == self._summary_bytes
        except OSError:
            return False

    @contextmanager
    def _reading(self, path: Path) -> Iterator[None]:
        """Checks afterwards that what was read is this run's, since another may start at any moment."""
        try:
            yield
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: {error}") from None
        finally:
            if not self._is_current():
                raise InputError(
                    f"{self.folder} no longer holds these results: they were replaced, resumed or moved. "
                    "Give each run a folder of its own, or read its tables before the next"
                ) from None

    def table(self, name: str) -> Table:
        """NAME.csv as a structured array: `table("totals")["kinetic"]`."""
        if name not in self._tables:
            self._tables[name] = self._parse_held(name) if name in self._held else self._read_from_disk(name)
        return self._tables[name]

    def _parse_held(self, name: str) -> Table:
        try:
            return _read_table(io.BytesIO(self._held[name]))
        except ValueError as error:
            raise InputError(f"{self.folder / name}.csv: {error}") from None

    def _read_from_disk(self, name: str) -> Table:
        with self._reading(self.folder / f"{name}.csv"):
            paths = {path.stem: path for path in sorted(self.folder.glob("*.csv"))}
            if name not in paths:
                raise InputError(f"{self.folder} has no table {name!r}; it has {', '.join(paths)}")
            return _read_table(paths[name].open("rb"))

    @property
    def frames(self) -> Frames[Frame]:
        """The spheres through the run: `frames[-1].position`."""
        return self._frames_of("spheres", read_frame)

    @property
    def maps(self) -> Frames[LoadMap]:
        """The loads on the triangles of surfaces through the run: `maps[-1].worn`."""
        return self._frames_of("loaded surfaces", read_load_map)

    def _frames_of(self, part: str, read: Callable[[float, Path], _Item]) -> Frames[_Item]:
        def read_if_current(t: float, path: Path) -> _Item:
            with self._reading(path):
                return read(t, path)

        if part not in self._frames:
            with self._reading(self.folder / "frames.pvd"):
                self._frames[part] = list_frames(self.folder, part)
        return Frames(self._frames[part], read_if_current)

    def body(self, name: str) -> Track:
        bodies = self.table("bodies")
        rows = bodies[bodies["name"] == name]
        if len(rows) == 0:
            raise InputError(f"{self.folder} has no body named {name!r}")

        def vectors(prefix: str, axes: str = "xyz") -> Array:
            return np.column_stack([rows[prefix + axis] for axis in axes])

        return Track(rows["t"], vectors(""), vectors("v"), vectors("w"), vectors("q", "wxyz"), vectors("f"))

    def joint(self, name: str) -> JointTrack:
        joints = self.table("joints")
        rows = joints[joints["name"] == name]
        if len(rows) == 0:
            raise InputError(f"{self.folder} has no joint named {name!r}")
        force, torque = (np.column_stack([rows[prefix + axis] for axis in "xyz"]) for prefix in "ft")
        return JointTrack(rows["t"], rows["position"], rows["speed"], rows["effort"], force, torque)

    def _repr_html_(self) -> str | None:
        """Lets a notebook show the report, in a frame that keeps it from the rest of the page."""
        try:
            report = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        except FileNotFoundError:
            return None
        if not self._is_current():
            return None
        style = "width: 100%; height: 620px; box-sizing: border-box; border: 1px solid #dfe3e9"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{report}"></iframe>'

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
