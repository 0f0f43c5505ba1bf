"""Building scenes, and the errors that come of it."""

import copy
import pickle

import numpy as np
import pytest
from trundle import InputError, RunError, Scene, Simulation

TOML = """
[world]
duration = 0.5
[surface.floor]
shape = "plane"
[ball."a.b c"]
radius = 0.25
position = [0, 0, 1]
velocity = [0.5, 0, 0]
fixed = false
"""


def end_hash(scene):
    simulation = Simulation(scene, threads=1)
    simulation.advance_to(0.5)
    return simulation.hash()


def test_every_way_to_build_a_scene_gives_the_commands_bits(trundle):
    expected = trundle.run(TOML).summary["hash"]
    keys = {
        "radius": np.float32(0.25),
        "position": np.array([0, 0, 1]),
        "velocity": ("50 cm/s", 0, np.int8(0)),
    }
    from_dicts = Scene(
        world={"duration": "500 ms"}, surface={"floor": {"shape": "plane"}}, ball={"a.b c": keys}
    )
    from_calls = Scene().set("world.duration", 0.5).add("surface.floor", shape="plane")
    from_calls.add('ball."a.b c"', **keys, fixed=np.False_)
    for scene in [Scene.parse(TOML), Scene.load(trundle.folder / "scene.toml"), from_dicts, from_calls]:
        assert end_hash(scene) == expected
    assert end_hash(Scene.parse(from_dicts.toml())) == expected
    assert Simulation(from_dicts).bodies()[0].name == "a.b c"


def test_messages_are_the_commands(trundle):
    path = trundle.folder / trundle.write(TOML.replace("0.25", '"2 kg"'))
    with pytest.raises(InputError) as caught:
        Simulation(Scene.load(path))
    assert trundle("check", path, status=2).stderr == f"error: {caught.value}\n"
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), InputError)


def test_check_and_examples_are_the_commands(trundle):
    assert Scene.example("pool").check() == trundle.check(trundle("example", "pool").stdout)
    with pytest.raises(InputError, match="pool"):
        Scene.example("poool")


def test_an_empty_table_and_a_path_are_values(tmp_path):
    (tmp_path / "two.csv").write_text("x,y,z,radius\n0,0,0,0.1\n1,0,0,0.2\n")
    scene = Scene(material={"sand": {}}, grains={"two": {"material": "sand", "file": tmp_path / "two.csv"}})
    assert list(Simulation(scene).spheres().radius) == [0.1, 0.2]


@pytest.mark.parametrize("duplicate", [Scene.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(flight, duplicate):
    before = end_hash(flight)
    assert end_hash(duplicate(flight).set("ball.a.velocity", [1, 0, 0])) != before
    assert end_hash(flight) == before


@pytest.mark.parametrize("value", [None, 1j, b"1", {1, 2}, [object()]])
def test_a_value_of_another_type_names_its_key_and_changes_nothing(flight, value):
    before = end_hash(flight)
    with pytest.raises(TypeError, match=r"ball\.a\.spin"):
        flight.add("ball.a", velocity=[9, 9, 9], spin=value)
    assert end_hash(flight) == before


@pytest.mark.parametrize("value", [np.nan, np.inf, -1, True, [1, 2], "1 s"])
def test_a_wrong_value_names_its_key(flight, value):
    with pytest.raises(InputError, match=r"ball\.a\.radius"):
        Simulation(flight.set("ball.a.radius", value))


def test_endless_nesting_and_bad_names_are_refused():
    endless_list, endless_table = [], {}
    endless_list.append(endless_list)
    endless_table["t"] = endless_table
    for value in [endless_list, endless_table, {"": 1}, {'a"b': 1}, {3: 1}]:
        with pytest.raises(InputError):
            Scene(ball=value)


def test_a_file_name_in_another_encoding_keeps_its_message():
    with pytest.raises(InputError, match="caf"):
        Scene.load("caf\udce9.toml")


def test_a_run_that_blows_up_stays_failed():
    scene = Scene(material={"jelly": {"young": 1e3}}, surface={"floor": {"shape": "plane"}})
    scene.add("ball.a", material="jelly", radius=0.1, position=[0, 0, 0.2], velocity=[0, 0, -50])
    simulation = Simulation(scene)
    for _ in range(2):
        with pytest.raises(RunError, match="blew up"):
            simulation.advance_to(1)


def test_a_device_is_chosen_by_name(flight):
    assert Simulation(flight, device="cpu").hash() == Simulation(flight).hash()
    with pytest.raises(InputError, match="must be"):
        Simulation(flight, device="gpu")
    with pytest.raises(InputError, match="a GPU cannot run the precise solver"):
        Simulation(Scene(world={"solver": "precise"}, ball={"a": {"radius": 1}}), device="cuda")
