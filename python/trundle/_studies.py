"""Runs one scene many times: over given values of its keys, or in search of them."""

import os
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError
from ._scene import Scene
from ._simulation import Simulation
from ._snapshot import Snapshot
from ._values import FilePath, Plain, Quantity, Value, plain, whole

Measure: TypeAlias = str | Callable[[Simulation], ArrayLike]
Targets: TypeAlias = Mapping[Any, Quantity | Sequence[Quantity] | NDArray[Any]]
OnRuns: TypeAlias = Callable[[int, int], object]
_Asker: TypeAlias = Callable[[_core.Snapshot], list[float] | str]


@dataclass(frozen=True)
class Fit:
    """What a fit found, in SI. It has no values if `on_progress` ended it early."""

    values: dict[str, float]
    errors: dict[str, float]
    """The standard errors. One is infinite if the data do not settle its key."""
    residual: float
    """The root mean square of the run less the data."""
    noise: float
    """The same between runs of nearly equal values, or 0 if runs do not scatter."""
    runs: int
    warnings: list[str]


def _name_of(measure: Measure) -> str:
    return measure if isinstance(measure, str) else getattr(measure, "__name__", type(measure).__name__)


def _measure(name: str, measure: Measure) -> tuple[str, _Asker | None]:
    if isinstance(measure, str):
        return measure, None
    if not callable(measure):
        raise TypeError(f"a measure is NAME.COLUMN or a function, but got {type(measure).__name__}")

    def ask(snapshot: _core.Snapshot) -> list[float] | str:
        try:
            simulation = object.__new__(Simulation)
            simulation.__setstate__(Snapshot(snapshot, ()))
            returned = measure(simulation)
            numbers = np.asarray(returned)
            if numbers.dtype.kind not in "fiub":
                return f"{name} must return real numbers, but returned {type(returned).__name__}"
            return [float(number) for number in numbers.ravel()]
        except BaseException as error:  # On this thread nothing else could catch it.
            text = "".join(traceback.format_exception_only(error)).strip()
            return f"{name} raised {text}".encode(errors="backslashreplace").decode()

    return name, ask


def _varied(scene: Scene, vary: Mapping[str, object], wanted: str) -> list[tuple[str, Plain]]:
    if not isinstance(scene, Scene):
        raise TypeError(f"expected a Scene, such as Scene.load(FILE), but got {type(scene).__name__}")
    if not isinstance(vary, Mapping):
        raise TypeError(f"vary: expected a dict of keys, but got {type(vary).__name__}")
    keys = [(key, plain(values, key)) for key, values in vary.items()]
    for key, values in keys:
        if not isinstance(values, list | str):
            raise InputError(f"{key}: expected {wanted}, but got {values!r}")
    return keys


def _options(
    folder: FilePath | None, threads: int, resume: bool, overwrite: bool, runs: int = 0
) -> _core.StudyOptions:
    if resume and (overwrite or folder is None):
        raise InputError("resume needs a folder, and cannot go with overwrite")
    where = "" if folder is None else folder
    return _core.StudyOptions(
        where, whole(threads, "threads", bits=31), resume, overwrite, whole(runs, "runs")
    )


def _reporter(on_progress: OnRuns | None) -> Callable[[int, int], bool]:
    if on_progress is not None and not callable(on_progress):
        raise TypeError(f"on_progress: expected a function, but got {type(on_progress).__name__}")

    def report(done: int, total: int) -> bool:
        answer = None if on_progress is None else on_progress(done, total)
        return answer is None or bool(answer)

    return report


def sweep(
    scene: Scene,
    vary: Mapping[str, Value],
    measure: Measure | Iterable[Measure] | Mapping[str, Measure],
    folder: FilePath | None = None,
    *,
    threads: int = 0,
    resume: bool = False,
    overwrite: bool = False,
    on_progress: OnRuns | None = None,
) -> NDArray[np.void]:
    """Runs every combination of values, side by side, and returns sweep.csv as a structured array.

    `vary` gives each key a list of values, or text such as "1 cm:3 cm:5". A measure is "NAME.COLUMN", or a
    function that is given the `Simulation` at the end of a run; a dict names the measures. A run that fails
    has NaN and its `error`. `on_progress(done, total)` ends the sweep early by returning False.
    """
    keys = _varied(scene, vary, 'a list of values, or text such as "0:1:5"')
    if isinstance(measure, Mapping):
        named = list(measure.items())
    else:
        listed = [measure] if isinstance(measure, str) or callable(measure) else measure
        named = [(_name_of(one), one) for one in listed]
    measures = [_measure(name, one) for name, one in named]
    names = [*vary, *(name for name, _ in named), "error", "warnings"]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{repeated[0]!r} would be the name of two columns; name the measures with a dict")
    options = _options(folder, threads, resume, overwrite)
    rows = _core.sweep(scene._native, keys, measures, options, _reporter(on_progress))

    cells = [[*values, *numbers, error, " | ".join(notes)] for values, numbers, error, notes in rows]
    kinds = [float if all(isinstance(row[k], float) for row in cells) else object for k in range(len(names))]
    table: NDArray[np.void] = np.array([tuple(row) for row in cells], list(zip(names, kinds, strict=True)))
    failures = [error for _, _, error, _ in rows if error not in ("", "not run yet")]
    if failures:
        warnings.warn(
            f"{len(failures)} of {len(rows)} runs failed; the first with: {failures[0]}", stacklevel=2
        )
    return table


def fit(
    scene: Scene,
    vary: Mapping[str, Value],
    to: FilePath | Targets | Sequence[FilePath | Targets],
    folder: FilePath | None = None,
    *,
    runs: int = 0,
    threads: int = 0,
    resume: bool = False,
    overwrite: bool = False,
    on_progress: OnRuns | None = None,
) -> Fit:
    """Finds the values of keys that match measurements best, by least squares.

    `vary` gives each key its two bounds. `to` is the path of a track, a dict of targets, or a list of those.
    A target's key is a measure, as in `sweep`. Its value is a number, text such as "28 deg +- 0.5 deg", or a
    list for a function that returns several numbers. `runs` limits the number of runs.
    """
    keys = _varied(scene, vary, "two bounds")
    for key, bounds in keys:
        if isinstance(bounds, list) and len(bounds) != 2:
            raise InputError(f"{key}: expected two bounds, but got {len(bounds)}")
    tracks: list[FilePath] = []
    targets = []
    for part in [to] if isinstance(to, str | os.PathLike | Mapping) else to:
        if isinstance(part, Mapping):
            for measure, value in part.items():
                name = _name_of(measure)
                targets.append((_measure(name, measure), plain(value, name)))
        elif isinstance(part, str | os.PathLike):
            tracks.append(part)
        else:
            raise TypeError(
                f"to: expected a track's path or a dict of targets, but got {type(part).__name__}"
            )
    options = _options(folder, threads, resume, overwrite, runs)
    found, residual, noise, count, notes = _core.fit(
        scene._native, keys, tracks, targets, options, _reporter(on_progress)
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    values, errors = {key: value for key, value, _ in found}, {key: error for key, _, error in found}
    return Fit(values, errors, residual, noise, count, notes)
