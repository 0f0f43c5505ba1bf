"""Flight and single impacts, against closed forms and measurements."""

import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, MASS, MODULUS, RADIUS, G, ball, material, weightless, world


def strike(speed, **keys):
    """A ball meets the floor squarely."""
    gap = 1e-4 * speed
    start = ball(position=[0, 0, RADIUS + gap], velocity=[0, 0, -speed])
    return weightless(0.02) | material(**keys) | FLOOR | start


def restitution(results):
    (ratio,) = results.impacts["separation_speed"] / results.impacts["approach_speed"]
    return ratio


def test_free_flight_is_a_parabola_at_a_steady_spin(run):
    path = run(world(1) | material() | ball(velocity=[2, 0, 3], spin=[0, 0, 1])).body("a")
    t = path["t"]
    assert path.position == approx(np.column_stack([2 * t, 0 * t, 3 * t - G * t**2 / 2]), abs=1e-10)
    assert path["vz"] == approx(3 - G * t, abs=1e-10)
    assert path["qw", "qz"] == approx(np.column_stack([np.cos(t / 2), np.sin(t / 2)]), abs=1e-10)


@pytest.mark.parametrize("speed", [0.05, 2])
def test_an_elastic_impact_follows_hertz(run, speed):
    impact = run(strike(speed, restitution=1)).impacts
    stiffness = 4 / 3 * MODULUS * math.sqrt(RADIUS)
    depth = (1.25 * MASS * speed**2 / stiffness) ** 0.4
    assert impact["peak_depth"] == approx([depth], rel=1e-3)
    assert impact["peak_force"] == approx([stiffness * depth**1.5], rel=1e-3)
    assert impact["t_release"] - impact["t_touch"] == approx([2.9433 * depth / speed], rel=1e-3)


def test_a_linear_impact_lasts_half_a_swing(run):
    impact = run(strike(1, normal="linear", stiffness=1e5, restitution=1)).impacts
    assert impact["t_release"] - impact["t_touch"] == approx([math.pi * math.sqrt(MASS / 1e5)], rel=1e-3)


@pytest.mark.parametrize("normal", [{}, {"normal": "linear", "stiffness": 1e5}], ids=["hertz", "linear"])
@pytest.mark.parametrize("damping", ["constant", "classic", "hunt-crossley"])
@pytest.mark.parametrize(("asked", "speed"), [(0.2, 0.1), (0.6, 3), (0.95, 1)])
def test_restitution_is_what_was_asked(run, normal, damping, asked, speed):
    results = run(strike(speed, restitution=asked, damping=damping, **normal))
    assert restitution(results) == approx(asked, abs=0.005)


def test_the_1975_coefficient_loses_less_than_asked(run):
    results = run(strike(1, restitution=0.5, damping="hunt-crossley-1975"))
    assert restitution(results) == approx(0.663, abs=0.005)


def test_bounces_fall_in_height_by_the_square_of_restitution(run):
    results = run(world(0.6) | material(young=1e9, restitution=0.7) | FLOOR | ball(position=[0, 0, 0.12]))
    speeds = math.sqrt(2 * G * 0.1) * 0.7 ** np.arange(3)
    assert results.impacts["approach_speed"][:3] == approx(speeds, rel=0.01)


def test_unequal_balls_share_momentum_as_restitution_says(run):
    heavy = ball("b", position=[0.041, 0, 0], mass=3 * MASS)
    results = run(weightless(0.01) | material(restitution=0.8) | ball(velocity=[1, 0, 0]) | heavy)
    assert results.final["vx"] == approx([(1 - 3 * 0.8) / 4, 1.8 / 4], abs=0.003)


def test_a_fixed_ball_is_infinitely_heavy(run):
    anvil = ball("b", position=[0.041, 0, 0], fixed=True)
    results = run(weightless(0.01) | material(restitution=0.8) | ball(velocity=[1, 0, 0]) | anvil)
    assert results.final["vx"] == approx([-0.8, 0], abs=0.005)
    assert results.final["x"][1] == 0.041


def test_a_glancing_impact_slides_throughout(run):
    scene = strike(1, restitution=1, friction=0.1) | ball(position=[0, 0, 0.0201], velocity=[5, 0, -1])
    end = run(scene).final
    impulse = 0.1 * 2  # For each unit of mass.
    assert end["vx"] == approx([5 - impulse], abs=1e-3)
    assert end["wy"] == approx([2.5 * impulse / RADIUS], rel=0.01)


@pytest.mark.parametrize("degrees", [5, 25, 45, 65, 80])
def test_friction_springs_return_no_more_than_they_took(run, degrees):
    velocity = [math.tan(math.radians(degrees)), 0, -1]
    scene = strike(1, restitution=1, friction=1.5) | ball(position=[0, 0, 0.0201], velocity=velocity)
    kinetic = run(scene).totals["kinetic"]
    assert kinetic[-1] <= 1.0005 * kinetic[0]


# Measured by Kharaz, Gorham and Salman (2001) with a 5 mm alumina sphere on glass at 3.9 m/s, as digitised by
# the Lethe project: degrees from the normal, and the share of the speed along the glass that is kept.
@pytest.mark.parametrize(("degrees", "kept"), [(30.1, 0.688), (39.4, 0.771), (49.7, 0.848), (60.0, 0.901)])
def test_oblique_impacts_match_measurements(run, degrees, kept):
    angle = math.radians(degrees)
    velocity = 3.9 * np.array([math.sin(angle), 0, -math.cos(angle)])
    scene = (
        weightless("60 us")
        | material(density=4000, young="380 GPa", poisson=0.23, restitution=0.98, friction=0.092)
        | {"material.glass": {"young": "70 GPa", "poisson": 0.25}}
        | {"surface.floor": {"shape": "plane", "material": "glass"}}
        | ball(radius="2.5 mm", position=[0, 0, "2.51 mm"], velocity=velocity)
    )
    assert run(scene).final["vx"] / velocity[0] == approx([kept], abs=0.015)
