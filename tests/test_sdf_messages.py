"""What the importer refuses, and what it warns of."""

import pytest
from sdf_text import (
    GROUND,
    STATIC,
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
    start,
    surface,
    tag,
    tags,
    world,
)

SHORT = ("--set", "world.duration=0.001")
TWO_LINKS = link("a", collision(sphere())) + link("b", collision(sphere()))
BREAKING = tag("plugin", filename="libBreakableJointPlugin.so")


def shaped(*content):
    return model("odd", link("l", *content))


def slider(*content):
    return ball("odd", joint("prismatic", "world", "link", tag("axis", *content)))


def rubbing(*content):
    return ball("b", skin=tag("surface", tag("friction", *content)))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "test.sdf:1: this is not XML"),
        ("<sdf version='1.6'>\n<world>\n</sdf>", "test.sdf:3: this is not XML"),
        ("<mujoco/>", "neither SDF"),
        (world() + world(), "only one root"),
        (sdf(version="2.0"), "must be 1.0 to 1.12, but is '2.0'"),
        (sdf("<a>" * 5000 + "</a>" * 5000, version="1.3"), "at most 128 deep"),
        (sdf(), "neither a <world> nor a <model>"),
        (world("<model/>"), "test.sdf:2: <model>: needs a name"),
        (world(ball("b"), ball("b")), "test.sdf:3: <model>: there is already a model named 'b'"),
        (world(ball("b", tag("pose", (1, 2, 3)))), "<pose>: must have 6 numbers, but has 3"),
        (world(ball("b", pose("0,5"))), "a point before decimals"),
        (world(ball("b", pose("${x}"))), "expand the template"),
        (world(ball("b", pose("nan"))), "'nan' is not a finite number"),
        (world(ball("b", tag("static", "yes"))), "must be true, false, 1 or 0"),
        (world(ball("b", pose(relative_to="wrold"))), "did you mean 'world'"),
        (world(ball("a", pose(relative_to="b")), ball("b", pose(relative_to="a"))), "cycle"),
        (world(ball("b", skin=surface(kp=-1))), "<kp>: must be above 0"),
        (world(shaped(tags("velocity_decay", linear=1))), "<linear>: must be below 1"),
        (world(shaped(collision(sphere(-1)))), "<radius>: must be above 0"),
        (world(include("test.sdf")), "holds no <model>"),
        (sdf(model("m", include("test.sdf"))), "includes itself"),
        (world('<model name="m">' * 5000 + "</model>" * 5000), "at most 32 deep"),
        (world(model("m", TWO_LINKS, joint("revolute", "a", "c"))), "<child>: 'm' has no frame 'c'"),
        (world(model("m", TWO_LINKS, joint("revolute", "a", "a"))), "are the same link"),
        (world(slider(tag("xyz", (0, 0, 0)))), "<xyz>: an axis cannot be 0 0 0"),
        (world(slider(tags("limit", lower="low"))), "<lower>: 'low' is not a finite number"),
        # This comes from the validator of every scene.
        (world(ball("a"), ball("b", pose(0.01))), "test.sdf:3: ball.b.position: this ball overlaps"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_are_refused_even_when_skipping(trundle, refused, text, words):
    refused(trundle.write(text, "test.sdf"), words, arguments=["--skip-unsupported"])


def test_includes_cannot_multiply_without_end(trundle, refused):
    for level in range(12):
        copies = (include(f"{level + 1}.sdf", tag("name", f"c{i}")) for i in range(10))
        trundle.write(sdf(model("m", *copies)), f"{level}.sdf")
    trundle.write(sdf(model("m")), "12.sdf")
    refused(trundle.folder / "0.sdf", "a world may have at most")


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (shaped(collision(tag("polyline"))), "the shape <polyline>"),
        (shaped(collision(tag("plane"))), "only a static link"),
        (shaped(collision(tags("mesh", uri="model://lost/a.DAE"))), "there is no 'lost/a.DAE'"),
        (shaped(collision(tags("heightmap", uri="alps.tif"))), "must be a PNG image"),
        (shaped(inertial(0)), "a <mass> above 0"),
        (shaped(tag("inertial", tag("fluid_added_mass"))), "<fluid_added_mass>"),
        (model("odd", link("l", tag("kinematic", 1)), start((1, 0, 0))), "<kinematic>"),
        (model("odd", STATIC, link("l", collision(tags("mesh", uri="wall.fbx")))), "must be an STL"),
        (model("odd", TWO_LINKS, joint("screw", "a", "b")), "of type 'screw'"),
        (
            model(
                "odd",
                TWO_LINKS,
                joint("ball", "a", "b"),
                joint("revolute", "a", "b", axis(1, 0, 0, limit=(1, 2)), name="j"),
            ),
            "a closed loop",
        ),
        (ball("odd") + include("model://lost") + joint("fixed", "lost::l", "odd::link"), "it is joined to"),
        (include("model://lost") + ball("odd", pose(relative_to="lost")), "it cannot be placed"),
        (model("odd", include("model://lost")), "there is no 'lost' beside the file"),
        (include("https://fuel.example/models/Lost", tag("name", "odd")), "nothing is downloaded"),
        (tag("population", name="odd"), "<population>"),
        (ball("odd") + tag("state", model("odd", tag("scale", (2, 2, 2)))), "<scale>"),
        (ball("odd", tag("scale", (2, 2, 2))), "a model's <scale>"),
        (ball("odd", skin=surface(collide_bitmask=0x10000)), "nothing can pass through the <plane>"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_unsupported_model_is_refused_or_skipped(trundle, refused, odd, words):
    both = surface(collide_bitmask=0x1FFFF)
    file = trundle.write(world(GROUND, odd, ball("fine", pose(5, 0, 1), skin=both)), "test.sdf")
    refused(file, "test.sdf:3: 'odd': ", words, "--skip-unsupported")
    results = trundle.run(file, "--skip-unsupported", *SHORT)
    assert set(results.table("bodies")["name"]) == {"fine"}
    assert any("skipped 'odd'" in warning and words in warning for warning in results.summary["warnings"])


def weighed(*content):
    return shaped(tag("inertial", *content), collision(sphere()))


def saved(*content):
    return ball("odd") + tag("state", model("odd", link("link", *content)))


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (weighed('<mass value="5"/>'), "'value', which is unknown on <mass>; write <mass>5</mass>"),
        (weighed('<mass unit="g">5</mass>'), "'unit', which is unknown on <mass>"),
        (weighed('<inertia ixx="2"/>'), "write <ixx>2</ixx> inside it"),
        (weighed(tag("inertia", (2, 2, 2))), "the text '2 2 2' in <inertia>"),
        (weighed(tags("mass", value=5)), "<value>, which is unknown in <mass>"),
        (weighed('<origin xyz="0 0 1"/>'), "<origin>, which is unknown in <inertial>"),
        (shaped(collision('<sphere radius="2"/>')), "write <radius>2</radius> inside it"),
        (shaped(collision(tag("box", (1, 2, 3)))), "holds only elements, such as <size>"),
        (shaped(tags("velocity_decay", liner=0.1)), "did you mean <linear>?"),
        (ball("odd", pose(0, 0, 0, 90, degree="true")), "did you mean 'degrees'?"),
        (ball("odd", '<pose degrees="0" degrees="1"/>'), "a second attribute 'degrees'"),
        (ball("odd", pose(1), pose(2)), "a second <pose> in <model>"),
        (ball("odd", tag("gravity", 0)), "<gravity>, which is unknown in <model>"),
        (ball("odd", "<xacro:wheel/>"), "expand the template"),
        (ball("odd", "&wheel;"), "the text '&wheel;'"),
        (ball("odd", tag("plugin", tag("lin", (1, 0, 0)), filename="libInitialVelocityPlugin.so")), "<lin>"),
        (rubbing(tags("ode", mu=0.3, mu2=0.6)), "a <mu2> that differs"),
        (rubbing(tags("bullet", friction=0.1)) + tag("physics", type="bullet"), "bullet's <friction>"),
        (ball("odd", skin=tags("surface", soft_contact=tag("dart"))) + tag("physics", type="dart"), "dart's"),
        (slider(tag("mimic", joint="other")), "a <mimic>"),
        (slider(tags("limit", lower=1, upper=-1)), "<lower> is above"),
        (ball("odd", joint("gearbox", "world", "link")), "of type 'gearbox'"),
        (ball("odd", joint("ball", "world", "link", axis(1, 0, 0, limit=(0, 1)))), "of a ball joint"),
        (ball("odd", joint("ball", "world", "link", tag("sensor", BREAKING))), "joints do not break"),
        (
            ball("odd", tag("plugin", tag("left_joint", "j"), filename="libDiffDrivePlugin.so")),
            "the drive of 'j'",
        ),
        (ball("odd", tag("plugin", filename="libWind.so")), "the plugin 'libWind.so'"),
        (ball("odd") + tag("actor", link("l", collision(box()))), "an <actor> with collisions"),
        (ball("odd") + tag("actor", tag("plugin", filename="libActorCollisionsPlugin.so")), "<actor>"),
        (shaped(inertial(1, izz=1.5), collision(box()), tags("velocity_decay", angular=0.1)), "an angular"),
        (rubbing(tag("torsionnal")), "did you mean <torsional>?"),
        (rubbing(tag("ode", tag("torsional"))), "<torsional>, which is unknown in <ode>"),
        (slider(tags("limit", uper=1)), "did you mean <upper>?"),
        (saved(tag("velocty", (1, 0, 0, 0, 0, 0))), "did you mean <velocity>?"),
        (ball("odd") + tags("physics", gravty=(0, 0, 0)), "did you mean <gravity>?"),
        (ball("odd") + include("model://sun", name="lamp"), "write <name>lamp</name> inside it"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_unused_part_is_refused_or_skipped_alone(trundle, refused, odd, words):
    file = trundle.write(world(odd), "test.sdf")
    refused(file, "test.sdf:2: ", words, "--skip-unsupported")
    results = trundle.run(file, "--skip-unsupported", *SHORT)
    assert len(set(results.table("bodies")["name"])) == 1
    assert any(": skipped " in warning and words in warning for warning in results.summary["warnings"])


def test_mu2_is_refused_only_where_it_could_be_felt(trundle, refused):
    def on_ground(mu):
        skin = tag("surface", tag("friction", tags("ode", mu=100, mu2=50 if mu > 10 else 0.5)))
        ground = model("g", STATIC, link("l", collision(tag("plane"), skin)))
        return trundle.write(world(ball("b", pose(0, 0, 1), skin=surface(mu=mu)), ground), "test.sdf")

    for mu in (0.4, 1000):
        assert "mu2" not in trundle.check(on_ground(mu))
    refused(on_ground(0.6), "test.sdf:3: a <mu2>")


def test_an_included_file_is_checked_too(trundle, refused):
    trundle.write(sdf("\n", weighed('<mass value="5"/>'), "\n", ball("second")), "part.sdf")
    file = trundle.write(world(include("part.sdf")), "test.sdf")
    refused(file, "part.sdf:2: the attribute 'value'", "part.sdf:3: a second <model>")


def test_a_model_goes_with_the_one_that_it_is_joined_to(trundle, refused):
    crane = model("crane", link("hook"), include("model://lost"))
    text = world(crane, ball("load"), joint("fixed", "crane::hook", "load::link"))
    refused(trundle.write(text, "test.sdf"), "test.sdf:4: 'load': it is joined to")


def test_all_unsupported_models_are_listed_at_once(trundle, refused):
    odd = (model(name, link("l", collision(tag("polyline")))) for name in ("one", "two"))
    refused(trundle.write(world(*odd), "test.sdf"), "test.sdf:2: 'one'", "test.sdf:3: 'two'")


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (rubbing(tags("ode", mu=0.3)), "<mu2>"),
        (rubbing(tags("bullet", friction=0.1)), "bullet's <friction> has no effect"),
        (rubbing(tags("bullet", rolling_friction=0.1)), "bullet's <rolling_friction> has no effect"),
        (ball("b", skin=surface(bounce={"restitution_coefficient": 0.9})), "nothing bounces"),
        (tag("actor", name="walker"), "<actor>"),
        (rubbing(tags("ode", slip1=0.1)), "force-dependent slip"),
        (ball("b", tag("gripper")), "friction alone"),
        (GROUND + ball("b"), "is lifted onto it"),
        (shaped(collision(sphere(0))), "a shape of size 0"),
        (shaped(inertial(1, ixx=-1), collision(sphere())), "no body has this inertia"),
        (shaped(inertial(1, ixx=0), collision(sphere())), "a principal moment of inertia is 0"),
        (tag("state", model("gone")), "no such model"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_warning_reaches_every_output_once_with_its_line(trundle, part, words):
    file = trundle.write(world(part), "test.sdf")
    results = trundle.run(file, *SHORT)
    (warning,) = (text for text in results.summary["warnings"] if words in text)
    assert warning.startswith("test.sdf:2: ")
    converted = trundle("convert", file)
    for output in (results.stderr, trundle.check(file), converted.stderr, converted.stdout):
        assert output.count(warning) == 1


def test_what_cannot_change_the_motion_passes_in_silence(trundle):
    soft = collision(sphere(), surface(mu=0.5, kp=1e5, torsion={"patch_radius": 0.01}))
    quiet = link("l", soft, tag("visual", tag("geometry", tag("capsule"))), tag("sensor"), tag("my:note"))
    labelled = model(
        "n",
        STATIC,
        STATIC,
        pose(frame="", colour=""),
        tag("material"),
        "<![CDATA[Try 2 of these]]>",
        **{"my:id": 1},
    )
    system = tag("plugin", filename="gz-sim-physics-system", name="gz::sim::systems::Physics")
    system += tag("plugin", filename="libgazebo_ros_state.so", name="state")
    text = world(
        GROUND,
        labelled,
        system,
        tag("light"),
        tags("physics", max_step_size=0.1),
        model("m", pose(0, 0, 1), quiet),
    )
    assert "Warnings" not in trundle.check(trundle.write(text, "test.sdf"))
