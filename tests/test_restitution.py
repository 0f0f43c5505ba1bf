"""Impacts below a threshold, and on several faces at once."""

import math

import numpy as np
import pytest
from scenery import FLOOR, RADIUS, ball, material, weightless, write_stl

LAWS = [{}, {"damping": "hunt-crossley"}, {"normal": "linear", "stiffness": 1e5}]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("solver", ["steps", "precise"])
def test_a_ball_bounces_only_above_the_threshold(run, law, solver):
    scene = weightless(0.02, solver=solver) | material(restitution=0.8, bounce_threshold=1, friction=0, **law)
    for name, x, speed in [("slow", 0, 0.95), ("fast", 1, 1.05)]:
        scene |= ball(name, position=[x, 0, 1.01 * RADIUS], velocity=[0, 0, -speed])
    assert run(scene | FLOOR).final["vz"] == pytest.approx([0.01, 0.84], abs=0.006)


@pytest.mark.parametrize("precision", ["double", "mixed"])
def test_grains_bounce_only_above_the_smaller_threshold(run, trundle, precision):
    rows = [
        f"{y},0,{z},0.01,0,0,{vz},{name}"
        for y, speed in [(0, 0.9), (1, 1.1)]
        for z, vz, name in [(0.0101, -speed, "m"), (-0.01, 0, "other")]
    ]
    rows += [f"{y},0,-0.9899,0.01,0,0,{-speed},m" for y, speed in [(0, 0.9), (1, 1.1)]]
    trundle.write("\n".join(["x,y,z,radius,vx,vy,vz,material", *rows]), "grains.csv")
    scene = weightless(0.01, precision=precision) | material(restitution=0.8, bounce_threshold="100 cm/s")
    scene |= {"material.other": {"bounce_threshold": 5}, "grains.g": {"file": "grains.csv"}}
    vz = run(scene | {"surface.floor": {"shape": "plane", "position": [0, 0, -1]}}).final["vz"]
    assert [vz[0] - vz[1], vz[2] - vz[3], *vz[4:]] == pytest.approx([0.01, 0.88, 0.01, 0.88], abs=0.022)


@pytest.mark.parametrize("facets", [3, 7, 40, 300])
@pytest.mark.parametrize("depth", [0.2, 0.5, 1.2])
def test_a_cone_gives_the_restitution_however_it_is_cut(run, trundle, facets, depth):
    turns = 2 * math.pi * np.arange(facets) / facets
    rim = [
        [0.1 * math.cos(turn), 0.1 * math.sin(turn), 0.1 * depth * math.cos(turns[1] / 2)] for turn in turns
    ]
    write_stl(trundle.folder / "cone.stl", [[[0, 0, 0], rim[k - 1], rim[k]] for k in range(facets)])
    scene = weightless(0.005) | material(restitution=0.5, friction=0)
    scene |= ball(position=[0, 0, 1.01 * RADIUS * math.hypot(1, depth)], velocity=[0, 0, -1])
    final = run(scene | {"surface.cone": {"shape": "mesh", "file": "cone.stl"}}).final
    assert final.velocity[0] == pytest.approx([0, 0, 0.5], abs=0.02)


@pytest.mark.parametrize("x", [0, 1e-4, -1e-3])
def test_the_precise_solver_feels_no_seam_between_flush_boxes(run, x):
    scene = weightless(0.01, solver="precise") | material(restitution=0.8, friction=0)
    scene |= ball(position=[x, 0, 1.001 * RADIUS], velocity=[0.5, 0, -1])
    for name, centre in [("left", -0.5), ("right", 0.5)]:
        scene[f"surface.{name}"] = {"shape": "box", "size": [1, 1, 0.2], "position": [centre, 0, -0.1]}
    assert run(scene).final.velocity[0] == pytest.approx([0.5, 0, 0.8], abs=1e-4)
