"""A joint of a simulation, and its way through a run."""

from dataclasses import dataclass

from . import _core
from ._handles import _Handle
from ._values import Array, Quantity, in_si, read_only

# Of a motor's target: along a slider, and about any other axis.
_UNITS = {"position": ("m", "rad"), "speed": ("m/s", "rad/s"), "effort": ("N", "N m")}


class Joint(_Handle):
    """A joint, as it is now. A slider is measured in metres and newtons, and all else in radians and N m."""

    __slots__ = ()

    def _state(self) -> _core.JointState:
        return self._native.joint(self._id)

    @property
    def name(self) -> str:
        return self._state().name

    @property
    def type(self) -> str:
        return self._state().type

    @property
    def motor(self) -> str | None:
        """What its motor's target is: "speed", "position" or "effort"."""
        return self._state().motor or None

    @property
    def position(self) -> float:
        return self._state().position

    @property
    def speed(self) -> float:
        return self._state().speed

    @property
    def effort(self) -> float:
        """The torque or force of its motor."""
        return self._state().effort

    @property
    def force(self) -> Array:
        """The reaction: the force of the joint on its second side."""
        return read_only(self._state().force)

    @property
    def torque(self) -> Array:
        """Likewise, about the anchor."""
        return read_only(self._state().torque)

    @property
    def target(self) -> float | None:
        """Of its motor. One that is assigned holds until the next is, and None brings back the scene's."""
        return self._state().target

    @target.setter
    def target(self, value: Quantity | None) -> None:
        if value is not None and not isinstance(value, float):
            state = self._state()
            value = in_si(value, _UNITS[state.motor][state.type != "slider"], "target") if state.motor else 0
        self._native.set_target(self._id, value)


@dataclass(frozen=True, eq=False)
class JointTrack:
    """One joint through a run, with a row for each time in `t`."""

    t: Array
    position: Array
    speed: Array
    effort: Array
    force: Array
    torque: Array
