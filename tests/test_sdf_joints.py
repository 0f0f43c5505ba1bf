"""SDF's joints and drives: what they become, and how they move."""

import math

import numpy as np
import pytest
from pytest import approx
from sdf_text import (
    axis,
    ball,
    box,
    collision,
    include,
    inertial,
    joint,
    link,
    model,
    pose,
    sdf,
    sphere,
    tag,
    world,
)

G = 9.8
QUARTER = math.pi / 2


def bead(name, *place):
    return link(name, pose(*place), collision(sphere()))


@pytest.fixture
def joint_of(convert):
    """The table of a joint that holds a ball to the world."""
    return lambda kind, *content: convert(world(ball("m", joint(kind, "world", "link", *content))))["joint"][
        "m::joint"
    ]


@pytest.mark.parametrize(
    ("version", "written", "expected"),
    [
        ("1.3", tag("xyz", (2, 0, 0)), [1, 0, 0]),
        ("1.4", tag("xyz", (2, 0, 0)), [1, 0, 0]),
        ("1.6", tag("xyz", (2, 0, 0)), [0, 1, 0]),
        ("1.6", tag("xyz", (2, 0, 0)) + tag("use_parent_model_frame", 1), [1, 0, 0]),
        ("1.12", tag("xyz", (2, 0, 0), expressed_in="__model__"), [1, 0, 0]),
    ],
)
def test_an_axis_is_in_the_frame_of_its_version_and_an_anchor_in_the_childs(
    convert, version, written, expected
):
    hinge = joint("revolute", "world", "l", pose(2), tag("axis", written))
    table = convert(world(model("m", bead("l", 1, 0, 0, 0, 0, QUARTER), hinge), version=version))["joint"][
        "m::joint"
    ]
    assert (table["type"], table["between"]) == ("hinge", ["world", "m"])
    assert table["axis"] == approx(expected)
    assert table["anchor"] == approx([1, 2, 0])


def test_the_first_sdf_has_its_values_in_attributes(convert):
    old = """<gazebo version="1.0"><world name="w"><physics type="ode"><gravity xyz="0 0 -2"/></physics>
      <model name="m" static="false"><origin pose="1 0 0 0 0 0"/><link name="l"><origin pose="0 0 3 0 0 0"/>
      <inertial mass="5"><inertia ixx="2" iyy="2" izz="2"/></inertial>
      <collision name="c"><geometry><sphere radius="0.1"/></geometry></collision></link>
      <joint name="joint" type="revolute"><parent link="world"/><child link="l"/>
      <axis xyz="0 1 0"><limit lower="-1" upper="2"/></axis></joint></model></world></gazebo>"""
    part = link("l", pose(0, 0, 3), inertial(5, ixx=2, iyy=2, izz=2), collision(sphere()))
    hinge = joint("revolute", "world", "l", axis(0, 1, 0, limit=(-1, 2)))
    assert convert(old) == convert(world(tag("gravity", (0, 0, -2)), model("m", pose(1), part, hinge)))


@pytest.mark.parametrize(
    ("kind", "limit", "expected"),
    [
        ("revolute", (-1e16, 1e16), None),
        ("revolute", ("-1.79769313486232e+308", "1.79769e+308"), None),
        ("prismatic", ("-inf", 2), [-math.inf, 2]),
        ("revolute", (-1, "INF"), [-1, math.inf]),
        ("revolute", (1, 1), [1, 1]),
        ("continuous", (0, 0), None),
    ],
)
def test_limits(joint_of, kind, limit, expected):
    assert joint_of(kind, axis(1, 0, 0, limit=limit)).get("limits") == expected


def test_limits_of_zero_fix_a_link(convert):
    locked = axis(0, 0, 1, limit=(0, 0))
    post = ball("post", joint("revolute", "world", "link", locked))
    scene = convert(world(post, model("m", bead("a"), bead("b"), joint("prismatic", "a", "b", locked))))
    assert list(scene["surface"]) == ["post"]
    assert {name: table["type"] for name, table in scene["joint"].items()} == {"m::joint": "fixed"}


def test_a_start_outside_the_limits_moves_all_that_hangs_on_the_joint(convert):
    shoulder = joint("revolute", "world", "a", pose(-1), axis(0, 0, 1, limit=(QUARTER, 3)), name="shoulder")
    slide = joint("prismatic", "a", "b", axis(1, 0, 0, limit=(-2, -0.5)), name="slide")
    scene = convert(world(model("m", bead("a", 1), bead("b", 3), slide, shoulder)))
    assert scene["ball"]["m::a"]["position"] == approx([0, 1, 0])
    assert scene["ball"]["m::b"]["position"] == approx([0, 2.5, 0])
    assert scene["joint"]["m::slide"]["axis"] == approx([0, 1, 0])
    assert [table["position"] for table in scene["joint"].values()] == [-0.5, QUARTER]


def test_a_joint_whose_child_is_the_world_moves_its_parent_the_other_way(convert):
    slide = joint("prismatic", "link", "world", tag("axis", tag("initial_position", 2)))
    assert convert(world(ball("m", slide)))["ball"]["m"]["position"] == [0, 0, -2]


@pytest.mark.parametrize(
    ("kind", "limit", "saved", "position"),
    [
        ("prismatic", None, pose(1, 0, 0.2), 0.2),
        ("revolute", None, pose(math.cos(1), math.sin(1), 0, 0, 0, 1), 1),
        ("revolute", (0, 5), pose(math.cos(4), math.sin(4), 0, 0, 0, 4), 4),
    ],
)
def test_a_saved_state_gives_the_joints_position(convert, kind, limit, saved, position):
    held = model("m", bead("l", 1), joint(kind, "world", "l", pose(-1), axis(0, 0, 1, limit=limit)))
    table = convert(world(held, tag("state", model("m", link("l", saved)))))["joint"]["m::joint"]
    assert table["position"] == approx(position)
    assert table["anchor"][:2] == approx([0, 0])


def test_joints_reach_into_and_out_of_models(trundle, convert):
    trundle.write(sdf(model("old", bead("l"), bead("k", 1), joint("ball", "old::l", "old::k"))), "part.sdf")
    inner = model("in", pose(0, 4), bead("a"), joint("ball", "a", "base", name="up"))
    down = joint("ball", "m::base", "new::l", name="down") + joint("ball", "a", "k", name="bare")
    scene = convert(
        world(model("m", bead("base", 0, 0, 7), inner, include("part.sdf", tag("name", "new")), down))
    )
    assert {name: table["between"] for name, table in scene["joint"].items()} == {
        "m::in::up": ["m::in", "m::base"],
        "m::new::joint": ["m::new::l", "m::new::k"],
        "m::down": ["m::base", "m::new::l"],
        "m::bare": ["m::in", "m::new::k"],
    }
    assert scene["joint"]["m::in::up"]["anchor"] == approx([0, 0, 7])
    assert {table["group"] for table in scene["ball"].values()} == {"m::base"}


@pytest.mark.parametrize("collisions", [1, 2])
def test_a_self_colliding_chain_passes_only_through_its_neighbours(trundle, convert, collisions):
    base = link("base", *(collision(box()) for _ in range(collisions)))
    joints = [joint("ball", *ends, name=ends[1]) for ends in (("base", "a"), ("a", "b"))]
    chain = model(
        "m",
        tag("self_collide", 1),
        base,
        bead("a", 0.05),
        bead("b", 0.2),
        joint("fixed", "world", "base"),
        *joints,
    )
    assert "group" not in convert(world(chain))["ball"]["m::b"]
    assert "overlaps" not in trundle.check(trundle.write(world(chain), "test.sdf"))


def test_a_lone_pendulum_that_hangs_below_the_ground_gets_none(convert):
    scene = convert(sdf(model("m", bead("l", 0, 0, -1), joint("ball", "world", "l", pose(0, 0, 1)))))
    assert "surface" not in scene
    assert scene["ball"]["m"]["position"] == [0, 0, -1]


def test_a_lone_model_is_lifted_with_its_joints(convert):
    scene = convert(sdf(model("m", bead("a"), bead("b", 0, 0, 1), joint("ball", "a", "b"))))
    assert scene["joint"]["m::joint"]["anchor"] == approx([0, 0, 1.1])


@pytest.mark.parametrize("kind", ["universal", "revolute2"])
def test_two_axes_with_one_law_are_one_joint(joint_of, kind):
    table = joint_of(
        kind, axis(1, 0, 0, damping=2), axis(0, 1, 0, element="axis2", limit=(0.25, 1), damping=2)
    )
    assert (table["type"], table["damping"]) == ("universal", 2)
    assert (table["axis"], table["second_axis"], table["second_limits"]) == ([1, 0, 0], [0, 1, 0], [0, 0.75])


def run_joints(trundle, duration, *content):
    file = trundle.write(world(*content), "test.sdf")
    return trundle.run(file, "--set", f"world.duration={duration}").table("joints")


def test_a_sprung_and_damped_hinge_swings_to_its_reference(trundle):
    spring = axis(0, 1, 0, spring_stiffness=4, spring_reference=0.3, damping=0.4)
    rows = run_joints(trundle, 3, model("m", link("l"), joint("revolute", "world", "l", spring)))
    rate, t = math.sqrt(4 - 0.2**2), rows["t"]
    swing = np.exp(-0.2 * t) * (np.cos(rate * t) + 0.2 / rate * np.sin(rate * t))
    assert rows["position"] == approx(0.3 * (1 - swing), abs=2e-4)


def test_a_slider_falls_against_its_friction_to_its_limit(trundle):
    slide = joint("prismatic", "world", "link", axis(0, 0, -1, limit=(0, 1), friction=1.8))
    rows = run_joints(trundle, 1, ball("m", slide))
    assert rows["position"] == approx(np.minimum(4 * rows["t"] ** 2, 1), abs=1e-3)


def test_each_axis_of_a_universal_keeps_its_own_spring(trundle):
    axes = axis(1, 0, 0, damping=1) + axis(0, 1, 0, element="axis2", spring_stiffness=4, spring_reference=0.3)
    rows = run_joints(trundle, 2, model("m", link("l"), joint("universal", "world", "l", axes)))
    first, second = rows.named("m::joint"), rows.named("m::joint::axis2")
    assert first["position"] == approx(0, abs=1e-9)
    assert second["position"] == approx(0.3 * (1 - np.cos(2 * second["t"])), abs=2e-4)


WHEELS = {"left_front": (1, 1), "left_rear": (-1, 1), "right_front": (1, -1), "right_rear": (-1, -1)}
REAR = tag("left_joint", "left_rear") + tag("right_joint", "right_rear")


def wagon(*content):
    wheels = [
        link(name, pose(x, y, 0.1), inertial(1, iyy=0.004), collision(sphere()))
        for name, (x, y) in WHEELS.items()
    ]
    hinges = [joint("revolute", "body", name, axis(0, 1, 0), name=name) for name in WHEELS]
    return model("m", link("body", pose(0, 0, 0.1), inertial(6)), *wheels, *hinges, *content)


@pytest.mark.parametrize(
    ("filename", "content", "driven", "effort"),
    [
        ("libDiffDrivePlugin.so", REAR + tag("torque", 7), 2, 7),
        ("gz-sim-diff-drive-system", REAR + REAR.replace("rear", "front"), 4, None),
        ("libgazebo_ros_diff_drive.so", REAR + tag("max_wheel_torque", 3), 2, 3),
        (
            "libgazebo_ros_diff_drive.so",
            REAR.replace("_joint", "Joint") + tag("publishWheelJointState", 1),
            2,
            5,
        ),
        ("libgazebo_ros_skid_steer_drive.so", tag("leftRearJoint", "left_rear") + tag("torque", 2), 1, 2),
        ("libSkidSteerDrivePlugin.so", "", 4, None),
    ],
)
def test_a_drive_becomes_motors(convert, filename, content, driven, effort):
    joints = convert(world(wagon(tag("plugin", content, filename=filename))))["joint"]
    motors = [table["motor"] for table in joints.values() if "motor" in table]
    assert motors == driven * [{"speed": 0} | ({"max_effort": effort} if effort else {})]


def test_a_driven_wagon_gains_speed_as_its_torque_allows(trundle):
    drive = tag("plugin", REAR, tag("torque", 0.2), filename="libDiffDrivePlugin.so")
    speeds = [
        word for side in ("left", "right") for word in ("--set", f'joint."m::{side}_rear".motor.speed=3')
    ]
    path = trundle.run(
        trundle.write(sdf(wagon(drive)), "m.sdf"), "--set", "world.duration=1.5", *speeds
    ).body("m::body")
    assert path["vx"] == approx(np.minimum(2 * 0.2 / 0.1 / (10 + 4 * 0.4) * path["t"], 0.3), abs=1e-3)
