"""Handles to the things in a simulation. Once a thing is removed, using its handle raises InputError."""

from typing import Self, overload

from . import _core
from ._core import InputError
from ._values import Array, Vector, read_only, vector_in_si


class _Handle:
    __slots__ = ("_id", "_native")

    def __init__(self, native: _core.Simulation, number: int) -> None:
        self._native = native
        self._id = number

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self._native, self._id) == (other._native, other._id)

    def __hash__(self) -> int:
        return hash((self._native, self._id))

    def __repr__(self) -> str:
        return f"<trundle.{type(self).__name__} {self._id}>"


class _Motion:
    """A vector of a body's state that can be read and assigned."""

    def __init__(self, unit: str, size: int = 3, *, can_overlap: bool = False) -> None:
        self._can_overlap = can_overlap
        self._unit = unit
        self._size = size

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, body: None, owner: type) -> Self: ...
    @overload
    def __get__(self, body: "Body", owner: type) -> Array: ...
    def __get__(self, body: "Body | None", owner: type) -> Self | Array:
        return self if body is None else read_only(getattr(body._motion(), self._name))

    def __set__(self, body: "Body", value: Vector) -> None:
        before, after = body._motion(), body._motion()
        setattr(after, self._name, vector_in_si(value, self._unit, self._name, self._size))
        body._native.set_body(body._id, after)
        if not self._can_overlap:
            return
        try:
            body._state()  # The engine checks a change when it is next read.
        except InputError:
            body._native.set_body(body._id, before)
            raise


class Body(_Handle):
    """A named ball or body, as it is now. Assign a whole vector to change it: `ball.velocity = [1, 0, 0]`."""

    __slots__ = ()

    position = _Motion("m", can_overlap=True)
    velocity = _Motion("m/s")
    spin = _Motion("rad/s")
    rotation = _Motion("m/m", size=4, can_overlap=True)
    """A quaternion: w, x, y, z."""

    def _state(self) -> _core.BodyState:
        return self._native.body(self._id)

    def _motion(self) -> _core.BodyState:
        return self._native.motion(self._id)

    @property
    def name(self) -> str:
        return self._motion().name

    @property
    def id(self) -> int:
        """Its id among `Simulation.spheres()`."""
        return self._id

    @property
    def force(self) -> Array:
        """The program's force on its centre, in the world's frame. It is held until it is assigned again."""
        return read_only(self._native.load(self._id)[0])

    @force.setter
    def force(self, value: Vector) -> None:
        self._native.set_load(self._id, vector_in_si(value, "N", "force"), self._native.load(self._id)[1])

    @property
    def torque(self) -> Array:
        """Held like `force`."""
        return read_only(self._native.load(self._id)[1])

    @torque.setter
    def torque(self, value: Vector) -> None:
        self._native.set_load(self._id, self._native.load(self._id)[0], vector_in_si(value, "N m", "torque"))

    @property
    def surface_force(self) -> Array:
        """The force from the surfaces that it touches."""
        return read_only(self._state().surface_force)

    @property
    def rest_since(self) -> float | None:
        """The time since which it has not slid, rolled or spun."""
        return self._state().rest_since

    def remove(self) -> None:
        self._native.remove_body(self._id)


class Spring(_Handle):
    """A spring, as it is now. It is also removed when one of its bodies is."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return self._native.spring(self._id).name

    @property
    def ends(self) -> tuple[Body | None, Body | None]:
        """None stands for the world."""
        first, second = (
            Body(self._native, end) if end else None for end in self._native.spring(self._id).ends
        )
        return first, second

    @property
    def length(self) -> float:
        """The distance between its ends."""
        return self._native.spring(self._id).length

    @property
    def tension(self) -> float:
        return self._native.spring(self._id).tension

    @property
    def broken_at(self) -> float | None:
        """The time at which it broke."""
        return self._native.spring(self._id).broken_at

    def remove(self) -> None:
        self._native.remove_spring(self._id)
