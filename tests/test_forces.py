"""Springs, drag and users' forces, against closed forms."""

import math

import numpy as np
import pytest
from pytest import approx

G = 9.80665


def weightless(duration, tables, **world):
    return {"world": {"duration": duration, "gravity": [0, 0, 0], **world}, **tables}


def point(mass=1, **keys):
    return {"radius": 0, "mass": mass, **keys}


def write_points(trundle, positions, velocities, mass):
    rows = np.column_stack([positions, velocities, np.zeros(len(positions)), np.full(len(positions), mass)])
    np.savetxt(trundle.folder / "points.txt", rows, header="x y z vx vy vz radius mass", comments="")
    return {"file": "points.txt"}


def dumbbell(duration, **world):
    return weightless(
        duration,
        {
            "ball.a": point(2),
            "ball.b": point(3, position=[0, 1.25, 0]),
            "spring.s": {"between": ["a", "b"], "stiffness": 30, "length": 1, "damping": 1.2},
        },
        **world,
    )


def dumbbell_error(results):
    a, b = results.body("a"), results.body("b")
    t, decay = a["t"], 1.2 / (2 * 1.2)
    rate = math.sqrt(30 / 1.2 - decay**2)
    stretch = 0.25 * np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))
    return np.abs(b["y"] - a["y"] - 1 - stretch).max()


def test_damped_spring_follows_its_curve_and_its_ledger_closes(run):
    results = run(dumbbell(4))
    assert dumbbell_error(results) < 1e-6
    assert results.ledger_error() < 1e-5


def test_spring_damping_is_second_order(run):
    coarse, fine = (dumbbell_error(run(dumbbell(4, step=step))) for step in (0.01, 0.005))
    assert coarse / fine == approx(4, rel=0.1)


def test_spring_breaks_at_its_tension_and_loses_its_energy(run):
    tables = {
        "ball.wall": point(fixed=True),
        "ball.b": point(position=[1, 0, 0], velocity=[2, 0, 0]),
        "spring.s": {"between": ["wall", "b"], "stiffness": 100, "breaks_at": "10 N"},
    }
    results = run(weightless(0.2, tables))
    assert results.summary["broken"] == {"s": approx(math.asin(0.5) / 10, abs=3e-5)}
    assert results.body("b")["vx"][-1] == approx(math.sqrt(3), rel=1e-3)
    assert results.totals["dissipated"][-1] == approx(0.5, rel=2e-3)


def test_spring_reaches_across_a_periodic_face(run):
    tables = {
        "ball.a": point(position=[0.05, 0, 0]),
        "ball.b": point(position=[0.9, 0, 0]),
        "spring.s": {"between": ["a", "b"], "stiffness": 50, "length": 0.1},
    }
    results = run(weightless(math.pi / 10, tables, periodic={"x": [0, 1]}))
    assert results.body("b")["x"][-1] == approx(0.95, abs=1e-6)


@pytest.mark.parametrize("step", [1e-4, 0.05, 10])
@pytest.mark.parametrize(
    ("law", "radius"),
    [("stokes", 1e-4), ("newton", 5e-3), ("schiller-naumann", 5e-4), ("schiller-naumann", 5e-3)],
)
def test_terminal_speed_is_right_at_any_step(run, law, radius, step):
    water = {"viscosity": None if law == "newton" else 1e-3, "density": None if law == "stokes" else 1000}
    mass = 2500 * 4 / 3 * math.pi * radius**3
    scene = {
        "world": {"duration": max(1, 100 * step), "step": step},
        "ball.b": {"radius": radius, "mass": mass},
        "drag.water": {"law": law, "wind": [0.3, 0, 0], **water},
    }
    ball = run(scene).body("b")
    speed = -ball["vz"][-1]
    reynolds = 2e6 * radius * speed
    coefficient = {"stokes": 24 / reynolds, "newton": 0.44}.get(
        law, 0.44 if reynolds > 1000 else 24 / reynolds * (1 + 0.15 * reynolds**0.687)
    )
    assert coefficient * 500 * math.pi * radius**2 * speed**2 == approx(mass * G, rel=1e-4)
    assert ball["vx"][-1] == approx(0.3, rel=1e-4)
    assert ball["vx"].max() <= 0.3 * (1 + 1e-9)


def test_wind_does_work_and_half_of_it_is_lost(run):
    results = run(weightless(10, {"ball.b": point(), "drag.d": {"magnitude": 2, "wind": [3, 0, 0]}}))
    assert results.totals["work"][-1] == approx(9, rel=1e-5)
    assert results.totals["dissipated"][-1] == approx(4.5, rel=1e-5)


def test_magnus_lift_bends_the_path_into_a_circle(run):
    rate = 0.8 * 1000 * math.pi * 0.1**3 * 5 / 2
    tables = {
        "ball.b": {"radius": 0.1, "mass": 1, "velocity": [2, 0, 0], "spin": [0, 0, 5]},
        "drag.d": {"magnitude": 0, "lift": 0.8, "density": 1000},
    }
    end = run(weightless(math.pi / rate, tables)).body("b").position[-1]
    assert end == approx([0, 4 / rate, 0], abs=1e-6)


@pytest.mark.parametrize(("constants", "speed"), [({}, 0), ({"gravity": [0, 0, "-1 m/s2"]}, 1 - G)])
def test_gravity_in_a_formula_is_the_worlds_unless_the_scene_defines_it(run, constants, speed):
    lift = {"force": "-mass * gravity"}
    results = run({"world": {"duration": 1}, "constants": constants, "ball.p": point(2), "force.lift": lift})
    assert results.body("p")["vz"][-1] == approx(speed, abs=1e-9)


def test_a_window_between_steps_gives_its_exact_impulse(run):
    push = {"force": ["3 N", 0, 0], "torque": [0, "2 mN m", 0], "from": 0.0137, "until": 0.0561, "on": "b"}
    tables = {"ball.b": {"radius": 0.1, "mass": 2}, "ball.other": point(position=[5, 0, 0]), "force.f": push}
    results = run(weightless(0.1, tables, step=0.01))
    assert results.body("b")["vx"][-1] == approx(1.5 * 0.0424)
    assert results.body("b")["wy"][-1] == approx(0.002 * 0.0424 / 0.008)
    assert results.body("other")["vx"][-1] == 0
    assert results.totals["work"][-1] == approx(results.totals["kinetic"][-1])


def test_friction_holds_a_pushed_ball_exactly_until_the_push_is_too_strong(run):
    scene = {
        "world": {"duration": 1, "until": "rest"},
        "material.m": {"young": 1e10, "rolling_friction": 0.05},
        "surface.floor": {"shape": "plane"},
        "ball.b": {"material": "m", "radius": 0.05, "mass": 1, "on": "floor"},
        "force.ramp": {"force": "1 N/s * t * vec(1, 0, 0)"},
    }
    ball = run(scene).body("b")
    assert np.all(ball["x"][ball["t"] < 0.05 * G] == 0)
    assert ball["vx"][-1] == approx((1 - 0.05 * G) ** 2 / 2 / 1.4, rel=1e-3)


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_formula_on_many_points_matches_the_built_in_drag_on_any_threads(trundle, precision):
    random = np.random.default_rng(1)
    velocities = random.normal(size=(1500, 3))
    cloud = {"grains.cloud": write_points(trundle, random.normal(size=(1500, 3)), velocities, 0.5)}
    formula = weightless(
        1, {**cloud, "force.f": {"force": "-1 kg/s * velocity"}}, step=1e-3, precision=precision
    )
    built_in = weightless(1, {**cloud, "drag.d": {"magnitude": 1}}, step=1e-3, precision=precision)
    runs = [trundle.run(formula), trundle.run(formula, threads=3), trundle.run(built_in)]
    assert runs[0].summary["hash"] == runs[1].summary["hash"]
    for results in runs:
        assert results.final.velocity == approx(velocities * math.exp(-2), rel=1e-5)


def test_velocity_formula_follows_grains_through_sorting(run):
    region = {"min": [0, 0, 0], "max": [1, 1, 1]}
    tables = {
        "grains.g": {"radius": 0.001, "count": 40, "region": region},
        "force.swirl": {"force": "mass * (10 s^-2 * position - 2 s^-1 * velocity)"},
    }
    start, end = (run(weightless(duration, tables, step=1e-4)).final.position for duration in (0, 0.5))
    root = math.sqrt(11)
    assert end == approx(
        start * math.exp(-0.5) * (math.cosh(root / 2) + math.sinh(root / 2) / root), rel=1e-6
    )


def test_pair_force_with_a_cutoff_matches_a_sum_over_all_pairs(trundle):
    random = np.random.default_rng(2)
    cloud = {
        "grains.g": write_points(trundle, random.uniform(0, 4, (120, 3)), random.normal(size=(120, 3)), 1)
    }
    bump = "distance < 1 m ? 5 N * (1 - distance / 1 m)^2 : 0"
    listed, everyone = (
        trundle.run(weightless(0.6, {**cloud, "pair_force.p": {"force": bump, "cutoff": cutoff}}, step=2e-3))
        for cutoff in (1, None)
    )
    assert listed.final.position == approx(everyone.final.position, abs=1e-10)
    assert listed.ledger_error() < 1e-4
    assert abs(listed.totals["work"][-1]) > 1


def test_a_close_fly_by_warns_that_a_given_step_is_too_long(run):
    tables = {
        "ball.sun": point(fixed=True),
        "ball.comet": point(position=[1, 0, 0], velocity=[0, 0.02, 0]),
        "pair_force.g": {"force": "-1 N*m^2 / distance^2"},
    }
    warnings = run(weightless(1.5, tables), "--set", "world.step=1.5e-4").summary["warnings"]
    assert any("outgrew its step" in warning for warning in warnings)


def test_a_force_that_is_not_a_number_stops_the_run(run):
    tables = {"ball.probe": point(), "force.f": {"force": "sqrt(1 - t / 0.5 s) * vec(1 N, 0, 0)"}}
    results = run(weightless(1, tables), status=3)
    assert all(word in results.stderr for word in ("force.f", "'probe'", "t = 0.5"))
    assert results.body("probe")["t"][-1] >= 0.49


def bounce(run, speed, **material):
    tables = {
        "material.m": {"young": 1e8, **material},
        "surface.floor": {"shape": "plane"},
        "ball.b": {"material": "m", "radius": 0.01, "position": [0, 0, 0.01001], "velocity": [0, 0, -speed]},
    }
    return run(weightless(0.01, tables))


@pytest.mark.parametrize("formula", ["4/3 * modulus * sqrt(radius) * depth^1.5", "modulus * depth^2"])
def test_a_users_power_law_gets_the_restitution_that_is_asked_for(run, formula):
    results = bounce(run, 1, normal_force=formula, restitution=0.7)
    assert results.body("b")["vz"][-1] == approx(0.7, abs=0.005)
    assert results.ledger_error() < 2e-3


def test_a_users_law_may_have_its_own_damping(run):
    formula = "1e5 N/m * depth + 4 N*s/m * rate"
    ratio = 4 / (2 * math.sqrt(1e5 * 1000 * 4 / 3 * math.pi * 1e-6))
    results = bounce(run, 1, normal_force=formula, damping="classic")
    assert results.body("b")["vz"][-1] == approx(
        math.exp(-math.pi * ratio / math.sqrt(1 - ratio**2)), abs=0.005
    )


def test_a_users_law_acts_between_grains(trundle):
    table = "x y z radius vx vy vz\n0 0 0 0.01 1 0 0\n0.0201 0 0 0.01 -1 0 0\n"
    (trundle.folder / "two.txt").write_text(table)

    def speeds(**law):
        tables = {"material.m": {"young": 1e8, **law}, "grains.g": {"material": "m", "file": "two.txt"}}
        return trundle.run(weightless(0.002, tables, step=2e-6, precision="double")).final["vx"]

    assert speeds(normal_force="4/3 * modulus * sqrt(radius * depth) * depth") == approx(speeds(), rel=1e-9)
    assert speeds() == approx([-0.5, 0.5], abs=0.005)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"spring.s": {"between": ["a", "bb"], "stiffness": 1}}, ["spring.s.between", "did you mean 'b'"]),
        ({"spring.s": {"between": ["a", "a"], "stiffness": 1}}, ["two different"]),
        ({"spring.s": {"between": ["a", "b"], "stiffness": "1 N"}}, ["stiffness", "N/m"]),
        ({"spring.s": {"between": ["a", "b"], "stiffness": 1e9}}, ["world.step", "unstable"]),
        ({"drag.d": {"magnitude": 1, "viscosity": 1}}, ["viscosity", "not both"]),
        ({"drag.d": {"law": "schiller-naumann", "viscosity": 1}}, ["density"]),
        ({"drag.d": {"density": 1000}}, ["density", "no effect"]),
        ({"force.f": {"force": [1, 0, 0], "on": "c"}}, ["force.f.on", "'c'"]),
        ({"force.f": {"force": [1, 0, 0], "from": 2, "until": 1}}, ["until"]),
        ({"force.f": {"torque": "mass * velocity"}}, ["force.f.torque", "kg m/s"]),
        ({"pair_force.p": {"force": "1 N * distanse / 1 m"}}, ["distanse", "distance"]),
        ({"material.m": {"normal_force": "-1 N/m * depth"}}, ["normal_force", "grow"]),
    ],
)
def test_bad_forces_are_refused(refused, tables, words):
    balls = {"ball.a": point(), "ball.b": point(position=[1, 0, 0])}
    refused(weightless(1, balls | tables, step=0.01), "scene.toml:", *words)


def test_flying_points_are_not_at_rest(trundle):
    cloud = {"grains.g": write_points(trundle, [[0, 0, 0]], [[1, 0, 0]], 1)}
    results = trundle.run(weightless(1, cloud, step=1e-3, until="rest"))
    assert results.final["x"] == approx([1])


def test_a_pair_force_that_is_not_a_number_is_named(run):
    points = {"ball.a": point(), "ball.b": point(position=[1, 0, 0], velocity=[1, 0, 0])}
    force = {"pair_force.p": {"force": "1 N * sqrt(1.5 - distance / 1 m)"}}
    assert "pair_force.p" in run(weightless(2, points | force, step=1e-3), status=3).stderr


def test_a_fixed_point_comes_back_from_the_final_table(run):
    first = run(weightless(0.01, {"ball.hook": {"radius": 0, "fixed": True}, "ball.a": point()}, step=1e-3))
    second = run(weightless(0.01, {"grains.g": {"file": str(first.folder / "final.csv")}}, step=1e-3))
    assert second.final["mass", "fixed"].tolist() == first.final["mass", "fixed"].tolist()
