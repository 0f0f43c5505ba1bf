"""The meshes of the whole jobs, as grids of points, and as STL files that both codes read."""

import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]
Grid = list[list[Point]]  # Each row is joined to the next.


def tube(profile: list[tuple[float, float]], sides: int) -> Grid:
    """Round the z axis, from pairs of a radius and a height. Each row ends exactly where it starts."""
    angles = [2 * math.pi * side / sides for side in (*range(sides), 0)]
    return [[(r * math.cos(angle), r * math.sin(angle), z) for angle in angles] for r, z in profile]


def triangles(grid: Grid) -> Iterator[tuple[Point, Point, Point]]:
    for row, next_row in pairwise(grid):
        for k in range(len(row) - 1):
            yield row[k], row[k + 1], next_row[k + 1]
            yield row[k], next_row[k + 1], next_row[k]


def write_stl(grid: Grid, path: Path) -> None:
    lines = ["solid wall"]
    for corners in triangles(grid):
        vertices = [f"vertex {x} {y} {z}" for x, y, z in corners]
        lines += ["facet normal 0 0 0", "outer loop", *vertices, "endloop", "endfacet"]
    path.write_text("\n".join([*lines, "endsolid wall\n"]))
