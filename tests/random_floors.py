"""Seeded floors with crowds, in which to search for traps: `python tests/random_floors.py FIRST LAST`."""

import math
import random
import sys
import tempfile
from pathlib import Path

from conftest import Trundle

ROOM = 5


def wall(x0, y0, x1, y1, thickness):
    size = [abs(x1 - x0) + thickness, abs(y1 - y0) + thickness, 2]
    return {"shape": "box", "size": size, "position": [(x0 + x1) / 2, (y0 + y1) / 2, 1]}


def doors_of_a_maze(draw, columns, rows):
    """Pairs of rooms, such that each room can be reached, and some by two ways."""
    pairs = [
        ((i, j), (i + di, j + dj)) for i in range(columns) for j in range(rows) for di, dj in ((1, 0), (0, 1))
    ]
    pairs = [(a, b) for a, b in pairs if b[0] < columns and b[1] < rows]
    reached, doors = {(0, 0)}, {pair for pair in pairs if draw.random() < 0.2}
    while len(reached) < columns * rows:
        pair = draw.choice([(a, b) for a, b in pairs if (a in reached) != (b in reached)])
        reached |= set(pair)
        doors.add(pair)
    return doors


def furniture(draw, x, y):
    """It leaves a way along the walls of its room."""
    position = [x + draw.uniform(-0.3, 0.3), y + draw.uniform(-0.3, 0.3), 0]
    turned = {"axis": [0, 0, 1], "angle": draw.uniform(0, 3)}
    return draw.choice(
        [
            {"shape": "cylinder", "radius": draw.uniform(0.05, 1), "length": 2, "position": position},
            {"shape": "sphere", "radius": draw.uniform(0.3, 1), "position": position},
            {
                "shape": "box",
                "size": [draw.uniform(0.05, 2), draw.uniform(0.05, 1.2), 2],
                "position": position,
                "rotation": turned,
            },
        ]
    )


def random_floor(seed):
    """A maze of rooms with two exits. Two crowds go to one each, so they meet, and a third to either."""
    draw = random.Random(seed)
    columns, rows, thickness = draw.randint(2, 4), draw.randint(1, 3), draw.choice([0.01, 0.2, 0.4])
    west, east = draw.randrange(rows), draw.randrange(rows)
    doors = doors_of_a_maze(draw, columns, rows) | {
        ((-1, west), (0, west)),
        ((columns - 1, east), (columns, east)),
    }
    surfaces = []
    for i in range(-1, columns):
        for j in range(-1, rows):
            for across, exists in (((i + 1, j), j >= 0), ((i, j + 1), i >= 0)):
                gap = draw.uniform(0.6, 1.5) + thickness
                jamb = draw.uniform(0, ROOM - gap)
                for a, b in (
                    [(0, jamb), (jamb + gap, ROOM)] if ((i, j), across) in doors else [(0, ROOM)]
                ) * exists:
                    x, y = ROOM * across[0], ROOM * across[1]
                    ends = (x, y + a, x, y + b) if across[0] > i else (x + a, y, x + b, y)
                    surfaces.append(wall(*ends, thickness))
            if min(i, j) >= 0 and draw.random() < 0.6:
                surfaces.append(furniture(draw, ROOM * (i + 0.5), ROOM * (j + 0.5)))
    far = [ROOM * columns, ROOM * rows]
    scene = {"world": {"duration": 400, "until": "rest", "seed": seed}, "output": {"every": 400}}
    scene |= {f"surface.s{k}": surface for k, surface in enumerate(surfaces)}
    for name, x in (("west", -3), ("east", far[0] + 2)):
        scene[f"outlet.{name}"] = {"region": {"min": [x, 0, 0], "max": [x + 1, far[1], 1]}}
    for name, goal in (("a", "west"), ("b", "east"), ("c", ["west", "east"])):
        scene[f"crowd.{name}"] = {
            "region": {"min": [0, 0], "max": far},
            "count": draw.randint(1, 6 * columns * rows),
            "goal": goal,
            "heading": draw.uniform(-math.pi, math.pi),
            "speed": draw.choice([1.34, {"min": 0.7, "max": 1.8}]),
            "radius": draw.choice([0.2, {"min": 0.15, "max": 0.25}]),
            "from": draw.choice([0, {"min": 0, "max": 10}]),
        }
    return scene


if __name__ == "__main__":
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            summary = Trundle(Path(folder)).run(random_floor(number)).summary
        print(number, f"{summary['time']:.0f} s, {summary['spheres']} left", *summary["warnings"], flush=True)
