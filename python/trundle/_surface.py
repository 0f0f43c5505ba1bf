"""A handle to a surface of a simulation."""

import numpy as np

from . import _core
from ._handles import _Handle
from ._state import SurfaceLoad
from ._values import Array, Vector, read_only, vector_in_si


class Surface(_Handle):
    """A surface, as it is now. A `velocity`, `spin` or `belt` that is assigned holds until the next is."""

    __slots__ = ()

    def _state(self) -> _core.SurfaceState:
        return self._native.surface(self._id)

    @property
    def name(self) -> str:
        return self._state().name

    @property
    def position(self) -> Array:
        """Where the point has gone that the scene gave as its `position`."""
        return read_only(self._state().position)

    @property
    def rotation(self) -> Array:
        """A quaternion: w, x, y, z."""
        return read_only(self._state().rotation)

    @property
    def pivot(self) -> Array:
        return read_only(self._state().pivot)

    @property
    def velocity(self) -> Array:
        """Of the pivot. A shake and a servo add to what is assigned."""
        return read_only(self._state().velocity)

    @velocity.setter
    def velocity(self, value: Vector) -> None:
        self._native.steer(self._id, velocity=vector_in_si(value, "m/s", "velocity", 3))

    @property
    def spin(self) -> Array:
        """About the pivot."""
        return read_only(self._state().spin)

    @spin.setter
    def spin(self, value: Vector) -> None:
        self._native.steer(self._id, spin=vector_in_si(value, "rad/s", "spin", 3))

    @property
    def belt(self) -> Array:
        return read_only(self._state().belt)

    @belt.setter
    def belt(self, value: Vector) -> None:
        self._native.steer(self._id, belt=vector_in_si(value, "m/s", "belt", 3))

    @property
    def load(self) -> SurfaceLoad:
        """The force on it, and the torque about its pivot."""
        _, force, torque = self._native.surface_loads()[self._id]
        return SurfaceLoad(np.array(force), np.array(torque))
