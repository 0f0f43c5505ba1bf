"""Probes, against closed forms."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, ball, material, weightless, world, write_stl

STRESS = ("sxx", "syy", "szz", "sxy", "sxz", "syz")
TURN = {"axis": [1, 2, 3], "angle": 0.7}


def box(low, high):
    return {"min": list(low), "max": list(high)}


def probes(**regions):
    return {f"probe.{name}": {"region": region} for name, region in regions.items()}


def placed(trundle, positions, radius, name="g", fixed=1, velocities=None, **keys):
    positions = np.asarray(positions, float)
    velocities = np.zeros_like(positions) if velocities is None else velocities
    rows = np.column_stack([positions, velocities, np.full((len(positions), 2), [radius, fixed])])
    header = "x,y,z,vx,vy,vz,radius,fixed"
    np.savetxt(trundle.folder / f"{name}.csv", rows, delimiter=",", header=header, comments="")
    return {f"grains.{name}": {"file": f"{name}.csv", **keys}}


def lattice(*counts):
    return np.indices(counts).reshape(3, -1).T.astype(float)


def last(results, name, *columns):
    return results.table("probes").named(name)[columns][-1].squeeze()


def cube(low, high):
    def corner(axis, side, u, v):
        return np.roll([side, u, v], axis)

    for axis, side in itertools.product(range(3), (low, high)):
        a, b, c, d = (corner(axis, side, *uv) for uv in [(low, low), (high, low), (high, high), (low, high)])
        yield from [(a, b, c), (a, c, d)]


def test_the_part_of_one_sphere_in_any_region(trundle):
    write_stl(trundle.folder / "cube.stl", cube(-1.5, 1.5))
    grid = (lattice(120, 120, 120) + 0.5) / 60 - 1
    p = grid[(grid**2).sum(axis=1) < 1]
    x, y, z = p.T
    round_ = {"shape": "cylinder", "length": 4}
    cases = {
        "corner": (box([0.2, -0.3, 0.1], [2, 2, 2]), (x > 0.2) & (y > -0.3) & (z > 0.1), 3e-4),
        "rod": (box([-0.1, 0.2, -2], [0.3, 0.5, 2]), (abs(x - 0.1) < 0.2) & (abs(y - 0.35) < 0.15), 3e-4),
        "lens": (
            {"shape": "sphere", "radius": 0.8, "position": [1, 0, 0]},
            (x - 1) ** 2 + y**2 + z**2 < 0.64,
            1e-3,
        ),
        "wall": ({**round_, "radius": 4, "position": [3.8, 0, 0]}, np.hypot(x - 3.8, y) < 4, 2e-3),
        "pipe": ({**round_, "radius": 0.5, "position": [0.7, 0, 0]}, np.hypot(x - 0.7, y) < 0.5, 0.02),
        "face": ({"shape": "mesh", "file": "cube.stl", "position": [1.8, 0, 0]}, x > 0.3, 1e-3),
        "edge": (
            {"shape": "mesh", "file": "cube.stl", "position": [1.2, 1.3, 0]},
            (x > -0.3) & (y > -0.2),
            0.02,
        ),
    }
    volumes = {
        "corner": 1.8 * 2.3 * 1.9,
        "rod": 0.48,
        "lens": 4 / 3 * math.pi * 0.512,
        "face": 27,
        "edge": 27,
    }
    volumes |= {"wall": 64 * math.pi, "pipe": math.pi}
    regions = {name: case[0] for name, case in cases.items()}
    scene = weightless(0) | {"ball.a": {"radius": 1}} | probes(**regions, speck=box([0.1] * 3, [0.101] * 3))
    results = trundle.run(scene)
    for name, (_, inside, tolerance) in cases.items():
        share = last(results, name, "solid_fraction") * volumes[name] / (4 / 3 * math.pi)
        assert share == approx(inside.mean(), abs=tolerance), name
    assert last(results, "speck", "solid_fraction") == approx(1, abs=1e-4)


def test_a_lattice_fills_whole_cells_and_periodic_slices_alike(trundle):
    scene = weightless(0, periodic={"x": [0, 12], "y": [0, 12]}) | placed(trundle, lattice(12, 12, 12), 0.5)
    results = trundle.run(
        scene
        | probes(
            inner=box([1.3, 2.1, 3.4], [5.3, 6.1, 7.4]),
            across=box([10.3, -1.8, 3.4], [14.3, 2.2, 7.4]),
            whole=box([0, 0, 3.4], [12, 12, 7.4]),
            longer=box([-99, -99, 3.4], [99, 99, 7.4]),
            turned={"shape": "box", "size": [6, 7, 5], "position": [6, 6, 6], "rotation": TURN},
            drum={"shape": "cylinder", "radius": 5, "length": 99, "position": [6, 0, 5.5]}
            | {"rotation": {"axis": [1, 0, 0], "angle": "90 deg"}},
            empty=box([0, 0, 20], [1, 1, 21]),
        )
    )
    for name, count in {"inner": 64, "across": 64, "whole": 576, "longer": 576}.items():
        assert last(results, name, "count", "solid_fraction") == approx([count, math.pi / 6], rel=1e-9), name
    assert last(results, "inner", "mass") == approx(64 * 1000 * math.pi / 6)
    for name in ("turned", "drum"):
        assert last(results, name, "solid_fraction") == approx(math.pi / 6, rel=0.01)
    empty = results.table("probes").named("empty")
    assert not any(column.any() for name, column in empty.columns.items() if name != "name")


def test_clumps_and_bodies_count_once_with_their_own_volumes(run):
    clumps = {"shape": "clump", "spheres": [[-0.5, 0, 0, 1], [0.5, 0, 0, 1]], "radius": 0.03, "count": 60}
    results = run(
        weightless(0)
        | material()
        | {"grains.c": {**clumps, "material": "m", "region": box([0, 0, 0], [0.4, 0.4, 0.4])}}
        | {"body.b": {"shape": "box", "size": [0.1, 0.2, 0.1], "material": "m", "position": [0.7, 0.5, 0.5]}}
        | probes(
            all=box([0, 0, 0], [1, 1, 1]), low=box([0, 0, 0], [1, 1, 0.2]), high=box([0, 0, 0.2], [1, 1, 1])
        )
    )
    mass = results.table("clumps")["mass"].sum() + 2
    assert last(results, "all", "count", "mass", "solid_fraction") == approx([61, mass, mass / 1000])
    halves = 0.2 * last(results, "low", "solid_fraction") + 0.8 * last(results, "high", "solid_fraction")
    assert halves == approx(mass / 1000)


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_a_squeezed_lattice_has_the_stress_of_its_springs(trundle, precision):
    spacing = np.array([0.99, 0.995, 0.998])
    cell = {axis: [0, 5 * side] for axis, side in zip("xyz", spacing, strict=True)}
    results = trundle.run(
        weightless(0, periodic=cell, precision=precision)
        | material(normal="linear", stiffness=1e4)
        | placed(trundle, spacing * lattice(5, 5, 5), 0.5, fixed=0, material="m")
        | probes(p=box(0.37 * spacing, 3.37 * spacing))
    )
    expected = 1e4 * (1 - spacing) * spacing / spacing.prod()
    assert last(results, "p", *STRESS) == approx([*expected, 0, 0, 0], abs=1e-6)
    assert last(results, "p", "coordination") == 6


def test_a_gas_has_the_stress_of_its_jostling_whatever_its_drift(trundle):
    velocities = np.random.default_rng(0).normal(size=(64, 3)) @ [[1, 0.5, 0], [0, 1, 0], [0, 0.2, 2]]
    drifting = velocities + np.array([300, 0, -40])
    scene = weightless(0) | placed(trundle, lattice(4, 4, 4), 0.1, fixed=0, velocities=drifting)
    results = trundle.run(scene | probes(p=box([-1] * 3, [4] * 3)))
    stress = last(results, "p", "mass") * np.cov(velocities.T, bias=True) / 125
    assert last(results, "p", *STRESS) == approx(stress[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])
    assert last(results, "p", "vx", "vy", "vz") == approx(drifting.mean(axis=0))


@pytest.mark.parametrize("clumps", [False, True])
def test_the_stress_in_a_bed_carries_its_weight(run, clumps):
    """At rest, szz times the volume is the sum of weight times height. A ball lies among the grains."""
    shape = {"shape": "clump", "spheres": [[-0.5, 0, 0, 1], [0.5, 0, 0, 1]]} if clumps else {}
    scene = (
        world(0.5, periodic={"x": [0, 0.02], "y": [0, 0.02]})
        | material(young=2e6, restitution=0.1, rolling_friction=0.5)
        | FLOOR
        | {
            "grains.g": {
                **shape,
                "material": "m",
                "radius": 0.002,
                "count": 60,
                "region": box([0] * 3, [0.02] * 3),
            }
        }
        | ball(radius=0.004, position=[0.01, 0.01, 0.025])
    )
    results = run(scene | probes(p=box([0, 0, -0.01], [0.02, 0.02, 0.04])))
    assert last(results, "p", "szz") * 0.02**2 * 0.05 == approx(results.totals["potential"][-1], rel=0.01)
    assert 3 < last(results, "p", "coordination") < 7
    assert results.summary["hash"] == run(scene).summary["hash"]


def test_a_stack_of_rigid_boxes_has_its_stress(run):
    brick = {"shape": "box", "size": [0.1] * 3, "mass": 1}
    stack = {f"body.b{k}": {**brick, "position": [0, 0, 0.05 + 0.1 * k]} for k in range(2)}
    results = run(world(0.1, solver="rigid") | FLOOR | stack | probes(p=box([-1, -1, 0], [1, 1, 0.25])))
    assert last(results, "p", "szz") == approx(G * (0.05 + 0.15), rel=1e-3)


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        (lambda p, _: p[:, 2] < 8, 0),
        (lambda p, random: random.random(len(p)) < 0.2, 1),
        (lambda p, random: np.where(p[:, 2] < 8, p[:, 0] < 8, random.random(len(p)) < 0.5), 0.5),
    ],
    ids=["apart", "random", "half of each"],
)
def test_laceys_index(trundle, sort, expected):
    places = lattice(16, 16, 16)
    is_red = sort(places, np.random.default_rng(0))
    results = trundle.run(
        weightless(0)
        | {"material.red": {}, "material.blue": {}}
        | placed(trundle, places[is_red], 0.4, "r", material="red")
        | placed(trundle, places[~is_red], 0.4, "b", material="blue")
        | probes(p=box([-1] * 3, [17] * 3))
    )
    assert last(results, "p", "mixing") == approx(expected, abs=0.015)


def packing(size):
    """A close packing of spheres of diameter 1, turned so that no row lies along an axis."""
    cells = lattice(*[int(2.6 * size)] * 3)
    points = (cells[cells.sum(axis=1) % 2 == 0] - 1.3 * size) * 1.001 / math.sqrt(2)
    return points @ np.linalg.qr(np.random.default_rng(size).normal(size=(3, 3)))[0]


BEDS = {
    "wedge": lambda x, y, z, s: (z < s * (8 - 0.6 * x - 0.8 * y)) & (abs(x) < 12) & (abs(y) < 12) & (z > 0),
    "cone on a carpet": lambda x, y, z, s: (z < np.maximum(1, s * (16 - np.hypot(x - 2, y)))) & (z > 0),
    "quarter cone": lambda x, y, z, s: (
        (z < s * (20 - np.hypot(x + 9, y + 9))) & (x > -9) & (y > -9) & (z > 0)
    ),
    "slice": lambda x, y, z, s: (z < s * (18 - abs(x))) & (abs(y) < 2.5) & (z > 0),
    "windrow": lambda x, y, z, s: (z < s * (15 - abs(y))) & (abs(x) < 10) & (z > 0),
    "crater": lambda x, y, z, s: (z < s * np.hypot(x, y) - 4) & (np.hypot(x, y) < 15) & (z > -7),
    "drum": lambda x, y, z, s: (z < s * x - 3) & (np.hypot(x, z) < 16) & (abs(y) < 4),
    "full drum": lambda x, y, z, s: (z < s * x + 4) & (np.hypot(x, z) < 16) & (abs(y) < 4),
}


@pytest.mark.parametrize("bed", BEDS)
def test_the_slope_of_a_bed_under_a_spray(trundle, bed):
    points, scene, angles = packing(24), world(0), (0, 20, 33) if "drum" in bed else (20, 33)
    spray = (np.random.default_rng(1).random(len(points)) < 0.004) & (points[:, 2] > 0)
    for angle in angles:
        chosen = points[(BEDS[bed](*points.T, math.tan(math.radians(angle))) | spray)]
        scene |= placed(trundle, chosen + np.array([0, 0, 200 * angle]), 0.5, f"g{angle}")
        scene |= probes(**{f"p{angle}": box([-99, -99, 200 * angle - 99], [99, 99, 200 * angle + 99])})
    assert np.degrees(trundle.run(scene).table("probes")["slope"]) == approx(angles, abs=1)


def test_a_dense_stream_is_no_part_of_the_heap_that_it_falls_on(trundle):
    points = packing(24)
    x, y, z = points.T
    stream = points[(np.hypot(x, y) < 2.5) & (z > 10) & (z < 22)]
    scene = world(0) | placed(trundle, points[(z < 0.6 * (16 - np.hypot(x, y))) & (z > 0)], 0.5)
    scene |= placed(trundle, stream, 0.5, "s", fixed=0, velocities=np.tile([0, 0, -12], (len(stream), 1)))
    results = trundle.run(scene | probes(p=box([-99] * 3, [99] * 3), slice=box([-99, -2, 0], [99, 2, 99])))
    assert np.degrees(results.table("probes")["slope"]) == approx(math.degrees(math.atan(0.6)), abs=1.5)


def test_the_slope_counts_from_the_level_that_gravity_sets(trundle):
    scene = world(0, gravity=[G * math.sin(0.3), 0, -G * math.cos(0.3)]) | placed(
        trundle, lattice(20, 12, 5), 0.5
    )
    assert last(trundle.run(scene | probes(p=box([-9] * 3, [30] * 3))), "p", "slope") == approx(0.3, abs=0.01)


def test_bad_probes_are_refused(refused):
    refused(world(1) | {"probe.p": {}}, "probe.p", "region")
    refused(world(1) | {"probe.p": {"region": box([0] * 3, [1] * 3), "every": 1}}, "every")
    refused(world(1, periodic={"x": [0, 1]}) | probes(p=box([2, 0, 0], [5, 1, 1])), "holds no space")
    refused(world(1, solver="precise") | probes(p=box([0] * 3, [1] * 3)), "precise", "[probe]")
