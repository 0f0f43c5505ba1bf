"""Boxes, cylinders, clumps, loaded balls and rails in the stepping solver."""

import math
import re

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import FLOOR, G, ball, grains, jar, material, slope, weightless, world, write_stl

CUBE = {"shape": "box", "size": [0.1, 0.1, 0.1]}
CAN = {"shape": "cylinder", "radius": 0.05, "length": 0.08}
PEANUT = {"shape": "clump", "spheres": [[-0.03, 0, 0, 0.04], [0.03, 0, 0, 0.04]]}
SHAPES = {"box": CUBE, "cylinder": CAN, "clump": PEANUT}
LYING = {"axis": [1, 0, 0], "angle": "90 deg"}
ASKEW = {"axis": [1, 2, 3], "angle": 1}
each_shape = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


def body(shape, name="a", **keys):
    return {f"body.{name}": {"material": "m", "mass": 1, **shape, **keys}}


def soft(**keys):
    return material(young=2e6, **keys)


def mesh_floor(folder, low=-1, high=1):
    """Squares of 0.1 m, from x = low to high."""
    xs, ys = np.arange(low, high - 0.05, 0.1), (-0.2, -0.1, 0, 0.1)
    corners = [[(x, y, 0), (x + 0.1, y, 0), (x + 0.1, y + 0.1, 0), (x, y + 0.1, 0)] for x in xs for y in ys]
    write_stl(folder / "floor.stl", [t for a, b, c, d in corners for t in ((a, b, c), (a, d, c))])
    return {"surface.floor": {"shape": "mesh", "file": "floor.stl"}}


def is_still(rows):
    return not rows.velocity[-1].any() and not rows.spin[-1].any()


@each_shape
def test_a_seated_body_does_not_stir(run, shape):
    results = run(world(0.05) | soft() | FLOOR | body(shape, on="floor"))
    assert np.abs(results.body("a").velocity).max() < 1e-9
    assert results.body("a").force[0] == approx([0, 0, G], abs=1e-6)
    assert len(results.impacts) == 0


def test_a_box_slides_to_an_exact_stop(run):
    results = run(world(1) | soft(friction=0.2) | FLOOR | body(CUBE, on="floor", velocity=[0.3, 0.4, 0]))
    assert results.body("a").position[-1, :2] == approx(np.array([0.3, 0.4]) * 0.5 / (0.4 * G), rel=2e-3)
    assert is_still(results.body("a"))
    assert results.ledger_error() < 1e-6


@pytest.mark.parametrize(("gradient", "topples"), [(0.45, False), (0.55, True)])
@pytest.mark.parametrize(
    "shape", [CUBE | {"size": [0.1, 0.1, 0.2]}, CAN | {"length": 0.2}], ids=["box", "cylinder"]
)
def test_a_body_topples_when_its_weight_passes_its_edge(run, shape, gradient, topples):
    scene = world(0.6, gravity=[G * gradient, 0, -G]) | material(friction=1) | FLOOR | body(shape, on="floor")
    assert (run(scene).body("a")["x"][-1] > 1e-3) == topples


def test_a_cylinder_rolls_down_at_two_thirds_of_a_free_slide(run):
    results = run(world(0.5) | soft() | slope(0.2) | body(CAN, on="floor", rotation=LYING))
    assert np.linalg.norm(results.body("a").velocity[-1]) == approx(2 / 3 * G * math.sin(0.2) * 0.5, rel=3e-3)


def test_rolling_resistance_slows_a_wheel_by_its_share_of_gravity(run):
    wheel = body(CAN, length=0.02, on="floor", rotation=LYING, velocity=[0.2, 0, 0], rolling=True)
    results = run(world(0.6) | soft(rolling_resistance=0.05) | FLOOR | wheel)
    assert results.summary["rest"]["a"] == approx(0.2 / (0.05 * G), rel=0.01)


def test_a_belt_brings_a_box_to_its_speed(run):
    belt = {"surface.floor": {"shape": "plane", "velocity": [0.5, 0, 0]}}
    results = run(world(0.6) | soft() | belt | body(CUBE, on="floor"))
    assert results.body("a").velocity[-1] == approx([0.5, 0, 0], abs=1e-7)
    assert results.totals["work"][-1] == approx(0.25, rel=1e-3)
    assert results.ledger_error() < 1e-4


@pytest.mark.parametrize("shape", [CUBE, CAN, CAN | {"rotation": LYING}], ids=["box", "standing", "lying"])
@pytest.mark.parametrize("kind", ["mesh", "flush boxes", "terrain"])
def test_seams_and_flat_terrain_act_as_a_plane(run, tmp_path, shape, kind):
    slab = {"shape": "box", "size": [1, 1, 0.2]}
    floor = {
        "mesh": mesh_floor(tmp_path),
        "flush boxes": {
            "surface.floor": slab | {"position": [-0.4, 0, -0.1]},
            "surface.next": slab | {"position": [0.6, 0, -0.1]},
        },
        "terrain": {
            "surface.floor": {"shape": "terrain", "height": "0 m", "extent": {"x": [-1, 1], "y": [-1, 1]}}
        },
    }[kind]
    rest = (
        world(0.25, step=1e-4)
        | soft(friction=0.1)
        | body(shape, on="floor", position=[0, 0, 0.1], velocity=[1, 0.1, 0])
    )
    assert run(rest | floor).body("a").position == approx(run(rest | FLOOR).body("a").position, abs=1e-7)


@pytest.mark.parametrize("shape", [CUBE, CAN, CAN | {"rotation": LYING}], ids=["box", "standing", "lying"])
def test_a_body_goes_over_the_edge_of_a_mesh_as_over_that_of_a_solid(run, tmp_path, shape):
    table = {"surface.floor": {"shape": "box", "size": [1, 0.4, 1], "position": [-0.5, 0, -0.5]}}
    rest = (
        world(0.35, step=1e-4)
        | soft(friction=0.02)
        | body(shape, on="floor", position=[-0.07, 0.01, 0.1], velocity=[0.4, 0, 0])
    )
    solid, mesh = run(rest | table), run(rest | mesh_floor(tmp_path, high=0))
    assert solid.body("a")["z"][-1] < 0.02
    assert mesh.body("a").position == approx(solid.body("a").position, abs=5e-4)
    assert max(solid.ledger_error(), mesh.ledger_error()) < 2e-3


def test_a_plank_rests_on_a_hump_of_terrain(run):
    hump = {"shape": "terrain", "height": "-(x^2) / 2 m", "extent": {"x": [-1, 1], "y": [-1, 1]}}
    plank = body(CUBE, size=[0.6, 0.2, 0.05], position=[0, 0, 0.026])
    assert run(world(0.3) | soft() | {"surface.hump": hump} | plank).body("a")["z"][-1] == approx(
        0.025, abs=5e-4
    )


@pytest.mark.parametrize("radius", ["30 m", "300 m", "3000 m"])
def test_a_box_settles_where_its_whole_face_presses_on_a_gentle_dome(run, radius):
    dome = {"shape": "terrain", "height": f"-(x^2 + y^2) / {radius}", "extent": {"x": [-1, 1], "y": [-1, 1]}}
    box = body(CUBE, size=[0.1, 0.1, 0.1], position=[0, 0, 0.055])
    results = run(world(2, until="rest") | soft(restitution=0.2) | {"surface.dome": dome} | box)
    assert results.summary["rest"]["a"] < 1
    assert results.ledger_error() < 0.01


@each_shape
@pytest.mark.parametrize(
    "container",
    [
        CUBE | {"size": [0.3] * 3},
        CAN | {"radius": 0.15, "length": 0.3, "rotation": LYING},
        {"shape": "sphere", "radius": 0.15},
    ],
    ids=["box", "drum", "globe"],
)
def test_a_body_stays_in_a_container_and_the_ledger_closes(run, shape, container):
    thrown = body(shape, rotation=ASKEW, velocity=[1, 0.5, 0], spin=[3, 0, 5])
    results = run(world(0.8) | soft() | {"surface.s": container | {"inside": True}} | thrown)
    assert np.abs(results.body("a").position).max() < 0.12
    assert results.ledger_error() < 3e-3


@pytest.mark.parametrize("first", SHAPES)
@pytest.mark.parametrize("second", SHAPES)
def test_lossless_collisions_keep_energy_and_momentum(run, first, second):
    draws, errors = np.random.default_rng(0), []
    for _ in range(5):
        scene = weightless(0.06) | material(young=1e9, restitution=1, friction=0)
        for name, shape, side in (("a", first, -1), ("b", second, 1)):
            turn = {"axis": draws.normal(size=3), "angle": draws.uniform(0, 3)}
            place = [0.09 * side, 0, draws.uniform(-0.02, 0.02)]
            scene |= body(SHAPES[shape], name, position=place, velocity=[-side, 0, 0], rotation=turn)
        results = run(scene)
        assert len(results.impacts) > 0
        assert results.body("a").velocity == approx(-results.body("b").velocity, abs=1e-10)
        errors.append(abs(results.totals["kinetic"][-1] + results.totals["elastic"][-1] - 1))
    # Now and then a contact passes from one edge to another under load, which the manual warns of.
    assert np.median(errors) < 1e-4
    assert max(errors) < 0.15


@pytest.mark.parametrize("restitution", [0.01, 0.6])
def test_a_flat_drop_is_one_impact_with_the_restitution_asked_for(run, restitution):
    scene = weightless(0.3) | soft(restitution=restitution) | FLOOR
    impacts = run(scene | body(CUBE, position=[0, 0, 0.051], velocity=[0, 0, -1])).impacts
    assert impacts["approach_speed"] == approx([1])
    assert impacts["separation_speed"] == approx([restitution], abs=0.005)


def test_a_stack_comes_to_rest(run):
    stack = body(CUBE, on="floor") | body(
        CUBE, "b", position=[0.01, 0, 0.15], rotation={"axis": [0, 0, 1], "angle": 0.5}
    )
    stack |= body(CAN, "c", position=[0.01, 0.01, 0.24])
    results = run(world(4, until="rest") | material(young=1e7, restitution=0.1) | FLOOR | stack)
    assert results.summary["time"] < 4
    assert results.body("c").position[-1] == approx([0.01, 0.01, 0.24], abs=1e-3)
    assert results.surface("floor").force[-1] == approx([0, 0, -3 * G], abs=1e-5)


def test_a_tumbling_body_keeps_its_momenta_and_energy(run):
    inertia = np.array([[3, 0.5, 0], [0.5, 2, 0.2], [0, 0.2, 1.5]]) * 1e-3
    centre = np.array([0.02, -0.01, 0.03])
    results = run(
        weightless(3) | material() | body(CUBE, inertia=inertia, centre_of_mass=centre, spin=[1, 8, 2])
    )
    rows = results.body("a")
    for (w, *v), velocity, spin in zip(rows["qw", "qx", "qy", "qz"], rows.velocity, rows.spin, strict=True):
        skew = np.cross(np.eye(3), v)
        turn = np.eye(3) + 2 * w * skew + 2 * skew @ skew
        assert turn @ inertia @ turn.T @ spin == approx(inertia @ [1, 8, 2], rel=1e-9)
        assert velocity + np.cross(spin, turn @ centre) == approx(np.cross([1, 8, 2], centre), abs=1e-9)
    assert results.totals["kinetic"] == approx(results.totals["kinetic"][0], rel=1e-5)


def test_a_loaded_ball_rocks_with_the_period_of_its_pendulum(run):
    loaded = ball(
        mass=0.1, on="floor", load={"mass": 0.1, "offset": [0, 0, -0.01]}, spin=[0, 0.2, 0], rolling=True
    )
    rows = run(world(0.6) | material() | FLOOR | loaded).body("a")
    inertia = 1.4 * 0.1 * 0.02**2 + 0.1 * 0.01**2  # About the point of contact.
    assert rows["wy"] == approx(0.2 * np.cos(math.sqrt(0.1 * G * 0.01 / inertia) * rows["t"]), abs=2e-3)


def test_a_fast_loaded_ball_jumps(run):
    loaded = ball(
        mass=0.1, on="floor", load={"mass": 0.1, "offset": [0, 0, -0.015]}, velocity=[2, 0, 0], rolling=True
    )
    results = run(world(0.3) | material(young=1e7) | FLOOR | loaded)
    assert results.body("a")["z"].max() > 0.03
    assert results.ledger_error() < 1e-3


@pytest.mark.parametrize("thing", [ball(mass=1), body(CUBE)], ids=["ball", "body"])
def test_a_rail_is_a_damped_oscillator(run, thing):
    rail = {"axis": [3, 0, 4], "stiffness": 101, "damping": 2, "offset": 0.1}
    results = run(world(2) | material() | {name: keys | {"rail": rail} for name, keys in thing.items()})
    t = results.body("a")["t"]
    along = (0.1 - 0.8 * G / 101) * (1 - np.exp(-t) * (np.cos(10 * t) + 0.1 * np.sin(10 * t)))
    assert results.body("a").position == approx(np.outer(along, [0.6, 0, 0.8]), abs=1e-6)
    assert results.ledger_error() < 1e-4


def test_a_wide_patch_holds_a_pinched_plank(run):
    scene = world(0.3) | material(normal="linear", stiffness=1e6, patch_radius=2, friction=10)
    scene |= body(CUBE, size=[0.6, 0.01, 0.05], position=[-0.24, 0, 0])
    for name, side in (("left", -1), ("right", 1)):
        rail = {"axis": [0, -side, 0], "stiffness": 1e5, "damping": 100, "offset": 0.002}
        scene |= ball(name, radius=0.01, mass=1, position=[0, 0.015 * side, 0], rail=rail)
    assert run(scene).body("a")["z"].min() > -1e-3
    assert run(scene, "--set", "material.m.twisting_friction=0").body("a")["z"].min() < -0.2


def test_members_of_a_group_pass_through_each_other(run):
    scene = weightless(0.3) | soft() | body(CUBE, group="g") | ball("b", group="g", velocity=[1, 0, 0])
    results = run(scene | ball("c", position=[0.2, 0, 0]))
    assert is_still(results.body("a"))
    assert (list(results.impacts["a"]), list(results.impacts["b"])) == (["b"], ["c"])


def test_a_cylinder_ploughs_through_grains(run):
    plough = body(CAN, radius=0.01, length=0.04, mass=0.05, position=[-0.02, 0.03, 0.03], velocity=[1, 0, 0])
    results = run(weightless(0.1, precision="double") | soft() | grains(60, high=(0.06, 0.06, 0.06)) | plough)
    momentum = results.final["mass"] @ results.final.velocity + 0.05 * results.body("a").velocity[-1]
    assert momentum == approx([0.05, 0, 0], abs=1e-12)
    assert results.body("a")["vx"][-1] < 0.95
    assert results.ledger_error() < 0.02


def test_clumps_of_grains_settle_in_a_jar(trundle):
    pairs = grains(30, radius=0.008, shape="clump", spheres=[[-1, 0, 0, 1], [1, 0, 0, 1]])
    scene = world(0.5) | soft(rolling_friction=0.1) | jar() | pairs
    assert "30 clumps of 2 spheres" in trundle.check(scene)
    results = trundle.run(scene, frames=2)
    clumps = results.table("clumps")
    assert clumps["mass"] == approx([2 * 1000 * 4 / 3 * math.pi * 0.004**3] * 30)
    assert 0.003 < clumps["z"].min() < clumps["z"].max() < 0.025
    assert results.surface("jar")["fz"][-20:].mean() == approx(-G * clumps["mass"].sum(), rel=0.02)
    assert results.ledger_error() < 0.02
    assert (len(results.final), len(results.table("bodies")), len(results.impacts)) == (0, 0, 0)
    assert b'NumberOfPoints="60"' in (results.folder / "frames/spheres_00000.vtp").read_bytes()


def test_clumps_of_grains_take_their_centres_and_sizes_from_a_file(run, tmp_path):
    (tmp_path / "centres.csv").write_text("x,y,z,radius,vx,vy,vz\n0,0,0,0.01,1,0,0\n1,0,0,0.02,0,0,0\n")
    clumps = {"grains.g": {"file": "centres.csv", **PEANUT}}
    end = run(weightless(0.1) | material() | ball(position=[5, 0, 0]) | clumps).table("clumps")
    assert end["x"] == approx([0.1, 1])
    assert end["mass"][1] == approx(8 * end["mass"][0])


def test_bodies_are_checked_and_drawn(trundle):
    scene = world(0.01) | material() | body(CUBE, mass=None, size=[0.1, 0.2, 0.3])
    report = trundle.check(scene)
    assert "box, size [0.1, 0.2, 0.3] m, 6 kg" in report
    assert "principal moments [0.025, 0.05, 0.065]" in report
    folder = trundle.run(scene, frames=2).folder
    assert "frames/bodies_00000.vtp" in (folder / "frames.pvd").read_text()
    assert b'NumberOfPolys="12"' in (folder / "frames/bodies_00000.vtp").read_bytes()


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (body(CUBE, radius=1), ["body.a.radius", "cylinder"]),
        (body({"shape": "torus"}), ["body.a.shape", "clump"]),
        (body(PEANUT, spheres=[]), ["spheres", "from 1 to 256"]),
        (body(PEANUT, spheres=[[0, 0, 0, -1]]), ["spheres"]),
        (body(CUBE, inertia=[[1, 2, 0], [2, 1, 0], [0, 0, 1]]), ["inertia", "principal"]),
        (body(CUBE, inertia=[[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]), ["inertia", "symmetric"]),
        (body(CUBE, rail={"axis": [1, 0, 0]}, velocity=[0, 1, 0]), ["velocity", "axis"]),
        (body(CUBE, rail={"axis": [1, 0, 0]}, spin=[0, 1, 0]), ["rail", "turning"]),
        (body(CUBE) | ball(position=[1, 0, 0]), ["body.a", "already"]),
        (body(CUBE) | FLOOR, ["body.a.position", "overlaps surface", "seat it"]),
        (body(CUBE) | body(CAN, "b", position=[0.05, 0, 0]), ["body.b.position", "overlaps body"]),
        (body(CUBE) | ball("b"), ["overlaps ball"]),
        (body(CUBE, on="floor", mass=1e9) | FLOOR, ["body.a.on", "stiff"]),
        (grains(3, spheres=[[0, 0, 0, 1]]), ["spheres", "clump"]),
    ],
)
def test_bad_bodies_are_refused(refused, tables, words):
    refused(world(1) | material() | tables, *words)


def test_only_torsion_stops_the_pushed_balls_spin(run):
    results = run(ROOT / "examples/push.toml", "--set", "world.duration=2")
    assert is_still(results.body("box"))
    assert is_still(results.body("with_torsion"))
    assert results.body("without_torsion").spin[-1] == approx([0, 0, 4 * math.pi])


def test_the_row_of_balls_stops_in_the_order_of_friction(run):
    rest = run(ROOT / "examples/torsion.toml").summary["rest"]
    for name, friction in zip(
        ("first", "second", "third", "fourth", "fifth"), (0.8, 0.4, 0.2, 0.1, 0.05), strict=True
    ):
        assert rest[name] == approx(
            0.4 * 0.05**2 * 6 * math.pi / (3 * math.pi / 16 * 0.01 * friction * G), rel=1e-3
        )


def test_the_top_stands_only_while_it_spins(run):
    def least_uprightness(*arguments):
        rows = run(ROOT / "examples/top.toml", "--set", "world.duration=0.4", *arguments).body("top")
        return (1 - 2 * (rows["qx"] ** 2 + rows["qy"] ** 2)).min()

    assert least_uprightness("--set", "body.top.spin=[0, 0, 0]") < 0.9 < 0.97 < least_uprightness()


def test_the_manuals_scenes_run(run):
    manual = (ROOT / "docs/bodies.md").read_text()
    stack, hammer, gravel = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert run(hammer).summary["rest"]["hammer"] < 1
    results = run(stack)
    assert results.summary["time"] < 3
    assert results.body("tin")["z"][-1] == approx(0.15, abs=1e-3)
    assert len(run(gravel).table("clumps")) == 100


def test_a_settled_bed_of_clumps_loads_again_and_lies_still(run):
    shape = {"shape": "clump", "spheres": [[-1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 0.6]]}
    scene = material(young=1e6, restitution=0.1) | jar()
    first = run(world(0.8) | scene | grains(20, radius=0.01, **shape))
    scene |= {"grains.bed": {"file": str(first.folder / "clumps.csv"), **shape}}
    before, again = first.table("clumps"), run(world(0) | scene).table("clumps")
    columns = ("id", "x", "y", "z", "radius", "mass", "vx", "wy", "qw", "qx", "qy", "qz")
    assert again[columns] == approx(before[columns], abs=1e-12)
    assert run(world(0.05) | scene).table("clumps").position == approx(before.position, abs=3e-4)
