"""The mean loads on surfaces, their power and their wear, against closed forms."""

import math
from itertools import pairwise

import numpy as np
import pytest
import trundle as package
from conftest import ROOT
from pytest import approx
from scenery import FLOOR, MASS, G, ball, material, pour, world, write_stl
from test_manual import first_block

SOLVERS = ["steps", "rigid"]
WEAR = 0.02  # So that volumes stand clear of the least difference that `approx` sees.
BLOCK = {"shape": "box", "size": [0.05, 0.05, 0.02], "material": "m", "mass": 2, "position": [0, 0, 0.01]}


def integral(rows, *columns):
    return (np.diff(rows["t"]) @ rows[columns][1:]).squeeze()


def plate(trundle, *edges, **keys):
    """Strips of two triangles, between these x."""
    strips = [[(a, -0.1, 0), (b, -0.1, 0), (b, 0.1, 0), (a, 0.1, 0)] for a, b in pairwise(edges)]
    write_stl(trundle.folder / "plate.stl", [t for a, b, c, d in strips for t in [(a, b, c), (a, c, d)]])
    return {"surface.floor": {"shape": "mesh", "file": "plate.stl", **keys}}


def maps_of(results):
    return package.Results(results.folder).maps


@pytest.mark.parametrize("solver", [*SOLVERS, "precise"])
def test_the_means_hold_every_bounce(run, solver):
    scene = world(0.7, solver=solver) | material(young=1e9, restitution=0.7, friction=0) | FLOOR
    results = run(scene | ball(position=[0.3, 0, 0.12]) | {"output": {"every": 0.0701}})
    rows, speeds = results.surface("floor"), results.body("a")["vz"]
    assert len(results.impacts) >= 3
    impulses = MASS * (np.diff(speeds) + G * np.diff(rows["t"]))
    assert -rows["mean_fz"][1:] * np.diff(rows["t"]) == approx(impulses, abs=1e-6 * MASS)
    assert rows["mean_ty"] == approx(-0.3 * rows["mean_fz"])


def test_a_box_that_tumbles_gives_the_floor_its_momentum_and_presses_while_it_sleeps(run):
    thrown = {**BLOCK, "position": [0, 0, 0.1], "velocity": [1, 0.3, 0], "spin": [3, 9, 1]}
    results = run(world(2, solver="rigid") | material(restitution=0.4) | FLOOR | {"body.b": thrown})
    rows = results.surface("floor")
    assert results.summary["rest"]["b"] < 1.5
    assert integral(rows, "mean_fx", "mean_fy", "mean_fz") == approx([2, 0.6, -4 * G], rel=1e-6)
    assert rows["mean_fz"][-20:] == approx(-2 * G)
    assert rows["mean_tx", "mean_ty"][-1] == approx(rows["tx", "ty"][-1])


def test_a_held_ball_presses_where_it_rolls(run):
    held = ball(on="floor", velocity=[1, 0, 0], rolling=True)
    rows = run(world(1) | material() | {"surface.floor": {"shape": "plane", "hold": True}} | held).surface(
        "floor"
    )
    assert rows["mean_ty"][1:] == approx(MASS * G * (rows["t"][1:] + rows["t"][:-1]) / 2)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_belt_needs_the_power_of_its_friction(run, solver):
    belt = {"surface.floor": {"shape": "plane", "belt": [1, 0, 0]}}
    results = run(
        world(0.6, solver=solver) | material(friction=0.25) | belt | {"body.b": BLOCK | {"on": "floor"}}
    )
    rows = results.surface("floor")
    assert rows["power", "mean_power"][100] == approx([0.25 * 2 * G] * 2, rel=1e-3)
    assert integral(rows, "mean_power") == approx(2, rel=1e-3)
    assert integral(rows, "mean_power") == approx(results.totals["work"][-1], rel=1e-6)


@pytest.mark.parametrize(("steps", "tolerance"), [(1, 1e-6), (24, 0.01)])
def test_the_means_of_grains_balance_their_momentum_and_the_work(run, steps, tolerance):
    scene = pour(0.25, count=100) | {"output": {"sample_steps": steps}}
    scene["surface.jar"] |= {"shake": {"amplitude": [0, 0, 0.004], "frequency": 12}}
    results = run(scene, "--set", "world.precision=double")
    rows, end = results.surface("jar"), results.final
    assert -integral(rows, "mean_fz") == approx(end["mass"] @ (end["vz"] + G * rows["t"][-1]), rel=tolerance)
    assert integral(rows, "mean_power") == approx(results.totals["work"][-1], rel=5 * tolerance)
    assert (
        results.summary["hash"]
        == run(scene | {"output": {}}, "--set", "world.precision=double").summary["hash"]
    )


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_spinning_face_wears_by_its_heat(run, solver):
    scene = (
        world(0.4, solver=solver)
        | material(friction=0.25, twisting_friction=0)
        | {"surface.floor": {"shape": "plane", "wear": WEAR}}
    )
    results = run(scene | {"body.b": BLOCK | {"on": "floor", "spin": [0, 0, 20]}})
    assert results.summary["worn"]["floor"] == approx(WEAR * results.totals["kinetic"][0] / 0.25, rel=2e-3)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_sliding_block_wears_the_strips_that_it_crosses(trundle, solver):
    scene = (
        world(0.6, solver=solver) | material(friction=0.25) | plate(trundle, -0.1, 0.1, 0.3, 0.5, wear=WEAR)
    )
    results = trundle.run(scene | {"body.b": BLOCK | {"on": "floor", "velocity": [1, 0, 0]}}, frames=7)
    volume = WEAR * 2 * G / (2 * 0.25 * G)
    assert results.summary["worn"] == {"floor": approx(volume, rel=2e-3)}
    maps = maps_of(results)
    end, middles = maps[-1], maps[-1].corners[:, :, 0].mean(axis=1)
    assert end.worn @ end.area == approx(results.summary["worn"]["floor"])
    assert np.diff(maps.t) @ [each.wear for each in maps[1:]] == approx(end.worn, abs=1e-12)
    # Friction at its foot puts the load 2.5 mm ahead of its centre.
    assert (end.worn * end.area)[middles < 0.1].sum() == approx(WEAR * 2 * G * 0.0975, rel=0.02)
    assert not end.worn[middles > 0.3].any()
    assert [maps[2].pressure @ end.area, maps[2].shear @ end.area] == approx([2 * G, 0.5 * G], rel=2e-3)
    assert not end.pressure[middles < 0.1].any()


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_glancing_blow_wears_by_its_heat(run, solver):
    scene = world(0.01, solver=solver, gravity=[0, 0, 0]) | material(young=1e10, restitution=1, friction=0.2)
    floor = {"surface.floor": {"shape": "plane", "wear": WEAR}}
    results = run(scene | floor | ball(position=[0, 0, 0.021], velocity=[3, 0, -1]))
    heat = results.totals["dissipated"][-1]
    assert results.summary["worn"]["floor"] == approx(WEAR * heat / 0.2, rel=0.01)


@pytest.mark.parametrize("speed", [0.3, 0.9, 3])
def test_a_rigid_blow_wears_until_the_ball_grips(run, speed):
    """It grips on the way in, on the way out, or not at all. The threshold makes the impact an impulse."""
    scene = world(0.01, solver="rigid", gravity=[0, 0, 0]) | {
        "surface.floor": {"shape": "plane", "wear": WEAR}
    }
    scene |= material(restitution=0.5, friction=0.2, bounce_threshold=0.01)
    results = run(scene | ball(position=[0, 0, 0.021], velocity=[speed, 0, -1]))
    left = max(0, speed - 3.5 * 0.2 * 1.5)
    assert results.summary["worn"]["floor"] == approx(WEAR / 0.2 * MASS * (speed**2 - left**2) / 7, rel=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_what_a_turntable_carries_presses_one_place_and_wears_nothing(trundle, solver):
    table = plate(trundle, -0.1, 0, 0.1, spin=[0, 0, 3], wear=WEAR)
    rider = ball(position=[0.07, -0.03, 0.02], on="floor", velocity=[0.09, 0.21, 0], spin=[0, 0, 3])
    results = trundle.run(world(1, solver=solver) | material(rolling_friction=0.3) | table | rider, frames=3)
    last = maps_of(results)[-1]
    assert np.sort(last.pressure * last.area) == approx([0, 0, 0, MASS * G], rel=1e-3)
    assert results.summary["worn"]["floor"] < WEAR * MASS * G * 1e-4


@pytest.mark.parametrize("shape", ["plane", "box", "mesh"])
def test_grains_that_skid_wear_any_shape(trundle, shape):
    rows = [f"{0.004 * (k % 20) - 0.04},{0.004 * (k // 20) - 0.04},0.001,0.001,1,0,0" for k in range(200)]
    trundle.write("\n".join(["x,y,z,radius,vx,vy,vz", *rows]), "g.csv")
    floor = {
        "plane": {"shape": "plane"},
        "box": {"shape": "box", "size": [0.6, 0.2, 0.02], "position": [0, 0, -0.01]},
        "mesh": plate(trundle, -0.1, 0, 0.05, 0.3)["surface.floor"],
    }[shape]
    scene = world(0.15) | material(young=1e7, friction=0.3) | {"grains.g": {"file": "g.csv", "material": "m"}}
    results = trundle.run(scene | {"surface.floor": floor | {"wear": "2e4 mm^2/N"}}, frames=4)
    weight, last = results.final["mass"].sum() * G, maps_of(results)[-1]
    assert results.summary["worn"]["floor"] == approx(WEAR * weight / (7 * 0.3 * G), rel=0.01)
    assert [last.pressure @ last.area, last.worn @ last.area] == approx(
        [weight, results.summary["worn"]["floor"]], rel=1e-3
    )
    assert not last.pressure[last.corners[:, :, 2].min(axis=1) < -1e-9].any()


def test_a_mesh_has_a_map_unless_told_otherwise(trundle):
    scene = world(0.01) | material() | ball(on="floor", position=[0.05, -0.05, 0.02])
    results = trundle.run(scene | plate(trundle, -0.1, 0.1), frames=2)
    assert [np.sort(each.pressure) for each in maps_of(results)] == [
        approx([0, MASS * G / 0.02], rel=1e-3)
    ] * 2
    assert "worn" not in results.summary
    assert len(maps_of(trundle.run(scene | plate(trundle, -0.1, 0.1, map=False), frames=2))) == 0


def test_bad_wear_is_refused(refused):
    def floor(**keys):
        return {"surface.floor": {"shape": "plane", **keys}}

    refused(world(1) | floor(wear=-1), "surface.floor.wear")
    refused(world(1) | floor(wear="1 m"), "surface.floor.wear")
    refused(world(1) | floor(wear=1e-12, map=False), "always has a map")
    refused(world(1, solver="precise") | floor(wear=1e-12), "precise solver")
    refused(world(1) | {"output": {"sample_steps": 0}}, "at least 1")


def test_the_manuals_belt_wears_by_the_work_that_it_loses(run):
    results = run(first_block("docs/measuring.md", "toml"))
    assert results.summary["warnings"] == []
    assert results.table("probes")["count"][-1] == 200
    assert integral(results.surface("belt"), "mean_power") == approx(results.totals["work"][-1], rel=0.02)
    assert 0 < results.summary["worn"]["belt"] < 1e-12 * results.totals["dissipated"][-1] / 0.5


def test_the_examples_chute_wears_most_where_the_stream_strikes(run):
    results = run(ROOT / "examples" / "chute.toml", "--set", "world.duration=0.5", frames=2)
    assert results.summary["warnings"] == []
    last = maps_of(results)[-1]
    x, y, _ = last.corners[last.worn.argmax()].mean(axis=0)
    assert last.surface[last.worn.argmax()] == 1
    assert math.hypot(x + 0.06, y) < 0.025
    assert 0 < sum(results.summary["worn"].values()) < 2e-12 * results.totals["dissipated"][-1] / 0.4
    outlets = results.table("outlets")
    assert outlets.named("meter")["count"][-1] > outlets.named("bin")["count"][-1] > 50
    assert results.table("probes")["vx"][-1] > 0.3


def test_threads_change_no_bit_of_what_is_measured(run):
    scene = pour(0.12, count=1050) | {"probe.p": {"region": {"shape": "sphere", "radius": 0.04}}}
    scene["grains.bed"] |= {"radius": 0.002, "region": {"min": [0, 0, 0], "max": [0.06, 0.06, 0.04]}}
    scene["surface.jar"] |= {"wear": WEAR}
    one, two = run(scene, frames=2), run(scene, frames=2, threads=2)
    assert one.table("probes")["coordination"][-1] > 1
    for file in ("probes.csv", "surfaces.csv", "frames/loads_00001.vtp"):
        assert (one.folder / file).read_bytes() == (two.folder / file).read_bytes(), file
