"""Outlets count and remove, and disturb nothing else."""

import numpy as np
import pytest

SOFT = {"density": 2500, "young": 1e7, "rolling_friction": 0.1}
BELOW = {"region": {"min": [-9, -9, -9], "max": [9, 9, -0.05]}}


def test_a_falling_ball_leaves_on_time_and_the_ledger_books_it(run):
    results = run(
        {
            "world": {"duration": 0.2},
            "output": {"every": 0.001},
            "ball.a": {"radius": 0.001, "mass": 2},
            "ball.post": {"radius": 0.001, "position": [1, 0, -1], "fixed": True},
            "outlet.drain": BELOW,
        }
    )
    rows = results.table("outlets").named("drain")
    assert rows["t"][rows["count"] == 1][0] == pytest.approx(np.sqrt(2 * 0.05 / 9.80665), abs=0.002)
    assert (rows["count"][-1], rows["mass"][-1]) == (1, 2)
    assert results.summary["spheres"] == 1
    assert results.ledger_error() < 1e-9


def test_a_thin_outlet_catches_a_fast_point(run):
    scene = {
        "world": {"duration": 1, "step": 1e-4},
        "ball.a": {"radius": 0, "mass": 1, "velocity": [0, 0, -20]},
        "outlet.slit": {"region": {"min": [-1, -1, -5.01], "max": [1, 1, -5]}},
    }
    assert run(scene).table("outlets")["count"][-1] == 1


def test_a_spring_leaves_with_its_end(run):
    results = run(
        {
            "world": {"duration": 1, "gravity": [0, 0, 0]},
            "ball.a": {"radius": 0.01, "mass": 1, "velocity": [0, 0, -1]},
            "ball.b": {"radius": 0.01, "mass": 1, "position": [0, 0, 1]},
            "ball.c": {"radius": 0.01, "mass": 1, "position": [1, 0, 1]},
            "spring.s": {"between": ["a", "b"], "stiffness": 100},
            "outlet.drain": BELOW,
        }
    )
    speeds = results.body("b")["vz"]
    assert speeds[-1] < -0.1
    assert np.ptp(speeds[50:]) == 0
    assert not results.body("c").velocity.any()
    assert results.totals["elastic"][-1] == 0
    assert results.ledger_error() < 1e-4


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_the_others_keep_their_friction_springs(run, trundle, precision):
    """A grain that friction holds on a fixed one would slip a little each time that its history was lost."""
    rows = [f"{0.1 + 0.003 * (k % 30)},{0.003 * (k // 30)},{0.00005 * k},0.001,0" for k in range(600)]
    pair = ["0,0,0,0.001,1", "0.0001,0,0.0019975,0.001,0"]
    trundle.write("\n".join(["x,y,z,radius,fixed", *rows, *pair]), "grains.csv")
    scene = {
        "world": {"duration": 0.15, "step": 1e-5, "precision": precision},
        "material.m": {**SOFT, "rolling_friction": 0.5},
        "grains.g": {"material": "m", "file": "grains.csv"},
    }
    alone, drained = run(scene), run({**scene, "outlet.drain": BELOW})
    assert list(drained.final["id"]) == [601, 602]
    assert drained.table("outlets")["mass"][-1] == pytest.approx(alone.final["mass"][:600].sum())
    assert drained.final.position[1] == pytest.approx(alone.final.position[-1], abs=1e-10)
    assert drained.ledger_error() < 1e-6


def test_threads_change_no_bit_of_a_draining_pile(run):
    scene = {
        "world": {"duration": 0.14},
        "material.m": {**SOFT, "young": 1e6},
        "surface.ledge": {"shape": "box", "size": [0.04, 0.2, 0.01], "position": [0, 0, -0.005]},
        "grains.g": {
            "material": "m",
            "radius": 0.002,
            "count": 700,
            "region": {"min": [-0.04, -0.04, 0], "max": [0.04, 0.04, 0.03]},
        },
        "outlet.drain": BELOW,
    }
    one, two = run(scene), run(scene, threads=2)
    assert one.summary["hash"] == two.summary["hash"]
    assert 200 < one.table("outlets")["count"][-1] == 700 - one.summary["spheres"]
    assert one.ledger_error() < 0.01
