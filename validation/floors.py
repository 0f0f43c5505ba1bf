"""Floor plans for walkers, and what became of each person."""

import csv
import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from validation.runs import Array, Results, Runner

Point = tuple[float, float]
Settings = dict[str, object]
THICKNESS = 0.2


def walls(*lines: list[Point]) -> Settings:
    """Each line runs through its points along the axes, and is the middle of a wall."""
    settings: Settings = {}
    pieces = [piece for line in lines for piece in pairwise(line)]
    for k, ((x0, y0), (x1, y1)) in enumerate(pieces):
        settings[f"surface.w{k}.shape"] = "box"
        settings[f"surface.w{k}.size"] = [abs(x1 - x0) + THICKNESS, abs(y1 - y0) + THICKNESS, 2]
        settings[f"surface.w{k}.position"] = [(x0 + x1) / 2, (y0 + y1) / 2, 1]
    return settings


def crowd(name: str, count: int, low: Point, high: Point, goal: object) -> Settings:
    keys = {"count": count, "region.min": low, "region.max": high, "goal": goal}
    return {f"crowd.{name}.{key}": value for key, value in keys.items()}


def outlet(name: str, low: Point, high: Point) -> Settings:
    return {f"outlet.{name}.region.min": [*low, 0], f"outlet.{name}.region.max": [*high, 2]}


@dataclass(frozen=True)
class Evacuation:
    results: Results
    people: list[dict[str, str]]

    def column(self, name: str) -> Array:
        """An empty cell, as for one who never left, is not a number."""
        return np.array([float(person[name] or math.nan) for person in self.people])

    @property
    def time(self) -> float:
        return float(self.column("left").max())

    def count(self, exit_name: str, of: str = "") -> int:
        return sum(person["outlet"] == exit_name and person["name"].startswith(of) for person in self.people)

    def steady_flow(self) -> float:
        """In people a second, without the first and the last tenth. Not a number unless all left."""
        times = np.sort(self.column("left"))
        tenth = len(times) // 10
        return float((len(times) - 2 * tenth - 1) / (times[-1 - tenth] - times[tenth]) + 0 * times[-1])


def evacuate(runner: Runner, name: str, settings: Settings) -> Evacuation:
    results = runner.run(
        "floor", name, settings if "world.duration" in settings else {"world.until": "rest"} | settings
    )
    with (results.folder / "people.csv").open(newline="") as file:
        return Evacuation(results, list(csv.DictReader(file)))
