"""All that a simulation held at one moment."""

from typing import Self

from . import _core
from ._engine import Pusher


class Snapshot:
    """It never changes. `Simulation.snapshot` makes one, and `Simulation.restore` goes back to it.

    A pickle holds the scene's keys, but not the files that they name, which must stay as they are.
    """

    __slots__ = ("_native", "_pushers")

    def __init__(self, native: _core.Snapshot, pushers: tuple[Pusher, ...]) -> None:
        self._native = native
        self._pushers = pushers

    @property
    def time(self) -> float:
        return self._native.time()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getstate__(self) -> tuple[bytes, tuple[Pusher, ...]]:
        return self._native.to_bytes(), self._pushers

    def __setstate__(self, state: tuple[bytes, tuple[Pusher, ...]]) -> None:
        data, self._pushers = state
        self._native = _core.Snapshot.from_bytes(data, [*self._pushers])
