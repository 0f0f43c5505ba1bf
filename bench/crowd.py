"""The cost of walkers in a square hall with one door, beside JuPedSim's."""

import csv
import importlib
import math
import time
from dataclasses import dataclass

from bench.options import Options
from bench.trundle_runs import Job, StepTimer

STEP = 0.01
DENSITY = 1  # People a square metre.
STEPS = {1_000: 1000, 10_000: 200, 100_000: 30}


@dataclass(frozen=True)
class Hall:
    """It lies at x below 0, with its door at the origin and a passage behind that."""

    people: int
    door: float = 4

    @property
    def side(self) -> float:
        return math.sqrt(self.people / DENSITY) + 2

    def settings(self) -> dict[str, object]:
        half, jamb = self.side / 2, (self.side - self.door) / 2
        settings: dict[str, object] = {
            "crowd.people.count": self.people,
            "crowd.people.region.min": [1 - self.side, 1 - half],
            "crowd.people.region.max": [-1, half - 1],
            "crowd.people.route": [[0, 0]],
            "crowd.people.goal": [50, 0],
        }
        walls = {
            "back": ([0.2, self.side, 4], [-self.side - 0.1, 0, 0]),
            "north": ([self.side, 0.2, 4], [-half, half + 0.1, 0]),
            "south": ([self.side, 0.2, 4], [-half, -half - 0.1, 0]),
            "left": ([50, jamb, 4], [25, half - jamb / 2, 0]),
            "right": ([50, jamb, 4], [25, jamb / 2 - half, 0]),
        }
        for name, (size, position) in walls.items():
            for key, value in {"shape": "box", "size": size, "position": position}.items():
                settings[f"surface.{name}.{key}"] = value
        return settings

    def outline(self) -> list[tuple[float, float]]:
        upper = [(-self.side, self.side / 2), (0, self.side / 2), (0, self.door / 2), (50, self.door / 2)]
        return [*upper, *((x, -y) for x, y in reversed(upper))]


def jupedsim_seconds_per_step(
    hall: Hall, places: list[tuple[float, float]], steps: int, rounds: int
) -> float:
    """Its collision-free speed model, with its defaults but for radius and speed."""
    jps = importlib.import_module("jupedsim")
    simulation = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=hall.outline(), dt=STEP)
    door = simulation.add_exit_stage([(48, -1), (49, -1), (49, 1), (48, 1)])
    journey = simulation.add_journey(jps.JourneyDescription([door]))
    for place in places:
        simulation.add_agent(
            jps.CollisionFreeSpeedModelAgentParameters(
                position=place, journey_id=journey, stage_id=door, radius=0.2, desired_speed=1.34
            )
        )
    least = math.inf
    for _ in range(rounds):
        start = time.process_time()
        simulation.iterate(steps // rounds)
        least = min(least, (time.process_time() - start) / (steps // rounds))
    return least


def run(options: Options) -> None:
    print(f"  {'walkers':>8}  {'code':9} {'ns a walker-step':>17}  {'times real time':>16}")
    for people, steps in STEPS.items():
        hall = Hall(people)
        timer = StepTimer(Job(options, "hall", hall.settings()), lead=10, steps=steps, counts_cpu=True)
        for _ in range(options.rounds):
            timer.run_round()
        with (timer.job.results / "bodies.csv").open(newline="") as file:
            places = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(file) if row["t"] == "0"]
        seconds = {
            "Trundle": timer.seconds_per_step(),
            "JuPedSim": jupedsim_seconds_per_step(hall, places, steps, options.rounds),
        }
        for code, step in seconds.items():
            print(f"  {people:8}  {code:9} {1e9 * step / people:17.0f}  {STEP / step:16.2f}", flush=True)
