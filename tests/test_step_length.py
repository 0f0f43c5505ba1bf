"""A chosen step lengthens between impacts, and the results are those of the shortest step throughout."""

import numpy as np
import pytest
from conftest import ROOT

RESIN = {"density": 1700, "young": 5e9, "restitution": 0.9, "rolling_resistance": 0.02}
BALL = {"material": "m", "radius": 0.03}
FLOOR = {"surface.floor": {"shape": "plane"}}
ON_FLOOR = {**BALL, "on": "floor"}

SCENES = {
    "a glancing hit": FLOOR
    | {"ball.a": {**ON_FLOOR, "velocity": [1, 0, 0]}, "ball.b": {**ON_FLOOR, "position": [0.2, 0.02, 0]}},
    "a row that touches": FLOOR
    | {"ball.a": {**ON_FLOOR, "position": [-0.2, 0, 0], "velocity": [1, 0, 0]}}
    | {f"ball.b{k}": {**ON_FLOOR, "position": [0.06 * k, 0, 0]} for k in range(3)},
    "bounces with spin": FLOOR | {"ball.a": {**BALL, "position": [0, 0, 0.08], "spin": [0, 30, 5]}},
    "round a bowl": {
        "surface.bowl": {"shape": "sphere", "radius": 0.2, "inside": True},
        "ball.a": {**BALL, "position": [0.1, 0, -0.13], "velocity": [0, 0.8, 0]},
    },
    "off a ledge": FLOOR
    | {
        "surface.ledge": {"shape": "box", "size": [0.2, 1, 0.04]},
        "ball.a": {**BALL, "position": [0, 0, 0.06], "on": "ledge", "velocity": [0.4, 0, 0], "rolling": True},
    },
    "a bat that comes": FLOOR
    | {
        "surface.bat": {
            "shape": "plane",
            "normal": [1, 0, 0],
            "position": [-0.2, 0, 0],
            "velocity": [0.5, 0, 0],
        },
        "ball.a": ON_FLOOR,
    },
    "on a spring": FLOOR
    | {
        "ball.a": {**ON_FLOOR, "velocity": [0, 0.5, 0]},
        "ball.b": {**ON_FLOOR, "position": [0.2, 0, 0]},
        "spring.s": {"between": ["a", "b"], "stiffness": 20, "length": 0.05},
        "drag.air": {"magnitude": 0.05},
    },
}


@pytest.mark.parametrize("name", SCENES)
def test_the_path_is_that_of_the_shortest_step(run, name):
    scene = {"world": {"duration": 0.6}, "material.m": RESIN, **SCENES[name]}
    lengthened = run(scene)
    fine = run(scene, "--set", f"world.step={lengthened.summary['step']!r}")
    assert lengthened.summary["steps"] < fine.summary["steps"] / 3
    ours, theirs = lengthened.table("bodies"), fine.table("bodies")
    assert ours["t"] == pytest.approx(theirs["t"], abs=1e-12)
    assert np.abs(ours.position - theirs.position).max() < 0.01 * BALL["radius"]
    assert lengthened.ledger_error() < 2 * fine.ledger_error() + 1e-4


@pytest.mark.parametrize("law", [{}, {"damping": "hunt-crossley"}, {"normal": "linear", "stiffness": 1e7}])
def test_every_bounce_has_the_restitution(run, law):
    scene = {"world": {"duration": 2}, "material.m": {**RESIN, "restitution": 0.7, **law}, **FLOOR}
    impacts = run({**scene, "ball.a": {**BALL, "position": [0, 0, 0.5]}}).impacts
    quick = impacts.where(impacts["approach_speed"] > 0.3)
    assert len(quick) >= 6
    assert quick["separation_speed"] / quick["approach_speed"] == pytest.approx(0.7, abs=0.005)


def test_the_time_of_rest_is_known_to_the_shortest_step(run):
    rolls = {**ON_FLOOR, "velocity": [0.1, 0, 0], "rolling": True}
    summary = run({"world": {"until": "rest"}, "material.m": RESIN, **FLOOR, "ball.a": rolls}).summary
    fine = run(
        {"world": {"until": "rest", "step": summary["step"]}, "material.m": RESIN, **FLOOR, "ball.a": rolls}
    )
    assert summary["rest"]["a"] == pytest.approx(fine.summary["rest"]["a"], abs=2 * summary["step"])


def test_rows_are_on_time_and_default_outputs_change_no_bit(run):
    scene = {"world": {"duration": 0.6}, "material.m": RESIN, **SCENES["a glancing hit"]}
    plain, framed = run(scene), run(scene, frames=None)
    assert plain.summary["hash"] == framed.summary["hash"]
    odd = run(scene, "--set", "output.every=0.0007")
    times = odd.totals["t"][:-1]
    assert times == pytest.approx(0.0007 * np.arange(len(times)), abs=0.51 * odd.summary["step"])
    assert odd.final.position == pytest.approx(plain.final.position, abs=1e-4)


def test_a_break_comes_to_rest_in_few_steps(trundle):
    results = trundle.run(ROOT / "examples" / "break.toml")
    summary = results.summary
    assert None not in summary["rest"].values()
    assert summary["steps"] < summary["time"] / summary["step"] / 30
    assert results.ledger_error() < 1e-3
    assert "longer between impacts" in trundle.check(ROOT / "examples" / "break.toml")
