"""What an SDF file becomes, as `trundle convert` prints it."""

import math
import tomllib

import numpy as np
import pytest
from pytest import approx
from sdf_text import (
    GROUND,
    STATIC,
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
    start,
    surface,
    tag,
    tags,
    world,
)

QUARTER = math.pi / 2


def matrix_of(table):
    w, *v = table.get("rotation", [1, 0, 0, 0])
    skew = np.cross(np.eye(3), v)
    return np.eye(3) + 2 * w * skew + 2 * skew @ skew


def roll_pitch_yaw(*angles):
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    return (
        np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
        @ [[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]
        @ [[1, 0, 0], [0, cx, -sx], [0, sx, cx]]
    )


def test_a_lone_model_gets_gazebos_defaults_and_a_ground(convert):
    scene = convert(sdf(model("m", link("l", collision(sphere())))))
    assert scene["world"] == {"duration": 10, "gravity": [0, 0, -9.8]}
    assert scene["ball"]["m"] == {
        "radius": 0.1,
        "material": "m",
        "mass": 1,
        "inertia": 1,
        "position": [0, 0, 0.1],
    }
    assert scene["contact"]["m"]["ground_plane"] == {
        "normal": "linear",
        "stiffness": 5e11,
        "softened_stiffness": 1e7,
        "separate_twisting": True,
        "restitution": 0,
        "friction": 1,
        "twisting_friction": 0,
    }


@pytest.mark.parametrize(
    ("shape", "placed", "height"),
    [
        (box(1, 2, 3), pose(), 1.5),
        (box(1, 2, 3), pose(0, 0, -4, 0.3), math.sin(0.3) + 1.5 * math.cos(0.3)),
        (tags("cylinder", radius=1, length=4), pose(0, 0, 0, 0, 0.3, 1), math.sin(0.3) + 2 * math.cos(0.3)),
        (box(1, 2, 3), pose(0, 0, 7), 7),
        (tags("capsule", radius=1, length=4), pose(0, 0, 0, 0.3), 1 + 2 * math.cos(0.3)),
        (tags("cone", radius=1, length=4), pose(0, 0, 0, math.pi - 0.3), 2 * math.cos(0.3)),
        (
            tags("ellipsoid", radii=(1, 2, 3)),
            pose(0, 0, 0, 0.3),
            math.hypot(2 * math.sin(0.3), 3 * math.cos(0.3)),
        ),
    ],
)
def test_a_lone_model_is_lifted_out_of_the_added_ground(convert, shape, placed, height):
    scene = convert(sdf(model("m", placed, link("l", collision(shape)))))
    assert scene["body"]["m"]["position"] == approx([0, 0, height])
    assert scene["surface"]["ground_plane"]["position"] == [0, 0, 0]


def test_a_lone_model_is_lifted_whole_and_only_for_its_moving_links(convert):
    post = link("post", pose(1, 0, -5), tag("kinematic", 1), collision(box()))
    scene = convert(
        sdf(model("m", post, link("l", pose(0, 0, -1), tag("self_collide", 1), collision(sphere()))))
    )
    assert scene["ball"]["m::l"]["position"] == approx([0, 0, 0.1])
    assert scene["surface"]["m::post"]["position"] == approx([1, 0, -3.9])


def test_a_lone_model_with_a_plane_of_its_own_stays(convert):
    floor = model("floor", STATIC, pose(0, 0, -2), link("l", collision(tag("plane"))))
    assert convert(sdf(ball("b"), floor))["ball"]["b"]["position"] == [0, 0, 0]


def test_a_model_that_starts_deep_in_a_worlds_ground_is_lifted_whole(convert):
    two = model("two", link("a", pose(0, 0, 1), collision(sphere())), link("b", collision(sphere())))
    balls = convert(world(GROUND, two, ball("seated", pose(1, 0, 0.09))))["ball"]
    assert [table["position"][2] for table in balls.values()] == approx([1.1, 0.1, 0.09])


def test_gravity_comes_from_the_world_or_else_the_default_physics(convert):
    profiles = tags("physics", gravity=(1, 0, 0)) + tag("physics", tag("gravity", (2, 0, 0)), default=1)
    assert convert(world(profiles, version="1.5"))["world"]["gravity"] == [2, 0, 0]
    assert convert(world(profiles, tag("gravity", (3, 0, 0))))["world"]["gravity"] == [3, 0, 0]


@pytest.mark.parametrize("seed", range(5))
def test_poses_and_inertia_compose_like_matrices(convert, seed):
    outer, inner, own, shape, mass = (
        tuple(row) for row in np.random.default_rng(seed).uniform(-3, 3, (5, 6)).tolist()
    )
    part = link(
        "l",
        pose(*own),
        inertial(2, pose(*mass), ixx=3, iyy=4, izz=5, ixy=0.5),
        collision(box(), pose(*shape)),
    )
    linear, angular = (1, 2, 3), (0.4, 0.5, 0.6)
    nested = model("a", pose(*outer), model("b", pose(*inner), part, start(linear, angular)))
    body = convert(world(nested))["body"]["a::b"]

    def composed(*poses):
        position, turn = np.zeros(3), np.eye(3)
        for each in poses:
            position, turn = position + turn @ each[:3], turn @ roll_pitch_yaw(*each[3:])
        return position, turn

    position, turn = composed(outer, inner, own, shape)
    centre, axes = composed(outer, inner, own, mass)
    assert body["position"] == approx(position)
    assert matrix_of(body) == approx(turn)
    assert position + turn @ body["centre_of_mass"] == approx(centre)
    assert turn @ body["inertia"] @ turn.T == approx(axes @ [[3, 0.5, 0], [0.5, 4, 0], [0, 0, 5]] @ axes.T)
    assert body["velocity"] + np.cross(body["spin"], centre - position) == approx(linear)


@pytest.mark.parametrize(
    "written",
    [
        pose(1, 2, 3, 0, 0, 90, degrees="true"),
        tag("pose", (1, 2, 3, 0, 0, 2, 2), rotation_format="quat_xyzw"),
        f"<pose>\n +1\t2. <!-- high --> 3e0\r\n-0 .0 <![CDATA[{QUARTER}]]></pose>",
    ],
)
def test_every_spelling_of_a_pose(convert, written):
    table = convert(world(ball("b", written)))["ball"]["b"]
    assert table["position"] == [1, 2, 3]
    assert matrix_of(table) == approx(roll_pitch_yaw(0, 0, QUARTER))


def test_poses_relative_to_frames_links_joints_and_other_models(convert):
    first = model(
        "a",
        pose(0, 0, 1, relative_to="mark"),
        link("tip", pose(1, relative_to="offset"), collision(sphere(), pose(0, 0, 7, relative_to="base"))),
        tag("frame", pose(0, 2), name="offset", attached_to="weld"),
        joint("fixed", "world", "base", pose(0, 0, 3), name="weld"),
        link("base", pose(4)),
    )
    mark = tag("frame", pose(10, 0, 0, 0, 0, QUARTER), name="mark")
    balls = convert(world(ball("b", pose(relative_to="a::tip")), first, mark))["ball"]
    assert balls["b"]["position"] == approx([8, 5, 4])
    assert balls["a::tip"]["position"] == approx([10, 4, 8])


def test_the_centre_of_mass_may_be_relative_to_a_frame(convert):
    part = link("l", pose(1), inertial(1, pose(1.05, relative_to="__model__")), collision(sphere()))
    assert convert(world(model("m", part)))["ball"]["m"]["centre_of_mass"] == approx([0.05, 0, 0])


def test_includes_are_found_renamed_placed_and_merged(trundle, convert, monkeypatch):
    folder = trundle.folder / "library" / "pebble"
    folder.mkdir(parents=True)
    choices = tag("sdf", "new.sdf", version="1.10") + tag("sdf", "old.sdf", version="1.9")
    (folder / "model.config").write_text(tag("model", choices))
    (folder / "new.sdf").write_text(sdf(ball("pebble", pose(9), tag("frame", pose(0, 0, -0.1), name="foot"))))
    monkeypatch.setenv("GAZEBO_MODEL_PATH", f"/nowhere:{folder.parent}")
    scene = convert(
        world(
            include("model://pebble"),
            include("model://pebble/", tag("name", "stood"), pose(1), tag("placement_frame", "foot")),
            include("library/pebble/new.sdf", tag("name", "still"), STATIC),
            model("host", pose(0, 5), include("https://fuel.example/1.0/me/models/pebble/2", merge="true")),
            include("model://sun"),
        )
    )
    assert {name: table["position"] for name, table in scene["ball"].items()} == {
        "pebble": [9, 0, 0],
        "stood": [1, 0, 0.1],
        "host": [9, 5, 0],
    }
    assert list(scene["surface"]) == ["still"]


def test_the_nearest_ground_plane_wins_and_the_built_in_one_is_last(trundle, convert, monkeypatch):
    monkeypatch.setenv("HOME", str(trundle.folder / "home"))
    variables = ("IGN_GAZEBO_RESOURCE_PATH", "GZ_SIM_RESOURCE_PATH", "GAZEBO_MODEL_PATH")
    for variable in variables:
        monkeypatch.setenv(variable, str(trundle.folder / variable))
    text = world(GROUND, ball("b", skin=surface(mu=-1)))
    assert convert(text)["contact"]["b"]["ground_plane"]["friction"] == 100
    for mu, place in enumerate((*variables, "home/.gazebo/models", ".")):
        (trundle.folder / place / "ground_plane").mkdir(parents=True)
        own = model("ground_plane", STATIC, link("l", collision(tag("plane"), surface(mu=mu))))
        trundle.write(sdf(own), f"{place}/ground_plane/model.sdf")
        assert convert(text)["contact"]["b"]["ground_plane"]["friction"] == mu


def test_the_plugin_overrides_what_it_names_of_a_saved_velocity(convert):
    state = tag("state", model("b", link("link", tag("velocity", (1, 2, 3, 4, 5, 6)))))
    plugin = tag("plugin", tag("linear", (7, 0, 0)), filename="libInitialVelocityPlugin.so")
    table = convert(world(ball("b", plugin), state))["ball"]["b"]
    assert (table["velocity"], table["spin"]) == ([7, 0, 0], [4, 5, 6])


@pytest.mark.parametrize(
    ("ending", "velocity"),
    [
        ("", tag("velocity", (1, 0, 0, 0, 0, math.pi))),
        ("_state", tag("linear_velocity", (1, 0, 0)) + tag("angular_velocity", (0, 0, 180), degrees="true")),
    ],
)
def test_a_saved_state_overrides_poses_and_velocities(convert, ending, velocity):
    saved_link = tag(f"link{ending}", pose(3, 4, 5), velocity, name="link")
    state = tag(
        "state",
        tag(f"model{ending}", pose(9), saved_link, name="a"),
        tag(f"model{ending}", pose(7), name="b"),
    )
    balls = convert(world(ball("a", pose(1)), ball("b", pose(2)), state))["ball"]
    assert (balls["a"]["position"], balls["a"]["velocity"]) == ([3, 4, 5], [1, 0, 0])
    assert balls["a"]["spin"] == approx([0, 0, math.pi])
    assert balls["b"]["position"] == [7, 0, 0]


def test_auto_inertia_sums_the_collisions(convert):
    left = collision(sphere(), pose(-1), name="left")
    right = collision(sphere(), pose(1), tag("density", 3000), name="right")
    brick = link("l", tag("inertial", tag("mass", 12), auto="true"), collision(box(1, 2, 3)))
    drum = link(
        "l", tag("inertial", tag("density", 2), auto="true"), collision(tags("cylinder", radius=1, length=3))
    )
    bodies = convert(
        world(
            model("pair", link("l", tag("inertial", auto="true"), left, right)),
            model("brick", brick),
            model("drum", drum),
        )
    )["body"]
    unit = 4 / 3 * math.pi
    assert [part["position"] for part in bodies["pair"]["parts"]] == [[-1, 0, 0], [1, 0, 0]]
    assert bodies["pair"]["mass"] == approx(4 * unit)
    assert bodies["pair"]["centre_of_mass"] == approx([0.5, 0, 0])
    assert bodies["pair"]["inertia"] == approx(unit * np.array([0.016, 3.016, 3.016]))
    assert bodies["brick"]["inertia"] == approx([13, 10, 5])
    assert bodies["drum"]["inertia"] == approx(6 * math.pi * np.array([1, 1, 0.5]))


BY_SURFACE = {"use_patch_radius": 0}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ({"mu": 0.2}, {"mu": 0.7}, {"friction": 0.2}),
        ({"mu": -1}, {"mu": 0.7}, {"friction": 0.7}),
        (
            {"torsion": {"coefficient": -1, "patch_radius": 1}},
            {"torsion": {"coefficient": 3}},
            {"twisting_friction": 3},
        ),
        ({"kp": 3e4}, {"kp": 6e4}, {"stiffness": 2e4}),
        (
            {"torsion": {"coefficient": 0.3, "patch_radius": 1}},
            {"torsion": {"patch_radius": 2}},
            {"twisting_friction": 0.3, "patch_radius": 2},
        ),
        (
            {"torsion": {**BY_SURFACE, "surface_radius": 3}},
            {"torsion": {"surface_radius": 6}},
            {"surface_radius": 2},
        ),
        ({"torsion": {**BY_SURFACE, "surface_radius": 3}}, {}, {"twisting_friction": 1, "surface_radius": 3}),
        ({"torsion": BY_SURFACE}, {"torsion": {"patch_radius": 2}}, {"twisting_friction": 0}),
        ({"elastic_modulus": 1e6}, {"elastic_modulus": 1e7}, {"normal": "hertz"}),
        ({"elastic_modulus": 1e6}, {"elastic_modulus": -1}, {"normal": "linear"}),
        (
            {"bounce": {"restitution_coefficient": 0.8, "threshold": 0}},
            {"bounce": {"restitution_coefficient": 0.6}},
            {"restitution": 0.6},
        ),
        (
            {"bounce": {"restitution_coefficient": 0.8, "threshold": -1}},
            {"bounce": {"restitution_coefficient": 0.6, "threshold": 0}},
            {"restitution": 0},
        ),
        (
            {"bounce": {"restitution_coefficient": 0.8, "threshold": 20}},
            {"bounce": {"restitution_coefficient": 0.6, "threshold": 30}},
            {"restitution": 0.6, "bounce_threshold": 20},
        ),
        (
            {"bounce": {"restitution_coefficient": 0.8}},
            {"bounce": {"restitution_coefficient": 0.6}},
            {"restitution": 0},
        ),
    ],
)
def test_two_surfaces_mix_by_gazebos_rules_in_either_order(convert, a, b, expected):
    for first, second in ((a, b), (b, a)):
        scene = convert(world(ball("a", skin=surface(**first)), ball("b", skin=surface(**second), mass=2)))
        assert {key: scene["contact"]["a"]["b"][key] for key in expected} == approx(expected)


def test_springs_are_softened_by_the_reduced_mass(convert):
    contacts = convert(world(GROUND, ball("light", mass=0.5), ball("heavy", mass=100)))["contact"]
    assert contacts["light"]["heavy"]["softened_stiffness"] == approx(1e7 * 0.5 * 100 / 100.5, rel=1e-12)
    assert contacts["heavy"]["ground_plane"]["softened_stiffness"] == 1e9
    assert contacts["heavy"]["ground_plane"]["stiffness"] == 5e11


def test_more_masses_than_materials_share_them(convert):
    scene = convert(world(*(ball(f"b{i}", mass=1 + i / 100) for i in range(300))))
    assert list(scene["material"]) == ["b0", "b100"]
    assert scene["ball"]["b299"]["mass"] == approx(3.99)


def test_static_kinematic_and_welded_links_become_surfaces(convert):
    two = link("l", collision(box(), name="top"), collision(sphere(), name="knob"))
    chain = [link(name, collision(box())) for name in "ab"]
    welds = joint("fixed", "a", "b", name="second") + joint("fixed", "world", "a")
    scene = convert(
        world(
            model("table", STATIC, model("inner", two)),
            model("ghost", link("l", tag("kinematic", 1), collision(box()))),
            model("chain", *chain, welds),
        )
    )
    assert list(scene["surface"]) == [
        "table::inner::top",
        "table::inner::knob",
        "ghost",
        "chain::a",
        "chain::b",
    ]


def test_links_that_never_touch_share_a_group(convert):
    parts = [link(name, collision(sphere())) for name in "ab"]
    masked = [ball(f"mask{mask}", skin=surface(collide_bitmask=hex(mask))) for mask in (1, 2, 3)]
    mixed = model("m", *parts, link("c", tag("self_collide", 1), collision(sphere())))
    balls = convert(world(mixed, model("n", tag("self_collide", 1), *parts), *masked))["ball"]
    groups = {name: table["group"] for name, table in balls.items() if "group" in table}
    assert groups == {"m::a": "m::a", "m::b": "m::a", "mask1": "mask1", "mask2": "mask1"}


@pytest.mark.parametrize(("category", "touch"), [(1, False), (2, True)])
def test_two_touch_if_the_category_of_either_is_in_the_others_mask(convert, category, touch):
    a = ball("a", skin=surface(collide_bitmask=0, category_bitmask=category))
    b = ball("b", skin=surface(collide_bitmask=2, category_bitmask=1))
    table = convert(world(a, b))["ball"]["a"]
    assert (table["radius"], "group" not in table) == (0.1, touch)


def test_names_stay_text(convert):
    written, name = "a.b &quot;]&#10;[world]\\ é=#", 'a.b "]\n[world]\\ é=#'
    scene = convert(world(GROUND, ball(written)))
    assert scene["ball"][name]["material"] == name
    assert list(scene["contact"]) == [name]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "ISO-8859-1", "windows-1252"])
def test_encodings(trundle, encoding):
    declaration = "" if encoding.startswith("utf") else f'<?xml version="1.0" encoding="{encoding}"?>'
    (trundle.folder / "saved.xml").write_bytes((declaration + world(ball("café"))).encode(encoding))
    assert list(tomllib.loads(trundle("convert", "saved.xml").stdout)["ball"]) == ["café"]
