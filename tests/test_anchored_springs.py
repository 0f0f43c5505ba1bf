"""Springs that are tied off centre, or to the world."""

import numpy as np
import pytest
from pytest import approx

BALL = {"radius": 0.1, "mass": 2}  # 0.008 kg m^2.
BOX = {"shape": "box", "size": [0.1, 0.2, 0.3], "mass": 2}
SOLVERS = [{"solver": "steps"}, {"solver": "rigid"}]


def spring(near, far, other="world", **keys):
    return {"between": ["a", other], "anchors": [near, far], **keys}


@pytest.mark.parametrize("world", SOLVERS)
@pytest.mark.parametrize(("kind", "keys", "inertia"), [("ball", BALL, 0.008), ("body", BOX, 2 * 0.05 / 12)])
def test_two_springs_make_a_damped_torsion_pendulum(run, world, kind, keys, inertia):
    law = {"stiffness": 400, "damping": 0.8}
    results = run(
        {
            "world": world | {"duration": 0.5, "gravity": [0, 0, 0]},
            f"{kind}.a": keys | {"spin": [0, 0, 0.01]},
            "ball.post": {"radius": 0, "fixed": True, "position": [3, 3, 3]},
            "spring.east": spring([0.1, 0, 0], [0.1, 1, 0], **law),
            "spring.west": spring([-0.1, 0, 0], [-0.1, -1, 0], "post", **law),
        }
    )
    # Each spring stretches by 0.1 m a radian, and together they leave the centre alone.
    decay = 2 * 0.8 * 0.1**2 / (2 * inertia)
    rate = np.sqrt(2 * 400 * 0.1**2 / inertia - decay**2)
    rows = results.body("a")
    assert 2 * rows["qz"] == approx(
        0.01 / rate * np.exp(-decay * rows["t"]) * np.sin(rate * rows["t"]), abs=2e-7
    )
    assert results.ledger_error() < 1e-3


@pytest.mark.parametrize("world", SOLVERS)
@pytest.mark.parametrize(("kind", "keys"), [("ball", BALL), ("body", BOX)])
def test_a_body_that_tumbles_on_a_spring_keeps_its_energy_and_its_angular_momentum(run, world, kind, keys):
    results = run(
        {
            "world": world | {"duration": 2},
            f"{kind}.a": keys | {"velocity": [0, 3, 0], "position": [0.5, 0, 0]},
            "spring.s": spring([0.55, 0.05, 0.05], [0, 0, 1], stiffness=100, length=0.5),
        }
    )
    totals, rows = results.totals, results.body("a")
    assert np.abs(rows.spin).max() > 10
    assert np.abs(totals["dissipated", "work"]).max() < 1e-3 * np.ptp(totals["kinetic"])
    assert results.ledger_error() < 1e-3
    if kind == "ball":
        upright = 2 * np.cross(rows.position, rows.velocity)[:, 2] + 0.008 * rows["wz"]
        assert upright == approx(3, rel=1e-3)


@pytest.mark.parametrize("world", SOLVERS)
def test_the_step_follows_an_anchor_that_is_spun_up(run, world):
    def end(**more):
        scene = {
            "world": {"duration": 0.5, "gravity": [0, 0, 0], **more},
            "ball.a": BALL,
            "force.motor": {"torque": [0, 0, 16]},
            "spring.s": spring([0.1, 0, 0], [0, 0, 0], stiffness=2, length=0),
        }
        return run(scene).body("a").velocity[-1]

    assert end(**world) == approx(end(step=4e-6), abs=2e-5)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"spring.s": {"between": ["a", "world"], "stiffness": 1}}, "needs 'anchors'"),
        ({"spring.s": spring("centre", "centre", stiffness=1)}, "the world has no centre"),
        ({"spring.s": spring("middle", [0, 0, 1], stiffness=1)}, '"centre"'),
        ({"ball.a": {"radius": 0, "mass": 1}}, "cannot turn"),
        ({"world": {"duration": 1, "solver": "precise"}}, "precise solver"),
    ],
)
def test_an_impossible_anchor_is_refused(refused, changes, words):
    scene = {
        "world": {"duration": 1},
        "ball.a": BALL,
        "spring.s": spring([0.1, 0, 0], [0, 0, 1], stiffness=1),
    }
    refused(scene | changes, "scene.toml:", "spring.s", words)
