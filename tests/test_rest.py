"""What `until = "rest"` waits for, what it keeps, and what it tells."""

import numpy as np
import pytest
from scenery import FLOOR, ball, material

UNTIL_REST = {"world": {"until": "rest"}}
STOPS = material(rolling_resistance=0.1)
LIES = UNTIL_REST | STOPS | FLOOR | ball(on="floor")
PLATE = {"surface.plate": {"shape": "box", "size": [0.2, 0.2, 0.02], "position": [0, 0, -0.01]}}
BOX = {"shape": "box", "size": [0.1, 0.1, 0.1], "position": [-0.2, 0, 0.05]}
COMERS = {
    "a box": {**BOX, "velocity": [0.5, 0, 0]},
    "a wall": {"shape": "plane", "normal": [1, 0, 0], "position": [-0.2, 0, 0], "velocity": [0.5, 0, 0]},
    "an arm": {"shape": "box", "size": [0.02, 0.6, 0.1], "position": [-0.2, 0, 0.05], "spin": [0, 0, 3]},
}


@pytest.mark.parametrize("name", COMERS)
def test_it_waits_for_a_surface_on_its_way(run, name):
    results = run(LIES | {"surface.comer": COMERS[name]}, "--set", "world.duration=1")
    assert np.hypot(*results.final["x", "y"][0]) > 0.05


@pytest.mark.parametrize("motion", [{"velocity": [-0.5, 0, 0]}, {"velocity": [0, 1, 0]}, {"spin": [0, 0, 3]}])
def test_it_does_not_wait_for_a_surface_that_never_comes(run, motion):
    summary = run(LIES | {"surface.other": BOX | motion}).summary
    assert summary["time"] < 0.1
    assert summary["warnings"] == []


def test_it_waits_for_the_end_of_a_belt(run):
    belt = {"surface.plate": PLATE["surface.plate"] | {"belt": [0.2, 0, 0]}}
    assert run(UNTIL_REST | STOPS | belt | ball(on="plate")).final["z"][0] < -0.02


@pytest.mark.parametrize("height", [0.0201, 0.1])
def test_a_short_run_keeps_its_path(run, height):
    results = run(UNTIL_REST | STOPS | FLOOR | ball(position=[0, 0, height]), frames=None)
    times = results.totals["t"]
    assert 100 <= len(times) < 1000
    assert np.diff(times).max() <= times[-1] / 50
    assert len(list(results.folder.glob("frames/spheres_*"))) >= 8


@pytest.mark.parametrize("solver", ["steps", "precise"])
def test_a_ball_that_falls_off_is_named_and_not_awaited(run, solver):
    smooth = material(friction=0, restitution=0.2)
    balls = ball("stays", on="plate") | ball("goes", on="plate", position=[0.05, 0, 0], velocity=[0.5, 0, 0])
    summary = run({"world": {"until": "rest", "solver": solver}} | smooth | PLATE | balls).summary
    assert summary["time"] < 1
    (warning,) = summary["warnings"]
    assert "ball 'goes' fell off" in warning
    assert "stays" not in warning


def test_a_ball_that_has_somewhere_to_land_is_awaited(run):
    ground = {"surface.ground": {"shape": "box", "size": [9, 9, 1], "position": [0, 0, -1]}}
    results = run(UNTIL_REST | STOPS | PLATE | ground | ball(position=[0.3, 0, 0]))
    assert results.final["z"][0] == pytest.approx(-0.48, abs=1e-4)
    assert results.summary["warnings"] == []


def test_grains_that_fall_off_are_named_and_not_awaited(run):
    def row(name, x):
        region = {"min": [x, -0.08, 0], "max": [x + 0.012, 0.08, 0.012]}
        return {f"grains.{name}": {"material": "m", "radius": 0.005, "count": 5, "region": region}}

    soft = material(young=1e6, restitution=0.2, rolling_friction=0.3)
    summary = run(UNTIL_REST | soft | PLATE | row("on", 0) | row("off", 0.15)).summary
    assert summary["time"] < 1
    (warning,) = summary["warnings"]
    assert warning.count("grain 'off") == 3
    assert "and 2 more fell off" in warning


@pytest.mark.parametrize(
    ("keys", "motion", "words"),
    [
        ({}, {"velocity": [0.5, 0, 0], "rolling": True}, "ball 'a' rolls on 'floor' at 0.5 m/s"),
        ({"friction": 0}, {"velocity": [0.5, 0, 0]}, "ball 'a' slides on 'floor' at 0.5 m/s"),
        ({"twisting_friction": 0}, {"spin": [0, 0, 4]}, "ball 'a' spins on 'floor' at 4 rad/s"),
    ],
)
def test_it_tells_what_still_moves_and_how(run, keys, motion, words):
    still = ball("b", on="floor", position=[0, 1, 0])
    scene = {"world": {"until": "rest", "duration": 0.1}} | material(**keys) | FLOOR | still
    (warning,) = run(scene | ball(on="floor", **motion)).summary["warnings"]
    assert words in warning
    assert "'b'" not in warning


def test_a_twist_between_spheres_dies_like_a_bounce(run):
    soft = material(young=1e6, restitution=0.3, damping="classic", rolling_friction=0.3)
    top = ball(position=[0, 0, 0.03979], spin=[0, 0, 0.05])
    scene = {"world": {"duration": 1}, "output": {"every": 0.001}} | soft | ball("under", fixed=True) | top
    spin = run(scene).body("a")["wz"]
    assert -spin.min() == pytest.approx(0.3 * 0.05, rel=0.5)
    assert np.abs(spin[-100:]).max() < 0.05 * 0.3**4
