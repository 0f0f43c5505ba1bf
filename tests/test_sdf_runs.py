"""Imported worlds move as closed forms say, and as their converted scenes do."""

import math
import re
import tomllib

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from sdf_text import (
    GROUND,
    STATIC,
    ball,
    box,
    collision,
    inertial,
    joint,
    link,
    model,
    pose,
    sphere,
    start,
    surface,
    tag,
    tags,
    world,
)

G = 9.8
TWIST = 3 * math.pi / 16
KP = 1e5
SEATED = pose(0, 0, 0.1 - G / KP)


@pytest.fixture
def run_world(trundle):
    def run_world(duration, *content, arguments=()):
        file = trundle.write(world(*content), "test.world")
        return trundle.run(file, "--set", f"world.duration={duration}", *arguments)

    return run_world


def spinner(**torsion):
    return ball("b", SEATED, start(angular=(0, 0, 2)), skin=surface(kp=KP, torsion=torsion))


@pytest.mark.parametrize(
    ("torsion", "patch"),
    [
        ({"patch_radius": 0.02}, 0.02),
        ({"use_patch_radius": "false", "surface_radius": 0.5}, math.sqrt(0.5 * G / KP)),
    ],
)
def test_torsion_stops_a_sphere_on_time(run_world, torsion, patch):
    results = run_world(0.5, GROUND, spinner(coefficient=0.6, **torsion))
    assert results.summary["rest"]["b"] == approx(0.004 * 2 / (TWIST * patch * 0.6 * G), rel=5e-3)


@pytest.mark.parametrize("torsion", [{}, {"surface_radius": 0.1}, {"use_patch_radius": 0}])
def test_a_sphere_without_a_patch_spins_on_and_both_cures_work(run_world, torsion):
    results = run_world(1, GROUND, spinner(**torsion))
    assert results.body("b")["wz"][-1] == 2
    (advice,) = results.summary["warnings"]
    assert "'b' would spin for ever on 'ground_plane'" in advice

    element, value = re.search(r"Add.*<(\w+)>([^<]+)</\1>", advice).groups()
    by_xml = run_world(1, GROUND, spinner(**torsion, **{element: value}))
    by_key = run_world(1, GROUND, spinner(**torsion), arguments=["--set", advice.split()[-1] + "=1"])
    for cured in (by_xml, by_key):
        assert cured.body("b")["wz"][-1] == 0
        assert cured.summary["warnings"] == []


@pytest.mark.parametrize(("speed", "restitution"), [(0.9, 0), (1.1, 0.8)])
def test_nothing_bounces_below_the_threshold(run_world, speed, restitution):
    skin = surface(kp=1e6, bounce={"restitution_coefficient": 0.8, "threshold": 1})
    floor = model("floor", STATIC, link("l", collision(tag("plane"), skin)))
    thrown = ball("b", pose(0, 0, 0.11), start((0, 0, -speed)), skin=skin)
    path = run_world(0.1, tag("gravity", (0, 0, 0)), floor, thrown).body("b")
    assert path["vz"][-1] / speed == approx(restitution, abs=0.015)


def test_a_box_slides_to_rest(run_world):
    part = link("l", inertial(1, ixx=0.01, iyy=0.01, izz=0.01), collision(box(), surface(mu=0.25, kp=KP)))
    results = run_world(0.6, GROUND, model("b", pose(0, 0, 0.1), part, start((1, 0, 0))))
    assert results.body("b")["x"][-1] == approx(1 / (2 * 0.25 * G), rel=5e-3)


def test_negative_friction_rolls_a_ball_down_a_steep_slope(run_world):
    skin = surface(mu=-1, kp=KP)
    slope = model("slope", STATIC, link("l", collision(tag("plane"), surface(mu=-1))))
    path = run_world(0.2, tag("gravity", (200, 0, -G)), slope, ball("b", SEATED, skin=skin)).body("b")
    assert path["vx"][-1] == approx(5 / 7 * 200 * 0.2, rel=2e-3)


def test_a_sprung_slider_swings_through_its_own_base(run_world):
    spring = tag("axis", tag("xyz", (1, 0, 0)), tags("dynamics", spring_stiffness=100, spring_reference=0.05))
    parts = link("base", collision(box())) + link("slider", collision(sphere(), surface(kp=KP)))
    joints = joint("fixed", "world", "base", name="weld") + joint("prismatic", "base", "slider", spring)
    path = run_world(0.5, model("m", parts, joints)).body("m::slider")
    assert path["x"] == approx(0.05 * (1 - np.cos(10 * path["t"])), abs=1e-5)
    assert path["y", "z"] == approx(0, abs=1e-9)


def test_a_link_without_gravity_floats_and_one_without_collision_falls(run_world):
    floating = model("up", pose(0, 0, 1), link("l", tag("gravity", 0), collision(box(), surface(kp=KP))))
    results = run_world(0.2, GROUND, floating, model("down", link("l")))
    assert results.body("up")["z"] == approx(1, abs=1e-12)
    assert results.body("down")["z"][-1] == approx(-G * 0.2**2 / 2)


def test_a_link_without_gravity_floats_whatever_gravity_and_its_mass_are_set_to(run_world):
    floating = model("up", link("l", tag("gravity", 0), collision(sphere(), surface(kp=KP))))
    changes = ["--set", "world.gravity=[1, 2, -3]", "--set", "ball.up.mass=7"]
    assert run_world(0.2, floating, arguments=changes).body("up")["x", "y", "z"] == approx(0, abs=1e-12)


def test_a_lopsided_link_without_gravity_does_not_turn(run_world):
    floating = model("up", link("l", tag("gravity", 0), inertial(1, pose(0.05)), collision(box())))
    assert run_world(0.2, floating).body("up")["vz", "wy"] == approx(0, abs=1e-12)


@pytest.mark.parametrize(("physics", "steps"), [("", 200), (tags("physics", max_step_size=0.004), 50)])
def test_velocity_decay_takes_its_share_in_each_of_gazebos_steps(run_world, physics, steps):
    decay = tags("velocity_decay", linear=0.01, angular=0.005)
    mass = inertial(3, pose(0, 0, 0, 1, 2, 3), ixx=2e-5, iyy=2e-5, izz=2e-5)
    part = link("l", mass, collision(sphere(), surface(kp=KP)), decay)
    path = run_world(0.2, physics, model("b", part, start((2, 0, 0), (0, 3, 0)))).body("b")
    assert path["vx"][-1] == approx(2 * 0.99**steps, rel=1e-5)
    assert path["wy"][-1] == approx(3 * 0.995**steps, rel=1e-5)


def test_a_ball_rests_on_a_scaled_mesh(trundle, run_world):
    corners = "".join(f"vertex {corner} 50\n" for corner in ("-900 -900", "900 -900", "0 900"))
    trundle.write(f"solid\nfacet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\nendsolid\n", "top.stl")
    shelf = model(
        "shelf", STATIC, link("l", collision(tags("mesh", uri="file://top.stl", scale=(0.001,) * 3)))
    )
    results = run_world(0.3, shelf, ball("b", pose(0, 0, 0.15), skin=surface(kp=KP)))
    assert results.body("b")["z"][-1] == approx(0.15 - G / KP, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_converted_world_gives_the_same_bits(trundle, seed):
    random = np.random.default_rng(seed)
    models = []
    for i, shape in enumerate((sphere(), box(), tags("cylinder", radius=0.1, length=0.15))):
        turn, linear, angular, centre = (tuple(row) for row in random.uniform(-1, 1, (4, 3)).tolist())
        mass = inertial(1 + i / 3, pose(*(0.02 * x for x in centre), *turn), ixx=0.01, iyy=0.012, izz=0.014)
        skin = surface(mu=random.uniform(), kp=KP, torsion={"patch_radius": 0.01})
        models.append(
            model(
                f"m {i}",
                pose(0.4 * i, 0, 0.18, *turn),
                link("l", mass, collision(shape, skin)),
                start(linear, angular),
            )
        )
    file = trundle.write(world(GROUND, *models), "test.world")
    short = ("--set", "world.duration=0.3")
    direct, converted = trundle.run(file, *short), trundle.run(trundle("convert", file, *short).stdout)
    assert direct.totals["contacts"].any()
    assert direct.summary["hash"] == converted.summary["hash"]


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.stem)
def test_converting_a_scene_file_changes_nothing(trundle, path):
    text = trundle("convert", path).stdout
    assert tomllib.loads(text) == tomllib.loads(path.read_text())
    assert trundle("convert", trundle.write(text)).stdout == text


def test_the_manuals_ball_stops_when_it_says(trundle):
    page = (ROOT / "docs/gazebo.md").read_text()
    file = trundle.write(re.search(r"```xml\n(.*?)```", page, re.DOTALL)[1], "spin.world")
    rest = trundle.run(file, "--set", "world.duration=1").summary["rest"]["ball"]
    assert rest == approx(0.004 * 10 / (TWIST * 0.01 * G), rel=5e-3)
    assert f"{rest:.2f} s" in page
    assert re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1] in trundle("convert", file).stdout
