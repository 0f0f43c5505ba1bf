"""The compiled simulation, with the Python functions that it calls back."""

import dataclasses
import operator
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._core import InputError
from ._state import Progress, Spheres
from ._values import Array

ForceFunction: TypeAlias = Callable[[float, Spheres], ArrayLike]
OnProgress: TypeAlias = Callable[[Progress], object]

_columns_of = operator.attrgetter(*(field.name for field in dataclasses.fields(Spheres)))


def _evaluate(function: ForceFunction | None, time: float, spheres: Spheres) -> Array:
    rows = np.zeros((len(spheres), 3))
    if function is None:
        return rows
    values = np.asarray(function(time, spheres))
    if values.shape not in {rows.shape, (3,)} or values.dtype.kind not in "fiu":
        raise InputError(
            f"a force function must return real numbers in the shape {rows.shape} or (3,), "
            f"but returned {values.dtype} in the shape {values.shape}"
        )
    rows[:] = values
    return rows


def _can_hold_ctrl_c() -> bool:
    on_main_thread = threading.current_thread() is threading.main_thread()
    return on_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler


@dataclasses.dataclass(frozen=True)
class Pusher:
    """What one call of `add_force` was given."""

    force: ForceFunction | None
    torque: ForceFunction | None

    def __call__(self, time: float, columns: tuple[Any, ...]) -> tuple[Array, Array]:
        for column in columns:
            column.setflags(write=False)  # They are copies, so a change would be lost without a word.
        spheres = Spheres(*columns)
        pushes = _evaluate(self.force, time, spheres), _evaluate(self.torque, time, spheres)
        if any(map(operator.is_not, _columns_of(spheres), columns)):
            raise InputError("a force function cannot change the spheres; call set_spheres between steps")
        return pushes


class Engine(_core.Simulation):
    # Owned here and only borrowed by C++, so that the garbage collector sees cycles through them.
    pushers: tuple[Pusher, ...] = ()

    def add_pusher(self, pusher: Pusher) -> None:
        self.add_force(pusher)
        self.pushers += (pusher,)

    @contextmanager
    def watched(self, on_progress: OnProgress | None) -> Iterator[Callable[[float, float, int, int], bool]]:
        """Gives the function to report progress to, which answers whether to go on.

        Ctrl-C inside a force function would leave a step half done, so the first waits for the next report.
        """
        if on_progress is not None and not callable(on_progress):
            raise TypeError(f"on_progress: expected a function, but got {type(on_progress).__name__}")
        pressed = False

        def hold(number: int, frame: object) -> None:
            nonlocal pressed
            pressed = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        def report(time: float, duration: float, steps: int, spheres: int) -> bool:
            answer = (
                on_progress(Progress(time, duration, steps, spheres)) if on_progress is not None else None
            )
            return not pressed and (answer is None or bool(answer))

        holds = bool(self.pushers) and _can_hold_ctrl_c()
        if holds:
            signal.signal(signal.SIGINT, hold)
        try:
            yield report
        finally:
            if holds:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt
