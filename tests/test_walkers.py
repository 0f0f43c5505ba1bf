"""Walkers among walls, balls and one another. `trundle prove` has their laws."""

import csv
import math

import numpy as np
import pytest
from pytest import approx
from random_floors import random_floor

SPEED = 1.34


def scene(duration, tables, **world):
    return {"world": {"duration": duration, **world}, **tables}


def wall(size, position):
    return {"shape": "box", "size": [*size, 4], "position": [*position, 0]}


def outlet(x0, y0, x1, y1):
    return {"region": {"min": [x0, y0, 0], "max": [x1, y1, 2]}}


def crowd(x0, y0, x1, y1, count, **keys):
    return {"region": {"min": [x0, y0], "max": [x1, y1]}, "count": count, **keys}


def people(results):
    with (results.folder / "people.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def room(door):
    """6 m square about the origin, with a door of this width in the middle of its east wall."""
    jamb = 3.1 - door / 2
    tables = {"surface.west": wall([0.2, 6.2], [-3, 0])}
    for name, side in (("north", 1), ("south", -1)):
        tables[f"surface.{name}"] = wall([6.2, 0.2], [0, 3 * side])
        tables[f"surface.{name}_jamb"] = wall([0.2, jamb], [3, side * (3.1 - jamb / 2)])
    return tables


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


def test_it_finds_the_way_round_a_wall_whether_a_box_or_a_mesh_with_a_floor(trundle):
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
    walker = {"walker.w": {"goal": [10, 0]}}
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
    x = run(scene(30, tables)).final["x"]
    assert x[:25].min() > 10
    assert x[25:].max() < -10


def test_a_room_empties_at_a_measured_rate(trundle, pytestconfig):
    results = trundle.run(pytestconfig.rootpath / "examples/room.toml", "--set", "output.every=0.5")
    out = results.table("outlets")
    assert out["count"][-1] == 150
    first, last = (out["t"][out["count"] >= n][0] for n in (15, 135))
    assert 1.2 < 120 / (last - first) / 1.2 < 1.8
    assert results.summary["warnings"] == []


def test_a_large_crowd_starts_apart_and_gives_the_same_bits_on_any_threads(run):
    many = crowd(0, 0, 50, 50, 4500, goal=[25, 25])
    runs = [run(scene(0.5, {"crowd.c": many, "output": {"every": 0.5}}), threads=n) for n in (1, 3)]
    assert runs[0].summary["hash"] == runs[1].summary["hash"]
    assert runs[0].totals["contacts"][0] == 0
    assert "c.4500" in runs[0].summary["rest"]


@pytest.mark.parametrize("heading", [0, 1, math.pi / 2, -2])
def test_no_heading_traps_it_at_a_wall_or_spins_it_on_the_goal(run, heading):
    tables = {
        "surface.wall": {"shape": "plane", "normal": [-1, 0, 0], "position": [0.25, 0, 0]},
        "walker.w": {"goal": [-4, 1], "heading": heading, "stand_off": 0},
    }
    results = run(scene(20, tables))
    path = results.body("w")
    assert results.summary["arrived"]["w"] < 8
    assert path.position[-1][:2] == approx([-4, 1], abs=0.03)
    assert np.abs(path["wz"][path["t"] > 10]).max() < 1e-3


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 6, 7, 8, 10, 40])
def test_everyone_leaves_a_random_floor(run, seed):
    summary = run(random_floor(seed)).summary
    assert (summary["spheres"], summary["warnings"]) == (0, [])


def test_the_way_is_the_shortest_and_a_route_makes_a_detour(run):
    screen = {"surface.screen": wall([0.01, 40], [10, -10])}
    walker = {"goal": [20, 0], "heading": math.pi / 4}
    for route, way in ((None, 2 * math.hypot(10, 10.2)), ([[0, -30]], 30 + 10 + math.hypot(10, 30))):
        path = run(scene(70, screen | {"walker.w": walker | {"route": route}}, until="rest")).body("w")
        assert np.linalg.norm(np.diff(path.position, axis=0), axis=1).sum() == approx(way, rel=0.03)


def test_the_nearest_exit_is_that_by_the_way_to_walk(run):
    tables = room(1) | {"outlet.behind": outlet(-5, -1, -4, 1), "outlet.street": outlet(9, -1, 10, 1)}
    results = run(
        scene(40, tables | {"crowd.c": crowd(-3, -3, 0, 3, 8, goal=["behind", "street"])}, until="rest")
    )
    assert [person["outlet"] for person in people(results)] == ["street"] * 8


@pytest.mark.parametrize("gate", [{"until": 25}, {"velocity": [0, 0.05, 0]}])
def test_they_wait_for_a_gate_that_will_open(run, gate):
    tables = room(1) | {"surface.gate": wall([0.1, 1], [3, 0]) | gate, "outlet.out": outlet(-9, -1, -8, 1)}
    summary = run(scene(80, tables | {"crowd.c": crowd(-3, -3, 2, 3, 6, goal="out")})).summary
    assert summary["exits"]["out"]["people"] == 6
    assert summary["exits"]["out"]["first"] > 20
    assert summary["warnings"] == []


def test_a_gate_that_shuts_sends_it_another_way_or_it_is_named_as_stalled(run):
    gate = {"surface.gate": wall([0.1, 1], [3, 0]) | {"from": 1}}
    tables = room(1) | gate | {"walker.w": {"position": [-2, 0], "goal": [9, 0]}}
    shut_in = run(scene(30, tables)).summary
    assert shut_in["stalled"] == {"w": approx([2.75, 0], abs=0.02)}
    assert "'w' at [2.8, 0.0]" in shut_in["warnings"][0]
    del tables["surface.west"]
    assert run(scene(30, tables)).summary["arrived"]["w"] < 25


def test_it_follows_a_leader_out_of_sight_and_goes_round_fixed_balls(run):
    tables = {
        f"ball.b{k}": {"radius": 0.3, "mass": 1, "fixed": True, "position": [6, 0.7 * k - 2.1, 0.3]}
        for k in range(7)
    }
    tables |= room(1) | {"walker.guide": {"goal": [9, 0]}}
    tables["walker.w"] = {"position": [-2, 2], "goal": "guide", "stand_off": 1, "speed": 0.6, "from": 5}
    results = run(scene(45, tables))
    assert set(results.summary["arrived"]) == {"guide", "w"}
    assert np.abs(results.body("w")["y"]).max() > 2.5
    assert results.summary["warnings"] == []


def test_a_goal_is_refused_only_if_the_door_is_too_narrow(run, refused):
    tables = {"walker.w": {"position": [0, 2], "goal": "out"}, "outlet.out": outlet(5, 2, 6, 3)}
    assert run(scene(15, room(0.43) | tables)).summary["spheres"] == 0
    refused(scene(15, room(0.39) | tables), "scene.toml:", "'w' at [0, 2]", "outlet 'out'")


def test_a_crowd_that_shares_a_goal_gathers_round_it_and_stands(run):
    results = run(scene(120, {"crowd.c": crowd(-12, -4, -4, 4, 40, goal=[0, 0])}, until="rest"))
    assert results.summary["warnings"] == []
    assert np.hypot(results.final["x"], results.final["y"]).max() < 3


def test_people_differ_as_they_are_told_to(run):
    keys = {
        "speed": {"mean": 1.2, "deviation": 0.2},
        "radius": {"min": 0.15, "max": 0.3},
        "from": {"min": 1, "max": 3},
    }
    tables = {"crowd.c": crowd(0, 0, 20, 20, 600, goal=[99, 0], **keys), "output": {"every": 0.5}}
    results = run(scene(1, tables, until="rest"))
    speed, radius, start = (np.array([float(person[key]) for person in people(results)]) for key in keys)
    assert (speed.mean(), speed.std()) == approx((1.2, 0.2), abs=0.03)
    assert (radius.min(), radius.mean(), radius.max()) == approx((0.15, 0.225, 0.3), abs=0.007)
    assert (start.min(), start.mean(), start.max()) == approx((1, 2, 3), abs=0.1)
    assert np.array_equal(results.final["radius"], radius)
    assert results.summary["time"] == approx(1, abs=0.01)
    assert results.totals["contacts", "kinetic"][:2].max() == 0


def test_the_results_count_people(trundle, pytestconfig):
    results = trundle.run(pytestconfig.rootpath / "examples/offices.toml", "--set", "output.every=0.5")
    everyone, summary = people(results), results.summary
    assert (len(everyone), summary["spheres"], summary["warnings"]) == (120, 0, [])
    for name, (x, y) in (("west", (-1, 6)), ("east", (25, 6))):
        own = [person for person in everyone if person["outlet"] == name]
        times = sorted(float(person["left"]) for person in own)
        flow = (len(own) - 1) / (times[-1] - times[0])
        assert summary["exits"][name] == approx(
            {"people": len(own), "first": times[0], "last": times[-1], "flow": flow}
        )
        path = results.body(own[0]["name"])
        assert 0 <= float(own[0]["left"]) - path["t"][-1] <= 0.5
        assert math.dist(path.position[-1][:2], (x, y)) < 1.5
    density = results.table("density")
    person_seconds = sum(float(person["left"]) for person in everyone)
    assert density["mean"].sum() * summary["time"] == approx(person_seconds, rel=0.03)
    assert 3 <= density["peak"].max() <= 8


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"walker.w": {"goal": "dor"}, "ball.door": {"radius": 0.1, "position": [5, 0, 0]}}, ["'door'"]),
        ({"walker.w": {"goal": ["dor"]}, "outlet.door": outlet(1, 1, 2, 2)}, ["outlet", "'door'"]),
        ({"walker.w": {"speed": {"min": 1, "max": 2}}}, ["speed", "[crowd]"]),
        ({"crowd.c": crowd(0, 0, 4, 4, 3, speed={"min": 2, "max": 1})}, ["speed", "'max'"]),
        ({"crowd.c": crowd(0, 0, 4, 4, 3, radius={"mean": 0.2})}, ["radius", "deviation"]),
        (
            {"walker.w": {"goal": "o"}, "outlet.o": {"region": {"min": [1, 1, 1], "max": [2, 2, 2]}}},
            ["'o'", "height"],
        ),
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
