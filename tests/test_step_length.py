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
    scene = {"world": {"duration": 0.6, "solver": "steps"}, "material.m": RESIN, **SCENES[name]}
    lengthened = run(scene)
    fine = run(scene, "--set", f"world.step={lengthened.summary['step']!r}")
    assert lengthened.summary["steps"] < fine.summary["steps"] / 3
    ours, theirs = lengthened.table("bodies"), fine.table("bodies")
    assert ours["t"] == pytest.approx(theirs["t"], abs=1e-12)
    assert np.abs(ours.position - theirs.position).max() < 0.01 * BALL["radius"]
    assert lengthened.ledger_error() < 2 * fine.ledger_error() + 1e-4


@pytest.mark.parametrize("law", [{}, {"damping": "hunt-crossley"}, {"normal": "linear", "stiffness": 1e7}])
def test_every_bounce_has_the_restitution(run, law):
    scene = {
        "world": {"duration": 2, "solver": "steps"},
        "material.m": {**RESIN, "restitution": 0.7, **law},
        **FLOOR,
    }
    impacts = run({**scene, "ball.a": {**BALL, "position": [0, 0, 0.5]}}).impacts
    quick = impacts.where(impacts["approach_speed"] > 0.3)
    assert len(quick) >= 6
    assert quick["separation_speed"] / quick["approach_speed"] == pytest.approx(0.7, abs=0.005)


def test_the_time_of_rest_is_known_to_the_shortest_step(run):
    rolls = {**ON_FLOOR, "velocity": [0.1, 0, 0], "rolling": True}
    summary = run(
        {"world": {"until": "rest", "solver": "steps"}, "material.m": RESIN, **FLOOR, "ball.a": rolls}
    ).summary
    fine = run(
        {"world": {"until": "rest", "step": summary["step"]}, "material.m": RESIN, **FLOOR, "ball.a": rolls}
    )
    assert summary["rest"]["a"] == pytest.approx(fine.summary["rest"]["a"], abs=2 * summary["step"])


LOOKED_AT = {
    "lengthened steps": SCENES["a glancing hit"],
    "the rigid solver": SCENES["a glancing hit"] | {"material.m": {**RESIN, "rolling_resistance": 0.2}},
    "a formula": SCENES["a glancing hit"] | {"force.f": {"force": "vec(0.1 N, 0, 0)", "until": 0.05}},
    "grains": FLOOR
    | {
        "material.m": {"young": 1e6, "restitution": 0.2, "rolling_friction": 0.3},
        "grains.g": {**BALL, "count": 3, "region": {"min": [0, 0, 0], "max": [0.3, 0.3, 0.07]}},
    },
    "the precise solver": {
        "surface.floor": {"shape": "plane", "hold": True},
        "ball.a": {**ON_FLOOR, "velocity": [0.3, 0, 0], "rolling": True},
    },
}


@pytest.mark.parametrize("name", LOOKED_AT)
def test_outputs_and_a_longer_wait_change_no_bit(run, name):
    world = {"duration": 3, "until": "rest"}
    scene = {
        "world": world,
        "material.m": {**RESIN, "young": 1e7, "rolling_resistance": 0.2},
        **LOOKED_AT[name],
    }
    plain = run(scene).summary
    assert plain["time"] < 3
    for setting in ["output.every=0.0137", "output.frames=7", f"world.duration={plain['time'] * 1.01}"]:
        assert run(scene, "--set", setting).summary["hash"] == plain["hash"], setting


def test_rows_are_on_time_and_change_no_bit(run):
    scene = {
        "world": {"duration": 0.6123456, "solver": "steps"},
        "material.m": RESIN,
        **SCENES["a glancing hit"],
    }
    odd = run(scene, "--set", "output.every=0.000712345")
    times = odd.totals["t"]
    assert times[:-1] == pytest.approx(0.000712345 * np.arange(len(times) - 1), abs=1e-12)
    assert times[-1] == 0.6123456
    assert odd.summary["hash"] == run(scene).summary["hash"]


def test_a_break_comes_to_rest_in_few_steps(trundle):
    results = trundle.run(ROOT / "examples" / "break.toml", "--set", "world.solver=steps")
    summary = results.summary
    assert None not in summary["rest"].values()
    assert summary["steps"] < summary["time"] / summary["step"] / 30
    assert results.ledger_error() < 1e-3
    assert "longer between impacts" in trundle.check(
        ROOT / "examples" / "break.toml", "--set", "world.solver=steps"
    )
