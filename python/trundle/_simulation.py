"""A scene in motion."""

from typing import Literal, Self

import numpy as np

from ._contacts import Contacts
from ._core import InputError
from ._engine import Engine, ForceFunction, OnProgress, Pusher
from ._handles import Body, Spring
from ._joint import Joint
from ._results import Results
from ._scene import Scene
from ._snapshot import Snapshot
from ._state import Impact, Spheres, SurfaceLoad, Totals
from ._surface import Surface
from ._values import FilePath, Quantity, Value, ids, in_si, shaped, table_keys, whole


class Simulation:
    """Checks a scene and loads its files. `threads` is 0 for every core; it changes no result.
    With `device="cuda"` the grains are moved on a GPU.

    `step`, `advance_to` and `run` let other Python threads run, answer Ctrl-C, and stop early if the scene
    runs until rest and has come to it. `on_progress` is called about ten times a second, and ends the call
    early by returning False.
    """

    __slots__ = ("__weakref__", "_native")

    def __init__(self, scene: Scene, threads: int = 0, device: Literal["cpu", "cuda"] = "cpu") -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"expected a Scene, such as Scene.load(FILE), but got {type(scene).__name__}")
        if device not in ("cpu", "cuda"):
            raise InputError(f'device: must be "cpu" or "cuda", but is {device!r}')
        self._native = Engine(scene._native, whole(threads, "threads", bits=31), device == "cuda")

    def step(self, count: int = 1) -> None:
        with self._native.watched(None) as report:
            self._native.step(whole(count, "count"), report)

    def advance_to(self, time: Quantity, on_progress: OnProgress | None = None) -> bool:
        """To the step nearest `time`. Returns False if `on_progress` ended it early."""
        with self._native.watched(on_progress) as report:
            return self._native.advance_to(in_si(time, "s", "time"), report)

    def run(
        self, folder: FilePath, on_progress: OnProgress | None = None, *, overwrite: bool = False
    ) -> Results:
        """To the scene's duration, writing results into `folder`, as `trundle run` does.

        Earlier results that are unfinished, took over 10 s or came from another scene file are first moved to
        a numbered folder beside it, unless `overwrite` is true.
        """
        with self._native.watched(on_progress) as report:
            self._native.run(folder, overwrite, report)
        return Results(folder)

    def resume(self, folder: FilePath, on_progress: OnProgress | None = None) -> Results:
        """The same, but from the checkpoint in `folder`, as `trundle run --resume` does.

        Bodies, springs and functions that the program added before the run must be added again first.
        """
        with self._native.watched(on_progress) as report:
            self._native.resume(folder, report)
        return Results(folder)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._native.snapshot(), self._native.pushers)

    def restore(self, snapshot: Snapshot) -> None:
        """Takes the state, bodies, springs and force functions of a snapshot of the same scene."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"expected a Snapshot, but got {type(snapshot).__name__}")
        self._native.restore(snapshot._native)
        self._native.pushers = snapshot._pushers

    def copy(self) -> Self:
        """It goes on to the same bits, and shares only the force functions with this one."""
        other = object.__new__(type(self))
        other.__setstate__(self.snapshot())
        return other

    __copy__ = copy
    __getstate__ = snapshot

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __setstate__(self, snapshot: Snapshot) -> None:
        self._native = Engine(snapshot._native)
        self._native.pushers = snapshot._pushers

    @property
    def time(self) -> float:
        return self._native.time()

    @property
    def step_size(self) -> float:
        return self._native.step_size()

    @property
    def steps(self) -> int:
        return self._native.steps()

    @property
    def at_rest(self) -> bool:
        return self._native.at_rest()

    @property
    def warnings(self) -> list[str]:
        return self._native.warnings()

    def hash(self) -> str:
        """Equal for two simulations whose spheres are equal to the last bit."""
        return self._native.hash()

    def totals(self) -> Totals:
        return Totals(*self._native.totals())

    def surface_loads(self) -> dict[str, SurfaceLoad]:
        loads = self._native.surface_loads()
        return {name: SurfaceLoad(np.array(force), np.array(torque)) for name, force, torque in loads}

    def contacts(self) -> Contacts:
        """Every point at which a body or a grain touches another, or a surface."""
        first, other, surface, *vectors = self._native.contacts()
        names = np.array(["", *(each.name for each in self.surfaces())], dtype=object)
        return Contacts(first, other, names[surface], *vectors)

    def take_impacts(self) -> list[Impact]:
        """The impacts that have ended since the last call."""
        return [Impact(*row) for row in self._native.take_impacts()]

    def bodies(self) -> list[Body]:
        return [Body(self._native, number) for number in self._native.bodies()]

    def body(self, name: str) -> Body:
        return Body(self._native, self._native.find_body(name))

    def add_ball(self, name: str, /, **keys: Value) -> Body:
        """With the keys of a [ball] table."""
        return Body(self._native, self._native.add_ball(name, table_keys(keys)))

    def add_body(self, name: str, /, **keys: Value) -> Body:
        """With the keys of a [body] table."""
        return Body(self._native, self._native.add_body(name, table_keys(keys)))

    def joints(self) -> list[Joint]:
        return [Joint(self._native, number) for number in self._native.joints()]

    def joint(self, name: str) -> Joint:
        return Joint(self._native, self._native.find_joint(name))

    def springs(self) -> list[Spring]:
        return [Spring(self._native, number) for number in self._native.springs()]

    def spring(self, name: str) -> Spring:
        return Spring(self._native, self._native.find_spring(name))

    def add_spring(self, name: str, /, **keys: Value) -> Spring:
        """With the keys of a [spring] table."""
        return Spring(self._native, self._native.add_spring(name, table_keys(keys)))

    def surfaces(self) -> list[Surface]:
        return [Surface(self._native, number) for number in range(self._native.surface_count())]

    def surface(self, name: str) -> Surface:
        return Surface(self._native, self._native.find_surface(name))

    def add_force(self, force: ForceFunction | None = None, *, torque: ForceFunction | None = None) -> None:
        """From now on, `force(time, spheres)` and `torque(time, spheres)` are called once a step.

        Each returns a row for each sphere, or one vector for all. They have no say in the choice of the step.
        What they raise is passed on, and ends the run.
        """
        given = [function for function in (force, torque) if function is not None]
        if not given or not all(map(callable, given)):
            raise InputError("add_force needs a function for the force or the torque")
        self._native.add_pusher(Pusher(force, torque))

    def spheres(self) -> Spheres:
        """A copy of all grains and balls, by ascending id."""
        return Spheres(*self._native.spheres())

    def set_spheres(self, spheres: Spheres) -> None:
        """Takes the position, velocity and spin of each row, for the sphere with its id.

        A changed `radius`, `mass` or `fixed` is refused.
        """
        count = len(spheres)
        self._native.set_spheres(
            ids(spheres.id),
            shaped(spheres.position, (count, 3), "position"),
            shaped(spheres.velocity, (count, 3), "velocity"),
            shaped(spheres.spin, (count, 3), "spin"),
            shaped(spheres.radius, (count,), "radius"),
            shaped(spheres.mass, (count,), "mass"),
            shaped(spheres.fixed, (count,), "fixed") != 0,
        )
