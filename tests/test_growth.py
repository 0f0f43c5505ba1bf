"""Scenes with many surfaces, forces or overlaps."""

import itertools

import numpy as np
import pytest
from scenery import grains, material, weightless, world


def tiles(count, **keys):
    return {
        f"surface.t{i}_{j}": {
            "shape": "box",
            "size": [0.02] * 3,
            "position": [0.02 * i, 0.02 * j, -0.01],
            **keys,
        }
        for i, j in itertools.product(range(count), repeat=2)
    }


@pytest.mark.parametrize("motion", [{}, {"velocity": [0, 0, 0.3]}])
def test_grains_land_on_a_periodic_floor_of_many_tiles(run, motion):
    cell = {"x": [0, 0.12], "y": [0, 0.12]}
    scene = world(0.25, periodic=cell) | material(young=1e7, restitution=0.05) | tiles(6, **motion)
    final = run(scene | grains(40, (0, 0, -0.015), (0.12, 0.12, 0.012))).final
    assert final["z"] == pytest.approx(0.005 + 0.25 * motion.get("velocity", [0])[-1], abs=2e-4)


def test_an_overlap_is_found_among_many_surfaces(refused):
    scene = weightless(0) | tiles(5) | {"ball.a": {"radius": 0.005, "position": [0.06, 0.02, 0.001]}}
    refused(scene, "overlaps surface 't3_1'")


def test_radii_in_the_wrong_unit_are_refused_without_comparing_all_pairs(refused, trundle):
    np.savetxt(
        trundle.folder / "bed.txt",
        np.random.default_rng(0).random((100_000, 4)) + np.array([0, 0, 0, 9]),
        "%.4f",
    )
    refused(world(0) | {"grains.g": {"file": "bed.txt"}}, "Check the file's unit")


def test_many_small_pegs_are_drawn_with_few_triangles(run):
    pegs = {
        f"surface.p{k}": {
            "shape": "sphere",
            "radius": 0.005,
            "position": [0.02 * (k % 20), 0, 0.02 * (k // 20)],
        }
        for k in range(400)
    }
    assert (run(world(0) | pegs, frames=1).folder / "frames/surfaces.vtp").stat().st_size < 8e6


def test_each_of_many_balls_gets_its_own_force_and_no_other(run):
    scene = weightless(0.01, step=1e-4) | material(young=1e5) | grains(3)
    for k in range(600):
        scene[f"ball.b{k}"] = {"material": "m", "radius": 0.01, "mass": 1, "position": [1 + k, 0, 0]}
        scene[f"force.f{k}"] = {"on": f"b{k}", "force": [0, 0, k]}
    scene["force.ends"] = {"on": ["b599", "bed", "b0"], "force": "mass * vec(0, 1 m/s2, 0)"}
    final = run(scene).final
    assert final["vz"] == pytest.approx([0, 0, 0, *0.01 * np.arange(600)])
    assert final["vy"] == pytest.approx([0.01] * 4 + [0] * 598 + [0.01])
