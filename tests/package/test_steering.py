"""Surfaces that a program steers."""

import math
import pickle

import numpy as np
import pytest
import trundle
from pytest import approx

G = 9.80665
SOLVERS = pytest.mark.parametrize("solver", ["steps", "rigid"])


def table(solver, **plate):
    return trundle.Scene(
        world={"solver": solver, "duration": 0.3},
        output={"frames": 2},
        material={"m": {"young": 1e8}},
        surface={"plate": {"shape": "box", "size": [1, 1, 0.02], "position": [0, 0, -0.01], **plate}},
        ball={"a": {"material": "m", "radius": 0.02, "position": [0, 0, 0.02], "on": "plate"}},
    )


@SOLVERS
def test_a_plate_that_is_tilted_and_held_lets_a_ball_roll(solver):
    simulation = trundle.Simulation(table(solver, pivot=[0, 0, 0]))
    plate, ball = simulation.surface("plate"), simulation.body("a")
    simulation.advance_to(0.0513)
    plate.spin = [0, "1 rad/s", 0]
    simulation.advance_to(0.1513)
    plate.spin = [0, 0, 0]
    simulation.advance_to(0.2)
    before = np.linalg.norm(ball.velocity)
    simulation.advance_to(0.4)
    assert plate.rotation == approx([math.cos(0.05), 0, math.sin(0.05), 0], abs=1e-12)
    assert plate.position == approx([-0.01 * math.sin(0.1), 0, -0.01 * math.cos(0.1)], abs=1e-12)
    assert np.linalg.norm(ball.velocity) - before == approx(5 / 7 * G * math.sin(0.1) * 0.2, rel=5e-3)
    assert plate.load.force == approx(-ball.surface_force)
    assert (plate.name, simulation.surfaces()) == ("plate", [plate])


@SOLVERS
def test_what_is_assigned_replaces_only_that_key_of_the_scene(solver):
    simulation = trundle.Simulation(table(solver, velocity=[0, 0, "0.2 m/s2 * t"], spin=[0, 0, 1]))
    plate = simulation.surface("plate")
    simulation.advance_to(0.1)
    plate.velocity = [0, 0, 0.02]
    plate.belt = [0.1, 0, 0]
    simulation.advance_to(0.2)
    assert plate.pivot == approx([0, 0, -0.01 + 0.001 + 0.002], abs=1e-12)
    assert plate.rotation == approx([math.cos(0.1), 0, 0, math.sin(0.1)], abs=1e-12)
    assert plate.belt == approx([0.1, 0, 0])
    assert simulation.body("a").velocity[0] == approx(2 / 7 * 0.1, rel=0.02)


def test_steering_keeps_a_block_stuck_and_takes_no_extra_steps():
    scene = table("rigid").set(
        "body.b", {"shape": "box", "size": [0.05] * 3, "position": [0.2, 0, 0.03], "on": "plate"}
    )
    simulation = trundle.Simulation(scene)
    plate, block = simulation.surface("plate"), simulation.body("b")
    for tick in range(1, 101):
        plate.spin = [0, 0, 0.005 * tick]
        simulation.advance_to(tick / 100)
    turn = 0.005 * 5050 / 100
    assert block.position[:2] == approx([0.2 * math.cos(turn), 0.2 * math.sin(turn)], abs=2e-4)
    assert simulation.steps <= 1 / simulation.step_size + 100
    assert simulation.take_impacts() == []


@SOLVERS
def test_snapshots_pickles_and_checkpoints_keep_the_steering(solver, tmp_path):
    simulation = trundle.Simulation(table(solver))
    unsteered = simulation.snapshot()
    simulation.advance_to(0.013)
    simulation.surface("plate").spin = [0.2, 0.1, 0]
    simulation.advance_to(0.05)
    others = [simulation.copy(), pickle.loads(pickle.dumps(simulation))]
    results = simulation.run(tmp_path / "out")
    resumed = trundle.Simulation(table(solver))
    resumed.resume(tmp_path / "out")
    for other in [*others, resumed]:
        other.advance_to(0.3)
        assert other.hash() == results.summary["hash"]
        assert other.surface("plate").spin == approx([0.2, 0.1, 0])
    assert (tmp_path / "out" / "poses.csv").read_text().splitlines()[-1].startswith("0.3,plate")
    simulation.restore(unsteered)
    simulation.advance_to(0.1)
    assert simulation.surface("plate").rotation == approx([1, 0, 0, 0])


def test_a_new_ball_is_seated_where_the_surface_has_gone():
    simulation = trundle.Simulation(table("rigid"))
    simulation.surface("plate").velocity = [0, 0, -0.1]
    simulation.advance_to(1)
    ball = simulation.add_ball("b", material="m", radius=0.02, position=[0.2, 0, 0], on="plate")
    simulation.body("a").position = [0, 0, -0.01]
    assert ball.position[2] == approx(-0.08, abs=1e-4)


def test_grains_feel_a_floor_that_begins_to_move():
    region = {"min": [0, 0, 0], "max": [0.03, 0.03, 0.03]}
    simulation = trundle.Simulation(
        trundle.Scene(
            world={"periodic": {"x": [0, 0.03], "y": [0, 0.03]}},
            material={"m": {"young": 1e6}},
            surface={"floor": {"shape": "plane"}},
            grains={"g": {"material": "m", "radius": 0.003, "count": 80, "region": region, "settled": True}},
        )
    )
    simulation.advance_to(0.01)
    simulation.surface("floor").velocity = [0, 0, 0.02]
    simulation.advance_to(0.3)
    assert simulation.spheres().velocity[:, 2].mean() == approx(0.02, rel=0.01)


def test_what_cannot_be_steered_is_refused():
    simulation = trundle.Simulation(table("precise").set("material.m.friction", 0))
    with pytest.raises(trundle.InputError, match="plate"):
        simulation.surface("plat")
    with pytest.raises(trundle.InputError, match="precise solver"):
        simulation.surface("plate").spin = [0, 0, 1]
    with pytest.raises(trundle.InputError, match="finite"):
        trundle.Simulation(table("rigid")).surface("plate").velocity = [0, 0, math.inf]
