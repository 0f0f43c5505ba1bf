"""Many spheres: filling, settling, the ledger, and repeating to the bit."""

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, ball, grains, jar, material, pour, weightless, world

PRECISIONS = pytest.mark.parametrize("precision", ["double", "mixed"])


def test_a_region_is_filled_with_grains_that_touch_nothing(run):
    scene = world(0) | material() | grains(150, radius={"min": 0.002, "max": 0.005})
    bed = run(scene | ball(position=[0.03, 0.03, 0.03])).final
    radius = bed["radius"]
    assert len(bed) == 151
    assert 0.002 <= radius[:-1].min() < 0.0025 < 0.0045 < radius[:-1].max() <= 0.005
    assert (bed.position >= radius[:, None]).all()
    assert (bed.position + radius[:, None] <= [0.06, 0.06, 0.12]).all()
    gaps = np.linalg.norm(bed.position[:, None] - bed.position, axis=2) - radius[:, None] - radius
    assert gaps[np.triu_indices(151, 1)].min() > 0


def test_a_fraction_sets_the_count_and_the_seed_the_places(run):
    scene = material() | grains(None, fraction=0.2)
    first, again, other = (run(world(0, seed=seed) | scene).summary for seed in (1, 1, 2))
    assert first["spheres"] == round(0.2 * 0.06 * 0.06 * 0.12 / (4 / 3 * np.pi * 0.005**3))
    assert first["hash"] == again["hash"] != other["hash"]


@PRECISIONS
def test_a_jar_carries_the_weight_of_a_settled_bed(run, precision):
    results = run(pour(0.7, precision=precision))
    weight = G * results.final["mass"].sum()
    assert results.surface("jar").force[-1] == approx([0, 0, -weight], abs=2e-3 * weight)
    assert results.ledger_error() < 3e-3
    assert np.diff(results.totals["dissipated"]).min() > -1e-4 * results.totals["dissipated"][-1]


SOFT = material(young=5e6, rolling_friction=0.1)
DRUM = {"shape": "cylinder", "inside": True, "radius": 0.07, "length": 0.06, "rotation": [1, 1, 0, 0]}
SHAKE = {"amplitude": ["2 mm", 0, "2 mm"], "frequency": "20 Hz"}
PLOUGH = {"shape": "box", "size": [0.01, 0.02, 0.1], "velocity": [0.4, 0, 0]}
DRIVEN = {
    "drum": world(0.3) | {"surface.drum": {**DRUM, "position": [0.03, 0.03, 0.06], "spin": [0, 10, 0]}},
    "shaken jar": world(0.3) | {"surface.jar": jar()["surface.jar"] | {"shake": SHAKE}},
    "plough": world(0.3, periodic={"x": [0, 0.06], "y": [0, 0.06]}) | FLOOR | {"surface.plough": PLOUGH},
    "endless fall": world(0.3, periodic={"x": [0, 0.06], "y": [0, 0.06], "z": [0, 0.12]})
    | {"surface.peg": {"shape": "sphere", "radius": 0.02}},
}


@pytest.mark.parametrize("name", DRIVEN)
def test_the_ledger_counts_the_work_that_drives_grains(run, name):
    results = run(SOFT | DRIVEN[name] | grains(60))
    assert results.totals["work"][-1] > 0.03 * results.totals["dissipated"][-1] > 0
    assert results.ledger_error() < 3e-3


@PRECISIONS
def test_each_pair_of_materials_keeps_its_own_law(run, tmp_path, precision):
    pairs = {("soft", "soft"): 0.3, ("soft", "hard"): 0.6, ("hard", "hard"): 0.9}
    rows = [
        f"{x},{y},0,0.005,{-x / 0.0051},0,0,{name}"
        for y, pair in enumerate(pairs)
        for x, name in zip((-0.0051, 0.0051), pair, strict=True)
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(["x,y,z,radius,vx,vy,vz,material", *rows]))
    scene = weightless("1 ms", step="0.2 us", precision=precision) | {
        "material.soft": {"young": 1e8, "restitution": 0.3},
        "material.hard": {"young": 1e9, "restitution": 0.9},
        "contact.hard.soft": {"restitution": 0.6, "normal": "linear", "stiffness": 1e5},
        "grains.pairs": {"file": "pairs.csv"},
    }
    assert run(scene).final["vx"][1::2] == approx(list(pairs.values()), abs=0.005)


def test_fixed_grains_carry_a_load_and_stay_put(run, tmp_path):
    rows = ["x y z type", "0.005 0 0 1", "-0.005 0 0 1", "0 0.005 0 1", "0 -0.005 0 1", "0 0 0.01 2"]
    (tmp_path / "nest.txt").write_text("\n".join(rows))
    nest = {"grains.nest": {"file": "nest.txt", "radius": 0.005, "material": "m", "fixed_types": [1]}}
    end = run(world(0.2) | SOFT | nest).final
    assert end["fixed"].tolist() == [1, 1, 1, 1, 0]
    assert end["z"].tolist() == [0, 0, 0, 0, approx(0.005 * np.sqrt(3), rel=2e-3)]


@PRECISIONS
def test_small_grains_bear_a_large_one(run, precision):
    # From any higher, the large grain would crush a lone small one.
    large = grains(1, name="large", low=[0, 0, 0.003], radius=0.02, high=[0.06, 0.06, 0.0431])
    results = run(
        world(0.08, precision=precision)
        | SOFT
        | jar()
        | large
        | grains(300, high=[0.06, 0.06, 0.003], radius=0.001)
    )
    assert results.totals["contacts"].max() > 50
    assert results.final["z"][0] > 0.0205
    assert results.ledger_error() < 3e-3


def test_mixed_precision_follows_double_anywhere(run):
    def settle(corner, precision):
        squeeze = world(0.01, gravity=[0, 0, -1000], step=1e-5, precision=precision)
        results = run(
            squeeze | SOFT | jar(corner) | grains(100, corner, corner + np.array([0.06, 0.06, 0.07]))
        )
        assert results.totals["contacts"][-1] > 50
        return results.final.position - corner

    near = settle(np.zeros(3), "double")
    assert settle(np.zeros(3), "mixed") == approx(near, abs=1e-5)
    assert settle(np.array([5000.0, -3000, 1000]), "mixed") == approx(near, abs=1e-5)


@PRECISIONS
def test_threads_and_output_change_no_bit(run, precision):
    scene = (
        world(0.014, step=2e-5, gravity=[100, 0, -500], periodic={"x": [0, 0.2]}, precision=precision)
        | SOFT
        | FLOOR
        | ball(radius=0.008, position=[0.1, 0.1, 0.04], velocity=[0, 0, -1])
        | grains(1500, high=[0.2, 0.2, 0.08], radius={"min": 0.004, "max": 0.005})
    )
    plain = run(scene)
    assert plain.totals["contacts"][-1] > 1000
    threaded = run(scene, threads=3)
    for name in ("totals.csv", "surfaces.csv", "impacts.csv", "final.csv"):
        assert (threaded.folder / name).read_bytes() == (plain.folder / name).read_bytes()
    assert run(scene, "--set", "output.every=0.77 ms", frames=4).summary["hash"] == plain.summary["hash"]
