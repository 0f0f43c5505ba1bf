"""The state of a sphere or link, and what a case can measure of the states at the end of a run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

RADIUS = 0.005  # Of the spheres of LAMMPS's and LIGGGHTS's cases.
DENSITY = 2500
BALL_RADIUS = 0.1  # Of the ball in Gazebo's cases.


@dataclass(frozen=True)
class State:
    position: Sequence[float]
    velocity: Sequence[float] = (0, 0, 0)
    spin: Sequence[float] = (0, 0, 0)
    type: int = 1
    yaw: float = math.nan  # How far a link has turned about z.

    @classmethod
    def from_row(cls, row: Mapping[str, str], spin_prefix: str) -> "State":
        position, velocity, spin = (
            [float(row[prefix + axis]) for axis in "xyz"] for prefix in ("", "v", spin_prefix)
        )
        return cls(position, velocity, spin)


# The states come by ascending id, and the first is the one that a case watches.
MEASURES: dict[str, Callable[[list[State]], float]] = {
    "spheres": len,
    "x in m": lambda states: states[0].position[0],
    "z in m": lambda states: states[0].position[2],
    "z in mm": lambda states: 1e3 * states[0].position[2],
    "distance in m": lambda states: math.hypot(*states[0].position[:2]),
    "overlap in µm": lambda states: 1e6 * (RADIUS - states[0].position[2]),
    "depth in mm": lambda states: 1e3 * (BALL_RADIUS - states[0].position[2]),
    "vx in m/s": lambda states: states[0].velocity[0],
    "vx in mm/s": lambda states: 1e3 * states[0].velocity[0],
    "vz in m/s": lambda states: states[0].velocity[2],
    "vz in mm/s": lambda states: 1e3 * states[0].velocity[2],
    "speed in m/s": lambda states: math.hypot(*states[0].velocity),
    "wy in rad/s": lambda states: states[0].spin[1],
    "turn in rad": lambda states: states[0].yaw,
    "wz in rad/s": lambda states: states[0].spin[2],
}
