"""What is wrong is refused with its place and cause, and a run that blows up says where."""

import subprocess
from pathlib import Path

import pytest
from scenery import FLOOR, ball, grains, jar, material, pour, world

SOUND = world(0.01) | material() | FLOOR | ball(on="floor")


def surface(**keys):
    return {"surface.wall": keys}


FAULTS = {
    "misspelt table": ({"wrold": {}}, "unknown key", "'world'"),
    "misspelt key": (ball(raduis=1), "ball.a.raduis", "'radius'"),
    "missing key": (ball(radius=None), "ball.a", "needs 'radius'"),
    "no duration": (world(None), "world", "duration"),
    "wrong dimension": (ball(radius="2 kg"), "ball.a.radius", "2 kg", "length"),
    "wrong type": (ball(fixed="yes"), "ball.a.fixed", "true or false"),
    "short vector": (ball(position=[1, 2]), "ball.a.position", "3 values"),
    "not a number": (ball(radius=float("nan")), "ball.a.radius", "finite"),
    "negative": (material(friction=-0.1), "material.m.friction", "0 or more"),
    "restitution": (material(restitution=1.1), "restitution", "between 0 and 1"),
    "poisson": (material(poisson=0.6), "poisson", "0.5"),
    "spin in hertz": (ball(spin=[0, 0, "5 Hz"]), "ball.a.spin", "rpm"),
    "unknown material": (ball(material="n"), "ball.a.material", "'n'"),
    "unknown surface": (ball(on="flor"), "ball.a.on", "'floor'"),
    "unknown law": (material(damping="clasic"), "damping", "'classic'"),
    "no stiffness": (material(normal="linear"), "stiffness"),
    "two rolling keys": (material(rolling_friction=0.1, rolling_resistance=0.1), "not both"),
    "laws disagree": (
        material(damping="classic")
        | {"material.n": {"damping": "constant"}, "surface.floor": {"shape": "plane", "material": "n"}},
        "[contact.m.n]",
    ),
    "rolling on nothing": (ball(rolling=True), "ball.a.rolling", "'on'"),
    "moving fixed ball": (ball(fixed=True, velocity=[1, 0, 0]), "ball.a.fixed"),
    "massless point": (ball(radius=0), "'mass'"),
    "ball in floor": (ball(), "ball.a.position", "'floor'"),
    "ball in ball": (ball("b", on="floor"), "ball.b.position", "'a'"),
    "key of another shape": (surface(shape="box", size=[1, 1, 1], radius=1), "surface.wall.radius"),
    "no direction": (surface(shape="plane", normal=[0, 0, 0]), "surface.wall.normal"),
    "missing file": (surface(shape="mesh", file="wall.stl"), "surface.wall.file", "no file wall.stl"),
    "unstable step": (world(1, step=0.1), "world.step", "unstable"),
    "short cell": (world(1, periodic={"x": [0, 0.03]}), "world.periodic", "at least"),
    "plane across cell": (world(1, periodic={"z": [0, 1]}), "surface.floor", "periodic axis z"),
    "crowded region": (grains(5000), "grains.bed.count", "fit"),
    "empty region": (grains(5, high=[0, 1, 1]), "grains.bed.region", "above"),
    "endless count": (grains(1e12), "grains.bed.count", "whole number"),
    "endless frames": ({"output": {"frames": 1e9}}, "output.frames", "10000"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(refused, name):
    change, *words = FAULTS[name]
    refused(SOUND | change, "scene.toml:", *words)


def test_a_message_gives_the_line(refused):
    refused("[world]\nduration = 1\n\n[ball.a]\nradius = -1\n", "scene.toml:5: ball.a.radius")


def test_a_unit_without_quotes_gets_a_hint(refused):
    refused("[world]\nduration = 1 s\n", "scene.toml:2:", "quotes")


def test_deep_nesting_is_refused(refused):
    refused("a" + ".a" * 100_000 + " = 1\n", "at most 32")
    refused("a = " + "[" * 100_000 + "\n", "scene.toml:1:")


def test_a_bad_setting_is_blamed_on_the_command_line(refused):
    refused(SOUND, "--set", "world.duration", arguments=["--set", "world.duration=3 kg"])
    refused(SOUND, "KEY=VALUE", arguments=["--set", "world.duration"])


def test_overlapping_grains_are_traced_to_their_lines(refused, tmp_path):
    (tmp_path / "bed.txt").write_text("0 0 0 1\n9 0 0 1\n1 0 0 1\n")
    refused(world(1) | {"grains.bed": {"file": "bed.txt"}}, "bed.txt:3", "line 1", "diameters")


@pytest.mark.parametrize(
    "arguments", [[], ["walk"], ["run"], ["run", "absent.toml"], ["check", "."], ["example", "absent"]]
)
def test_bad_usage_has_status_2(trundle, arguments):
    assert trundle(*arguments, status=2).stderr


def test_a_long_step_and_a_shallow_overlap_get_warnings(run):
    results = run(
        world(0.001, step=1e-4)
        | material(young=1e7)
        | jar()
        | ball(radius=0.005, position=[0.03, 0.03, 0.004])
    )
    assert "above the customary" in results.stderr
    assert "may be thrown off" in results.stderr


def test_a_crushed_ball_ends_the_run_and_the_results_are_kept(run):
    press = surface(shape="plane", normal=[0, 0, -1], position=[0, 0, 0.05], velocity=[0, 0, -1])
    results = run(SOUND | world(0.1, solver="steps") | press, frames=11, status=3)
    assert "ball 'a'" in results.stderr
    assert "t = 0.04" in results.stderr
    assert results.summary["status"] == "failed"
    assert results.summary["error"] in results.stderr
    assert results.body("a")["t"][-1] > results.summary["time"] - 0.001
    assert len(list(results.folder.glob("frames/spheres_*.vtp"))) == 5
    assert not (results.folder / "final.csv").exists()


def test_grains_on_too_long_a_step_end_the_run(run):
    stderr = run(pour(2, count=150, step=6e-4), status=3).stderr
    assert "blew up at t = " in stderr
    assert "grain 'bed." in stderr


def test_a_misspelt_material_in_a_setting_gets_a_warning(run):
    assert "misspelt" in run(SOUND, "--set", "material.n.friction=0.1").stderr
    assert "misspelt" not in run(SOUND, "--set", "material.m.friction=0.1").stderr


def test_a_value_for_a_table_is_refused_in_the_precise_solver(refused):
    refused(SOUND | world(0.01, solver="precise"), "output", "table", arguments=["--set", "output=results"])


def test_an_id_that_leaves_no_room_for_more_is_refused(trundle, refused):
    (trundle.folder / "g.txt").write_text(f"id x y z radius\n{2**64 - 1} 1 1 1 0.01\n")
    refused(SOUND | {"grains.g": {"material": "m", "file": "g.txt"}}, "g.txt:2", "id")


def test_text_that_cannot_be_printed_is_a_failure(trundle):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([trundle.program, "example", "putt"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, b"cannot write" in done.stderr) == (3, True)
