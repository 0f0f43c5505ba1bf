"""Walkers among walls, balls and one another. `trundle prove` has their laws."""

import math

import numpy as np
import pytest
from pytest import approx

SPEED = 1.34


def scene(duration, tables, **world):
    return {"world": {"duration": duration, **world}, **tables}


def wall(size, position):
    return {"shape": "box", "size": [*size, 4], "position": [*position, 0]}


def test_a_walker_gets_up_to_speed_arrives_and_stands(run):
    results = run(scene(60, {"walker.w": {"goal": [20, 0]}, "output": {"every": 0.05}}, until="rest"))
    path = results.body("w")
    early = path["t"] < 5
    assert path["vx"][early] == approx(SPEED * (1 - np.exp(-2 * path["t"][early])), abs=1e-3)
    assert np.all(path["z"] == 0.2)
    assert path["x"][-1] == approx(19.7, abs=0.02)
    arrival = results.summary["arrived"]["w"]
    assert np.interp(arrival, path["t"], path["x"]) == approx(19.6, abs=0.01)
    assert arrival < results.summary["rest"]["w"] < 60
    assert results.ledger_error() < 1e-3


def test_the_reported_forces_are_those_that_move_it(run):
    tables = {"walker.w": {"goal": [0, 30], "mass": 50}, "output": {"every": 0.001}}
    results = run(scene(1.5, tables, step=0.001))
    steering, path = results.table("walkers"), results.body("w")
    force = 50 * np.gradient(path["vx"] + 1j * path["vy"], path["t"]) * np.exp(-1j * steering["heading"])
    assert force.real[1:-1] == approx(steering["forward_force"][1:-1], abs=0.05)
    assert force.imag[2:-1] == approx(steering["side_force"][2:-1], abs=0.05)  # The turn begins with a jump.
    assert steering["turn_rate"].max() == 4


@pytest.mark.parametrize("kind", ["ball", "surface"])
def test_it_trails_a_moving_goal_by_its_stand_off_and_approach_time(run, kind):
    goal = {"radius": 0.1, "position": [3, 1, 0.2], "velocity": [0.5, 0, 0]}
    tables = {f"{kind}.lure": goal | ({"shape": "sphere"} if kind == "surface" else {})}
    results = run(scene(30, tables | {"walker.w": {"goal": "lure", "stand_off": 1}}, gravity=[0, 0, 0]))
    assert math.dist(results.body("w").position[-1][:2], [18, 1]) == approx(1 + 0.5 * 1.5, abs=0.01)


def test_two_who_meet_head_on_keep_right(run):
    tables = {
        "walker.east": {"goal": [10, 0]},
        "walker.west": {"position": [10, 0], "heading": "180 deg", "goal": [0, 1e-12]},
    }
    results = run(scene(20, tables))
    assert set(results.summary["arrived"]) == {"east", "west"}
    assert results.totals["contacts"].max() == 0


def test_a_route_leads_round_a_wall_whether_a_box_or_a_mesh_with_a_floor(trundle):
    corners = [
        [(5, -9, 0), (5, 2, 0), (5, 2, 3), (5, -9, 3)],
        [(-20, -20, 0), (20, -20, 0), (20, 20, 0), (-20, 20, 0)],
    ]
    facets = [
        "facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle)
        for a, b, c, d in corners
        for triangle in ((a, b, c), (a, c, d))
    ]
    text = "solid s\n" + "".join(facet + "endloop\nendfacet\n" for facet in facets) + "endsolid s\n"
    (trundle.folder / "wall.stl").write_text(text)
    walker = {"walker.w": {"route": [[5, 3]], "goal": [10, 0]}}
    box, mesh = (
        trundle.run(scene(20, walker | {"surface.wall": surface}))
        for surface in (wall([1e-6, 11], [5, -3.5]), {"shape": "mesh", "file": "wall.stl"})
    )
    assert box.body("w")["y"].max() > 2.2
    assert box.summary["arrived"]["w"] < 14
    assert mesh.body("w").position == approx(box.body("w").position, abs=1e-3)


@pytest.mark.parametrize("material", [None, "coat"])
def test_a_walker_leans_on_a_wall_with_the_force_of_its_stride(run, material):
    tables = {
        "material.coat": {"normal": "linear", "stiffness": 1e5, "friction": 0.8},
        "surface.wall": wall([1, 10], [2.5, 0]),
        "walker.w": {"goal": [100, 20], "avoidance": 0, "turn_gain": 0, "material": material},
    }
    results = run(scene(10, tables))
    assert results.surface("wall")["fx"][-1] == approx(70 * SPEED / 0.5, rel=0.02)
    assert np.all(results.body("w")["z"] == 0.2)


def test_a_walker_pushes_a_ball(run):
    tables = {
        "material.m": {"young": 1e6, "rolling_resistance": 0.1},
        "surface.floor": {"shape": "plane"},
        "ball.b": {"material": "m", "radius": 0.2, "mass": 5, "on": "floor", "position": [1, 0, 0]},
        "walker.w": {"goal": [10, 0], "avoidance": 0},
    }
    results = run(scene(5, tables))
    assert results.body("b")["x"][-1] > 2
    assert results.ledger_error() < 0.01


def test_users_laws_replace_turning_and_pace(run):
    walker = {"turn_law": "0.5 s^-1", "speed_law": "t < 100 s ? 2 m/s : 0"}
    path = run(scene(10 + 4 * math.pi, {"walker.w": walker})).body("w")
    late = path.where(path["t"] >= 10)
    assert np.ptp(late["x"]) == approx(8, rel=2e-3)
    assert np.hypot(late["vx"], late["vy"]) == approx(2, rel=1e-4)


def test_two_streams_pass_through_each_other(run):
    tables = {
        "crowd.a": {"region": {"min": [-10, -2], "max": [-3, 2]}, "count": 25, "goal": [100, 0]},
        "crowd.b": {
            "region": {"min": [3, -2], "max": [10, 2]},
            "count": 25,
            "goal": [-100, 0],
            "heading": math.pi,
        },
        "surface.north": {"shape": "plane", "position": [0, 2, 0], "normal": [0, -1, 0]},
        "surface.south": {"shape": "plane", "position": [0, -2, 0], "normal": [0, 1, 0]},
    }
    x = run(scene(60, tables)).final["x"]  # The other stream may first carry a walker some way back.
    assert x[:25].min() > 10
    assert x[25:].max() < -10


def test_a_room_empties_at_a_measured_rate(trundle, pytestconfig):
    results = trundle.run(pytestconfig.rootpath / "examples/room.toml", "--set", "output.every=0.5")
    out = results.table("outlets")
    assert out["count"][-1] == 150
    first, last = (out["t"][out["count"] >= n][0] for n in (15, 135))
    assert 1.2 < 120 / (last - first) / 1.2 < 2.3
    assert results.summary["warnings"] == []


def test_a_large_crowd_starts_apart_and_gives_the_same_bits_on_any_threads(run):
    crowd = {"region": {"min": [0, 0], "max": [50, 50]}, "count": 4500, "goal": [25, 25]}
    runs = [run(scene(0.5, {"crowd.c": crowd, "output": {"every": 0.5}}), threads=n) for n in (1, 3)]
    assert runs[0].summary["hash"] == runs[1].summary["hash"]
    assert runs[0].totals["contacts"][0] == 0
    assert "c.4500" in runs[0].summary["rest"]


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"walker.w": {"goal": "dor"}, "ball.door": {"radius": 0.1, "position": [5, 0, 0]}}, ["'door'"]),
        ({"walker.w": {"goal": "w"}}, ["own goal"]),
        ({"walker.w": {"position": [0, 0, 0]}}, ["walker.w.position", "2 values"]),
        ({"walker.w": {"speed": "5 km"}}, ["speed", "m/s"]),
        ({"walker.w": {"turn_law": "4 * error"}}, ["turn_law"]),
        ({"walker.w": {}, "ball.w": {"radius": 0.1, "position": [5, 0, 0]}}, ["already"]),
        ({"crowd.c": {"region": {"min": [0, 0], "max": [2, 2]}, "count": 100}}, ["count", "of 100"]),
    ],
)
def test_bad_walkers_are_refused(refused, tables, words):
    refused(scene(1, tables), "scene.toml:", *words)
