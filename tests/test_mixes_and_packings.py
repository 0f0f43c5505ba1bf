"""Mixes, amounts by mass, rates that change, and packings that start settled."""

import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, grains, jar, material, weightless, world

MATERIALS = {
    "material.glass": {"density": 2500, "young": 1e6},
    "material.cork": {"density": 250, "young": 1e6},
}
MIX = [
    {"material": "glass", "radius": {"min": 0.002, "max": 0.003}, "share": 3},
    {"material": "cork", "share": 1},
]
REGION = {"min": [0, 0, 0], "max": [0.2, 0.2, 0.2]}
SPOUT = {"radius": 0.004, "region": REGION, "velocity": [0, 0, -1]}


def shares(final):
    return [final["mass"][final["material"] == name].sum() for name in ("glass", "cork")]


def fastest(results):
    return np.linalg.norm(results.final.velocity, axis=1).max()


def test_a_region_takes_a_mass_of_a_mix_at_a_velocity(run):
    keys = {"mix": MIX, "radius": 0.004, "mass": "100 g", "velocity": ["1 cm/s", 0, 0], "region": REGION}
    final = run(weightless(0) | MATERIALS | {"grains.g": keys}).final
    assert shares(final) == approx([0.075, 0.025], abs=3e-4)
    assert (final["radius"][final["material"] == "cork"] == 0.004).all()
    assert (final["radius"][final["material"] == "glass"] <= 0.003).all()
    assert (final.velocity == [0.01, 0, 0]).all()


@pytest.mark.parametrize("duration", [0.02, 0.1])
def test_a_source_keeps_to_its_mix_at_all_times(run, duration):
    source = SPOUT | {"mix": MIX, "rate": "1 kg/s", "until": duration}
    final = run(weightless(duration) | MATERIALS | {"source.s": source}).final
    assert shares(final) == approx([0.75 * duration, 0.25 * duration], abs=3e-4)


@pytest.mark.parametrize(
    ("rate", "count"),
    [
        ({"times": [0.02, 0.04, 0.08], "values": [0, "5000 1/s", 0]}, 150),
        ("t < 0.05 s ? 80000 s^-2 * t : 0", 100),
        ("1 kg/s * max(0, 1 - abs(t / 0.02 s - 3))", round(0.02 / (1000 * 4 / 3 * math.pi * 0.004**3))),
    ],
)
def test_a_source_gives_the_integral_of_its_rate_and_then_lets_the_run_rest(run, rate, count):
    source = SPOUT | {"material": "m", "rate": rate, "velocity": None}
    results = run(weightless(5, until="rest") | material(young=1e6) | {"source.s": source})
    assert len(results.final) == count
    assert results.summary["time"] < 0.5
    assert results.summary["warnings"] == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"rate": "1 kg/s * sin(t / 0.1 s)"}, ["s.rate", "below 0 at t = 0.31"]),
        ({"rate": {"times": [0, 1], "values": [0, 5]}}, ["s.rate", "needs a unit"]),
        ({"rate": {"times": [0, 1], "values": [0, "5 t/s"]}, "radius": 0.03}, ["s.rate", "do not fit"]),
        ({"rate": "2 m * t"}, ["s.rate", "kg/s"]),
        ({"mix": [{"material": "m"}]}, ["s.mix", "needs 'share'"]),
        ({"mix": [{"share": 0}]}, ["s.mix", "above 0"]),
        ({"mix": [{"share": 1}], "radius": None}, ["s.mix", "needs 'radius'"]),
    ],
)
def test_a_source_that_makes_no_sense_is_refused(refused, keys, words):
    refused(world(1) | material() | {"source.s": SPOUT | {"rate": "1 g/s"} | keys}, *words)


@pytest.mark.parametrize("young", [5e6, 7e10])
def test_a_settled_packing_is_dense_and_lies_still_from_the_start(run, young):
    side = [0, 0.06]
    scene = (
        world(0.02 if young < 1e9 else 0.004, periodic={"x": side, "y": side}) | material(young=young) | FLOOR
    )
    results = run(scene | grains(None, high=(0.06, 0.06, 0.08), fraction=0.57, settled=True))
    final = results.final
    assert (
        0.6
        < 4 / 3 * math.pi * 0.005**3 * ((final["z"] > 0.02) & (final["z"] < 0.06)).sum() / (0.06**2 * 0.04)
        < 0.68
    )
    assert results.surface("floor")["fz"] == approx(-final["mass"].sum() * G, rel=0.02)
    assert results.totals["kinetic"].max() < 1e-5 * final["mass"].sum() * G * 0.005
    assert results.summary["warnings"] == []


def test_grains_settle_in_the_shape_of_their_region_round_a_body_and_on_a_layer(run):
    tube = {"shape": "cylinder", "radius": 0.025, "length": 0.06, "position": [0.03, 0.03, 0.03]}
    scene = world(0) | material(young=5e6) | {"ball.b": {"radius": 0.012, "position": [0.03, 0.03, 0.03]}}
    scene |= grains(30, name="first", settled=True, region=tube) | grains(60, settled=True, region=tube)
    final = run(scene).final
    spheres, radii = final.position, final["radius"]
    gaps = np.linalg.norm(spheres[:, None] - spheres, axis=2) - radii[:, None] - radii + np.eye(len(radii))
    assert -1e-4 < gaps.min() < 0
    assert np.hypot(*(spheres[:90, :2] - 0.03).T).max() == approx(0.02, abs=1e-4)
    assert spheres[:30, 2].mean() < 0.012 < spheres[30:90, 2].mean()


def test_clumps_settle_too(run):
    pair = {"shape": "clump", "spheres": [[-0.4, 0, 0, 0.6], [0.4, 0, 0, 0.6]], "radius": 0.008}
    results = run(world(0.02) | material(young=5e6) | jar() | grains(100, settled=True, **pair))
    clumps = results.table("clumps")
    assert clumps["z"].max() < 0.055
    assert results.totals["kinetic"].max() < 1e-4 * clumps["mass"].sum() * G * 0.005


def test_without_gravity_a_settled_packing_is_dense_and_touches_nothing(run):
    side = [0, 0.06]
    scene = weightless(0.01, periodic=dict.fromkeys("xyz", side)) | material(young=1e9)
    results = run(scene | grains(None, high=(0.06,) * 3, fraction=0.62, settled=True))
    assert len(results.final) == 256
    assert fastest(results) == 0


def test_too_many_grains_are_refused_with_a_number_that_fits(run, refused):
    scene = world(0) | material()
    message = refused(
        scene | grains(None, high=(0.05,) * 3, fraction=0.66, settled=True), "bed.fraction", "do not fit"
    )
    count = int(message.split("about ")[1].split()[0])
    assert count > 120
    assert len(run(scene | grains(count, high=(0.05,) * 3, settled=True)).final) == count


def test_amounts_and_files_do_not_mix(refused, trundle):
    refused(world(0) | material() | grains(5, mass=1), "one of 'count', 'fraction' and 'mass'")
    trundle.write("0 0 0 0.01", "one.txt")
    refused(world(0) | {"grains.g": {"file": "one.txt", "settled": True}}, "g.settled", "fill a 'region'")
