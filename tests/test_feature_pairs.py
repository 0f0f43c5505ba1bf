"""Each pair of features keeps the energy ledger and resumes to the same bits, or is refused by name.

Two things, 0.2 m across, run into each other at x = 0 while they land on a floor and drift along y. The
first feature of a pair has the left side and may replace the floor. The second has the right side, and
its surface is a wall in their way. A feature that is no thing of its own brings a ball or grains.
"""

import itertools
import shutil
from dataclasses import dataclass

import numpy as np
import pytest
from conftest import Results
from pytest import approx
from test_resume import assert_same_results

DURATION = 0.06
RADIUS = 0.1
STAGE = {
    "world": {"duration": DURATION, "step": 1e-4},
    "output": {"every": 0.002, "frames": 0},
    "material.m": {"young": 1e7, "rolling_friction": 0.05},
    "surface.floor": {"shape": "plane"},
}
FAN = "v 0 0 0\nv -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n"
LOBES = [[-0.03, 0, 0, 0.07], [0.03, 0, 0, 0.07], [0, 0.03, 0, 0.07], [0, 0, -0.03, 0.07]]
PARTS = [
    {"shape": "ellipsoid", "radii": [0.1, 0.099, 0.1]},
    {"shape": "capsule", "radius": 0.05, "length": 0.1},
]


@dataclass
class Side:
    name: str
    sign: int
    surface: str
    pose: dict

    def start(self):
        position = [self.sign * 0.104, 0, RADIUS + 0.002]
        return {"material": "m", "position": position, "velocity": [-self.sign * 0.6, 0.3, -0.2]}

    def ball(self, **keys):
        return {f"ball.{self.name}": self.start() | {"radius": RADIUS} | keys}

    def body(self, **keys):
        return {f"body.{self.name}": self.start() | {"spin": [0.3, 0.5, 0.7]} | keys}

    def grains(self, **keys):
        return {f"grains.{self.name}": {"material": "m", "file": f"{self.name}.txt"} | keys}

    def grain_table(self):
        """A second grain catches up with the first."""
        (x, y, z), (vx, vy, vz) = self.start()["position"], self.start()["velocity"]
        rows = f"{x} {y} {z} {RADIUS} {vx} {vy} {vz}", f"{3 * x} -0.02 {z} {RADIUS} {2 * vx} 0 0"
        return "\n".join(["x y z r vx vy vz", *rows, ""])

    def ground(self, **keys):
        return self.ball() | {f"surface.{self.surface}": {"shape": "plane"} | self.pose | keys}


LEFT = Side("left", -1, "floor", {})
RIGHT = Side(
    "right", 1, "wall", {"position": [0, 0.103, 0], "rotation": {"axis": [1, 0, 0], "angle": "90 deg"}}
)
PRECISE = {"world": {"solver": "precise", "step": None}, "material.m": {"friction": 0, "rolling_friction": 0}}


def walker(side):
    keys = {"position": [side.sign * 0.104, 0.0025], "goal": [side.sign * 3, 3], "heading": 1.6}
    return {
        f"walker.{side.name}": keys | {"material": "m", "radius": RADIUS, "mass": 5, "relaxation_time": 0.3}
    }


def source(side):
    """It stands back, since no grain is placed within the sphere that holds a body."""
    x = side.sign * 0.175
    region = {"min": [x - 0.101, -0.101, 0.001], "max": [x + 0.101, 0.101, 0.203]}
    keys = {"material": "m", "radius": RADIUS, "velocity": [-side.sign * 2.5, 0.3, -0.2], "region": region}
    return {f"source.{side.name}": keys | {"rate": "400 1/s", "until": 0.003}}


def spring(side):
    """It ties its own ball to a fixed point, or to the thing on the other side if that has a name."""
    keys = {"between": [side.name, "anchor"], "stiffness": 500, "length": 0.15, "damping": 5}
    return side.ball() | {
        "ball.anchor": {"radius": 0, "fixed": True, "position": [0, 0, 0.3]},
        "spring.s": keys,
    }


def jointed(side):
    """A ball that a motor turns against a flywheel inside it."""
    wheel = {"parts": [], "mass": 1, "inertia": 0.005} | side.start()
    hinge = {
        "type": "hinge",
        "between": [side.name, "flywheel"],
        "anchor": wheel["position"],
        "axis": [0, 0, 1],
    }
    return side.ball() | {"body.flywheel": wheel, "joint.j": hinge | {"motor": {"speed": 9, "max_effort": 2}}}


# A walker comes first, so that it meets each surface as a wall. Surfaces come next, to be the others' floor.
FEATURES = {
    "walker": walker,
    "held ball": lambda side: (
        side.ground(hold=True) | side.ball(on=side.surface, velocity=[-side.sign * 0.6, 0.3, 0]) | PRECISE
    ),
    "terrain": lambda side: side.ground(
        shape="terrain", extent={"x": [-2, 2], "y": [-2, 2]}, height="1 mm * cos(2 * pi * x / 1 m)"
    ),
    "mesh": lambda side: side.ground(shape="mesh", file="fan.obj"),
    "moving surface": lambda side: side.ground(shake={"amplitude": [0.002, -0.001, 0.001], "frequency": 15}),
    "staged surface": lambda side: side.ground(
        velocity={"times": [0.01, 0.02, 0.04], "values": [[0, 0, 0], [0.1, -0.05, 0.05], [0, 0, 0]]}
    ),
    "belt": lambda side: side.ground(belt=[0.4, 0, 0]),
    "gate": lambda side: side.ground(until=0.045),
    "ball": lambda side: side.ball(spin=[1, 2, 3]),
    "loaded ball": lambda side: side.ball(load={"mass": 2, "offset": [0.02, 0.03, 0.01]}),
    "box": lambda side: side.body(shape="box", size=[2 * RADIUS] * 3),
    "parts": lambda side: side.body(parts=PARTS),
    "joint": jointed,
    "clump": lambda side: side.body(shape="clump", spheres=LOBES),
    "clump grains": lambda side: side.grains(shape="clump", spheres=[[x, 0, 0, 1] for x in (-0.03, 0.03)]),
    "grains": Side.grains,
    "mixed precision": lambda side: side.grains() | {"world": {"precision": "mixed"}},
    "source": source,
    "outlet": lambda side: side.ball() | {"outlet.o": {"region": {"min": [-9, 0.005, -9], "max": [9, 9, 9]}}},
    "probe": lambda side: side.grains() | {"probe.p": {"region": {"min": [-1, -1, 0], "max": [1, 1, 1]}}},
    "periodic cell": lambda side: side.ball() | {"world": {"periodic": {"x": [0, 1]}}},
    "spring": spring,
    "drag": lambda side: side.ball() | {"drag.d": {"magnitude": 10, "wind": [0.1, 0.3, 0]}},
    "formula": lambda side: (
        side.ball() | {"force.f": {"force": "mass * cross(velocity, vec(0, 0, 1)) * t / 0.01 s^2"}}
    ),
    "pair force": lambda side: (
        side.ball() | {"pair_force.p": {"force": "(distance - 0.3 m) * 200 N/m", "cutoff": 0.3}}
    ),
    "cohesion": lambda side: side.ball() | {"material.m": {"cohesion": 20}},
    "normal law": lambda side: (
        side.ball()
        | {"material.m": {"normal_force": "modulus * sqrt(radius * depth) * (depth + 1 ms * rate)"}}
    ),
    "contact frames": lambda side: side.ball() | {"output": {"contacts": True, "frames": 1}},
    "precise solver": lambda side: side.ball() | PRECISE,
}
NOT_PRECISE = {
    "walker": "[walker]",
    "mesh": "meshes",
    "moving surface": "moving surfaces",
    "staged surface": "moving surfaces",
    "parts": "[body]",
    "joint": "[body]",
    "probe": "[grains]",
    "belt": "belt",
    "gate": "appear or vanish",
    "box": "[body]",
    "clump": "[body]",
    "clump grains": "[grains]",
    "grains": "[grains]",
    "mixed precision": "mixed precision",
    "source": "[source]",
    "outlet": "[outlet]",
    "periodic cell": "periodic cell",
    "cohesion": "cohesion",
    "contact frames": "contacts in frames",
}
REFUSED = {
    frozenset([solver, feature]): ["precise solver", words]
    for solver in ("precise solver", "held ball")
    for feature, words in NOT_PRECISE.items()
} | {
    frozenset(["cohesion", "normal law"]): ["cohesion", "hertz"],
    frozenset(["joint", "cohesion"]): ["joints need the rigid solver", "cohesion"],
    frozenset(["joint", "normal law"]): ["joints need the rigid solver", "normal_force"],
}
PAIRS = list(itertools.combinations(FEATURES, 2))


def is_named(scene, side):
    return any(f"{kind}.{side.name}" in scene for kind in ("ball", "body", "walker"))


def scene_of(first, second):
    scene = dict(STAGE)
    for fragment in FEATURES[first](LEFT), FEATURES[second](RIGHT):
        scene |= {name: scene.get(name, {}) | table for name, table in fragment.items()}
    if "spring.s" in scene and is_named(scene, LEFT) and is_named(scene, RIGHT):
        scene["spring.s"] |= {"between": [LEFT.name, RIGHT.name]}
    return scene


def assert_they_met(scene, results):
    if "outlet.o" in scene:
        assert results.table("outlets")["count"][-1] > 0
    elif is_named(scene, LEFT) or is_named(scene, RIGHT):
        met = [{name.split(".")[0] for name in pair} for pair in results.impacts["a", "b"]]
        assert {LEFT.name, RIGHT.name} in met
    for side in LEFT, RIGHT:
        if f"surface.{side.surface}" in scene:
            assert np.any(results.surface(side.surface)["mean_fx", "mean_fy", "mean_fz"])


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_a_pair_works_or_is_refused_by_name(trundle, refused, first, second):
    trundle.write(FAN, "fan.obj")
    for side in LEFT, RIGHT:
        trundle.write(side.grain_table(), f"{side.name}.txt")
    scene = scene_of(first, second)
    if words := REFUSED.get(frozenset([first, second])):
        refused(scene, *words)
        return

    command = "run", trundle.write(scene), "--quiet", "--threads", 1, "-o"
    trundle(*command, "whole")
    whole = Results(trundle.folder / "whole")
    assert_they_met(scene, whole)
    trundle(*command, "pieces", "--set", "world.duration=0.0131")
    trundle(*command, "pieces", "--resume")
    pieces = Results(trundle.folder / "pieces")
    if scene["world"].get("solver") == "precise":
        # Its longest step follows the duration. test_resume.py has the bits of a run that is only stopped.
        for name in "position", "velocity", "spin":
            assert getattr(pieces.final, name) == approx(getattr(whole.final, name), abs=1e-6)
    else:
        assert_same_results(pieces.folder, whole.folder)
    assert whole.ledger_error() < 0.01
    shutil.rmtree(trundle.folder)  # The reports of all pairs would take 400 MB.
