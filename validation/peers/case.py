"""A comparison, as the files in cases/ describe it."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from validation.peers.states import State

CASES = Path(__file__).resolve().parent / "cases"
PEERS = ("lammps", "liggghts", "gazebo")


@dataclass(frozen=True)
class Start:
    """What both codes are given alike. A Gazebo world holds its own links and gravity."""

    duration: float
    step: float
    gravity: Sequence[float] = (0, 0, 0)
    spheres: Sequence[State] = ()

    @property
    def steps(self) -> int:
        return round(self.duration / self.step)


@dataclass(frozen=True)
class Case:
    peer: str
    name: str
    row: str  # Words from the line of docs/migrating.md that it checks.
    start: Start
    input: str  # The peer's script or world.
    scene: Mapping[str, object]  # Trundle's keys, as `--set` names them.
    measure: str  # One of states.MEASURES.
    there: str  # The peer's figure and Trundle's. Where they differ, the row quotes both in these digits.
    here: str
    agree: bool
    within: float  # In the unit of the measure.

    def __str__(self) -> str:
        return f"{self.peer}.{self.name}"

    def faults(self, there: float, here: float) -> list[str]:
        """What is wrong with the page, if the two codes give these figures."""
        faults = [
            f"{code} is not within {self.within:g} of {recorded}"
            for code, value, recorded in ((self.peer, there, self.there), ("trundle", here, self.here))
            if not abs(value - float(recorded)) <= self.within
        ]
        if (abs(there - here) <= self.within) != self.agree:
            faults.append(f"they should {'agree' if self.agree else 'differ'}")
        return faults


@cache
def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((CASES / f"{name}.toml").read_text(encoding="utf-8"))


def dotted(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def read_start(name: str) -> Start:
    keys = read_toml("starts")[name]
    return Start(**keys | {"spheres": [State(**sphere) for sphere in keys.get("spheres", [])]})


def read_cases(peer: str) -> list[Case]:
    """A case's `input` fills in its file's `template`. The file's `input` and `scene` are defaults."""
    file = read_toml(peer)
    return [
        Case(
            peer,
            name,
            **keys
            | {
                "start": read_start(keys["start"]),
                "input": file["template"].format(**file["input"] | keys.get("input", {})),
                "scene": dict(dotted(file.get("scene", {}))) | dict(dotted(keys.get("scene", {}))),
            },
        )
        for name, keys in file["case"].items()
    ]
