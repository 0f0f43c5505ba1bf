"""Sliding, rolling, twisting and coming to rest."""

import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, MASS, MODULUS, RADIUS, G, ball, material, pour, slope, world


def test_a_seated_ball_stays_at_hertzs_depth(run):
    results = run(world(0.1) | material() | FLOOR | ball(on="floor"))
    depth = (MASS * G / (4 / 3 * MODULUS * math.sqrt(RADIUS))) ** (2 / 3)
    assert RADIUS - results.body("a")["z"] == approx(depth, rel=1e-9)
    assert results.body("a")["fz"] == approx(MASS * G)
    assert results.surface("floor")["fz"] == approx(-MASS * G)


@pytest.mark.parametrize("share", [2 / 5, 2 / 3], ids=["solid", "hollow"])
def test_a_sliding_ball_ends_up_rolling(run, share):
    start = ball(on="floor", velocity=[1, 0, 0], inertia=share * MASS * RADIUS**2)
    path = run(world(0.4) | material(friction=0.2) | FLOOR | start).body("a")
    assert path["vx"] == approx(np.maximum(1 - 0.2 * G * path["t"], 1 / (1 + share)), abs=1e-4)


@pytest.mark.parametrize(
    ("keys", "slowing"),
    [({"rolling_resistance": 0.05}, 0.05 * G), ({"rolling_friction": 0.07}, 0.07 * G / 1.4)],
)
def test_a_rolling_ball_stops_where_it_should_in_any_direction(run, keys, slowing):
    start = ball(on="floor", velocity=[0.18, -0.24, 0], rolling=True)
    results = run(world(2, until="rest") | material(**keys) | FLOOR | start)
    distance = 0.3**2 / (2 * slowing)
    assert results.final["x", "y"][0] == approx([0.6 * distance, -0.8 * distance], rel=1e-3)
    assert results.summary["rest"]["a"] == approx(0.3 / slowing, rel=1e-3)
    assert 0 <= results.summary["time"] - results.summary["rest"]["a"] <= 2 * results.summary["step"]
    assert results.summary["warnings"] == []
    assert results.body("a")["vx"].min() == 0


@pytest.mark.parametrize(
    ("friction", "acceleration"),
    [(0.5, 5 / 7 * G * math.sin(0.5)), (0.1, G * (math.sin(0.5) - 0.1 * math.cos(0.5)))],
    ids=["rolls", "slides"],
)
def test_a_ball_runs_down_a_slope(run, friction, acceleration):
    end = run(world(0.2) | material(friction=friction) | slope(0.5) | ball(on="floor")).final
    assert np.linalg.norm(end.velocity) == approx(0.2 * acceleration, rel=1e-3)


@pytest.mark.parametrize(("tangent", "holds"), [(0.099, True), (0.101, False)])
def test_rolling_friction_holds_a_ball_up_to_its_angle(run, tangent, holds):
    scene = world(0.2) | material(rolling_friction=0.1) | slope(math.atan(tangent)) | ball(on="floor")
    position = run(scene).body("a").position
    assert (position == position[0]).all() == holds


@pytest.mark.parametrize("keys", [{}, {"patch_radius": 0.002}, {"surface_radius": 0.5}])
def test_a_spinning_ball_slows_by_the_torque_of_its_patch(run, keys):
    path = run(world(0.2) | material(friction=0.3, **keys) | FLOOR | ball(on="floor", spin=[0, 0, 5])).body(
        "a"
    )
    patch = keys.get("patch_radius") or math.sqrt(
        keys.get("surface_radius", RADIUS) * (RADIUS - path["z"][0])
    )
    slowing = 3 * math.pi / 16 * patch * 0.3 * G / (0.4 * RADIUS**2)
    assert path["wz"] == approx(np.maximum(0, 5 - slowing * path["t"]), abs=1e-3)


def test_slip_damping_lets_slip_die_away(run):
    scene = world(0.1) | material(friction=0, slip_damping=0.5) | FLOOR | ball(on="floor", velocity=[1, 0, 0])
    path = run(scene).body("a")
    assert path["vx"] - RADIUS * path["wy"] == approx(np.exp(-3.5 * 0.5 * G * path["t"]), abs=1e-3)


def planes(*normals):
    return {f"surface.side{i}": {"shape": "plane", "normal": normal} for i, normal in enumerate(normals)}


HOLLOW = {"radius": 0.1, "inside": True, "position": [0, 0, 0.1]}
RESTING_PLACES = {
    "floor": FLOOR,
    "slope": planes([0.05, 0.03, 1]),
    "groove": planes([0, 1, 1], [0, -1, 2]),
    "corner": planes([1, 0, 1], [-0.5, 0.9, 1], [-0.5, -0.9, 1]),
    "bowl": {"surface.bowl": {"shape": "sphere", **HOLLOW}},
    "pipe": {"surface.pipe": {"shape": "cylinder", "length": 1, "rotation": [1, 1, 0, 0], **HOLLOW}},
}


@pytest.mark.parametrize("place", RESTING_PLACES)
@pytest.mark.parametrize("restitution", [0.05, 0.5])
def test_rest_is_exact(run, place, restitution):
    thrown = ball(position=[0.004, 0, 0.05], velocity=[0.1, 0.05, 0], spin=[1, 2, 3])
    soft = material(young=5e6, restitution=restitution, rolling_friction=0.2)
    results = run(world(1.5) | soft | RESTING_PLACES[place] | thrown)
    path = results.body("a")
    late = path.where(path["t"] > 1.3)
    assert not late.velocity.any()
    assert not late.spin.any()
    assert (late.position == late.position[0]).all()
    assert results.summary["rest"]["a"] < 1.3


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_a_run_waits_for_grains_to_settle(run, precision):
    results = run(pour(5, count=50, until="rest", precision=precision))
    assert 0.2 < results.summary["time"] < 2
    assert np.abs(results.final.velocity).max() < 1e-5
    assert results.summary["warnings"] == []


@pytest.mark.parametrize(
    "start",
    [ball(on="floor", velocity=[1, 0, 0]), ball(position=[0, 0, 0.03])],
    ids=["rolls for ever", "bounces for ever"],
)
def test_a_run_that_never_comes_to_rest_says_so(run, start):
    results = run(world(0.3, until="rest") | material(restitution=1) | FLOOR | start)
    assert results.summary["time"] == approx(0.3)
    (warning,) = results.summary["warnings"]
    assert "not at rest" in warning
    assert warning in results.stderr
