"""How a program advances a run changes no bit of it, and a run until rest waits for the program's forces."""

import pickle

import numpy as np
import pytest
from trundle import Scene, Simulation

ROLLING = {
    "material": {"m": {"young": 1e8, "rolling_resistance": 0.1}},
    "surface": {"floor": {"shape": "plane"}},
    "ball": {
        "a": {"material": "m", "radius": 0.03, "on": "floor", "velocity": [1, 0, 0]},
        "b": {"material": "m", "radius": 0.03, "on": "floor", "position": [0.1, 0.02, 0]},
    },
}
HUM = {"force": {"f": {"force": "t > 0.05 s ? vec(0.1 N * sin(9000 Hz * t), 0, 0) : 0"}}}


@pytest.mark.parametrize("forces", [{}, HUM], ids=["lengthened steps", "a quick formula"])
def test_pieces_and_pickles_change_no_bit(forces):
    scene = Scene(world={"duration": 1}, **ROLLING, **forces)
    whole, pieces = Simulation(scene), Simulation(scene)
    whole.advance_to(0.2345678)
    impacts = []
    for k, time in enumerate(np.geomspace(1e-7, 0.2345678, 150)):
        pieces.advance_to(time)
        assert pieces.time == pytest.approx(time, rel=1e-12)
        if k % 10 == 8:
            pieces = pickle.loads(pickle.dumps(pieces))
        impacts += pieces.take_impacts()
    assert (pieces.hash(), pieces.steps) == (whole.hash(), whole.steps)
    assert len(impacts) == len(whole.take_impacts()) > 0


@pytest.mark.parametrize("forces", [{}, HUM], ids=["lengthened steps", "a quick formula"])
def test_counted_steps_go_on_from_the_time_shown(forces):
    simulation = Simulation(Scene(world={"duration": 1}, **ROLLING, **forces))
    simulation.advance_to(0.0712345)
    simulation.step(10)
    assert simulation.time == pytest.approx(0.0712345 + 10 * simulation.step_size, rel=1e-12)


def test_a_run_until_rest_waits_for_a_programs_force():
    ball = {"a": {"radius": 0, "mass": 1}}
    simulation = Simulation(Scene(world={"duration": 1, "until": "rest", "gravity": [0, 0, 0]}, ball=ball))
    simulation.add_force(lambda time, spheres: [2.0 if time > 0.5 else 0.0, 0, 0])
    simulation.advance_to(1)
    assert simulation.spheres().velocity[0, 0] == pytest.approx(1, rel=0.01)
