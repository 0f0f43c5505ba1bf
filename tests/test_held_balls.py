"""Balls on surfaces that hold them, against closed forms."""

from pathlib import Path

import numpy as np
import pytest

G = 9.80665
R = 0.1
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def held(duration, ground=(), felt=(), world=(), **ball):
    return {
        "world": {"duration": duration, **dict(world)},
        "material.felt": {"twisting_friction": 0, **dict(felt)},
        "surface.ground": {"shape": "plane", "material": "felt", "hold": True, **dict(ground)},
        "ball.b": {"radius": R, "mass": 2, "on": "ground", **ball},
    }


def slope(angle):
    return {"rotation": {"axis": [0, 1, 0], "angle": angle}}


def test_rolling_down_a_slope_takes_two_sevenths_of_its_tangent_in_friction(run):
    results = run(held(1, slope(0.3)))
    path = results.body("b")
    downhill, normal = np.array([np.cos(0.3), 0, -np.sin(0.3)]), np.array([np.sin(0.3), 0, np.cos(0.3)])
    assert path.position @ downhill == pytest.approx(5 / 14 * G * np.sin(0.3) * path["t"] ** 2, abs=1e-12)
    assert path.force[-1] == pytest.approx(2 * G * (np.cos(0.3) * normal - 2 / 7 * np.sin(0.3) * downhill))
    assert results.surface("ground").force == pytest.approx(-path.force)
    assert results.summary["friction_needed"] == {"b": pytest.approx(2 / 7 * np.tan(0.3), rel=1e-12)}
    assert results.summary["warnings"] == []


def test_a_ball_would_jump_off_a_dome_where_its_normal_force_vanishes(run):
    dome, start = {"shape": "sphere", "radius": 0.9}, 0.2
    results = run(held(1.2, dome, position=[np.sin(start), 0, np.cos(start)]))
    (warning,) = results.summary["warnings"]
    assert "ball.b: a real ball would jump at t = " in warning
    time = float(warning.split("t = ")[1].split()[0])
    path = results.body("b")
    assert np.interp(time, path["t"], path["z"]) == pytest.approx(10 / 17 * np.cos(start), abs=1e-4)
    assert results.summary["friction_needed"] == {"b": None}


def test_a_loaded_ball_rocks_with_its_own_period(run):
    load, low, swing = 0.5, 0.06, 1e-4
    period = 2 * np.pi * np.sqrt((1.4 * 2 * R**2 + load * (R - low) ** 2) / (load * G * low))
    offset = [low * np.sin(swing), 0, -low * np.cos(swing)]
    results = run(held(2 * period, load={"mass": load, "offset": offset}))
    path, loads = results.body("b"), results.table("loads").named("b")
    angle = swing * np.cos(2 * np.pi * path["t"] / period)
    assert path["x"] == pytest.approx(R * (swing - angle), abs=1e-10)
    assert loads["x"] - path["x"] == pytest.approx(low * angle, abs=1e-10)


def test_rolling_resistance_stops_a_ball_exactly(run):
    results = run(held(9, felt={"rolling_resistance": 0.05}, world={"until": "rest"}, velocity=[0.6, 0.8, 0]))
    path, stop = results.body("b"), 1 / (0.05 * G)
    assert results.summary["time"] == results.summary["rest"]["b"] == pytest.approx(stop, abs=1e-8)
    assert path.position[-1] == pytest.approx([0.3 * stop, 0.4 * stop, R], abs=1e-12)
    assert not path.velocity[-1].any()
    assert not path.spin[-1].any()
    assert results.ledger_error() < 1e-12


@pytest.mark.parametrize("share", [0.99, 1.01, 3])
def test_a_ball_sent_uphill_stays_or_comes_back_as_friction_allows(run, share):
    angle = np.arctan(0.1 * share)
    downhill = np.array([np.cos(angle), 0, -np.sin(angle)])
    results = run(held(2, slope(angle), {"rolling_friction": 0.1}, velocity=-downhill))
    pull, drag = G * np.sin(angle) / 1.4, 0.1 * G * np.cos(angle) / 1.4
    stop = 1 / (pull + drag)
    expected = -stop / 2 + max(0, pull - drag) * (2 - stop) ** 2 / 2
    assert results.body("b").position[-1] @ downhill == pytest.approx(expected, abs=1e-8)
    assert results.summary["rest"]["b"] == (pytest.approx(stop, abs=1e-8) if share < 1 else None)


def test_a_ball_sent_across_a_slope_stops_where_the_closed_form_says(run):
    """Speed plus `share` times the speed downhill falls steadily, though the path bends ever harder."""
    share, angle = 0.5, np.arctan(0.05)
    results = run(held(3, slope(angle), {"rolling_friction": 0.1}, velocity=[0, 1, 0]))
    drag = 0.1 * G * np.cos(angle) / 1.4
    assert results.summary["rest"]["b"] == pytest.approx(1 / (drag * (1 - share**2)), abs=1e-7)
    assert results.body("b")["y"][-1] == pytest.approx(2 / (drag * (4 - share**2)), abs=1e-9)


def test_a_growing_push_breaks_the_ball_away(run):
    setting = {**held(2, felt={"rolling_friction": 0.1}), "force.push": {"force": "vec(1, 0, 0) * t * 2 N/s"}}
    path = run(setting).body("b")
    late = np.maximum(0, path["t"] - 0.1 * G)
    assert not path["x"][late == 0].any()
    assert path["x"] == pytest.approx(late**3 / (6 * 1.4), abs=1e-9)


@pytest.mark.parametrize("patch_radius", [0.01, None])
def test_twisting_friction_stops_a_spin_exactly(run, patch_radius):
    felt = {"twisting_friction": 0.4, "patch_radius": patch_radius, "young": 1e6, "poisson": 0}
    results = run(held(3, felt=felt, spin=[0, 0, -5]))
    patch = patch_radius or (3 * 2 * G * R / (4 * 5e5)) ** (1 / 3)
    stop = 0.4 * 2 * R**2 * 5 / (3 * np.pi / 16 * patch * 0.4 * 2 * G)
    assert results.summary["rest"]["b"] == pytest.approx(stop, rel=1e-9)
    assert results.body("b")["wz"][-1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_a_loaded_ball_on_any_ground_comes_to_rest_with_its_energy_accounted_for(run, seed):
    random = np.random.default_rng(seed)
    a, b = random.uniform(-3, 3, 2)
    ground = {
        "shape": "terrain",
        "extent": {"x": [-2, 2], "y": [-2, 2]},
        "height": f"(x^2 + y^2) / 4 m + 0.02 m * sin(({a} * x + {b} * y) / 1 m)",
    }
    felt = {"rolling_friction": 0.05, "twisting_friction": 0.5, "patch_radius": random.uniform(0.002, 0.02)}
    load = {"mass": 1, "offset": random.uniform(-0.05, 0.05, 3)}
    results = run(held(60, ground, felt, {"until": "rest"}, load=load, spin=random.uniform(-8, 8, 3)))
    assert results.summary["rest"]["b"] < 60
    assert results.ledger_error() < 1e-8
    assert np.diff(results.totals["dissipated"]).min() > -1e-12
    assert results.body("b").force[-1] == pytest.approx([0, 0, 3 * G], abs=1e-12)


def test_a_held_ball_leaves_a_wall_with_the_restitution_asked_for(run):
    setting = held(1, felt={"friction": 0, "restitution": 0.6}, velocity=[1, 0, 0])
    setting["surface.wall"] = {
        "shape": "plane",
        "material": "felt",
        "position": [0.5, 0, 0],
        "normal": [-1, 0, 0],
    }
    assert run(setting).body("b")["vx"][-1] == pytest.approx(-0.6, abs=1e-8)


def test_the_street_keeps_its_energy_and_converges(run):
    street = EXAMPLES / "street.toml"
    usual, fine = run(street), run(street, "--set", "world.tolerance=1e-13")
    assert usual.ledger_error() < 1e-8
    assert len(usual.impacts) == len(fine.impacts) > 15
    early = usual.body("first")["t"] < 5
    assert usual.body("first").position[early] == pytest.approx(fine.body("first").position[early], abs=1e-6)


def test_the_streets_roughness_tightens_its_hollows(run, refused):
    street = EXAMPLES / "street.toml"
    assert run(street, "--set", "constants.roughness=1").ledger_error() < 1e-8
    refused(street, "ball.first.radius", "tightest hollow", arguments=["--set", "constants.roughness=4"])


@pytest.mark.parametrize("name", ["green", "wobble"])
def test_the_other_examples_come_to_rest_as_a_real_ball_could(run, name):
    summary = run(EXAMPLES / f"{name}.toml").summary
    assert summary["rest"]["ball"] == summary["time"] > 2
    assert summary["friction_needed"]["ball"] < 0.3
    assert summary["warnings"] == []


def test_a_velocity_and_spin_that_slip_are_refused(refused):
    refused(held(1, velocity=[1, 0, 0], spin=[0, 5, 0]), "ball.b.velocity", "slip at 0.5 m/s")


def test_a_ball_larger_than_its_bowl_is_refused(refused):
    refused(held(1, {"shape": "sphere", "radius": 0.08, "inside": True}), "ball.b.radius", "under 0.08 m")


def test_a_ball_that_barely_creeps_does_not_stall_the_run(run):
    """A push just over the limit swings slowly round, and the direction snaps after it within 1e-7 s."""
    limit, excess = 0.1 * 2 * G, 1e-7
    push = f"{limit * (1 + excess)} N * vec(cos(t / 1 s), sin(t / 1 s), 0)"
    results = run({**held(1, felt={"rolling_friction": 0.1}), "force.push": {"force": push}})
    assert results.summary["steps"] < 100_000
    speed = limit * excess / 2.8
    assert results.body("b").velocity[-1] == pytest.approx(
        speed * np.array([np.cos(1), np.sin(1), 0]), abs=1e-9
    )
