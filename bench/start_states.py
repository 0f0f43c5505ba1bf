"""Write a workload's start state as a LAMMPS data file, which all three codes read.

Spheres of type 1 move; those of type 2 are the fixed, rough floor.
"""

import argparse
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.options import BENCH

Array = NDArray[np.float64]

SEED = 1
TILE_SPHERES = 2000  # The floor included.
TILE_SIDE = 10  # In mean diameters.
GAS_FRACTION = 0.2
MOVING, FLOOR = 1, 2

# The columns of State.rows.
TYPE, DIAMETER, DENSITY = 0, 1, 2
POSITION, VELOCITY, SPIN = slice(3, 6), slice(6, 9), slice(9, 12)


@dataclass(frozen=True)
class Grain:
    diameter: float
    spread: float  # Diameters are uniform within this fraction either way.
    density: float
    speed: float  # On a slope, a first guess of the surface's speed; in the gas, the rms speed along an axis.

    @property
    def tile_box(self) -> Array:
        side = TILE_SIDE * self.diameter
        return np.array([side, side, 3 * side])


@dataclass(frozen=True)
class State:
    rows: Array
    box: Array  # The upper corner; the lower one is the origin.


GRAINS = {
    "bed": Grain(diameter=2e-3, spread=0.2, density=2500, speed=0.6),
    "softbed": Grain(diameter=2e-3, spread=0.2, density=2500, speed=0.6),
    "chute": Grain(diameter=1, spread=0, density=6 / math.pi, speed=3.5),
    "gas": Grain(diameter=2e-3, spread=0, density=2500, speed=1),
}


def start_state(workload: str, count: int) -> State:
    random = np.random.default_rng(SEED)
    return gas(GRAINS[workload], count, random) if workload == "gas" else tiled(workload, count, random)


def sized_rows(grain: Grain, count: int, random: np.random.Generator) -> Array:
    rows = np.zeros((count, SPIN.stop))
    rows[:, TYPE] = MOVING
    rows[:, DIAMETER] = grain.diameter * (1 + grain.spread * random.uniform(-1, 1, count))
    rows[:, DENSITY] = grain.density
    return rows


def lattice(nx: int, ny: int, nz: int) -> Array:
    """The centres of unit cells, with x varying fastest."""
    return np.indices((nz, ny, nx), dtype=np.float64).reshape(3, -1).T[:, ::-1] + 0.5


def gas(grain: Grain, count: int, random: np.random.Generator) -> State:
    """A jittered lattice without overlaps, with Maxwellian velocities."""
    edge = grain.diameter * (count * math.pi / 6 / GAS_FRACTION) ** (1 / 3)
    cells = math.ceil(count ** (1 / 3))
    pitch = edge / cells
    rows = sized_rows(grain, count, random)
    sites = random.permutation(lattice(cells, cells, cells))[:count]
    rows[:, POSITION] = sites * pitch + (pitch - grain.diameter) * random.uniform(-0.5, 0.5, (count, 3))
    velocity = random.normal(0, grain.speed, (count, 3))
    rows[:, VELOCITY] = velocity - velocity.mean(axis=0)
    return State(rows, np.full(3, edge))


def tiled(workload: str, count: int, random: np.random.Generator) -> State:
    """Copies of a tile in steady flow, with 0.1 % of noise in their velocities so that they diverge."""
    copies, rest = divmod(count, TILE_SPHERES)
    if rest or copies < 1:
        raise ValueError(f"{workload} needs a multiple of {TILE_SPHERES} spheres, not {count}")
    ny = max(k for k in range(1, math.isqrt(copies) + 1) if copies % k == 0)
    counts = (copies // ny, ny, 1)
    box = GRAINS[workload].tile_box
    tile = read_tile(BENCH / "tiles" / f"{workload}.data")
    tile[:, POSITION] %= box
    rows = np.tile(tile, (copies, 1))
    rows[:, POSITION] += np.repeat((lattice(*counts) - 0.5) * box, TILE_SPHERES, axis=0)
    rows[:, VELOCITY] *= 1 + 1e-3 * random.normal(size=(count, 3))
    return State(rows, box * counts)


def loose_tile(grain: Grain, random: np.random.Generator) -> State:
    """A bumpy floor under a loose column that already has Bagnold's velocity profile."""
    rows, floor = sized_rows(grain, TILE_SPHERES, random), TILE_SIDE**2
    position = lattice(TILE_SIDE, TILE_SIDE, TILE_SPHERES // floor)
    position += random.uniform(-0.05, 0.05, position.shape)
    position[:floor, 2] += random.uniform(0, 0.8, floor)
    position[floor:, 2] += 0.8
    depth = 1 - position[floor:, 2] / position[:, 2].max()
    rows[:, POSITION] = position * grain.diameter
    rows[:floor, TYPE] = FLOOR
    rows[floor:, VELOCITY] = random.normal(0, 0.05 * grain.speed, (TILE_SPHERES - floor, 3))
    rows[floor:, VELOCITY.start] += grain.speed * (1 - depth**1.5)
    return State(rows, grain.tile_box)


def read_tile(path: Path) -> Array:
    lines = path.read_text().splitlines()

    def section(title: str) -> Array:
        start = next(i for i, line in enumerate(lines) if line.startswith(title)) + 2
        table = np.loadtxt(lines[start : start + TILE_SPHERES])
        return table[table[:, 0].argsort(), 1:7]

    return np.hstack([section("Atoms"), section("Velocities")])


def write_data_file(state: State, title: str, path: Path) -> None:
    ids = np.arange(1, len(state.rows) + 1)[:, None]
    with path.open("w") as file:
        file.write(f"{title}\n\n{len(ids)} atoms\n2 atom types\n\n")
        file.writelines(
            f"0 {high:.12g} {axis}lo {axis}hi\n" for axis, high in zip("xyz", state.box, strict=True)
        )
        file.write("\nAtoms\n\n")
        np.savetxt(file, np.hstack([ids, state.rows[:, : POSITION.stop]]), "%.12g")
        file.write("\nVelocities\n\n")
        np.savetxt(file, np.hstack([ids, state.rows[:, POSITION.stop :]]), "%.12g")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.start_states", description=__doc__)
    parser.add_argument("workload", choices=GRAINS)
    parser.add_argument("file", type=Path)
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--spheres", type=int, help=f"a multiple of {TILE_SPHERES}, except for gas")
    size.add_argument("--loose-tile", action="store_true", help="what tiles/warm_*.lmp turns into a tile")
    arguments = parser.parse_args()
    if arguments.loose_tile:
        state = loose_tile(GRAINS[arguments.workload], np.random.default_rng(SEED))
    else:
        try:
            state = start_state(arguments.workload, arguments.spheres)
        except ValueError as error:
            parser.error(str(error))
    write_data_file(state, arguments.workload, arguments.file)


if __name__ == "__main__":
    main()
