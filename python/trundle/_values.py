"""Turns what a user passes into the plain values that the engine takes."""

import numbers
import operator
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError

Array: TypeAlias = NDArray[np.float64]
FilePath: TypeAlias = str | os.PathLike[str]
Quantity: TypeAlias = float | str
Vector: TypeAlias = Sequence[Quantity] | NDArray[Any]
Value: TypeAlias = "Quantity | FilePath | np.generic | NDArray[Any] | Sequence[Value] | Mapping[str, Value]"
Plain: TypeAlias = "float | bool | str | list[Plain] | dict[str, Plain]"

_DEEPEST = 32


def plain(value: object, key: str, depth: int = 0) -> Plain:
    if depth > _DEEPEST:
        raise InputError(f"{key}: lists are nested more than {_DEEPEST} deep")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, list | tuple | range):
        return [plain(item, key, depth + 1) for item in value]
    if isinstance(value, Mapping) and depth > 0:
        return {joined("", name): plain(item, key, depth + 1) for name, item in value.items()}
    raise TypeError(f"{key}: expected a number, text, a flag or a list, but got {type(value).__name__}")


def joined(table: str, name: str) -> str:
    """The dotted key of an entry in `table`."""
    if not isinstance(name, str) or not name or '"' in name:
        raise InputError(f"{name!r} cannot be a name: it must be text, not empty and without double quotes")
    part = f'"{name}"' if "." in name or " " in name else name
    return f"{table}.{part}" if table else part


def entries(key: str, value: object, depth: int = 0) -> Iterator[tuple[str, "Plain | None"]]:
    """Each dotted key at or under `key`, with its value. A table comes before its entries, with None."""
    if not isinstance(value, Mapping):
        yield key, plain(value, key)
        return
    if depth > _DEEPEST:
        raise InputError(f"{key}: tables are nested more than {_DEEPEST} deep")
    if key:
        yield key, None
    for name, inner in value.items():
        yield from entries(joined(key, name), inner, depth + 1)


def from_keywords(keywords: Mapping[str, Value]) -> dict[str, Value]:
    """Python reserves the word `from`, so as a keyword that key is written `from_`."""
    if "from" in keywords and "from_" in keywords:
        raise InputError("from: is given twice, also as from_")
    return {"from" if name == "from_" else name: value for name, value in keywords.items()}


def table_keys(keywords: Mapping[str, Value]) -> list[tuple[str, Plain]]:
    found = list(entries("", from_keywords(keywords)))
    for table in (key for key, value in found if value is None):
        if not any(key.startswith(f"{table}.") for key, _ in found):
            raise InputError(f"{table}: is an empty table; give its keys, or leave it out")
    return [(key, value) for key, value in found if value is not None]


def in_si(value: object, unit: str, name: str) -> float:
    given = plain(value, name)
    if isinstance(given, float):
        return given
    if not isinstance(given, str):
        raise InputError(f"{name}: expected a number or a quantity, but got {value!r}")
    try:
        return _core.in_si(given, unit)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def vector_in_si(value: Vector, unit: str, name: str, size: int = 3) -> list[float]:
    items = plain(value, name)
    if not isinstance(items, list) or len(items) != size:
        raise InputError(f"{name}: expected {size} values, but got {value!r}")
    return [in_si(item, unit, name) for item in items]


def whole(value: SupportsIndex, name: str, bits: int = 63) -> int:
    number = operator.index(value)
    if not 0 <= number < 2**bits:
        raise InputError(f"{name}: must be at least 0 and below 2^{bits}, but is {number}")
    return number


def real_array(values: ArrayLike, name: str) -> Array:
    if np.iscomplexobj(values):
        raise InputError(f"{name}: expected real numbers, but got complex ones")
    return np.ascontiguousarray(values, dtype=np.float64)


def shaped(values: ArrayLike, shape: tuple[int, ...], name: str) -> Array:
    array = real_array(values, name)
    if array.shape != shape:
        raise InputError(f"{name}: expected an array of the shape {shape}, but got {array.shape}")
    return array


def ids(values: ArrayLike) -> NDArray[np.uint64]:
    given = np.asarray(values)
    array = np.ascontiguousarray(given, dtype=np.uint64)
    if given.ndim != 1 or not np.array_equal(array, given):
        raise InputError("id: expected a list of whole numbers that are not negative")
    return array


def read_only(values: ArrayLike) -> Array:
    """For a copy of state, where writing to an element would otherwise be lost without a word."""
    array = np.array(values, dtype=np.float64)
    array.flags.writeable = False
    return array
