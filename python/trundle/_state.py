"""What a simulation reports. These are copies, in SI and in the world's frame."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._values import Array


class Totals(NamedTuple):
    """The energy ledger: `kinetic + potential + elastic + dissipated - work` stays as it was at the start."""

    spheres: int
    contacts: int
    kinetic: float
    potential: float
    elastic: float
    dissipated: float
    work: float


class Impact(NamedTuple):
    """A contact of a named ball that began and ended. Speeds and force are along the normal."""

    t_touch: float
    t_release: float
    a: str
    b: str
    approach_speed: float
    separation_speed: float
    peak_depth: float
    peak_force: float
    curve: Array
    """Its force-against-depth loop: at most 64 rows of time, depth and force."""


class SurfaceLoad(NamedTuple):
    """The load on a surface. The torque is about the surface's `position`."""

    force: Array
    torque: Array


class Progress(NamedTuple):
    time: float
    duration: float
    steps: int
    spheres: int


@dataclass(eq=False, slots=True)
class Spheres:
    """Grains and balls, one row each. Vectors have the shape (n, 3)."""

    id: NDArray[np.uint64]
    position: Array
    velocity: Array
    spin: Array
    radius: Array
    mass: Array
    fixed: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.id)
