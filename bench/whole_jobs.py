"""The whole jobs. Each has a scene in scenes/jobs/ and an input in peers/jobs/; its size sets the rest."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from bench.start_states import Array
from bench.walls import Grid, tube

Columns = dict[str, Array]

# A shorter drum has no room for its grains, and a wider slide reaches past its outlets.
SMALLEST_SIZE, LARGEST_SIZE = 0.25, 100


@dataclass(frozen=True)
class Answer:
    """A figure from the end of a job, which shows whether two codes did the same work."""

    what: str
    of: Callable[[Columns], float]  # From the grains' x, z and vx.
    tolerance: float  # Relative. The codes place the grains differently, and their laws differ in detail.

    def agree(self, ours: float, theirs: float) -> bool:
        return abs(ours - theirs) < self.tolerance * abs(theirs)


@dataclass(frozen=True)
class WholeJob:
    name: str
    duration: float
    wall: Grid
    settings: dict[str, object]  # For the scene.
    box: list[float]  # For LIGGGHTS: the least and the most x, then y, then z.
    variables: dict[str, object]  # Likewise.
    answer: Answer
    end_table: str = "final.csv"


def lean(grains: Columns) -> float:
    return math.degrees(math.atan2(-grains["x"].mean(), -grains["z"].mean()))


def drum(size: float) -> WholeJob:
    length, count = 0.04 * size, round(1400 * size)
    upright = tube([(0.042, length * k / 4) for k in range(5)], sides=72)
    return WholeJob(
        "drum",
        duration=1.2,
        wall=[[(x, z, y) for x, y, z in row] for row in upright],
        settings={
            "surface.back.position": [0, length, 0],
            "grains.all.count": count,
            "grains.all.region.length": length,
            "grains.all.region.position": [0, length / 2, 0],
        },
        box=[-0.05, 0.05, -0.001, length + 0.001, -0.05, 0.05],
        variables={"length": length, "count": count},
        answer=Answer("the load's lean in degrees", lean, tolerance=0.15),
    )


def slide(size: float) -> WholeJob:
    half, rate = 0.08 * size, 0.15 * size
    return WholeJob(
        "slide",
        duration=1.2,
        wall=[[(0.0304 * i - 0.01, (half + 0.03) * j / 4, 0) for j in range(-4, 5)] for i in range(21)],
        settings={
            "source.feed.rate": f"{rate} kg/s",
            "source.feed.region.min": [0.01, -half, 0.0005],
            "source.feed.region.max": [0.07, half, 0.01],
        },
        box=[-0.02, 0.6, -half - 0.04, half + 0.04, -0.01, 0.05],
        variables={"half": half, "rate": rate},
        answer=Answer("the mean speed in m/s", lambda grains: grains["vx"].mean(), tolerance=0.03),
    )


def hopper(size: float) -> WholeJob:
    height, count = 0.2 * size, round(8000 * size)
    cone, shaft = [(0.016, 0), (0.033, 0.03)], [(0.05, 0.06 + height * k / 4) for k in range(5)]
    return WholeJob(
        "hopper",
        duration=0.72,
        wall=tube(cone + shaft, sides=48),
        settings={
            "grains.all.count": count,
            "grains.all.region.length": height,
            "grains.all.region.position": [0, 0, 0.06 + height / 2],
        },
        box=[-0.06, 0.06, -0.06, 0.06, -0.02, height + 0.08],
        variables={"top": 0.06 + height, "count": count},
        answer=Answer("the grains that left", lambda grains: count - len(grains["x"]), tolerance=0.08),
    )


def gravel(size: float) -> WholeJob:
    radius, count = 0.05 * math.sqrt(size), round(1000 * size)
    return WholeJob(
        "gravel",
        duration=0.48,
        wall=tube([(radius, 0.06 * k) for k in range(4)], sides=48),
        settings={"grains.all.count": count, "grains.all.region.radius": radius - 0.001},
        box=[*[-radius - 0.01, radius + 0.01] * 2, -0.01, 0.2],
        variables={"radius": radius - 0.001, "count": count},
        answer=Answer("the mean height in mm", lambda grains: 1000 * grains["z"].mean(), tolerance=0.08),
        end_table="clumps.csv",
    )


JOBS = {job.__name__: job for job in (drum, slide, hopper, gravel)}
