"""The contacts of a simulation at one time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ._handles import Body
from ._values import Array


@dataclass(frozen=True, eq=False, slots=True)
class Contacts:
    """A copy of all points of contact, one row each. Vectors have the shape (n, 3)."""

    id: NDArray[np.uint64]
    """Of the first side: a body or a grain, as in `Simulation.spheres()`."""
    other_id: NDArray[np.uint64]
    """Of the other side, or 0 if that is a surface."""
    surface: NDArray[np.object_]
    """The name of that surface, or ""."""
    point: Array
    normal: Array
    """Toward the first side."""
    force: Array
    """On the first side, friction included."""

    def __len__(self) -> int:
        return len(self.id)

    def of(self, body: Body | int) -> "Contacts":
        """The contacts of one body, or of the grain with that id, with it as the first side of each."""
        own = np.uint64(body.id if isinstance(body, Body) else body)
        is_other = (self.other_id == own) & (self.other_id != 0)
        rows = (self.id == own) | is_other
        turns = is_other[rows]
        sign = np.where(turns, -1.0, 1.0)[:, np.newaxis]
        return Contacts(
            np.full(len(turns), own),
            np.where(turns, self.id[rows], self.other_id[rows]),
            self.surface[rows],
            self.point[rows],
            sign * self.normal[rows],
            sign * self.force[rows],
        )
