"""Rigid bodies at the pace of the soft-contact solver: among grains or walkers, or under forces that vary."""

import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, ball, grains, jar, material, weightless, world

STEEL = {"material.steel": {"young": 2e11, "density": 7800}}


def block(size, position, **keys):
    return {"body.a": {"shape": "box", "material": "steel", "size": [size] * 3, "position": position, **keys}}


def bed(duration):
    return (
        world(duration)
        | material(young=5e6, rolling_friction=0.1)
        | STEEL
        | jar()
        | grains(80, low=[0, 0, 0.03])
    )


def test_a_steel_block_does_not_shorten_the_step_of_soft_grains(trundle):
    scene = bed(0.6) | block(0.02, [0.03, 0.03, 0.01])
    assert "steps for grains and rigid for bodies" in trundle.check(scene)
    alone, results = trundle.run(bed(0.6)), trundle.run(scene)
    assert results.summary["steps"] < 1.25 * alone.summary["steps"]
    rows = results.body("a")
    assert not rows.velocity[-1].any()
    assert rows["z"] == approx(0.01, abs=1e-6)
    assert -results.surface("jar")["fz"][-1] == approx(
        G * (results.final["mass"].sum() + 7800 * 0.02**3), 0.01
    )
    assert results.ledger_error() < 2 * alone.ledger_error() + 1e-3


def test_grains_and_a_hinged_paddle_keep_their_energy_and_angular_momentum(trundle):
    scene = weightless(0.3) | STEEL | material(young=5e6, restitution=1, friction=0)
    scene |= {"contact.m.steel": {"restitution": 1, "friction": 0}}
    size = {"size": [0.16, 0.01, 0.06], "mass": 0.05, "spin": [0, 0, 10]}
    scene["body.a"] = block(0, [0, 0, 0])["body.a"] | size
    scene["joint.j"] = {"type": "hinge", "between": ["world", "a"], "anchor": [0, 0, 0], "axis": [0, 0, 1]}
    places = [f"{0.025 + 0.012 * (i % 4)},{0.02 + 0.012 * (i // 4)},{0.001 * (i % 3)}" for i in range(16)]
    file = trundle.write("x,y,z\n" + "\n".join(places), "grains.csv")
    results = trundle.run(scene | {"grains.g": {"file": str(file), "radius": 0.005, "material": "m"}})
    inertia, spin, final = 0.05 * (0.16**2 + 0.01**2) / 12, results.body("a")["wz"][-1], results.final
    assert spin < 9
    assert inertia * spin + final["mass"] @ np.cross(final.position, final.velocity)[:, 2] == approx(
        10 * inertia, 1e-4
    )
    assert results.totals["kinetic"][-1] + results.totals["elastic"][-1] == approx(50 * inertia, 0.01)


def test_a_block_slides_across_a_periodic_face_among_grains_and_the_run_ends_at_rest(run):
    scene = world(3, until="rest", periodic={"x": [0, 0.06], "y": [0, 0.06]}) | STEEL | FLOOR
    scene |= material(young=5e6, rolling_friction=0.2, restitution=0.2) | grains(30, low=[0, 0, 0.03])
    results = run(scene | block(0.015, [0.055, 0.03, 0.0075], velocity=[0.4, 0, 0]))
    assert results.body("a")["x"][-1] == approx(0.055 + 0.4**2 / G - 0.06, abs=2e-4)
    assert results.summary["time"] < 2


def test_a_formula_that_varies_quickly_is_followed(trundle):
    scene = world(0.5) | STEEL | FLOOR | block(0.1, [0, 0, 0.05], mass=1)
    scene["material.steel"] = {"young": 2e11, "friction": 0.5}
    scene["force.pulse"] = {"force": "vec(1 N, 0, 0) * 400 * exp(-((t - 0.1 s) / 1 ms)^2)", "on": "a"}
    assert "rigid, as the bodies are stiff" in trundle.check(scene)
    results = trundle.run(scene | {"output": {"every": 0.01}})
    rows = results.body("a")
    assert rows["vx"][12] == approx(0.4 * math.sqrt(math.pi) - 0.5 * G * 0.0222, abs=0.01)
    assert not rows.velocity[-1].any()
    assert results.summary["steps"] < 5000


@pytest.mark.parametrize("solver", ["steps", "rigid"])
def test_a_walker_pushes_a_ball_aside_and_arrives(run, solver):
    scene = world(12, solver=solver) | FLOOR | material(rolling_friction=0.05)
    scene |= {
        "walker.w": {"position": [0, 0], "goal": [6, 0]},
        "walker.v": {"position": [6, 0.1], "goal": [0, 0]},
    }
    results = run(scene | ball(radius=0.2, position=[3, 2, 0.2]))
    for name, goal in (("w", 6), ("v", 0)):
        rows = results.body(name)
        assert abs(rows["x"][-1] - goal) < 1.2
        assert rows["z"] == approx(rows["z"][0])
    assert results.ledger_error() < 0.01
