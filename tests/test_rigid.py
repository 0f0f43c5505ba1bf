"""The solver for stiff balls and bodies, which Trundle chooses for real wood and steel."""

import math

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import FLOOR, G, ball, grains, material, weightless, world, write_stl

LYING = {"axis": [1, 0, 0], "angle": "90 deg"}
RIGID, STEPS = ("--set", "world.solver=rigid"), ("--set", "world.solver=steps")


def wood(**keys):
    return material(**{"young": 1e10, "density": 600, "restitution": 0.3, **keys})


def box(name, size, position, **keys):
    return {f"body.{name}": {"shape": "box", "material": "m", "size": size, "position": position, **keys}}


def can(name, radius, length, **keys):
    return {
        f"body.{name}": {"shape": "cylinder", "material": "m", "radius": radius, "length": length, **keys}
    }


def is_still(rows):
    return not rows.velocity[-1].any() and not rows.spin[-1].any()


def uprightness(rows):
    return 1 - 2 * (rows["qx"] ** 2 + rows["qy"] ** 2)


CRATE = box("a", [0.1] * 3, [0, 0, 0.05])


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (wood() | CRATE, "rigid, as the bodies are stiff"),
        (wood() | ball(on="floor"), "rigid, as the balls are stiff"),
        (wood(young=1e6) | CRATE, "steps, as some contacts are soft"),
        (wood(young=1e6) | ball(on="floor"), "steps, as some impacts are deep or long"),
        (wood() | CRATE | world(1, step=1e-6), "steps, as the scene gives a step"),
        (wood() | grains(3), "steps, as all contacts are with grains"),
        (wood(cohesion=0.1) | CRATE, "steps, as the scene has cohesion"),
    ],
)
def test_check_says_which_solver_runs_and_why(trundle, scene, words):
    assert words in trundle.check(world(1) | FLOOR | scene)


def test_springs_warn_when_they_soften_a_stiffness(run):
    scene = (
        world(0.01)
        | material(normal="linear", stiffness=1e12, softened_stiffness=1e5)
        | FLOOR
        | ball(on="floor")
    )
    assert run(scene).summary["warnings"] == []
    assert "softened_stiffness" in run(scene, *STEPS).summary["warnings"][0]


def test_what_it_cannot_take_is_refused(refused):
    refused(world(1, solver="rigid") | wood(cohesion=0.1) | FLOOR | CRATE, "rigid", "cohesion")
    refused(world(1, solver="rigid") | wood(slip_damping=1) | FLOOR | CRATE, "rigid", "slip_damping")


def test_a_tower_under_a_heavy_top_stands_exactly_still(run):
    scene = world(1) | wood() | FLOOR
    for i in range(8):
        scene |= box(i, [0.1, 0.1, 0.04], [0.003 * (i % 3), 0, 0.02 + 0.04 * i], mass=1000 if i == 7 else 1)
    results = run(scene)
    assert not results.table("bodies").velocity.any()
    assert results.surface("floor")["fz"] == approx(-1007 * G, rel=1e-7)


@pytest.mark.parametrize(("share", "falls"), [(0.98, False), (1.03, True)])
def test_an_overhang_falls_only_past_the_edge(run, share, falls):
    scene = world(0.8) | wood() | FLOOR | CRATE | box("b", [0.08, 0.08, 0.02], [0, 0.05 * share, 0.11])
    assert (run(scene).body("b")["z"][-1] < 0.1) == falls


@pytest.mark.parametrize("share", [0.999, 1.001])
def test_a_box_slides_only_past_the_angle_of_friction(run, share):
    scene = world(1, gravity=[0.18 * share * G, 0.24 * share * G, -G]) | wood(friction=0.3) | FLOOR | CRATE
    expected = np.array([0.18, 0.24]) * max(0, share - 1) * G / 2
    assert run(scene).body("a").position[-1, :2] == approx(expected, rel=1e-3, abs=1e-12)


def test_a_heavy_box_rebounds_from_a_light_slab_as_asked(run):
    scene = (
        weightless(0.02)
        | wood(restitution=0.25)
        | FLOOR
        | box("slab", [0.3, 0.3, 0.04], [0, 0, 0.02], mass=1)
    )
    results = run(scene | box("a", [0.2] * 3, [0, 0, 0.145], mass=500, velocity=[0, 0, -2]))
    assert results.body("a")["vz"][-1] == approx(0.5, rel=1e-5)


@pytest.mark.parametrize(
    "thing", [ball(position=[0, 0, 0.021]), box("a", [0.04] * 3, [0, 0, 0.021])], ids=["ball", "box"]
)
def test_an_impact_has_the_depth_force_and_length_of_the_contact_law(run, thing):
    ((name, keys),) = thing.items()
    scene = weightless(0.003) | wood(restitution=0.6) | FLOOR | {name: keys | {"velocity": [0, 0, -1]}}
    rigid, springs = run(scene, *RIGID), run(scene, *STEPS).impacts
    for column in ("approach_speed", "separation_speed", "peak_depth", "peak_force"):
        assert rigid.impacts[column] == approx(springs[column], rel=0.02)
    assert rigid.impacts["t_release"] - 0.001 == approx(springs["t_release"] - 0.001, rel=0.03)
    assert rigid.table("impact_curves")["force"].max() == approx(springs["peak_force"][0], rel=0.02)


@pytest.mark.parametrize(("speed", "rebound"), [(0.9, 0), (1.1, 0.55)])
def test_nothing_bounces_below_the_threshold(run, speed, rebound):
    scene = weightless(0.05) | wood(restitution=0.5, bounce_threshold=1) | FLOOR
    results = run(scene | box("a", [0.1] * 3, [0, 0, 0.06], velocity=[0, 0, -speed]))
    assert results.body("a")["vz"][-1] == approx(rebound, abs=1e-6)


def test_a_cradle_is_a_chain_of_hertz_contacts(run):
    scene = weightless(0.01, solver="rigid") | wood(young=2e11, restitution=1)
    for i in range(5):
        scene |= ball(i, position=[0.04 * i, 0, 0], velocity=[float(i == 0), 0, 0])
    assert run(scene).final["vx"] == approx([-0.0711, -0.0303, -0.0145, 0.1270, 0.9888], abs=1e-3)


def test_a_break_sends_the_balls_where_springs_do(run):
    flags = (ROOT / "examples/break.toml", "--set", "world.duration=0.18")
    rigid, springs = run(*flags).final.velocity, run(*flags, *STEPS).final.velocity
    assert np.abs(rigid - springs).max() < 0.02 * 8


def test_a_break_ends_in_exact_rest(run):
    results = run(ROOT / "examples/break.toml", "--set", "world.duration=30")
    assert not results.final.velocity.any()
    assert results.summary["steps"] < 4000


def test_wheels_of_any_width_and_a_ball_on_a_plank_roll_alike(run):
    scene = world(0.3) | wood(rolling_resistance=0.04) | FLOOR | box("plank", [1, 0.2, 0.02], [0, -1, 0.01])
    scene |= ball(position=[0, -1, 0.04], velocity=[1, 0, 0], spin=[0, 50, 0])
    for i, width in enumerate((0.001, 0.5)):
        scene |= can(
            i, 0.05, width, rotation=LYING, position=[0, i, 0], on="floor", velocity=[1, 0, 0], rolling=True
        )
    results = run(scene)
    assert [results.body(name)["vx"][-1] for name in "a01"] == approx([1 - 0.04 * G * 0.3] * 3, rel=1e-5)


def test_flat_faces_carry_an_even_load(run):
    scene = (
        world(1) | wood(twisting_friction=0) | FLOOR | can("disc", 0.05, 0.01, on="floor", spin=[0, 0, 30])
    )
    rest = run(scene | box("tile", [0.1, 0.1, 0.01], [1, 0, 0], on="floor", spin=[0, 0, 30])).summary["rest"]
    assert rest["disc"] == approx(0.05**2 / 2 * 30 / (0.5 * G * 0.05 * 2 / 3), rel=1e-3)
    assert rest["tile"] == approx(0.1**2 / 6 * 30 / (0.5 * G * 0.1 * 0.3826), rel=1e-3)


@pytest.mark.parametrize("kind", ["tiles", "mesh", "fixed bodies"])
@pytest.mark.parametrize("shape", ["box", "log"])
def test_seams_are_not_felt(run, tmp_path, kind, shape):
    squares = [
        [(x, -0.04, 0), (x + 0.1, -0.04, 0), (x + 0.1, 0.04, 0), (x, 0.04, 0)] for x in (-0.1, 0, 0.1, 0.2)
    ]
    write_stl(tmp_path / "f.stl", [t for a, b, c, d in squares for t in ((a, b, c), (a, c, d))])
    tiles = [{"shape": "box", "size": [0.2, 0.08, 0.1], "position": [x, 0, -0.05]} for x in (0, 0.2)]
    floor = {
        "tiles": {"surface.floor": tiles[0], "surface.next": tiles[1]},
        "mesh": {"surface.floor": {"shape": "mesh", "file": "f.stl"}},
        "fixed bodies": {
            f"body.t{i}": tile | {"fixed": True, "material": "m"} for i, tile in enumerate(tiles)
        },
    }[kind]
    keys = {"velocity": [0.2, 0, 0]} | ({} if kind == "fixed bodies" else {"on": "floor"})
    thing = (
        box("a", [0.1] * 3, [0, 0, 0.05], **keys)
        if shape == "box"
        else can("a", 0.05, 0.1, rotation=LYING, position=[0, 0, 0.05], **keys)
    )
    path = run(world(1) | wood(friction=0) | floor | thing).body("a")
    assert np.abs(path.velocity - [0.2, 0, 0]).max() < 1e-6


@pytest.mark.parametrize("across", ["", " - ((y - 0.013 m) / 0.02 m)^2"], ids=["ridge", "bump"])
def test_a_plank_lies_on_what_stands_under_its_face(run, across):
    height = f"0.02 m * exp(-((x - 0.137 m) / 0.02 m)^2{across})"
    ground = {"surface.g": {"shape": "terrain", "extent": {"x": [-1, 1], "y": [-1, 1]}, "height": height}}
    plank = run(world(1) | wood() | ground | box("a", [0.8, 0.2, 0.02], [0, 0, 0.035])).body("a")
    w, *v = plank["qw", "qx", "qy", "qz"][-1]
    up = np.array([0, 0, 1]) + 2 * np.cross(v, np.cross(v, [0, 0, 1]) + w * np.array([0, 0, 1]))
    assert (plank.position[-1] - [0.137, 0.013, 0.02]) @ up == approx(0.01, abs=3e-4)


def test_a_fast_thin_plate_does_not_pass_through_another(run):
    scene = (
        weightless(0.05) | wood(restitution=1) | box("a", [0.001, 0.1, 0.1], [0, 0, 0], velocity=[300, 0, 0])
    )
    results = run(scene | box("b", [0.001, 0.1, 0.1], [4.321, 0, 0]))
    assert (results.body("a")["vx"][-1], results.body("b")["vx"][-1]) == approx((0, 300), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_thrown_things_gain_no_energy_and_come_to_exact_rest(run, seed):
    draws = np.random.default_rng(seed)
    scene = world(10, until="rest") | wood(rolling_friction=0.1, patch_radius=0.003) | FLOOR
    for i in range(4):
        turn = {
            "rotation": {"axis": draws.normal(size=3), "angle": draws.uniform(0, 3)},
            "spin": draws.normal(0, 4, 3),
        }
        sizes, place = draws.uniform(0.03, 0.1, 3), [0, 0.01 * i, 0.1 + 0.18 * i]
        scene |= (
            box(i, sizes, place, **turn) if i % 2 else can(i, sizes[0] / 2, sizes[1], position=place, **turn)
        )
    results = run(scene, "--set", "output.every=0.02")  # On whole steps.
    energy = results.totals["kinetic"] + results.totals["potential"]
    assert np.diff(energy).max() < 1e-4 * energy[0]
    assert results.table("bodies")["z"].min() > 0.0149
    assert all(is_still(results.body(str(i))) for i in range(4))


def test_springs_drag_formulas_and_rails_act_as_on_springs(run):
    scene = world(0.5) | material(friction=0.3) | FLOOR | ball(on="floor", velocity=[0, 0.5, 0], mass=0.1)
    scene |= ball(
        "b", position=[0.2, 0, 0.1], mass=0.2, rail={"axis": [1, 0, 1], "stiffness": 50, "damping": 0.5}
    )
    scene |= {
        "spring.s": {"between": ["a", "b"], "stiffness": 3, "length": 0.15, "damping": 0.05},
        "drag.air": {"magnitude": 0.05},
        "force.f": {"force": "0.1 N * sin(t / 0.1 s) * vec(1, 0, 0)", "from": 0.123},
    }
    rigid = run(scene, *RIGID)
    assert rigid.final.position == approx(run(scene, *STEPS).final.position, abs=2e-4)
    assert rigid.ledger_error() < 1e-3


def test_a_gate_drops_a_sleeping_box_into_an_outlet(run):
    gate = {"surface.gate": {"shape": "plane", "until": 0.2137}}
    outlet = {"outlet.o": {"region": {"min": [-1, -1, -1.1], "max": [1, 1, -1]}}}
    results = run(world(1) | wood() | gate | outlet | CRATE)
    path = results.body("a")
    assert path["z"] == approx(0.05 - G / 2 * np.maximum(0, path["t"] - 0.2137) ** 2, abs=1e-9)
    assert results.table("outlets")["count"][-1] == 1


def test_what_is_crushed_ends_the_run(run):
    press = {
        "surface.press": {
            "shape": "plane",
            "normal": [0, 0, -1],
            "position": [0, 0, 0.11],
            "velocity": [0, 0, -0.5],
        }
    }
    assert "body 'a' is crushed" in run(world(0.2) | wood() | FLOOR | CRATE | press, status=3).stderr


def test_contacts_cross_periodic_faces(run):
    scene = weightless(0.2, periodic={"x": [0, 1]}) | wood(restitution=1)
    results = run(
        scene | box("a", [0.1] * 3, [0.9, 0, 0], velocity=[1, 0, 0]) | box("b", [0.1] * 3, [0.1, 0, 0])
    )
    assert results.body("b")["x"][-1] == approx(0.2, abs=1e-6)


def test_neither_threads_nor_rows_nor_resuming_change_a_bit(trundle):
    scene = world(0.2) | wood() | FLOOR | {"output": {"every": 0.1}}
    for i in range(40):
        scene |= box(f"a{i}", [0.1] * 3, [i, 0, 0.05], velocity=[0.01 * i, 0, 0])
        scene |= box(f"b{i}", [0.05] * 3, [i, 0.02, 0.15], spin=[0.1 * i, 0, 0])
    plain = trundle.run(scene)
    resumed = trundle.run(scene, "--set", "world.duration=0.0777")
    trundle("run", "scene.toml", "-o", resumed.folder, "--quiet", "--resume")
    for other in (trundle.run(scene, "--set", "output.every=0.0137", threads=2), resumed):
        assert other.summary["hash"] == plain.summary["hash"]
        assert len(other.impacts) == len(plain.impacts)


def test_the_dominoes_all_fall(run):
    results = run(ROOT / "examples/dominoes.toml")
    assert max(results.body(str(i))["z"][-1] for i in range(1, 13)) < 0.015
    assert results.summary["time"] < 2


def test_the_dice_end_on_faces(run):
    results = run(ROOT / "examples/dice.toml")
    assert [results.body(name)["z"][-1] for name in ("first", "second", "third")] == approx(
        [0.008] * 3, abs=1e-6
    )


def test_eulers_disk_sinks_only_by_friction(run):
    scene = ROOT / "examples/disk.toml"
    lossless = ("material.steel.rolling_friction=0", "material.steel.twisting_friction=0", "world.duration=1")
    results = run(scene, *(word for key in lossless for word in ("--set", key)))
    energy = results.totals["kinetic"] + results.totals["potential"]
    assert energy == approx(energy[0], rel=1e-3)
    assert np.arccos(uprightness(results.body("disk"))) == approx(math.radians(30), rel=0.01)
    path = run(scene, "--set", "output.every=1").body("disk")
    assert is_still(path)
    assert path["z"][-1] == approx(0.003, abs=1e-6)


def test_the_tippe_top_turns_over(run):
    assert uprightness(run(ROOT / "examples/tippe.toml").body("top")).min() < -0.95
