"""The precise solver on balls that are free: impacts, events, forces, and what it refuses."""

import numpy as np
import pytest

G = 9.80665
WEIGHTLESS = {"gravity": [0, 0, 0]}


def precise(duration, tables, world=(), **material):
    return {
        "world": {"duration": duration, "solver": "precise", **dict(world)},
        "material.m": {"young": 1e9, "poisson": 0, "friction": 0, "restitution": 1, **material},
        **tables,
    }


def ball(**keys):
    return {"material": "m", "radius": 0.1, "mass": 1, **keys}


def head_on(**material):
    tables = {"surface.floor": {"shape": "plane"}, "ball.b": ball(position=[0, 0, 0.2], velocity=[0, 0, -2])}
    return precise(0.1, tables, WEIGHTLESS, **material)


def test_an_elastic_impact_is_hertzs(run):
    impacts = run(head_on()).impacts
    stiffness = 4 / 3 * 1e9 * np.sqrt(0.1)
    depth = (1.25 * 2**2 / stiffness) ** 0.4
    assert impacts["t_touch"] == pytest.approx([0.05], abs=1e-14)
    assert impacts["t_release"] - impacts["t_touch"] == pytest.approx([2.94327518 * depth / 2], rel=1e-8)
    assert impacts["peak_depth"] == pytest.approx([depth], rel=1e-6)
    assert impacts["peak_force"] == pytest.approx([stiffness * depth**1.5], rel=1e-6)


@pytest.mark.parametrize("damping", ["constant", "classic", "hunt-crossley"])
@pytest.mark.parametrize("law", [{}, {"normal": "linear", "stiffness": 1e6}])
def test_restitution_is_as_asked(run, damping, law):
    results = run(head_on(restitution=0.4, damping=damping, **law))
    assert results.body("b")["vz"][-1] == pytest.approx(0.8, abs=1e-7)
    assert results.ledger_error() < 1e-8


@pytest.mark.parametrize("solver", ["precise", "steps"])
def test_an_impacts_loop_encloses_the_energy_lost(run, solver):
    results = run(head_on(restitution=0.5, damping="hunt-crossley"), "--set", f'world.solver="{solver}"')
    curve = results.table("impact_curves")
    assert 24 <= len(curve) <= 64
    assert set(curve["impact"]) == {1}
    assert list(curve["t"][[0, -1]]) == list(results.impacts["t_touch", "t_release"][0])
    assert np.diff(curve["t"]).min() > 0
    area = np.diff(curve["depth"]) @ (curve["force"][1:] + curve["force"][:-1]) / 2
    assert area == pytest.approx(0.5 * (2**2 - 1**2), rel=0.02)


@pytest.mark.parametrize("depth", [1e-3, 1e-7, 1e-11, -1e-11])
def test_no_graze_is_missed_within_a_long_step(run, depth):
    flier = ball(position=[-777, 0.2 - depth, 0], velocity=[100, 0, 0])
    setting = precise(1000, {"ball.post": ball(fixed=True), "ball.b": flier}, WEIGHTLESS)
    touches = run(setting).impacts["t_touch"]
    expected = [(777 - np.sqrt(depth * (0.4 - depth))) / 100] if depth > 0 else []
    assert touches == pytest.approx(expected, abs=1e-9)


def test_a_throw_that_just_reaches_the_ceiling_touches_it(run):
    ceiling = {"shape": "plane", "position": [0, 0, 1.1], "normal": [0, 0, -1]}
    thrown = ball(velocity=[0, 0, np.sqrt(2 * G * (1 + 1e-10))])
    impacts = run(precise(1, {"surface.ceiling": ceiling, "ball.b": thrown})).impacts
    assert impacts["approach_speed"] == pytest.approx([np.sqrt(2 * G * 1e-10)], rel=1e-3)


def test_a_ball_that_glides_along_a_wall_does_not_hit_it(run):
    wall = {"shape": "plane", "normal": [0.6, 0.8, 0]}
    glider = ball(position=[0.06, 0.08, 0], velocity=[0.8, -0.6, 0])
    results = run(precise(1, {"surface.wall": wall, "ball.b": glider}))
    assert len(results.impacts) == 0


def gas(seed):
    random = np.random.default_rng(seed)
    tables = {"surface.box": {"shape": "box", "size": [1, 1, 1], "inside": True}}
    for i, corner in enumerate(np.ndindex(2, 2, 2)):
        load = {"mass": 0.3, "offset": random.uniform(-0.05, 0.05, 3)}
        motion = {"velocity": random.normal(size=3), "spin": random.normal(size=3)}
        tables[f"ball.b{i}"] = ball(position=0.5 * np.array(corner) - 0.25, load=load, **motion)
    return precise(1, tables, young=1e7, restitution=0.9, slip_damping=0.1)


def test_loaded_balls_in_a_box_keep_the_ledger(run):
    results = run(gas(0))
    assert len(results.impacts) > 20
    assert results.totals["dissipated"][-1] > 1
    assert results.ledger_error() < 1e-7
    assert run(gas(0), "--set", "world.tolerance=1e-12").ledger_error() < 1e-9


def test_both_solvers_bounce_a_loaded_ball_alike(run):
    setting = head_on(restitution=0.7)
    setting["ball.b"] |= {"load": {"mass": 0.5, "offset": [0.06, 0.02, 0]}, "spin": [1, 2, 3]}
    exact, stepped = (run(setting, "--set", f'world.solver="{name}"') for name in ("precise", "steps"))
    assert np.linalg.norm(exact.body("b").spin[-1] - [1, 2, 3]) > 5
    assert stepped.body("b").spin[-1] == pytest.approx(exact.body("b").spin[-1], rel=0.005)
    assert stepped.table("loads").position[-1] == pytest.approx(exact.table("loads").position[-1], abs=5e-4)


def test_rows_are_exactly_on_time_and_change_nothing(run):
    few, many = (run(gas(1), "--set", f"output.every={every}", frames=7) for every in (0.25, 0.0013))
    assert list(few.totals["t"]) == [0, 0.25, 0.5, 0.75, 1]
    assert few.summary["hash"] == many.summary["hash"]
    for name in ("impacts.csv", "impact_curves.csv"):
        assert (few.folder / name).read_text() == (many.folder / name).read_text()


def test_a_normal_law_from_a_formula_is_followed(run):
    law = {"normal_force": "1e6 N/m * depth + 200 N*s/m * rate", "damping": "classic"}
    ratio = 200 / (2 * np.sqrt(1e6))
    restitution = np.exp(-np.pi * ratio / np.sqrt(1 - ratio**2))
    assert run(head_on(**law)).body("b")["vz"][-1] == pytest.approx(2 * restitution, abs=1e-8)


def test_a_damped_spring_rings_down(run):
    tables = {
        "ball.anchor": {"radius": 0, "fixed": True},
        "ball.b": ball(position=[1.2, 0, 0]),
        "spring.s": {"between": ["anchor", "b"], "stiffness": 26, "damping": 2, "length": 1},
    }
    results = run(precise(2, tables, WEIGHTLESS))
    t, x = results.body("b")["t", "x"].T
    assert x == pytest.approx(1 + 0.2 * np.exp(-t) * (np.cos(5 * t) + np.sin(5 * t) / 5), abs=1e-9)
    assert results.ledger_error() < 1e-8


def test_a_spring_breaks_at_its_tension(run):
    tables = {
        "ball.anchor": {"radius": 0, "fixed": True},
        "ball.b": ball(position=[1, 0, 0], velocity=[1, 0, 0]),
        "spring.s": {"between": ["anchor", "b"], "stiffness": 100, "breaks_at": 6},
    }
    results = run(precise(1, tables, WEIGHTLESS))
    assert results.body("b")["vx"][-1] == pytest.approx(0.8, abs=1e-9)
    assert results.totals["dissipated"][-1] == pytest.approx(0.18, abs=1e-9)


def test_a_fall_through_a_wind_follows_stokess_law(run):
    results = run(precise(2, {"ball.b": ball(), "drag.air": {"magnitude": 3, "wind": [1, 0, 0]}}))
    path = results.body("b")
    assert path.velocity == pytest.approx(np.outer(1 - np.exp(-3 * path["t"]), [1, 0, -G / 3]), abs=1e-9)
    assert results.ledger_error() < 1e-9


def test_a_brief_force_gives_its_whole_impulse(run):
    kick = {"force": [1e6, 0, 0], "torque": [0, 0, 4e3], "from": 0.5, "until": 0.5 + 2**-20}
    results = run(precise(100, {"ball.b": ball(), "force.kick": kick}, WEIGHTLESS))
    assert results.body("b")["vx", "wz"][-1] == pytest.approx([1e6 / 2**20] * 2, rel=1e-9)
    assert results.ledger_error() < 1e-9


def test_an_eccentric_orbit_closes(run):
    tables = {
        "ball.sun": {"radius": 0, "mass": 1, "fixed": True},
        "ball.b": {"radius": 0, "mass": 1, "position": [1.9, 0, 0], "velocity": [0, np.sqrt(0.1 / 1.9), 0]},
        "pair_force.pull": {"force": "-1 N*m^2 / distance^2"},
    }
    path = run(precise(2 * np.pi, tables, WEIGHTLESS)).body("b")
    assert path.position[-1] == pytest.approx([1.9, 0, 0], abs=1e-7)


def test_a_pair_force_acts_only_within_its_cutoff(run):
    tables = {
        "ball.post": {"radius": 0, "mass": 1, "fixed": True},
        "ball.b": {"radius": 0, "mass": 1, "position": [-1, 0, 0], "velocity": [1, 0, 0]},
        "pair_force.push": {"force": "100 N", "cutoff": 0.01},
    }
    path = run(precise(100, tables, WEIGHTLESS)).body("b")
    assert path["x"][-1] == pytest.approx(-0.01 - (100 - 0.99 - 0.02), abs=1e-9)


def test_a_ball_that_sinks_through_ends_the_run(run):
    assert "has sunk into 'floor'" in run(head_on(young=10), "--set", "world.duration=1", status=3).stderr


def test_a_force_that_becomes_infinite_ends_the_run(run):
    tables = {"ball.b": ball(), "force.f": {"force": "vec(1, 0, 0) * 1 N * sqrt(1 - t / 0.5 s)"}}
    assert "at t = 0.5 s no step is short enough" in run(precise(1, tables), status=3).stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            "material.m.friction=0.2",
            ["ball.b.material", "surface 'floor' with friction above 0", "slip_damping"],
        ),
        ("material.m.rolling_resistance=0.1", ["rolling_resistance above 0"]),
        ("material.m.twisting_friction=0.1", ["twisting_friction above 0"]),
        ("world.step=1e-5", ["world.step", "world.tolerance"]),
        ("world.tolerance=0", ["world.tolerance", "from 1e-14"]),
        ("world.periodic.x=[0,1]", ["world.periodic", '"steps"']),
        ('world.precision="mixed"', ["world.precision"]),
        ("output.every=1e-20", ["output.every", "rows"]),
        ("surface.floor.velocity=[1,0,0]", ["surface.floor.velocity", "moving surfaces"]),
        ("surface.floor.spin=[0,0,1]", ["surface.floor.spin"]),
        ("ball.b.rail.axis=[0,0,1]", ["ball.b.rail"]),
        ("grains.g.count=1", ["[grains]"]),
        ('surface.floor={shape="box",size=[1,1,0.1],hold=true}', ["surface.floor.hold", "plane"]),
    ],
)
def test_what_it_cannot_do_is_refused_by_key(refused, change, words):
    refused(head_on(), *words, arguments=["--set", change])


@pytest.mark.parametrize("change", ["surface.floor.hold=true", "world.tolerance=1e-9"])
def test_the_steps_solver_refuses_the_precise_solvers_keys(refused, change):
    refused(
        head_on(),
        change.split("=")[0],
        '"precise"',
        arguments=["--set", 'world.solver="steps"', "--set", change],
    )
