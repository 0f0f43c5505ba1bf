"""A chosen step follows what formulas and pair forces do, or the run stops and says so."""

import math

import numpy as np
import pytest
from scenery import ball, material, weightless

POINT = {"ball.a": {"radius": 0, "mass": 1}}
SOLVERS = ["steps", "precise"]
# Each gives an impulse of 0.5 N s within a millisecond.
PULSES = {
    "square": "t > 1.0002 s && t < 1.0007 s ? 1000 N : 0 N",
    "bell": "0.5 N * 1 s / (sqrt(pi) * 0.1 ms) * exp(-((t - 1.0004 s) / 0.1 ms)^2)",
    "triangle": "2500 N * max(0, 1 - abs(t - 1.0004 s) / 0.2 ms)",
    "half sine": "abs(t - 1 s) < 0.25 ms ? 500 N * pi * cos(pi * (t - 1 s) / 0.5 ms) : 0 N",
}


def along_x(formula, **keys):
    return {"force.f": {"force": f"({formula}) * vec(1, 0, 0)", **keys}}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("shape", PULSES)
def test_a_brief_pulse_gives_its_impulse(run, shape, solver):
    results = run(weightless(10, solver=solver) | POINT | along_x(PULSES[shape]))
    assert results.body("a")["vx"][-1] == pytest.approx(0.5, rel=1e-3)
    assert results.summary["steps"] < 20_000


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_hum_at_the_rate_of_the_steps_moves_nothing(run, solver):
    hum = along_x("1 N * cos(2 * pi * 1000 Hz * t)", until=0.5)
    assert run(weightless(10, solver=solver) | POINT | hum).body("a")["x"] == pytest.approx(0, abs=1e-6)


def test_a_pulse_reaches_grains(run):
    region = {"min": [0, 0, 0], "max": [1, 1, 1]}
    grains = {"grains.g": {"material": "m", "radius": 0.05, "count": 5, "region": region}}
    pulse = along_x("t > 10.02 ms && t < 10.03 ms ? mass * 1000 m/s2 : 0 N")
    final = run(weightless(0.02) | material(young=1e5) | grains | pulse).final
    assert final["vx"] == pytest.approx(0.01, rel=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_thin_layer_of_force_is_felt(run, solver):
    mover = {"ball.a": {"radius": 0, "mass": 1, "velocity": [1, 0, 0]}}
    layer = along_x("position.x > 1.0002 m && position.x < 1.0003 m ? 15000 N : 0 N")
    assert run(weightless(10, solver=solver) | mover | layer).final["vx"] == pytest.approx(2, rel=1e-3)


def test_a_stiff_wall_that_is_met_later_keeps_the_energy(run):
    mover = {"ball.a": {"radius": 0, "mass": 1, "velocity": [1, 0, 0]}}
    wall = along_x("-1e8 N/m * max(0 m, position.x - 1.0002 m)")
    assert run(weightless(10) | mover | wall).final["vx"] == pytest.approx(-1, rel=1e-3)


def test_dry_friction_as_a_formula_needs_no_endless_steps(run):
    mover = {"ball.a": {"radius": 0, "mass": 1, "velocity": [0.6, 0.8, 0]}}
    friction = {"force.f": {"force": "-1 N * velocity / (length(velocity) + 1e-30 m/s)"}}
    results = run(weightless(2) | mover | friction)
    assert results.final.position[0] == pytest.approx([0.3, 0.4, 0], abs=1e-3)
    assert results.summary["steps"] < 100_000


SUN = {"ball.sun": {"radius": 0, "mass": 1, "fixed": True}}
GRAVITATION = {
    "pair": SUN | {"pair_force.g": {"force": "-1 N * (1 m / distance)^2"}},
    "formula": {"force.g": {"force": "-1 N * 1 m^2 * position / length(position)^3"}},
}


def comet(position, velocity):
    return {"ball.a": {"radius": 0, "mass": 1, "position": position, "velocity": velocity}}


@pytest.mark.parametrize("kind", GRAVITATION)
def test_a_slender_orbit_closes(run, kind):
    period = 2 * math.pi * (2 - 0.1**2) ** -1.5
    results = run(weightless(5 * period) | GRAVITATION[kind] | comet([1, 0, 0], [0, 0.1, 0]))
    assert results.body("a").position[-1] == pytest.approx([1, 0, 0], abs=2e-3)
    assert results.summary["warnings"] == []


@pytest.mark.parametrize("kind", GRAVITATION)
def test_a_quick_pass_is_deflected_by_rutherfords_angle(run, kind):
    vx, vy, _ = (
        run(weightless(1) | GRAVITATION[kind] | comet([-50, 0.005, 0], [100, 0, 0])).body("a").velocity[-1]
    )
    assert np.arctan2(-vy, vx) == pytest.approx(2 * math.atan(1 / (0.005 * 100**2)), rel=1e-3)


@pytest.mark.parametrize(
    "scene",
    [
        GRAVITATION["pair"] | comet([1, 0, 0], [0, 0, 0]),
        POINT | along_x("1 N * 1 s / (t - 1.0001 s)"),
        POINT | along_x("1 N * cos(1e12 Hz * t)"),
    ],
    ids=["head on", "a pole", "too quick"],
)
def test_what_no_step_can_follow_stops_the_run(run, scene):
    assert "no step can follow the forces" in run(weightless(2) | scene, status=3).stderr


def test_a_given_step_is_kept(run):
    scene = weightless(2, step=0.001) | material(young=1e3) | ball() | along_x(PULSES["square"])
    assert run(scene).summary["steps"] == 2000


def test_a_ball_that_a_force_has_sped_up_keeps_its_restitution(run):
    wall = {"surface.wall": {"shape": "plane", "normal": [-1, 0, 0], "position": [3, 0, 0]}}
    scene = weightless(0.05) | material(young=1e10, restitution=0.6) | ball() | wall
    results = run(scene | along_x("mass * 1e4 m/s2", until=0.01))
    assert results.final["vx"] == pytest.approx(-60, rel=0.02)
    assert results.summary["warnings"] == []
