"""URDF: what it becomes, how it moves, and what is refused."""

import math
import re
import shlex

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from sdf_text import include, obj_box, pose, tag, tags, world

G = 9.8
BALL = '<sphere radius="0.1"/>'


def robot(*content):
    """Each part of the content has a line of its own, from line 2 on."""
    return tag("robot", "\n" + "\n".join(content), name="r")


def origin(*xyz, rpy=(0, 0, 0)):
    return tag("origin", xyz=" ".join(map(str, xyz)), rpy=" ".join(map(str, rpy)))


def link(name, mass=None, shape=None, centre=(0, 0, 0), moment=0.001):
    inertia = tag("inertia", ixx=moment, iyy=moment, izz=moment)
    inertial = "" if mass is None else tag("inertial", origin(*centre), tag("mass", value=mass), inertia)
    return tag("link", inertial, tag("collision", tag("geometry", shape)) if shape else "", name=name)


def joint(kind, parent, child, *content):
    """It has its child's name, as is usual."""
    return tag("joint", tag("parent", link=parent), tag("child", link=child), *content, name=child, type=kind)


def gazebo(reference, **settings):
    return tag("gazebo", *(tag(key, value) for key, value in settings.items()), reference=reference)


def test_the_manuals_rover_drives_its_circle(trundle):
    page = (ROOT / "docs/gazebo.md").read_text()
    file = trundle.write(re.search(r"```xml\n(<robot.*?)```", page, re.DOTALL)[1], "rover.urdf")
    flags = shlex.split(re.search(r"trundle run rover.urdf (.*)", page)[1])
    results = trundle.run(file, *flags, "--set", "world.duration=2")
    assert results.summary["warnings"] == []
    assert results.body("rover::base")["wz"][-1] == approx(0.1 * (4 - 2) / 0.4, rel=2e-3)
    assert (
        trundle.run(trundle("convert", file, *flags, "--set", "world.duration=2").stdout).summary["hash"]
        == results.summary["hash"]
    )


def test_an_arm_on_the_world_swings_from_its_nearest_limit(trundle):
    hinge = joint(
        "revolute", "world", "bob", origin(0, 0, 1, rpy=(-1.02, 0, 0)), tag("limit", lower=1, upper=2)
    )
    file = trundle.write(robot(link("world"), link("bob", 1, centre=(0, 0, -0.5)), hinge), "arm.urdf")
    rows = trundle.run(file, "--set", "world.duration=1").table("joints")
    assert rows["position"] == approx(1.02 - 0.02 * np.cos(math.sqrt(0.5 * G / 0.251) * rows["t"]), abs=2e-5)


def test_origins_add_up_from_the_root(convert):
    first = joint("floating", "a", "b", origin(1, 0, 1, rpy=(0, 0, math.pi / 2)))
    second = joint("prismatic", "b", "c", origin(2, 0, 0), tag("limit", upper=1), tag("dynamics", friction=3))
    scene = convert(robot(link("c", 1, BALL), second, link("b", 1), link("a", 1), first))
    assert scene["ball"]["r::c"]["position"] == approx([1, 2, 1])
    ((name, table),) = scene["joint"].items()
    assert (name, table["type"], table["limits"], table["friction"]) == ("r::c", "slider", [0, 1], 3)
    assert table["axis"] == approx([0, 1, 0])


def test_fixed_joints_merge_their_links(convert):
    links = link("foot"), link("a", 1, BALL), link("b", 3, BALL), link("mark"), link("wheel", 1)
    joints = (
        joint("fixed", "a", "b", origin(4, 0, 0), tag("axis", xyz="0 0 0")),
        joint("fixed", "foot", "a", origin(0, 0, 1)),
        joint("fixed", "b", "mark"),
        joint("continuous", "mark", "wheel"),
    )
    scene = convert(robot(*links, *joints, gazebo("b", mu1=0.25, mu2=0.25)))
    assert list(scene["body"]) == ["r::foot", "r::wheel"]
    assert [table["between"] for table in scene["joint"].values()] == [["r::foot", "r::wheel"]]
    body = scene["body"]["r::foot"]
    assert (body["mass"], body["centre_of_mass"]) == (4, [3, 0, 1])
    assert body["inertia"] == approx([0.002, 12.002, 12.002])
    assert [scene["contact"][part["material"]]["ground_plane"]["friction"] for part in body["parts"]] == [
        1,
        0.25,
    ]


@pytest.mark.parametrize("keeper", ["preserveFixedJoint", "disableFixedJointLumping"])
def test_a_fixed_joint_can_be_kept(convert, keeper):
    scene = convert(
        robot(link("a", 1), link("b", 1), joint("fixed", "a", "b"), gazebo("b", **{keeper: "true"}))
    )
    assert scene["joint"]["r::b"]["type"] == "fixed"


def test_a_massless_link_between_two_joints_gets_a_token_mass(convert):
    joints = joint("continuous", "a", "b"), joint("continuous", "b", "c")
    assert convert(robot(link("a", 5), link("b"), link("c", 2), *joints))["body"]["r::b"]["mass"] == 0.002


def test_extensions_reach_links_collisions_and_joints(convert):
    torsion = tag("surface", tag("friction", tags("torsional", patch_radius=0.5)))
    scene = convert(
        robot(
            link("b", 1, BALL),
            joint("continuous", "world", "b", origin(0, 0, 1)),
            tag(
                "gazebo",
                '<mu1 value="0.5"/><mu2>0.5</mu2><material>Gazebo/Red</material><sensor/>',
                reference="b",
            ),
            gazebo(
                "b", kp=1e4, collision=torsion, turnGravityOff="true", springStiffness=2, springReference=3
            ),
        )
    )
    contact, hinge = scene["contact"]["r"]["ground_plane"], scene["joint"]["r::b"]
    assert [contact[key] for key in ("friction", "stiffness", "patch_radius")] == approx([0.5, 1e4, 0.5])
    assert (hinge["stiffness"], hinge["rest"], list(scene["force"])) == (2, 3, ["r_weightless"])


@pytest.mark.parametrize(
    ("mesh", "file"),
    [
        ("bot/meshes/box.obj", "bot/urdf/r.urdf"),
        ("bot/meshes/box.obj", "r.urdf"),
        ("bot/meshes/box.obj", "other/deep/down/r.urdf"),
        ("bot-main/meshes/box.obj", "bot-main/urdf/r.urdf"),
        ("install/share/bot/meshes/box.obj", "r.urdf"),
    ],
)
def test_a_package_is_sought_beside_and_above_the_file(trundle, convert, monkeypatch, mesh, file):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(trundle.folder / "install"))
    for path in (mesh, file):
        (trundle.folder / path).parent.mkdir(parents=True, exist_ok=True)
    trundle.write(obj_box((0, 0, -1), (1, 1, 1)), mesh)
    body = convert(
        robot(link("l", 1, '<mesh filename="package://bot/meshes/box.obj" scale="1 1 2"/>')), file
    )["body"]["r"]
    assert (trundle.folder / mesh).samefile(body["file"])
    assert body["position"] == [0, 0, 2]


def test_a_world_includes_a_robot_twice(trundle, convert):
    trundle.write(robot(link("l", 1, BALL)), "r.urdf")
    balls = convert(world(include("r.urdf"), include("r.urdf", tag("name", "twin"), pose(3))))["ball"]
    assert {name: table["position"][0] for name, table in balls.items()} == {"r": 0, "twin": 3}


A, B = link("a", 1), link("b", 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (robot(), "r.urdf:1: <robot>: needs a <link>"),
        (robot(A, "<xacro:wheel/>"), "r.urdf:3: <xacro:wheel>: this is a xacro template"),
        (robot(link("a", "${m}")), "expand it with 'xacro r.urdf > robot.urdf'"),
        (robot(A, A), "r.urdf:3: <link>: there is already a link named 'a'"),
        (robot(A, B), "neither 'a' nor 'b' has a parent"),
        (
            robot(link("base"), B, joint("fixed", "bsae", "b")),
            "r.urdf:4: <parent>: there is no link 'bsae'; did",
        ),
        (robot(A, B, joint("fixed", "a", "b"), joint("fixed", "a", "b")), "already the child"),
        (robot(A, B, joint("fixed", "a", "b"), joint("fixed", "b", "a")), "cycle"),
        (robot(A, B, joint("fixed", "a", "b", origin(1, 2))), "r.urdf:4: <origin>: must have 3 numbers"),
        (
            robot(A, B, joint("revolute", "a", "b", "\n", tag("axis", xyz="0 0 0"))),
            "r.urdf:5: <axis>: an axis",
        ),
        (robot(link("a", "1,5")), "r.urdf:2: <mass>: '1,5' is not a finite number"),
        (robot(link("a", 1, "<box/>")), "<box>: needs the attribute 'size'"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_are_refused_even_when_skipping(trundle, refused, text, words):
    refused(trundle.write(text, "r.urdf"), words, arguments=["--skip-unsupported"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (robot(A, B, joint("planar", "a", "b")), "r.urdf:4: skipped 'r': the <joint> 'b' of type 'planar'"),
        (robot(A, B, joint("continuous", "a", "b", tag("mimic", joint="c"))), "r.urdf:4: skipped a <mimic>"),
        (robot(link("a", None, BALL)), "r.urdf:2: skipped 'r': a moving link needs an <inertial>"),
        (
            robot(link("a", 1, '<mesh filename="package://p/a.stl"/>')),
            "no 'p/a.stl' beside or above the file",
        ),
        (robot(link("a", 1, '<cone radius="1"/>')), "<cone>, which is unknown in <geometry>"),
        (robot(A, B, joint("fixed", "a", "b", tag("origin", xzy="1 0 0"))), "did you mean 'xyz'?"),
        (robot(A, B, joint("fixed", "a", "b", tags("origin", xyz=(1, 0, 0)))), 'write <origin xyz="1 0 0"/>'),
        (robot(A, gazebo("a", friction=1)), "r.urdf:3: skipped <friction>, which is unknown in <link>"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_is_unsupported_is_refused_or_skipped(trundle, refused, text, words):
    file = trundle.write(text, "r.urdf")
    refused(file, "--skip-unsupported")
    assert words in trundle.check(file, "--skip-unsupported")
