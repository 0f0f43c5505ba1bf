"""Surfaces that move by table or formula, about a pivot, or by a servo."""

import math

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import FLOOR, MASS, MODULUS, RADIUS, G, ball, grains, material, weightless, world
from test_manual import first_block

REST = [0, 0, 0]
SOLVERS = pytest.mark.parametrize("solver", ["steps", "rigid"])
PEAK = {"times": [0.1, 0.2, 0.3], "values": [REST, [0, 0, 0.4], REST]}


def floor(**keys):
    return {"surface.floor": {"shape": "plane", **keys}}


def lid(height, force, max_speed, **keys):
    servo = {"axis": [0, 0, -1], "force": force, "max_speed": max_speed}
    plane = {"shape": "plane", "normal": [0, 0, -1], "position": [0, 0, height]}
    return {"surface.lid": plane | {"servo": servo} | keys}


def poses(results, name="floor"):
    return results.table("poses").named(name)


def rotations(rows):
    return rows["qw", "qx", "qy", "qz"]


@SOLVERS
@pytest.mark.parametrize(
    "velocity", [PEAK, "vec(0, 0, 0.4 m/s * max(0, 1 - abs(t / 0.1 s - 2)))"], ids=["table", "formula"]
)
def test_a_run_until_rest_waits_for_a_lift_which_works_against_gravity(run, solver, velocity):
    scene = world(2, solver=solver, until="rest") | material() | ball(on="floor") | floor(velocity=velocity)
    results = run(scene | {"output": {"every": 0.01}})
    rows = results.body("a")
    assert 0.3 <= rows["t"][-1] < 0.5
    assert results.summary["warnings"] == []
    assert rows["z"][-1] - rows["z"][0] == approx(0.04, abs=1e-7)
    assert np.interp([0.15, 0.25], rows["t"], rows["fz"]) == approx(MASS * np.array([G + 4, G - 4]), rel=1e-3)
    assert poses(results)["z"][-1] == approx(0.04, abs=1e-15)
    assert results.totals["work"][-1] == approx(MASS * G * 0.04, rel=1e-3)
    assert np.abs(results.totals["dissipated"]).max() < 1e-3 * MASS * G * 0.04


@pytest.mark.parametrize(
    ("speed", "way"),
    [
        ("1 m/s * cos(t / 0.01 s)", lambda t: 0.01 * np.sin(100 * t)),
        ("1 m/s * sqrt(t / 1 s)", lambda t: 2 / 3 * t**1.5),
        ("1 m/s * floor(t / 0.25 s)", lambda t: sum(np.maximum(0, t - k / 4) for k in (1, 2, 3))),
        ("1 km/s * exp(-((t - 0.5025 s) / 1 us)^2)", lambda t: 1e-3 * math.sqrt(math.pi) * (t > 0.5025)),
    ],
    ids=["wave", "root", "stairs", "pulse"],
)
def test_a_surface_goes_the_integral_of_a_formula(run, speed, way):
    rows = poses(run(world(1) | floor(velocity=[speed, 2, 0])))
    assert rows["x"] == approx(way(rows["t"]), abs=1e-10)
    assert rows["y"] == approx(2 * rows["t"], abs=1e-12)


def test_a_spin_whose_axis_goes_round_gives_a_tops_precession(run):
    """A turn by 3 t about z, after one by 7 t about x."""
    rows = poses(run(world(2) | floor(spin="vec(7 * cos(3 * t / 1 s), 7 * sin(3 * t / 1 s), 3) / 1 s")))
    a, b = 1.5 * rows["t"], 3.5 * rows["t"]
    wanted = [np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a) * np.sin(b), np.sin(a) * np.cos(b)]
    assert rotations(rows) == approx(np.transpose(wanted), abs=1e-9)


@SOLVERS
def test_no_step_passes_over_a_brief_knock(run, solver):
    """The floor rises by 2 mm in 0.4 ms. A ball without losses leaves at about twice its speed."""
    knock = {"times": [0.1003, 0.1003, 0.1007, 0.1007], "values": [REST, [0, 0, 5], [0, 0, 5], REST]}
    scene = world(0.11, solver=solver) | material(young=2e11, restitution=1) | ball(on="floor")
    results = run(scene | floor(velocity=knock))
    assert results.body("a")["vz"][-1] == approx(10 - G * 0.0097, rel=2e-3)
    assert results.ledger_error() < 5e-3


@SOLVERS
def test_a_paddle_that_starts_late_finds_what_lies_far_off(run, solver):
    swing = {"times": [0.05, 0.05], "values": [REST, [0, 0, 10]]}
    paddle = {"shape": "box", "size": [0.2, 0.01, 0.1], "position": [0.4, 0, 0], "pivot": REST, "spin": swing}
    scene = weightless(0.12, solver=solver) | material(young=1e9, restitution=1, friction=0)
    results = run(
        scene | ball(position=[0.4 * math.cos(0.5), 0.4 * math.sin(0.5), 0]) | {"surface.paddle": paddle}
    )
    assert np.linalg.norm(results.body("a").velocity[-1]) == approx(2 * 10 * 0.4, rel=0.02)


@SOLVERS
def test_a_belt_that_speeds_up_takes_a_rolling_ball_along_at_two_sevenths(run, solver):
    scene = world(0.5, solver=solver) | material() | ball(on="floor") | floor(belt=["4 m/s^3 * t^2", 0, 0])
    assert run(scene).body("a")["vx"][-1] == approx(2 / 7, rel=5e-3)


def test_torque_is_about_the_pivot(run):
    scene = world(0.01) | material() | ball(on="floor", position=[1, 0, 0]) | floor(pivot=[0.75, 0, 0])
    assert run(scene).surface("floor")["ty"][-1] == approx(0.25 * MASS * G, rel=1e-6)


def test_the_manuals_ramp_lifts_its_block(run):
    results = run(first_block("docs/motion.md", "toml"))
    tilt, block = math.radians(15), results.body("block")
    assert block["t"][-1] == approx(2.5, abs=0.1)
    assert block["z"][-1] == approx(0.6 * math.sin(tilt) + 0.01 * math.cos(tilt), abs=1e-5)
    assert results.summary["warnings"] == []


@pytest.mark.parametrize(
    ("keys", "force", "max_speed"),
    [
        ({"young": 1e6}, 2, 0.05),
        ({"young": 1e8, "restitution": 1}, 50, 0.3),
        ({"young": 1e8, "restitution": 0.02}, 0.05, 0.05),
        ({"young": 2e11, "density": 7800}, 1000, 0.1),
        ({"normal": "linear", "stiffness": 1e5}, 10, 0.1),
    ],
)
def test_a_servo_presses_one_ball_with_little_overshoot(run, keys, force, max_speed):
    scene = world(5, until="rest") | material(**keys) | ball(on="floor") | FLOOR
    results = run(scene | lid(2 * RADIUS + 1e-4, force, max_speed) | {"output": {"every": 1e-4}})
    load = results.surface("lid")["fz"]
    assert load[-1] == approx(force, rel=1e-4)
    # A ball without losses rings, and only the servo damps it.
    assert load.max() < (1.2 if keys.get("restitution") == 1 else 1.1) * force
    assert np.abs(poses(results, "lid")["vz"]).max() <= max_speed
    assert results.ledger_error() < 0.01
    assert results.summary["warnings"] == []


def test_a_servo_follows_a_force_that_changes_and_a_floor_that_rises(run):
    force = {"times": [0.05, 0.1], "values": [40, "10 N"]}
    scene = weightless(0.2) | material() | ball(position=[0, 0, RADIUS]) | floor(velocity=[0, 0, 0.02])
    results = run(scene | lid(2 * RADIUS, force, 0.05))
    load, depth = results.surface("lid"), (10 / (4 / 3 * MODULUS * math.sqrt(RADIUS))) ** (2 / 3)
    assert np.interp([0.045, 0.2], load["t"], load["fz"]) == approx([40, 10], rel=1e-3)
    assert poses(results, "lid")["z"][-1] == approx(2 * RADIUS + 0.004 - 2 * depth, abs=1e-3 * depth)


def column(layers, **keys):
    side = [0, 0.03]
    scene = world(0.9, periodic={"x": side, "y": side}) | material(young=2e7, density=2500) | FLOOR
    return scene | grains(10 * layers, high=(0.03, 0.03, 0.0105 * layers), settled=True, **keys)


def test_a_servo_presses_a_deep_bed(run):
    results = run(column(30) | lid(0.315, 5, 1))
    weight = results.final["mass"].sum() * G
    assert results.surface("lid")["fz"][-1] == approx(5, rel=1e-3)
    assert results.surface("floor")["fz"][-1] == approx(-5 - weight, rel=2e-3)
    assert results.ledger_error() < 0.01


def test_a_servo_keeps_a_scene_off_the_rigid_solver_and_says_so(trundle, refused):
    scene = world(1) | material(young=2e11) | ball(on="floor") | FLOOR | lid(0.1, 1, 0.1)
    assert "the scene has a servo" in trundle.check(scene)
    refused(scene | world(1, solver="rigid"), "does not take a servo")


def test_a_run_until_rest_tells_of_a_servo_that_never_arrives(run):
    scene = world(0.05, until="rest") | material() | ball(on="floor") | FLOOR | lid(1, 1, 0.1)
    results = run(scene)
    assert "a servo to reach its force" in results.summary["warnings"][0]
    assert poses(results, "lid")["z"][-1] == approx(0.995, abs=1e-12)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"velocity": "vec(0, 0, t)"}, ["floor.velocity", "m/s"]),
        ({"velocity": [0, 0, "1 m / t"]}, ["no finite value at t = 0"]),
        ({"spin": {"times": [2, 1], "values": [REST, REST]}}, ["spin.times", "must ascend"]),
        ({"spin": {"times": [1, 1, 1], "values": [REST] * 3}}, ["three times"]),
        ({"belt": {"times": [1, 2], "values": [REST]}}, ["belt.values", "must have 2 values"]),
        ({"belt": {"times": [], "values": []}}, ["at least one"]),
        ({"servo": {"axis": REST, "force": 1, "max_speed": 1}}, ["servo.axis"]),
        ({"servo": {"axis": [0, 0, 1], "force": -1, "max_speed": 1}}, ["servo.force", "0 or more"]),
        ({"servo": {"axis": [0, 0, 1], "force": 1}}, ["needs 'max_speed'"]),
    ],
)
def test_a_motion_that_makes_no_sense_is_refused(refused, keys, words):
    refused(world(1) | floor(**keys), "scene.toml:6", *words)


@pytest.mark.parametrize("moving", [floor(velocity=PEAK), lid(1, 1, 1)])
def test_the_precise_solver_refuses_them(refused, moving):
    refused(world(1, solver="precise") | moving, "does not take moving surfaces")


def test_the_shear_cell_holds_its_pressure_while_it_swells(run):
    results = run(ROOT / "examples/shear.toml", "--set", "world.duration=0.4", "--set", "output.every=2e-4")
    load, path = results.surface("lid"), poses(results, "lid")
    sheared = load["t"] > 0.2
    assert load["fz"][sheared].mean() == approx(2, rel=0.02)
    assert 0.25 < -load["fx"][sheared].mean() / 2 < 0.6
    assert path["z"][sheared].mean() > np.interp(0.1, path["t"], path["z"])
    assert results.ledger_error() < 0.02


def test_a_lifted_tube_leaves_a_heap(run):
    results = run(ROOT / "examples/slump.toml", "--set", "source.feed.radius=4mm")
    final = results.final
    assert final["mass"].sum() == approx(0.245, abs=1e-3)
    assert poses(results, "tube")["z"][-1] == approx(0.115)
    assert 0.012 < final["z"].max() < 0.04
    assert np.median(np.hypot(final["x"], final["y"])) > 0.025
    assert results.summary["warnings"] == []
