"""Five scenes of a few stiff bodies, in a form that Trundle and its peers can each be given."""

import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field

Vector = tuple[float, ...]
Ends = dict[str, Vector]  # where each body's centre ends


@dataclass
class Body:
    shape: str
    size: tuple[float, ...]  # a box's lengths; a sphere's radius; a cylinder's radius and length
    position: Vector
    velocity: Vector = (0, 0, 0)
    spin: Vector = (0, 0, 0)
    tilt: tuple[Vector, float] = ((1, 0, 0), 0)


@dataclass
class Workload:
    seconds: float
    density: float
    young: float
    bodies: list[Body]
    did_the_job: Callable[[Ends], bool]
    restitution: float = 0.3
    rolling_arm: float = 0  # m: rolling torque over normal force
    patch: float = 0  # m
    walls: list[tuple[Vector, Vector]] = field(default_factory=list)  # A point and the normal.

    def planes(self) -> list[tuple[Vector, Vector]]:
        return [((0, 0, 0), (0, 0, 1)), *self.walls]


def stack() -> Workload:
    """Ten wooden blocks stand on each other."""
    blocks = [Body("box", (0.1, 0.1, 0.05), (0.002 * (i % 2), 0, 0.025 + 0.05 * i)) for i in range(10)]
    return Workload(4, 600, 10e9, blocks, lambda ends: math.dist(ends["b9"], blocks[9].position) < 0.01)


def dominoes() -> Workload:
    """Thirty dominoes fall in turn."""
    row = [Body("box", (0.016, 0.05, 0.1), (0.06 * i, 0, 0.05)) for i in range(30)]
    row[0].velocity, row[0].spin = (0.3, 0, 0.048), (0, 6, 0)
    return Workload(4, 600, 10e9, row, lambda ends: all(z < 0.04 for *_, z in ends.values()))


def spinners() -> Workload:
    """Thirty steel balls, cylinders and boxes spin down, apart from each other."""
    shapes: list[tuple[str, Vector]] = [
        ("sphere", (0.1,)),
        ("cylinder", (0.1, 0.2)),
        ("box", (0.2, 0.2, 0.2)),
    ]
    bodies = [Body(*shapes[i % 3], (i % 6, i // 6, 0.1), spin=(0, 0, 10 + i)) for i in range(30)]
    return Workload(
        3, 7800, 200e9, bodies, lambda ends: all(abs(z - 0.1) < 0.005 for *_, z in ends.values()), patch=0.02
    )


def marbles() -> Workload:
    """125 glass balls fall into a tray and settle, three deep."""
    draw = random.Random(1)
    places = [
        tuple(0.056 * (k - 2) + draw.uniform(-0.004, 0.004) for k in (i % 5, i // 5 % 5, i // 25 + 3))
        for i in range(125)
    ]
    walls: list[tuple[Vector, Vector]] = [
        ((-0.14 * x, -0.14 * y, 0), (x, y, 0)) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))
    ]
    return Workload(
        3,
        2500,
        70e9,
        [Body("sphere", (0.02,), place) for place in places],
        lambda ends: all(0.015 < z < 0.16 for *_, z in ends.values()),
        0.5,
        rolling_arm=4e-4,
        walls=walls,
    )


def logs() -> Workload:
    """Twelve wooden cylinders roll away on the floor and stop."""
    bodies = [
        Body(
            "cylinder", (0.05, 0.3), (0, 0.5 * i, 0.05), (0.5 + 0.1 * i, 0, 0), tilt=((1, 0, 0), math.pi / 2)
        )
        for i in range(12)
    ]
    return Workload(
        5, 600, 10e9, bodies, lambda ends: all(0.1 < x < 4 for x, *_ in ends.values()), rolling_arm=2e-3
    )


WORKLOADS = {make.__name__: make for make in (stack, dominoes, spinners, marbles, logs)}


def table_text(name: str, keys: dict[str, object]) -> str:
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def scene_text(work: Workload) -> str:
    material: dict[str, object] = {
        "density": work.density,
        "young": work.young,
        "restitution": work.restitution,
    }
    if work.rolling_arm:
        material["rolling_friction"] = work.rolling_arm / work.bodies[0].size[0]
    if work.patch:
        material["patch_radius"] = work.patch
    text = table_text("world", {"duration": work.seconds}) + table_text("material.m", material)
    text += table_text("output", {"frames": 0, "every": work.seconds / 20, "checkpoint_every": 0})
    for i, (point, normal) in enumerate(work.planes()):
        text += table_text(
            f"surface.s{i}", {"shape": "plane", "material": "m", "position": point, "normal": normal}
        )
    for i, body in enumerate(work.bodies):
        keys: dict[str, object] = {
            "material": "m",
            "position": body.position,
            "velocity": body.velocity,
            "spin": body.spin,
        }
        keys |= {"rotation.axis": body.tilt[0], "rotation.angle": body.tilt[1]}
        if body.shape == "box":
            keys |= {"shape": "box", "size": body.size}
        else:
            keys["radius"] = body.size[0]
        if body.shape == "cylinder":
            keys |= {"shape": "cylinder", "length": body.size[1]}
        text += table_text(f"{'ball' if body.shape == 'sphere' else 'body'}.b{i}", keys)
    return text
