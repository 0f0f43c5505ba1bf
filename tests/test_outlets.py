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


@pytest.mark.parametrize("solver", ["steps", "rigid"])
def test_a_meter_counts_a_bouncing_ball_once_and_lets_it_be(run, solver):
    results = run(
        {
            "world": {"duration": 1, "solver": solver},
            "material.m": {"young": 1e9, "restitution": 0.9},
            "surface.floor": {"shape": "plane"},
            "ball.a": {"radius": 0.01, "mass": 2, "material": "m", "position": [0, 0, 0.2]},
            "outlet.meter": {"remove": False, "region": {"min": [-1, -1, 0.05], "max": [1, 1, 0.051]}},
        }
    )
    rows = results.table("outlets")
    assert len(results.impacts) == 3
    assert rows["t"][rows["count"] == 1][0] == pytest.approx(np.sqrt(2 * 0.149 / 9.80665), abs=0.006)
    assert (rows["count"][-1], rows["mass"][-1], results.summary["spheres"]) == (1, 2, 1)


def test_outlets_of_any_shape_count_by_material(trundle):
    places = 0.01 * (np.indices((20, 20)).reshape(2, -1).T - 9.5)
    is_red = places[:, 0] > 0.02
    for name, own in [("red", places[is_red]), ("blue", places[~is_red])]:
        trundle.write("x,y,z,radius\n" + "".join(f"{x},{y},0,0.002\n" for x, y in own), f"{name}.csv")
    disc = {"shape": "cylinder", "radius": 0.06, "length": 0.001}
    slant = {"shape": "box", "size": [1, 1, 0.001], "rotation": {"axis": [1, 0, 0], "angle": 0.3}}
    results = trundle.run(
        {
            "world": {"duration": 0.25},
            "material.red": {"young": 1e6},
            'material."pale, blue"': {"young": 1e6, "density": 2000},
            "grains.r": {"file": "red.csv", "material": "red"},
            "grains.b": {"file": "blue.csv", "material": "pale, blue"},
            "outlet.hole": {"region": {**disc, "position": [0, 0, -0.1]}},
            "outlet.same": {"region": {**disc, "position": [0, 0, -0.1]}, "remove": False},
            "outlet.slant": {"region": {**slant, "position": [0, 0, -0.2]}, "remove": False},
        }
    )
    in_hole, mass = np.hypot(*places.T) < 0.06, 1000 * 4 / 3 * np.pi * 0.002**3
    for name, taken in [("hole", in_hole), ("same", in_hole), ("slant", ~in_hole)]:
        red, blue = (taken & is_red).sum(), (taken & ~is_red).sum()
        row = results.table("outlets").named(name)["count", "count_red", "mass_red", "mass_pale, blue"][-1]
        assert row == pytest.approx([red + blue, red, red * mass, 2 * blue * mass])
    assert results.summary["spheres"] == (~in_hole).sum()
    assert results.ledger_error() < 1e-6


def test_a_walker_cannot_leave_by_a_meter(refused):
    meter = {"remove": False, "region": {"min": [4, -1, 0], "max": [5, 1, 2]}}
    scene = {"world": {"duration": 1}, "walker.w": {"position": [0, 0], "goal": "m"}, "outlet.m": meter}
    refused(scene, "walker.w.goal", "cannot be a goal")


def test_a_thin_meter_misses_no_soft_grain_and_no_quick_body(run):
    line = {"remove": False, "region": {"min": [-1, -1, 0], "max": [1, 1, 0.001]}}
    scene = {"world": {"duration": 0.7}, "material.m": {"young": 1e6}, "outlet.line": line}
    region = {"min": [0, 0, 1], "max": [0.5, 0.5, 1.5]}
    grains = {"grains.g": {"material": "m", "radius": 0.01, "count": 100, "region": region}}
    assert run(scene | grains).table("outlets")["count"][-1] == 100
    box = {"shape": "box", "size": [0.1] * 3, "position": [0, 0, 2.013], "velocity": [0, 0, -30]}
    assert run(scene | {"body.b": box}).table("outlets")["count"][-1] == 1


def test_an_outlet_outside_a_periodic_cell_is_refused(refused):
    outlet = {"outlet.o": {"region": {"min": [-0.01, -1, -1], "max": [0, 1, 1]}}}
    refused({"world": {"duration": 1, "periodic": {"x": [0, 0.1]}}} | outlet, "outlet.o", "periodic cell")
