"""Shapes, meshes, moving surfaces and periodic cells."""

import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, MASS, RADIUS, G, ball, grains, material, weightless, world, write_stl


@pytest.mark.parametrize(
    "shape",
    [
        {"shape": "sphere"},
        {"shape": "cylinder", "length": 1, "rotation": {"axis": [1, 0, 0], "angle": "90 deg"}},
    ],
    ids=["bowl", "pipe"],
)
def test_a_ball_swings_in_a_hollow_like_a_rolling_pendulum(run, shape):
    hollow = {"surface.hollow": {**shape, "radius": 0.2, "inside": True}}
    path = run(world(1) | material() | hollow | ball(on="hollow", position=[0.003, 0, -0.18])).body("a")
    rate = math.sqrt(5 / 7 * G / (0.2 - RADIUS))
    assert path["x"] / path["x"][0] == approx(np.cos(rate * path["t"]), abs=2e-3)


def test_a_ball_leaves_a_smooth_dome_at_two_thirds_of_its_height(run):
    dome = {"surface.dome": {"shape": "sphere", "radius": 0.1}, "output": {"every": "0.1 ms"}}
    path = run(world(0.6) | material(friction=0) | dome | ball(on="dome", position=[0.003, 0, 0.12])).body(
        "a"
    )
    assert path["z"][path["fz"] > 0].min() == approx(2 / 3 * path["z"][0], rel=5e-3)


@pytest.mark.parametrize(
    ("shape", "edge", "normal"),
    [
        ({"shape": "box", "size": [0.2, 0.4, 0.6]}, [0.1, 0.2, 0.3], [1, 2, 2]),
        ({"shape": "cylinder", "radius": 0.1, "length": 0.4}, [0.1, 0, 0.2], [1.8, 0, 2.4]),
    ],
    ids=["corner", "rim"],
)
def test_an_edge_sends_a_ball_straight_back(run, shape, edge, normal):
    normal = np.array(normal) / 3
    start = ball(position=edge + 0.021 * normal, velocity=-normal)
    end = run(weightless(0.01) | material(restitution=1) | {"surface.solid": shape} | start).final
    assert end.velocity[0] == approx(normal, abs=1e-4)


def write_finely_cut_floor(path):
    random = np.random.default_rng(1)
    nodes = np.stack(np.meshgrid(*2 * [np.linspace(-0.1, 0.4, 41)], [0]), axis=-1)[:, :, 0]
    nodes[..., :2] += random.uniform(-0.003, 0.003, (41, 41, 2))
    cells = [nodes[i : i + 2, j : j + 2].reshape(4, 3) for i in range(40) for j in range(40)]
    write_stl(path, [cell[half] for cell in cells for half in ([0, 1, 2], [1, 2, 3])])


def test_grains_bounce_and_roll_on_a_fine_mesh_as_on_a_plane(run, tmp_path):
    write_finely_cut_floor(tmp_path / "floor.stl")
    rows = [f"0,{0.1 * k},{0.041 + 0.002 * k},0.04,{0.3 + 0.3 * k},0.1,0" for k in range(3)]
    (tmp_path / "three.csv").write_text("\n".join(["x,y,z,radius,vx,vy,vz", *rows]))
    scene = world(0.3, step=1e-5) | material() | {"grains.three": {"material": "m", "file": "three.csv"}}
    on_plane = run(scene | FLOOR).final
    on_mesh = run(scene | {"surface.floor": {"shape": "mesh", "file": "floor.stl"}}).final
    assert on_mesh.position == approx(on_plane.position, abs=1e-6)


def test_a_ball_does_not_feel_the_seams_of_a_mesh(run, tmp_path):
    write_finely_cut_floor(tmp_path / "floor.stl")
    scene = world(0.3) | material(rolling_friction=0.02) | ball(on="floor", velocity=[1, 0.7, 0])
    on_plane = run(scene | FLOOR).body("a")
    on_mesh = run(scene | {"surface.floor": {"shape": "mesh", "file": "floor.stl"}}).body("a")
    assert on_mesh.position == approx(on_plane.position, abs=1e-6)
    assert on_mesh["fz"] == approx(MASS * G, rel=1e-6)


def test_slivers_and_doubled_triangles_are_not_felt(run, tmp_path):
    a, b, c, d = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], dtype=float)
    slivers = [[a, c, [width, -width, 0]] for width in (0, 1e-15, 1e-9, 1e-5)]
    write_stl(
        tmp_path / "floor.stl", np.array([[a, b, c], [a, c, d], [a, b, c], [d, c, a], [a, a, a], *slivers])
    )
    rolling = ball(on="floor", position=[-0.05, 0, 0.1], velocity=[1, 0, 0])
    scene = world(0.2) | material(rolling_friction=0.02) | rolling
    on_mesh = run(scene | {"surface.floor": {"shape": "mesh", "file": "floor.stl"}}).body("a")
    assert on_mesh.position == approx(run(scene | FLOOR).body("a").position, abs=1e-6)
    assert on_mesh["fz"] == approx(MASS * G, rel=1e-6)


def test_the_sides_of_a_groove_share_the_weight(run):
    sides = {f"surface.side{y}": {"shape": "plane", "normal": [0, y, 1]} for y in (-1, 1)}
    results = run(world(0.3) | material(friction=0) | sides | ball(position=[0, 0, 0.0285]))
    assert results.surface("side1").force[-1] == approx([0, -MASS * G / 2, -MASS * G / 2], abs=1e-6)


def test_a_surfaces_torque_is_about_its_position(run):
    shelf = {"surface.shelf": {"shape": "box", "size": [1, 1, 0.1], "position": [2, 0, 0]}}
    load = run(world(0.01) | material() | shelf | ball(on="shelf", position=[2.3, 0, 1])).surface("shelf")
    assert load["tx", "ty", "tz"][-1] == approx([0, 0.3 * MASS * G, 0])


def test_a_belt_works_twice_as_hard_as_the_ball_gains(run):
    belt = {"surface.floor": {"shape": "plane", "velocity": [0.7, 0, 0]}}
    results = run(world(0.1) | material() | belt | ball(on="floor"))
    assert results.final["vx"] == approx([0.2], rel=1e-3)
    assert results.totals["work"][-1] == approx(MASS * 0.2 * 0.7, rel=1e-3)
    assert results.totals["dissipated"][-1] == approx(results.totals["kinetic"][-1], rel=1e-3)


def test_a_bat_sends_a_ball_off_at_its_own_speed_and_more(run):
    bat = {
        "surface.bat": {"shape": "box", "size": [0.1] * 3, "position": [-0.071, 0, 0], "velocity": [1, 0, 0]}
    }
    results = run(weightless(0.01) | material(restitution=0.6) | bat | ball())
    assert results.final["vx"] == approx([1.6], abs=0.005)
    assert results.totals["work"][-1] == approx(MASS * 1.6, rel=0.005)


def test_a_ball_circles_on_a_turntable_at_two_sevenths_of_its_rate(run):
    table = {"surface.floor": {"shape": "plane", "spin": [0, 0, 7]}}
    start = ball(on="floor", position=[0.1, 0, 0], velocity=[0, 0.2, 0], rolling=True)
    path = run(world(1) | material(twisting_friction=0) | table | start).body("a")
    assert path["x"] == approx(0.1 * np.cos(2 * path["t"]), abs=1e-4)
    assert path["y"] == approx(0.1 * np.sin(2 * path["t"]), abs=1e-4)


@pytest.mark.parametrize("peak", [0.8, 1.3])
def test_a_shaken_floor_throws_a_ball_only_above_one_g(run, peak):
    rate = 2 * math.pi * 10
    amplitude = peak * G / rate**2
    floor = {"shape": "plane", "shake": {"amplitude": [0, 0, amplitude], "frequency": "10 Hz"}}
    start = ball(on="floor", velocity=[0, 0, amplitude * rate])
    results = run(world(0.3) | material() | {"surface.floor": floor} | start)
    assert (results.totals["contacts"].min() == 0) == (peak > 1)
    assert results.ledger_error() < 1e-3


def test_balls_collide_across_a_periodic_face(run):
    pair = ball(position=[0.17, 0, 0], velocity=[1, 0, 0]) | ball("b", position=[0.015, 0, 0])
    end = run(weightless(0.02, periodic={"x": [0, 0.2]}) | material(restitution=1) | pair).final
    assert end["vx"] == approx([0, 1], abs=1e-4)


def test_falling_round_a_periodic_cell_counts_as_work(run):
    results = run(world(1, periodic={"z": [0, 0.5]}) | material() | ball(position=[0, 0, 0.25]))
    assert results.final["z"] == approx([(0.25 - G / 2) % 0.5])
    assert results.totals["work"][-1] == approx(10 * 0.5 * MASS * G)
    assert results.ledger_error() < 1e-9


CUBE = {axis: [0, 0.1] for axis in "xyz"}
PEG_IN_CORNER = {"surface.peg": {"shape": "sphere", "radius": 0.03}}


def test_a_solid_repeats_with_the_cell(run):
    start = ball(radius=0.005, position=[0.05, 0, 0], velocity=[1, 0, 0])
    results = run(weightless(0.02, periodic=CUBE) | material(restitution=1) | PEG_IN_CORNER | start)
    assert results.impacts["t_touch"] == approx([0.015], rel=1e-3)


def test_grains_are_filled_clear_of_a_solids_copies(run):
    scene = world(0, periodic=CUBE) | material() | PEG_IN_CORNER | grains(400, high=[0.1] * 3)
    position = run(scene).final.position
    assert np.linalg.norm(position - 0.1 * np.round(position / 0.1), axis=1).min() > 0.035


def test_a_ball_inside_a_solids_copy_is_refused(refused):
    inside = ball(radius=0.005, position=[0.09, 0, 0])
    refused(world(1, periodic=CUBE) | material() | PEG_IN_CORNER | inside, "ball.a.position", "'peg'")


def test_a_ball_is_seated_on_the_nearest_copy(run):
    step = {"surface.step": {"shape": "box", "size": [0.4, 0.4, 0.1]}}
    scene = world(0.05, periodic={"x": [0, 1]}) | material() | step | ball(on="step", position=[0.9, 0, 1])
    assert run(scene).final.position[0] == approx([0.9, 0, 0.07], abs=1e-4)
