"""Cohesion with surfaces, friction and single precision. Its proofs cover the law itself."""

import math

import pytest

G, RADIUS = 9.80665, 0.001
WEIGHT = 2500 * 4 / 3 * math.pi * RADIUS**3 * G


def stuck(cohesion, gravity, duration=0.03, **keys):
    """A ball that starts a little way into a plane, and so bonds with it."""
    return {
        "world": {"duration": duration, "gravity": gravity},
        "material.m": {"density": 2500, "young": 1e7, "restitution": 0.1, "cohesion": cohesion, **keys},
        "surface.s": {"shape": "plane"},
        "ball.a": {"material": "m", "radius": RADIUS, "position": [0, 0, RADIUS - 4e-7]},
    }


@pytest.mark.parametrize(("share", "hangs"), [(0.85, False), (1.15, True)])
def test_a_ball_hangs_from_a_ceiling_if_the_pull_off_force_exceeds_its_weight(run, share, hangs):
    results = run(stuck(share * WEIGHT / (1.5 * math.pi * RADIUS), [0, 0, G]))
    assert (results.final["z"][0] < RADIUS) == hangs
    if hangs:
        assert results.surface("s")["fz"][-1] == pytest.approx(WEIGHT, rel=1e-6)


def test_friction_on_a_wall_bears_twice_the_pull_off_force(run):
    pull_off = 1.5 * math.pi * 0.02 * RADIUS
    results = run(stuck(0.02, [G, 0, 0], friction=0.1, rolling_friction=1))
    assert results.surface("s")["fx"][-1] == pytest.approx(0.1 * 2 * pull_off, rel=1e-4)


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_slow_grains_stick_only_where_both_materials_cohere(run, trundle, precision):
    pairs = [("wet", "wet"), ("wet", "dry")]
    rows = [
        f"{side * 0.00101},{y},0,0.001,{-side * 0.001},0,0,{material}"
        for y, pair in enumerate(pairs)
        for side, material in zip((-1, 1), pair, strict=True)
    ]
    trundle.write("\n".join(["x,y,z,radius,vx,vy,vz,material", *rows]), "grains.csv")
    material = {"density": 2500, "young": 1e7, "restitution": 0.5}
    results = run(
        {
            "world": {"duration": 0.1, "gravity": [0, 0, 0], "step": 4e-6, "precision": precision},
            "material.wet": {**material, "cohesion": "0.5 J/m^2"},
            "material.dry": {**material, "cohesion": 0},
            "grains.g": {"file": "grains.csv"},
        }
    )
    final = results.final
    modulus, radius = 1e7 / (2 * (1 - 0.3**2)), RADIUS / 2
    patch = (9 * math.pi * 0.5 * radius**2 / (2 * modulus)) ** (1 / 3)
    depth = patch**2 / radius * (1 / 3 + 6 ** (-1 / 3) / 2)
    assert 2 * RADIUS - (final["x"][1] - final["x"][0]) == pytest.approx(depth, rel=1e-3)
    assert final["vx"][3] == pytest.approx(0.0005, rel=0.02)


def test_cohesion_needs_hertz_and_the_steps_solver(refused):
    refused(stuck(0.1, [0, 0, 0], normal="linear", stiffness=100), "cohesion", "hertz")
    refused(stuck(0.1, [0, 0, 0], friction=0), "cohesion", arguments=["--set", "world.solver=precise"])
