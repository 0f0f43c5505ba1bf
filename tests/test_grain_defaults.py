"""What Trundle chooses for grains keeps them right: the step, the precision, and the kind of friction."""

import re
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, grains, material, slope, weightless, world, write_stl

PAIR = {"shape": "clump", "spheres": [[-1, 0, 0, 1], [1, 0, 0, 1]]}
TRIPOD = {"shape": "clump", "spheres": [[1, 0, 0, 1], [-0.5, 0.9, 0, 1], [-0.5, -0.9, 0, 1]]}


def listed(folder, rows, **keys):
    np.savetxt(folder / "grains.txt", rows, header="x y z radius vx vy vz", comments="")
    return {"grains.g": {"material": "m", "file": "grains.txt", **keys}}


@pytest.mark.parametrize("damping", [None, "classic", "hunt-crossley"])
@pytest.mark.parametrize("restitution", [0.3, 0.5, 0.9, 1])
def test_the_fastest_impact_keeps_its_restitution(run, tmp_path, damping, restitution):
    law = material(young=5e6, restitution=restitution, damping=damping)
    for gap in np.random.default_rng(1).uniform(1e-3, 2e-3, 4):
        rows = [[0, 0, 0.002 + gap, 0.002, 0, 0, -2], [0, 0, -0.002, 0.002, 0, 0, 0]]
        speeds = run(weightless(0.005) | law | listed(tmp_path, rows)).final["vz"]
        assert (speeds[0] - speeds[1]) / 2 == approx(restitution, abs=0.02)
        speeds = run(weightless(0.005) | law | FLOOR | listed(tmp_path, rows[:1])).final["vz"]
        assert speeds[0] / 2 == approx(restitution, abs=0.02)


def test_the_step_lengthens_as_grains_slow_down(run):
    scene = material(young=5e6, rolling_friction=0.2) | FLOOR | grains(20, (0, 0, 0.4), (0.1, 0.1, 0.5))
    early, late = (run(world(duration) | scene).summary["steps"] for duration in (0.3, 3))
    assert late < 8 * early


@pytest.mark.parametrize(("young", "precision"), [(5e6, "mixed"), (2e11, "double")])
def test_mixed_precision_is_chosen_where_it_resolves_the_overlaps(trundle, young, precision):
    scene = material(young=young) | FLOOR | grains(40)
    assert re.search(rf"precision +{precision}.*\(chosen\)", trundle.check(world(0.01) | scene))


@pytest.mark.parametrize("forces", [{}, {"drag.air": {"viscosity": "1e-9 Pa s"}}], ids=["alone", "in air"])
@pytest.mark.parametrize("ground", ["plane", "mesh"])
def test_lone_grains_stop_exactly_where_rolling_resistance_says(run, tmp_path, ground, forces):
    edges = np.linspace(-0.05, 0.25, 31)
    strips = [[(a, -1, 0), (b, -1, 0), (b, 1, 0), (a, 1, 0)] for a, b in pairwise(edges)]
    write_stl(tmp_path / "floor.stl", [t for a, b, c, d in strips for t in ((a, b, c), (a, c, d))])
    floor = FLOOR if ground == "plane" else {"surface.floor": {"shape": "mesh", "file": "floor.stl"}}
    speeds = np.linspace(0.2, 0.5, 11)
    rows = [[0, 0.02 * k, 0.005, 0.005, speed, 0, 0] for k, speed in enumerate(speeds)]
    law = material(young=5e6, rolling_friction=0.1, friction=0.5)
    end = run(world(1, precision="mixed") | law | floor | forces | listed(tmp_path, rows)).final
    assert not end.velocity.any()
    assert not end.spin.any()
    sliding = speeds / (G * (3.5 * 0.5 - 2.5 * 0.1))
    rolling = speeds - 0.5 * G * sliding
    assert end["x"] == approx((speeds + rolling) / 2 * sliding + 1.4 * rolling**2 / (2 * 0.1 * G), rel=0.02)


def test_a_lone_clump_rests_exactly_on_a_slope(run, tmp_path):
    clump = listed(tmp_path, [[0, 0, 0.012, 0.01, 0, 0, 0]], **TRIPOD)
    end = run(world(1.5, precision="mixed") | material(young=5e6) | slope(0.1) | clump).table("clumps")
    assert not end.velocity.any()
    assert not end.spin.any()


def test_a_source_pours_clumps_and_an_outlet_takes_them_whole(run):
    source = {"material": "m", "radius": 0.004, "rate": "500 1/s", "until": 0.1, **PAIR}
    scene = world(0.2) | material(young=5e6)
    scene["source.s"] = {**source, "region": {"min": [0, 0, 0], "max": [0.05, 0.05, 0.02]}}
    scene["outlet.o"] = {"region": {"min": [-9, -9, -9], "max": [9, 9, -0.1]}}
    results = run(scene)
    left, taken = results.table("clumps"), results.table("outlets")
    assert 0 < len(left) < 50
    assert len(left) + taken["count"][-1] == 50
    assert taken["mass"][-1] == approx(taken["count"][-1] * left["mass"][0])
    assert results.ledger_error() < 1e-3
