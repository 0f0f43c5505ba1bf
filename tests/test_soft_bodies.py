"""Bodies on springs rebound, roll and rub as stiff ones do."""

import math
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, ball, grains, material, weightless, world, write_stl
from test_rigid import LYING, STEPS, box, can


@pytest.fixture
def run(trundle):
    return lambda scene: trundle.run(scene, *STEPS)


def rubber(**keys):
    return material(**{"young": 1e7, "density": 600, "restitution": 0.3, **keys})


@pytest.mark.parametrize("restitution", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("under", ["surface", "body"])
def test_flat_landings_rebound_as_asked(run, restitution, under):
    down = {"velocity": [0, 0, -0.5]}
    ground = FLOOR if under == "surface" else box("under", [5, 1, 0.2], [1, 0, -0.1], fixed=True)
    scene = weightless(0.03) | rubber(restitution=restitution) | ground
    scene |= box("slab", [0.3, 0.3, 0.02], [0, 0, 0.011], **down)
    scene |= can("log", 0.02, 0.4, rotation=LYING, position=[1, 0, 0.021], **down)
    results = run(scene | can("disc", 0.1, 0.02, position=[2, 0, 0.011], **down))
    for name in ("slab", "log", "disc"):
        assert results.body(name)["vz"][-1] == approx(0.5 * restitution, abs=0.002)


@pytest.mark.parametrize("slabs", [1, 2])
@pytest.mark.parametrize("restitution", [0.2, 0.7])
def test_a_heavy_box_rebounds_from_light_slabs_as_asked(run, restitution, slabs):
    scene = weightless(0.12) | rubber(young=1e8, restitution=restitution) | FLOOR
    for i in range(slabs):
        scene |= box(i, [0.3, 0.3, 0.05], [0, 0, 0.025 + 0.05 * i], mass=1)
    results = run(scene | box("a", [0.2] * 3, [0, 0, 0.101 + 0.05 * slabs], mass=1000, velocity=[0, 0, -0.5]))
    assert results.body("a")["vz"][-1] / 0.5 == approx(restitution, abs=0.03)


def test_a_light_box_rebounds_from_a_heavy_one_as_from_the_floor(run):
    scene = world(0.004) | rubber(young=1e8, restitution=0.6) | FLOOR
    scene |= box("table", [0.5, 0.5, 0.1], [0, 0, 0.05], on="floor")
    impacts = run(scene | box("a", [0.02] * 3, [0.1, 0, 0.111], velocity=[0, 0, -1])).impacts
    assert impacts["separation_speed"] / impacts["approach_speed"] == approx([0.6], abs=0.01)


def test_a_heavy_box_on_a_light_slab_holds_on_a_slope(run):
    scene = world(1, gravity=[0.17 * G, 0, -G]) | rubber(young=1e8, restitution=0.5) | FLOOR
    scene |= box("slab", [0.3, 0.3, 0.05], [0, 0, 0.025], mass=1) | box(
        "a", [0.2] * 3, [0, 0, 0.15], mass=100
    )
    path = run(scene).body("a")
    assert abs(path["x"][-1]) < 1e-3
    assert np.ptp(path["x"][path["t"] > 0.7]) < 1e-6


@pytest.mark.parametrize("young", [1e7, 1e8])
def test_lossless_knocks_keep_their_energy(run, young):
    draws = np.random.default_rng(1)
    scene = weightless(0.1) | rubber(young=young, restitution=1, friction=0)
    for i in range(24):
        for side, x in (("a", -0.09), ("b", 0.09)):
            keys = {"mass": 1, "inertia": 0.002, "velocity": [-x / 0.09, 0, 0]}
            keys["rotation"] = {"axis": draws.normal(size=3), "angle": draws.uniform(0, 3)}
            name, place = f"{side}{i}", [x, i + draws.uniform(-0.02, 0.02), 0]
            is_box = i % 3 > (side == "b")
            scene |= (
                box(name, [0.1] * 3, place, **keys)
                if is_box
                else can(name, 0.05, 0.1, position=place, **keys)
            )
    rows = run(scene | {"output": {"every": 0.1}}).table("bodies")
    ends = rows.where(rows["t"] == 0.1)
    energies = ((ends.velocity**2).sum(axis=1) + 0.002 * (ends.spin**2).sum(axis=1)) / 2
    assert energies.reshape(-1, 2).sum(axis=1) == approx(np.ones(24), abs=2e-3)
    assert ends.spin.any(axis=1).sum() > 40


def tiles(kind, folder):
    """A strip that is narrower than what slides on it."""
    squares = [
        [(x, -0.04, 0), (x + 0.1, -0.04, 0), (x + 0.1, 0.04, 0), (x, 0.04, 0)] for x in (-0.1, 0, 0.1, 0.2)
    ]
    write_stl(folder / "f.stl", [t for a, b, c, d in squares for t in ((a, b, c), (a, c, d))])
    first, second = ({"shape": "box", "size": [0.2, 0.08, 0.1], "position": [x, 0, -0.05]} for x in (0, 0.2))
    return {
        "whole": {"surface.floor": first | {"size": [1, 0.08, 0.1]}},
        "tiles": {"surface.floor": first, "surface.next": second},
        "mesh": {"surface.floor": {"shape": "mesh", "file": "f.stl"}},
        "bodies": {"body.first": first | {"fixed": True}, "body.second": second | {"fixed": True}},
    }[kind]


@pytest.mark.parametrize("kind", ["tiles", "mesh"])
@pytest.mark.parametrize("shape", ["box", "log"])
@pytest.mark.parametrize("friction", [0, 0.01])
def test_seams_are_not_felt(run, tmp_path, kind, shape, friction):
    keys = {"velocity": [0.25, 0, 0], "on": "floor", "position": [0.04, 0.005, 0.05]}
    thing = box("a", [0.1] * 3, **keys) if shape == "box" else can("a", 0.05, 0.1, rotation=LYING, **keys)
    scene = world(0.35) | rubber(young=2e6, friction=friction) | thing
    path, whole = (run(scene | tiles(floor, tmp_path)).body("a") for floor in (kind, "whole"))
    assert path.velocity == approx(whole.velocity, abs=1e-3 * 0.25)


def test_a_box_does_not_trip_over_a_flush_body(run, tmp_path):
    scene = world(1) | rubber(friction=0) | box("a", [0.1] * 3, [0.02, 0, 0.05], velocity=[0.15, 0, 0])
    assert run(scene | tiles("bodies", tmp_path)).body("a")["vx"] == approx(0.15, rel=0.01)


def test_a_leaning_plank_is_held_by_a_stop_at_its_foot(run):
    scene = (
        world(0.3) | rubber(friction=0) | FLOOR | box("stop", [0.1, 0.3, 0.01], [0.16, 0, 0.005], fixed=True)
    )
    scene |= {"surface.wall": {"shape": "plane", "normal": [1, 0, 0], "position": [-0.11, 0, 0]}}
    leaning = {"axis": [0, 1, 0], "angle": "45 deg"}
    plank = run(scene | box("a", [0.3, 0.1, 0.01], [0, 0, 0.11], rotation=leaning)).body("a")
    assert np.abs(plank["x"]).max() < 0.002


@pytest.mark.parametrize("across", ["", " - ((y - 0.013 m) / 0.04 m)^2"], ids=["ridge", "bump"])
def test_a_plank_lies_on_what_stands_under_its_face(run, across):
    height = f"0.01 m * exp(-((x - 0.0625 m) / 0.03 m)^2{across})"
    ground = {"surface.g": {"shape": "terrain", "extent": {"x": [-1, 1], "y": [-1, 1]}, "height": height}}
    scene = world(0.25) | rubber(young=2e6, restitution=0.3) | ground
    plank = run(scene | box("a", [0.5, 0.1, 0.04], [0, 0, 0.0301])).body("a")
    w, *v = plank["qw", "qx", "qy", "qz"][-1]
    up = np.array([0, 0, 1]) + 2 * np.cross(v, np.cross(v, [0, 0, 1]) + w * np.array([0, 0, 1]))
    assert (plank.position[-1] - [0.0625, 0.013, 0.01]) @ up == approx(0.02, abs=1e-3)


@pytest.mark.parametrize(("key", "slowing"), [("rolling_friction", 1 / 1.5), ("rolling_resistance", 1)])
def test_wheels_of_any_width_slow_alike(run, key, slowing):
    scene = world(0.2) | rubber(**{key: 0.04}) | FLOOR
    for i, width in enumerate((0.002, 0.02, 0.3)):
        keys = {"position": [0, i, 0], "on": "floor", "velocity": [1, 0, 0], "rolling": True}
        scene |= can(i, 0.04, width, rotation=LYING, **keys)
    results = run(scene)
    assert [1 - results.body(name)["vx"][-1] for name in "012"] == approx(
        [0.04 * slowing * G * 0.2] * 3, rel=5e-3
    )


def test_a_ball_and_a_wheel_roll_on_a_plank_as_on_the_floor(run):
    scene = (
        world(0.3)
        | rubber(rolling_resistance=0.04)
        | FLOOR
        | box("plank", [1, 0.5, 0.01], [0, 0, 0], on="floor")
    )
    rolling = {"velocity": [1, 0, 0], "spin": [0, 50, 0]}
    scene |= ball(position=[0, 0.1, 0.03], **rolling)
    results = run(scene | can("w", 0.02, 0.01, rotation=LYING, position=[0, -0.1, 0.03], **rolling))
    assert [1 - results.body(name)["vx"][-1] for name in "aw"] == approx([0.04 * G * 0.3] * 2, rel=0.02)


@pytest.mark.parametrize("under", ["surface", "body"])
def test_flat_faces_carry_an_even_load(run, under):
    ground = FLOOR if under == "surface" else box("under", [3, 1, 0.2], [0, 0, -0.1], fixed=True)
    spin = {"spin": [0, 0, 30]}
    scene = (
        world(0.15)
        | rubber(twisting_friction=0)
        | ground
        | box("tile", [0.1, 0.1, 0.01], [1, 0, 0.005], **spin)
    )
    results = run(scene | can("disc", 0.05, 0.01, position=[0, 0, 0.005], **spin))
    square_lever = 0.1 * (math.sqrt(2) + math.asinh(1)) / 6
    for name, lever, inertia in (("disc", 0.05 * 2 / 3, 0.05**2 / 2), ("tile", square_lever, 0.1**2 / 6)):
        assert 30 - results.body(name)["wz"][-1] == approx(0.5 * G * lever / inertia * 0.15, rel=5e-3)


FOOT = {"shape": "box", "size": [0.04, 0.1, 0.04]}
OTHER_SHAPES = {
    "capsule": {"shape": "capsule", "radius": 0.02, "length": 0.06, "rotation": LYING},
    "cone": {"shape": "cone", "radius": 0.04, "length": 0.04},
    "ellipsoid": {"shape": "ellipsoid", "radii": [0.05, 0.03, 0.02]},
    "parts": {"parts": [FOOT | {"position": [x, 0, 0]} for x in (-0.05, 0.05)]},
    "mesh": {"shape": "mesh", "file": "block.stl"},
}


@pytest.fixture(params=OTHER_SHAPES)
def other_shape(request, tmp_path):
    """Its lowest points are 2 cm under its origin."""
    rim = [(0.04 * math.cos(k * math.pi / 3), 0.04 * math.sin(k * math.pi / 3)) for k in range(7)]
    pyramid = [[(*a, -0.02), (*b, -0.02), (0, 0, z)] for a, b in pairwise(rim) for z in (-0.02, 0.04)]
    write_stl(tmp_path / "block.stl", pyramid)
    return {"material": "m", **OTHER_SHAPES[request.param]}


@pytest.mark.parametrize("under", ["surface", "body"])
def test_any_shape_rebounds_as_asked(run, other_shape, under):
    ground = FLOOR if under == "surface" else box("under", [1, 1, 0.2], [0, 0, -0.1], fixed=True)
    thing = {"body.a": other_shape | {"position": [0, 0, 0.021], "velocity": [0, 0, -0.5]}}
    results = run(weightless(0.015) | rubber(restitution=0.6) | ground | thing)
    assert results.body("a").velocity[-1] == approx([0, 0, 0.3], abs=0.003)
    assert results.ledger_error() < 5e-3


def test_any_shape_shares_its_momentum_with_grains(run, other_shape):
    scene = weightless(0.04, precision="double") | rubber(young=2e6)
    scene |= grains(40, (-0.04, -0.04, 0.08), (0.04, 0.04, 0.11)) | {
        "body.a": other_shape | {"velocity": [0, 0, 2], "centre_of_mass": [0, 0, 0]}
    }
    results = run(scene)
    mass = 0.5 * results.totals["kinetic"][0]
    of_grains = results.final["mass"] @ results.final.velocity
    assert of_grains[2] > 0.001
    assert of_grains + mass * results.body("a").velocity[-1] == approx([0, 0, 2 * mass], abs=1e-12)
    assert results.ledger_error() < 0.03


@pytest.mark.parametrize("under", ["surface", "body"])
def test_each_part_meets_with_its_own_material(run, under):
    ground = (
        FLOOR if under == "surface" else box("under", [1, 1, 0.2], [0, 0, -0.1], fixed=True, material=None)
    )
    scene = (
        weightless(0.02) | rubber(restitution=0.1) | {"material.lively": {"young": 1e6, "restitution": 0.9}}
    )
    parts = [FOOT | {"position": [0, 0, 0.04]}, FOOT | {"material": "lively"}]
    thing = {"body.a": {"material": "m", "parts": parts, "position": [0, 0, 0.021], "velocity": [0, 0, -0.5]}}
    results = run(scene | ground | thing)
    assert results.body("a")["vz"][-1] == approx(0.45, abs=0.003)
    assert results.ledger_error() < 5e-3
