"""SDF's links of several collisions, its meshes and height maps, and its impossible inertias."""

import math

import numpy as np
import pytest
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
    obj_box,
    pose,
    sdf,
    sphere,
    start,
    surface,
    tag,
    tags,
    world,
)
from test_terrain import png

G = 9.8
AUTO = tag("inertial", auto="true")


def test_each_collision_of_a_link_has_its_own_friction(trundle):
    feet = [collision(sphere(), pose(0, y), surface(mu=0.4)) for y in (-1, 1)]
    feet.append(collision(sphere(), pose(1), surface(mu=0)))
    sledge = model("m", link("l", pose(0, 0, 0.1), inertial(1, pose(0.5, 0, -0.1)), *feet), start((1, 0, 0)))
    path = trundle.run(trundle.write(world(GROUND, sledge), "test.sdf"), "--set", "world.duration=0.7").body(
        "m"
    )
    # Half of the weight is on the foot without friction.
    assert path["x"][-1] == approx(1 / (2 * 0.2 * G), rel=2e-3)


@pytest.mark.parametrize(
    ("shape", "volume", "height", "axial"),
    [
        (tags("cone", radius=1, length=2), 2 / 3 * math.pi, -0.5, 0.3),
        (tags("capsule", radius=1, length=2), 10 / 3 * math.pi, 0, 0.46),
        (tags("ellipsoid", radii=(1, 2, 3)), 8 * math.pi, 0, 1),
        (tags("mesh", uri="box.OBJ", scale=(1, -2, 3)), 6, 1.5, 5 / 12),
    ],
)
def test_auto_inertia_of_each_shape(trundle, convert, shape, volume, height, axial):
    trundle.write(obj_box((0, 0, 0), (1, 1, 1)), "box.OBJ")
    body = convert(world(model("m", link("l", AUTO, collision(shape)))))["body"]["m"]
    assert body["mass"] == approx(1000 * volume)
    assert body.get("centre_of_mass", [0, 0, 0])[2] == approx(height)
    assert np.ravel(body["inertia"])[-1] / body["mass"] == approx(axial)


@pytest.mark.parametrize(
    ("moments", "shapes", "expected"),
    [
        ((0, 0, 0), collision(box(1, 2, 3)), [13, 10, 5]),
        ((1, 1, -1), collision(box(1, 2, 3)), [13, 10, 5]),
        ((2, 2, 0), collision(box()), [2.0002, 2.0002, 0.0002]),
        ((0, 0, 2), collision(box()), [0.0002, 0.0002, 2.0002]),
        ((1, 1, 30), collision(box()), [1, 1, 30]),
        ((0, 0, 0), "", 0.4 * 12 * 0.01**2),
    ],
)
def test_an_impossible_inertia_is_replaced(convert, moments, shapes, expected):
    mass = inertial(12, **dict(zip(("ixx", "iyy", "izz"), moments, strict=True)))
    body = convert(world(model("m", link("l", mass, shapes), start(angular=(1, 0, 0)))))["body"]["m"]
    assert body["inertia"] == approx(expected)


@pytest.mark.parametrize(("centred", "height"), [(False, -4), (True, 1)])
def test_a_lone_submesh_is_scaled_centred_and_stood_on_the_ground(trundle, centred, height):
    trundle.write(obj_box((-1, -1, -9), (1, 1, 9)) + obj_box((-1, -1, 2), (1, 1, 3), "lid"), "two.obj")
    mesh = tag(
        "mesh",
        tag("uri", "two.obj"),
        tag("scale", (1, 1, 2)),
        tag("submesh", tag("name", "lid"), tag("center", centred)),
    )
    text = sdf(
        model(
            "m",
            pose(0, 0, -20),
            link(
                "l",
                inertial(1, pose(0, 0, 1 - height)),
                collision(mesh),
                collision(sphere(1e-3), pose(0, 0, 9)),
            ),
        )
    )
    path = trundle.run(trundle.write(text, "test.sdf"), "--set", "world.duration=0.1").body("m")
    assert path["z"] == approx(height, abs=1e-6)


@pytest.mark.parametrize("folder", ["crate", "renamed"])
def test_a_models_mesh_is_found_from_inside_its_folder(trundle, convert, folder):
    (trundle.folder / folder / "meshes").mkdir(parents=True)
    trundle.write(obj_box((0, 0, 0), (1, 1, 1)), f"{folder}/meshes/box.obj")
    crate = model("crate", link("l", collision(tags("mesh", filename="model://crate/meshes/box.obj"))))
    file = convert(tag("gazebo", crate, version="1.2"), f"{folder}/model.sdf")["body"]["crate"]["file"]
    assert (trundle.folder / folder / "meshes/box.obj").samefile(file)


def test_an_arm_passes_through_the_open_mesh_of_its_own_base(trundle):
    trundle.write("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n", "sheet.obj")
    links = link("base", collision(tags("mesh", uri="sheet.obj"))) + link(
        "l", pose(0, 0, 0.2), collision(sphere())
    )
    text = world(model("m", links, joint("fixed", "world", "base")))
    path = trundle.run(trundle.write(text, "test.sdf"), "--set", "world.duration=0.5").body("m::l")
    assert path["z"][-1] == approx(0.2 - G / 8)


def test_a_height_map_is_as_high_as_its_brightest_pixel_and_lies_like_a_map(trundle, convert):
    (trundle.folder / "hill.png").write_bytes(png(np.array([[100] * 3, [50] * 3, [0] * 3]), 8))
    hill = model(
        "hill",
        STATIC,
        link("l", collision(tags("heightmap", uri="hill.png", size=(20, 40, 4), pos=(0, 0, -3)))),
    )
    assert list(convert(sdf(hill))["surface"]) == ["hill"]
    text = world(hill, ball("b", pose(0, 10, 0.11)))
    path = trundle.run(trundle.write(text, "test.sdf"), "--set", "world.duration=0.5").body("b")
    assert path["z"][-1] == approx(path["y"][-1] / 10 - 1 + 0.1 * math.hypot(1, 0.1), abs=1e-4)
    assert path["y"][-1] < 9.95
