"""The cost of walkers who find their way out of a building of many rooms, beside JuPedSim's."""

import csv
import importlib
import math
import time
from dataclasses import dataclass

from bench.machine import children_cpu_seconds, output_of
from bench.options import BENCH, Options

STEP = 0.01
SIDE, CORRIDOR, DOOR, WALL = 10, 3, 1.2, 0.2  # m.
IN_A_ROOM = 100
PEER_STEPS = 20

Rectangle = tuple[float, float, float, float]


@dataclass(frozen=True)
class Building:
    """Corridors run along x, with a row of rooms on either side and an exit at both ends."""

    corridors: int
    rooms_in_row: int
    seconds: float

    @property
    def people(self) -> int:
        return 2 * self.corridors * self.rooms_in_row * IN_A_ROOM

    @property
    def length(self) -> float:
        return self.rooms_in_row * SIDE

    def middles(self) -> list[float]:
        return [k * (2 * SIDE + CORRIDOR) for k in range(self.corridors)]

    def walls(self) -> list[Rectangle]:
        lines: list[Rectangle] = []
        doors = [
            (k + 0.5) * SIDE + side * (DOOR + WALL) / 2 for k in range(self.rooms_in_row) for side in (-1, 1)
        ]
        ends = [0, *doors, self.length]
        for middle in self.middles():
            for side in (-1, 1):
                near, far = middle + side * CORRIDOR / 2, middle + side * (CORRIDOR / 2 + SIDE)
                lines += [(x0, near, x1, near) for x0, x1 in zip(ends[::2], ends[1::2], strict=True)]
                lines += [
                    (k * SIDE, min(near, far), k * SIDE, max(near, far)) for k in range(self.rooms_in_row + 1)
                ]
                lines.append((0, far, self.length, far))
        half = WALL / 2
        return [(x0 - half, y0 - half, x1 + half, y1 + half) for x0, y0, x1, y1 in dict.fromkeys(lines)]

    def floor(self, margin: float = 0) -> Rectangle:
        reach = CORRIDOR / 2 + SIDE
        return -margin, -reach, self.length + margin, self.middles()[-1] + reach

    def exits(self) -> dict[str, Rectangle]:
        west, south, east, north = self.floor(margin=3)
        return {"west": (west, south, west + 1, north), "east": (east - 1, south, east, north)}

    def tables(self) -> str:
        west, south, east, north = self.floor()
        text = f'[crowd.people]\ncount = {self.people}\ngoal = ["west", "east"]\n'
        text += f"region = {{ min = [{west}, {south}], max = [{east}, {north}] }}\n"
        for name, (x0, y0, x1, y1) in self.exits().items():
            text += f"[outlet.{name}]\nregion = {{ min = [{x0}, {y0}, 0], max = [{x1}, {y1}, 2] }}\n"
        for k, (x0, y0, x1, y1) in enumerate(self.walls()):
            text += f'[surface.w{k}]\nshape = "box"\nsize = [{x1 - x0}, {y1 - y0}, 2]\n'
            text += f"position = [{(x0 + x1) / 2}, {(y0 + y1) / 2}, 1]\n"
        return text


BUILDINGS = [Building(1, 5, 30), Building(5, 10, 30), Building(20, 25, 4)]


def run_trundle(options: Options, building: Building) -> tuple[float, list[tuple[float, float]]]:
    """The processor time of the whole command, and where the people start."""
    scene, results = options.scratch / "building.toml", options.scratch / "building"
    text = (BENCH / "scenes/building.toml").read_text() + f"duration = {building.seconds}\n"
    scene.write_text(f"{text}[output]\nevery = {building.seconds}\nframes = 0\n{building.tables()}")
    start = children_cpu_seconds()
    output_of([options.trundle, "run", scene, "-o", results, "--threads", "1", "--quiet", "--overwrite"])
    seconds = children_cpu_seconds() - start
    with (results / "bodies.csv").open(newline="") as file:
        return seconds, [
            (float(row["x"]), float(row["y"])) for row in csv.DictReader(file) if row["t"] == "0"
        ]


def jupedsim_seconds_per_step(building: Building, places: list[tuple[float, float]]) -> float:
    """Its collision-free speed model, with its defaults but for radius and speed. Only steps are timed."""
    jps, shapely = importlib.import_module("jupedsim"), importlib.import_module("shapely")
    walls = shapely.union_all([shapely.box(*wall) for wall in building.walls()])
    floor = shapely.box(*building.floor(margin=3)).difference(walls)
    model = jps.CollisionFreeSpeedModel()
    simulation = jps.Simulation(model=model, geometry=shapely.simplify(floor, 1e-6), dt=STEP)
    stages = {}
    for middle in building.middles():
        for name, (x0, _, x1, _) in building.exits().items():
            stage = simulation.add_exit_stage(shapely.box(x0, middle - 2, x1, middle + 2))
            stages[name, middle] = stage, simulation.add_journey(jps.JourneyDescription([stage]))
    for x, y in places:
        middle = min(building.middles(), key=lambda each: abs(each - y))
        stage, journey = stages["west" if x < building.length / 2 else "east", middle]
        simulation.add_agent(
            jps.CollisionFreeSpeedModelAgentParameters(
                position=(x, y), journey_id=journey, stage_id=stage, radius=0.2, desired_speed=1.34
            )
        )
    simulation.iterate()
    start = time.process_time()
    simulation.iterate(PEER_STEPS)
    return (time.process_time() - start) / PEER_STEPS


def run(options: Options) -> None:
    print(f"  {'walkers':>8}  {'code':9} {'ns a walker-step':>17}  {'times real time':>16}")
    for building in BUILDINGS:
        least = math.inf
        for _ in range(options.rounds):
            seconds, places = run_trundle(options, building)
            least = min(least, seconds)
        steps = {"Trundle": least * STEP / building.seconds}
        if building.people <= 10_000:
            steps["JuPedSim"] = jupedsim_seconds_per_step(building, places)
        for code, step in steps.items():
            each = 1e9 * step / building.people
            print(f"  {building.people:8}  {code:9} {each:17.0f}  {STEP / step:16.2f}", flush=True)
