"""Snapshots, copies and pickles go on to the same bits."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from resumed_scenes import SCENES, lengthened_scene, precise_scene
from scenery import write_stl
from trundle import InputError, RunError, Scene, Simulation

RIGID = lengthened_scene() | {"world": {"duration": 2, "solver": "rigid"}}
ALL = SCENES | {"rigid": RIGID, "lengthened": lengthened_scene(), "precise": precise_scene()}


def state_of(simulation):
    return simulation.hash(), simulation.steps, simulation.totals(), [b.name for b in simulation.bodies()]


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def wind(time, spheres):
    return -0.1 * spheres.velocity


@pytest.mark.parametrize("name", ALL)
def test_every_way_back_gives_the_same_bits(name):
    scene = Scene()
    for table, keys in ALL[name].items():
        scene.add(table, **keys)
    end = ALL[name]["world"]["duration"]
    simulation = Simulation(scene, threads=1)
    simulation.advance_to(0.33 * end)
    snapshot, others = simulation.snapshot(), [simulation.copy(), pickled(simulation)]
    assert snapshot.time == simulation.time
    simulation.advance_to(end)
    expected = state_of(simulation)
    simulation.restore(snapshot)
    for other in [simulation, *others]:
        assert other.time == snapshot.time
        other.advance_to(end)
        assert state_of(other) == expected


def test_what_an_outlet_took_comes_back(flight):
    flight.add("grains.g", count=20, radius=0.01, material="soft", region={"min": [1] * 3, "max": [1.2] * 3})
    flight.add("outlet.o", region={"min": [-9, -9, -9], "max": [9, 9, -0.5]})
    flight.set("world.step", 1e-4)
    simulation = Simulation(flight)
    ball, start, snapshot = simulation.body("a"), simulation.spheres(), simulation.snapshot()
    simulation.advance_to(1)
    assert len(simulation.spheres()) == 0
    simulation.restore(snapshot)
    assert_array_equal(simulation.spheres().position, start.position)
    assert_array_equal(ball.velocity, [3, 0, 0])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
def test_a_copy_has_what_a_program_added_and_shares_nothing(flight, duplicate):
    simulation = Simulation(flight)
    simulation.add_body(
        "box", shape="box", size=[0.1] * 3, material="soft", position=[0, 1, 0], spin=[1, 2, 3]
    )
    simulation.add_ball(
        "b", radius=0.01, mass=1, material="soft", position=[0, 2, 0], rail={"axis": [0, 1, 1]}
    )
    simulation.add_spring("s", between=["box", "b"], stiffness=3)
    simulation.add_force(wind)
    simulation.body("a").remove()
    simulation.step(50)
    other = duplicate(simulation)
    other.step(100)
    assert simulation.steps == 50
    simulation.step(100)
    assert state_of(other) == state_of(simulation)
    assert other.spring("s").tension == simulation.spring("s").tension != 0


def test_restoring_undoes_additions_and_a_failure(flight):
    simulation, untouched = Simulation(flight), Simulation(flight)
    snapshot = pickled(simulation.snapshot())
    added = simulation.add_ball("b", radius=0.01, mass=1, material="soft", position=[0, 2, 0])
    simulation.add_force(lambda time, spheres: [0, 0, float("nan") if time > 0.01 else 0])
    with pytest.raises(RunError):
        simulation.step(100)
    simulation.restore(snapshot)
    with pytest.raises(InputError, match="stale"):
        added.remove()
    for each in (simulation, untouched):
        each.step(100)
    assert state_of(simulation) == state_of(untouched)


def test_a_snapshot_of_another_scene_is_refused(flight):
    snapshot = Simulation(flight).snapshot()
    flight.set("ball.a.mass", 3)
    with pytest.raises(InputError, match=r"another scene.*ball\.a\.mass"):
        Simulation(flight).restore(snapshot)


def test_a_pickle_refuses_changed_files_and_damage(flight, tmp_path):
    table = tmp_path / "grains.csv"
    table.write_text("x,y,z,radius\n1,1,1,0.1\n")
    flight.add("grains.g", file=str(table), material="soft")
    stored = pickle.dumps(Simulation(flight))
    with pytest.raises(InputError, match="damaged"):
        pickle.loads(stored.replace(b"recipe", b"recipa"))
    table.write_text("x,y,z,radius\n1,1,2,0.1\n")
    with pytest.raises(InputError, match="files as they were"):
        pickle.loads(stored)


def test_a_pickle_has_the_shapes_that_a_program_added(tmp_path):
    corners = np.random.default_rng(1).normal(size=(4, 3)) * 0.05
    write_stl(tmp_path / "chip.stl", [np.delete(corners, k, axis=0) for k in range(4)])
    chip = {"shape": "mesh", "file": str(tmp_path / "chip.stl")}
    scene = Scene()
    scene.add("material.wood", young=1e9)
    scene.add("material.ice", young=1e9, friction=0.02)
    scene.add("surface.floor", shape="plane")
    simulation = Simulation(scene, threads=1)
    parts = [
        {"shape": "capsule", "radius": 0.02, "length": 0.3, "rotation": [1, 1, 0, 0], "material": "ice"},
        {"shape": "cone", "radius": 0.03, "length": 0.05, "position": [0.1, 0, 0]},
        {"shape": "ellipsoid", "radii": [0.04, 0.03, 0.02], "position": [-0.1, 0, 0]},
        chip,
    ]
    simulation.add_body("raft", parts=parts, material="wood", on="floor", spin=[0, 0, 3])
    simulation.add_body("chip", **chip, material="wood", on="raft")
    simulation.step(5)
    other = pickled(simulation)
    for each in (simulation, other):
        each.step(100)
    assert state_of(other) == state_of(simulation)
