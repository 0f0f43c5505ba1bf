"""Runs laws and lattice programs outside any scene.

All arithmetic here is binary32; results are widened to float64 without change. A law file is given by its
path, or by the name of a shipped one such as "rolling.trait".
"""

import os
from collections.abc import Iterable, Mapping, Sequence

from numpy.typing import ArrayLike

from . import _core
from ._values import Array, FilePath, real_array, whole

__all__ = ["Program", "law", "source"]


def _flat(values: ArrayLike, name: str) -> Array:
    return real_array(values, name).reshape(-1)


def source(file: FilePath) -> str:
    """The text of a law file."""
    return _core.law_source(os.fspath(file))


def law(file: FilePath, name: str, /, **arguments: ArrayLike) -> Array:
    """Calls a law at many points. Each argument has one value a point, or one for all points."""
    return _core.call_law(os.fspath(file), name, {key: _flat(value, key) for key, value in arguments.items()})


class Program:
    """A lattice program, with the law files that it calls and the extents of each lattice.

    Names of lattices and functions include the program's namespace, as in "yard.marbles".
    """

    __slots__ = ("__weakref__", "_native")

    def __init__(self, files: Iterable[FilePath], text: str, sizes: Mapping[str, Sequence[int]]) -> None:
        extents = {name: [whole(extent, name) for extent in size] for name, size in sizes.items()}
        self._native = _core.Program([os.fspath(file) for file in files], text, extents)

    def store(self, name: str, field: str, values: ArrayLike) -> None:
        """Sets a field from one value a site, or one for all sites."""
        self._native.store(name, field, _flat(values, field))

    def load(self, name: str, field: str) -> Array:
        """A field as it now stands."""
        return self._native.load(name, field)

    def steps(self, entry: str, count: int, recorded: Iterable[tuple[str, str]] = ()) -> list[Array]:
        """Runs `entry` `count` times. Returns each recorded field, with a row for the end of each step."""
        return self._native.steps(entry, whole(count, "count"), list(recorded))
