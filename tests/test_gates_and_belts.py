"""Surfaces that appear and vanish, and surfaces whose skin moves."""

import numpy as np
import pytest

G = 9.80665
SOFT = {"density": 2500, "young": 1e7, "friction": 0.3}
SLAB = {"shape": "box", "size": [1, 1, 0.002], "position": [0, 0, -0.001]}


def test_a_ball_falls_from_the_moment_that_its_gate_goes(run):
    results = run(
        {
            "world": {"duration": 0.3, "until": "rest"},
            "material.m": SOFT,
            "surface.gate": {**SLAB, "until": 0.1},
            "ball.a": {"material": "m", "radius": 0.01, "on": "gate"},
        }
    )
    ball = results.body("a")
    assert ball["vz"] == pytest.approx(-G * np.maximum(ball["t"] - 0.1, 0), abs=1e-3)
    assert ball["t"][-1] == pytest.approx(0.3)
    assert results.ledger_error() < 1e-6


@pytest.mark.parametrize("gate", [SLAB, {"shape": "plane"}])
@pytest.mark.parametrize("named", [True, False])
def test_a_closing_gate_lets_pass_what_it_cuts_and_holds_the_rest(run, trundle, gate, named):
    heights = np.array([-0.05, 0.001, 0.05]) + 0.5 * G * 0.02**2
    scene = {"world": {"duration": 0.2}, "material.m": SOFT, "surface.gate": {**gate, "from": 0.02}}
    if named:
        scene |= {
            f"ball.b{k}": {"material": "m", "radius": 0.01, "position": [0.1 * k, 0, z]}
            for k, z in enumerate(heights)
        }
    else:
        trundle.write("\n".join(f"{0.1 * k} 0 {z} 0.01" for k, z in enumerate(heights)), "grains.txt")
        scene["grains.g"] = {"material": "m", "file": "grains.txt"}
    final = run(scene).final
    assert final["z"][:2] == pytest.approx(heights[:2] - 0.5 * G * 0.2**2)
    assert final["z"][2] > 0.009


def test_a_gate_catches_a_ball_that_has_come_clear_of_it(run):
    scene = {
        "world": {"duration": 0.5},
        "material.m": SOFT,
        "surface.gate": {**SLAB, "from": 0.001},
        "ball.a": {"material": "m", "radius": 0.01, "velocity": [0, 0, 1]},
    }
    assert run(scene).final["z"][0] == pytest.approx(0.01, abs=0.002)


def test_a_belt_brings_a_ball_to_two_sevenths_of_its_speed_and_stays_put(run):
    results = run(
        {
            "world": {"duration": 1},
            "material.m": {**SOFT, "young": 1e8},
            "surface.belt": {**SLAB, "size": [0.2, 1, 0.002], "belt": [0.7, 0, 0]},
            "ball.a": {"material": "m", "radius": 0.01, "on": "belt"},
        }
    )
    ball = results.body("a")
    rolling = ball.where((ball["t"] > 0.1) & (ball["x"] < 0.1))
    assert rolling["vx"] == pytest.approx(0.2, rel=1e-3)
    assert rolling["wy"] == pytest.approx(-50, rel=1e-3)
    assert ball["z"][-1] < -0.5
    assert results.ledger_error() < 1e-3


def test_a_belt_carries_a_box_at_its_own_speed(run):
    results = run(
        {
            "world": {"duration": 0.3},
            "material.m": SOFT,
            "surface.belt": {**SLAB, "belt": [0.3, 0, 5]},
            "body.a": {"material": "m", "shape": "box", "size": [0.05, 0.05, 0.02], "on": "belt"},
        }
    )
    assert results.body("a").velocity[-1] == pytest.approx([0.3, 0, 0], abs=1e-6)


@pytest.mark.parametrize("key", [{"belt": [1, 0, 0]}, {"until": 1}])
def test_the_precise_solver_refuses_both(refused, key):
    scene = {"world": {"duration": 1, "solver": "precise"}, "surface.s": {**SLAB, **key}}
    refused(scene, f"surface.s.{next(iter(key))}", "precise solver")


@pytest.mark.parametrize("until", [0.2, 0.22])
def test_a_turning_drum_takes_over_all_grains_from_a_still_one(run, until):
    drum = {
        "shape": "cylinder",
        "radius": 0.02,
        "length": 0.02,
        "rotation": {"axis": [1, 0, 0], "angle": "90 deg"},
    }
    scene = {
        "world": {"duration": 0.35},
        "material.m": SOFT,
        "surface.still": {**drum, "inside": True, "until": until},
        "surface.turning": {**drum, "radius": 0.01993, "inside": True, "from": 0.2, "spin": [0, 3, 0]},
        "grains.g": {"material": "m", "radius": 0.0024, "count": 60, "region": drum},
    }
    final = run(scene).final
    assert np.hypot(final["x"], final["z"]).max() < 0.018
    assert np.abs(final["y"]).max() < 0.008


@pytest.mark.parametrize("table", ["ball.a", "body.a"])
@pytest.mark.parametrize("slab", [SLAB, {"shape": "plane"}])
def test_a_belt_that_takes_over_from_a_floor_carries_what_lies_there(run, table, slab):
    shape = {"radius": 0.01} if table == "ball.a" else {"shape": "box", "size": [0.05, 0.05, 0.02]}
    scene = {
        "world": {"duration": 0.15},
        "material.m": SOFT,
        "surface.floor": {**slab, "until": 0.05},
        "surface.belt": {**slab, "from": 0.05, "belt": [0.07, 0, 0]},
        table: {"material": "m", "on": "floor", **shape},
    }
    thing = run(scene).body("a")
    assert thing["z"] == pytest.approx(thing["z"][0], abs=1e-5)
    assert thing["vx"][-1] == pytest.approx(0.02 if table == "ball.a" else 0.07, rel=0.01)


def test_a_floor_that_appears_holds_a_ball_that_it_barely_touches(run):
    scene = {
        "world": {"duration": 0.1},
        "material.m": SOFT,
        "surface.floor": {"shape": "plane", "from": 0.001},
        "ball.a": {"material": "m", "radius": 0.01, "position": [0, 0, 0.00999]},
    }
    assert run(scene).final["z"][0] == pytest.approx(0.01, abs=1e-4)
