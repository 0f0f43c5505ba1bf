"""Reads the frames of a results folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, overload
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ._values import Array

_LONGEST_HEADER = 4096
_TYPES = {"Float64": "<f8", "Int64": "<i8"}
_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class Frame:
    """The spheres at the time `t`, by ascending id. Those of one clump share its id.

    `material` counts the scene's materials from 1, and is 0 for none.
    """

    t: float
    id: NDArray[np.int64]
    position: Array
    velocity: Array
    spin: Array
    radius: Array
    material: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class LoadMap:
    """The triangles of the surfaces that have maps, at the time `t`. `surface` counts the scene's from 1.

    `pressure`, `shear` and `wear` are means since the frame before, and `worn` is the depth lost so far.
    """

    t: float
    surface: NDArray[np.int64]
    corners: Array
    area: Array
    pressure: Array
    shear: Array
    wear: Array
    worn: Array


def _parse(text: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"is damaged: {error}") from None


def _read_arrays(path: Path, *names: str) -> list[NDArray[Any]]:
    with path.open("rb") as file:
        header, mark, _ = file.read(_LONGEST_HEADER).partition(b'<AppendedData encoding="raw">\n_')
        declared = {
            each.get("Name"): each.attrib for each in _parse(header + b"</VTKFile>").iter("DataArray")
        }
        arrays = []
        for name in names:
            try:
                about = declared[name]
                start, kind = len(header + mark) + int(about["offset"]), _TYPES[about["type"]]
                width = int(about["NumberOfComponents"])
            except KeyError:
                raise ValueError(f"is not a frame of Trundle's results: it lacks {name}") from None
            file.seek(start)
            size = int.from_bytes(file.read(8), "little")
            if start + 8 + size > path.stat().st_size:
                raise ValueError("is cut short")
            values = np.fromfile(file, kind, size // 8)
            arrays.append(values.reshape(-1, width) if width > 1 else values)
    return arrays


def read_frame(t: float, path: Path) -> Frame:
    arrays = _read_arrays(path, "id", "position", "velocity", "spin", "radius", "material")
    order = np.argsort(arrays[0], kind="stable")
    return Frame(t, *(array[order] for array in arrays))


def read_load_map(t: float, path: Path) -> LoadMap:
    surface, points, *loads = _read_arrays(path, "surface", "position", "pressure", "shear", "wear", "worn")
    corners = points.reshape(-1, 3, 3)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return LoadMap(t, surface[::3], corners, np.linalg.norm(normals, axis=1) / 2, *loads)


def list_frames(folder: Path, part: str) -> list[tuple[float, Path]]:
    """Those of one part that are there: removing frames is how people make room on a full disk."""
    collection = folder / "frames.pvd"
    entries = _parse(collection.read_bytes()).iter("DataSet") if collection.exists() else iter(())
    # Only the name counts, so that a collection cannot lead out of its folder.
    listed = (
        (float(entry.get("timestep", "")), folder / "frames" / Path(entry.get("file", "")).name)
        for entry in entries
        if entry.get("name") == part
    )
    return [(t, path) for t, path in listed if path.is_file()]


class Frames(Sequence[_Item]):
    """A list whose items are read from their files each time that they are asked for."""

    def __init__(self, files: list[tuple[float, Path]], read: Callable[[float, Path], _Item]) -> None:
        self._files, self._read = files, read

    @property
    def t(self) -> Array:
        """The times of all, for which no file is read."""
        return np.array([t for t, _ in self._files], dtype=np.float64)

    def __len__(self) -> int:
        return len(self._files)

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Frames[_Item]": ...
    def __getitem__(self, index: int | slice) -> "_Item | Frames[_Item]":
        if isinstance(index, slice):
            return Frames(self._files[index], self._read)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no frame {index}; there are {len(self)}")
        return self._read(*self._files[index])

    def __repr__(self) -> str:
        return f"<{len(self)} frames>"
