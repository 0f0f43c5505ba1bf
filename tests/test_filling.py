"""Size distributions, regions and sources."""

import itertools
import math
import re

import numpy as np
import pytest

SOFT = {"density": 2500, "young": 1e7}
CUBE = {"min": [0, 0, 0], "max": [1, 1, 1]}
SIEVES = [["1 mm", 0], ["2 mm", 30], ["4 mm", 100]]


def filling(**keys):
    grains = {"material": "m", "radius": 0.001, "count": 4000, "region": CUBE, **keys}
    return {"world": {"duration": 0}, "material.m": SOFT, "grains.g": grains}


def passing(grains, radius, by):
    weights = grains["mass"] if by == "mass" else np.ones(len(grains))
    return weights[grains["radius"] <= radius].sum() / weights.sum()


def least_gap(grains):
    distances = np.linalg.norm(grains.position[:, None] - grains.position, axis=2)
    gaps = distances - grains["radius"][:, None] - grains["radius"]
    return gaps[np.triu_indices(len(grains), 1)].min()


@pytest.mark.parametrize("by", ["mass", "number"])
def test_grains_pass_the_sieves_as_the_table_says(run, by):
    grains = run(filling(radius={"sieve": SIEVES, "by": by})).final
    assert passing(grains, 0.001, by) == pytest.approx(0.3, abs=0.002)
    assert passing(grains, 0.001 * math.sqrt(2), by) == pytest.approx(0.65, abs=0.005)
    assert 0.0005 <= grains["radius"].min() < grains["radius"].max() <= 0.002


@pytest.mark.parametrize("by", ["mass", "number"])
def test_log_normal_sizes(run, by):
    grains = run(filling(radius={"median": "1 mm", "spread": 1.2, "by": by})).final
    assert passing(grains, 0.001, by) == pytest.approx(0.5, abs=0.002)
    assert passing(grains, 0.0012, by) == pytest.approx(0.5 + 0.5 * 0.6827 / 0.9973, abs=0.002)


@pytest.mark.parametrize(
    "text",
    [
        "1000,0\n2000,30\n4000,100\n",
        "\ufeffSample 7\r\nOpening (um);Passing\r\n4000;1,0\r\n2000;0,3\r\n1000;0\r\n",
        "# sieves\n1000\t0,0\n2000\t30,0\n4000\t100\n",
        "Sand 7\nSieve,Opening,Retained,Percent passing\n-,MM,g,-\n"
        "#5,4.0,0,100%\n#10,2.0,70,30%\n#18,1.0,30,0%\nPan,,0,\n",
        "finer [%]|radius [mm]\n0|0.5\n30|1\n100|2\n",
    ],
)
def test_a_sieve_file_reads_like_the_list(run, trundle, text):
    trundle.write(text, "sieves.csv")
    from_file = run(filling(radius={"sieve": "sieves.csv", "unit": "um"}, count=50)).final
    assert from_file["radius"] == pytest.approx(
        run(filling(radius={"sieve": SIEVES}, count=50)).final["radius"]
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("size [mm],retained\n1,0\n2,30\n4,100\n", ["sieves.csv:1", "not what is retained"]),
        ("1,5,0\n2,5,100\n", ["sieves.csv:1", "needs a header"]),
        ("size [um];passing\n1,000;0\n2,000;100\n", ["decimals or thousands"]),
        ("size,passing\n#DIV/0!,0\n2,0\n4,100\n", ["sieves.csv:2", "neither a row"]),
        ("1mm,0\n2,30\n4,100\n", ["sieves.csv:1", "neither a row"]),
        ("1,0\n2,100\n", ["needs a 'unit'"]),
    ],
)
def test_an_unclear_sieve_file_is_refused(refused, trundle, text, words):
    trundle.write(text, "sieves.csv")
    refused(filling(radius={"sieve": "sieves.csv"}), *words)


def test_a_wide_distribution_is_cut_and_fills_its_fraction_without_overlap(run):
    radius = {"sieve": [["0.1 mm", 0], ["100 mm", 1]], "min": "1 mm", "max": "5 mm"}
    region = {"min": [0, 0, 0], "max": [0.04, 0.04, 0.04]}
    grains = run(filling(radius=radius, region=region, count=None, fraction=0.35)).final
    assert grains["mass"].sum() / 2500 / 0.04**3 == pytest.approx(0.35, rel=0.01)
    assert passing(grains, 0.002, "mass") == pytest.approx(math.log(2) / math.log(5), abs=0.01)
    assert least_gap(grains) > 0


@pytest.mark.parametrize(
    ("radius", "words"),
    [
        ({"sieve": [[1e-3, 0], [2e-3, 60], [3e-3, 40]]}, "cumulative"),
        ({"sieve": [[1e-3, 20], [2e-3, 100]]}, "finest sieve"),
        ({"sieve": [[1e-3, 0], [2e-3, 80]]}, "coarsest sieve"),
        ({"sieve": SIEVES, "min": 1}, "no grains are left"),
        (1e-40, "mass below"),
        ({"median": 1e-3, "spread": 0.2}, "geometric standard deviation"),
        ({"min": 1e-3, "max": 2e-3, "by": "mass"}, "uniform by number"),
    ],
)
def test_impossible_sizes_are_refused(refused, radius, words):
    refused(filling(radius=radius), "grains.g.radius", words)


def test_too_many_clumps_are_refused_before_any_is_placed(refused):
    clumps = filling(count=400_000_000, radius=1e-5, shape="clump", spheres=[[0, 0, 0, 1], [1, 0, 0, 1]])
    refused(clumps, "grains.g.count", "at most 250000000")


def test_a_turned_cylinder_is_filled_up_to_a_level(run):
    region = {
        "shape": "cylinder",
        "radius": 0.05,
        "length": 0.04,
        "position": [1, 0, 0],
        "rotation": {"axis": [1, 0, 0], "angle": "90 deg"},
        "min": [0, -1, -1],
        "max": [2, 1, 0],
    }
    grains = run(filling(region=region, radius=0.002, count=None, fraction=0.2)).final
    assert grains["mass"].sum() / 2500 == pytest.approx(0.2 * math.pi * 0.05**2 * 0.02, rel=0.003)
    assert 0.0475 < np.hypot(grains["x"] - 1, grains["z"]).max() <= 0.048
    assert np.abs(grains["y"]).max() <= 0.018
    assert grains["z"].max() <= -0.002


def ell_prism():
    """An OBJ of a unit cube less the quarter with x and y above a half. Its two ends are not convex."""
    outline = [(1, 0), (1, 0.5), (0.5, 0.5), (0.5, 1), (0, 1), (0, 0)]
    lines = [f"v {x} {y} {z}" for z, (x, y) in itertools.product((0, 1), outline)]
    lines += [f"f {k + 1} {(k + 1) % 6 + 1} {(k + 1) % 6 + 7} {k + 7}" for k in range(6)]
    return [*lines, "f 1 2 3 4 5 6", "f 7 8 9 10 11 12"]


def test_a_closed_mesh_is_filled_even_with_a_doubled_face(run, trundle):
    trundle.write("\n".join([*ell_prism(), "f 6 5 4 3 2 1"]), "ell.obj")
    grains = run(
        filling(region={"shape": "mesh", "file": "ell.obj"}, radius=0.03, count=None, fraction=0.1)
    ).final
    assert grains["mass"].sum() / 2500 == pytest.approx(0.075, rel=0.005)
    assert np.hypot(*np.maximum(0.5 - grains["x", "y"], 0).T).min() >= 0.03
    assert 0.03 <= grains.position.min() < grains.position.max() <= 0.97


def test_an_open_mesh_has_no_inside(refused, trundle):
    trundle.write("\n".join(ell_prism()[:-1]), "ell.obj")
    refused(filling(region={"shape": "mesh", "file": "ell.obj"}), "grains.g.region.file", "not closed")


@pytest.mark.parametrize(("unit", "warns"), [(None, True), ("m", False), ("mm", False)])
def test_a_mesh_in_millimetres_gets_a_warning(run, trundle, unit, warns):
    trundle.write("v 0 0 -5\nv 80 0 -5\nv 0 80 -5\nf 1 2 3\n", "plate.obj")
    scene = {**filling(count=1), "surface.s": {"shape": "mesh", "file": "plate.obj", "unit": unit}}
    assert any("millimetres" in warning for warning in run(scene).summary["warnings"]) == warns


@pytest.mark.parametrize(("rows", "warns"), [("", True), ("0,0,0,0.1\n", False)])
def test_a_table_without_rows_gets_a_warning(run, trundle, rows, warns):
    trundle.write("x,y,z,radius\n" + rows, "bed.csv")
    scene = {"world": {"duration": 0.001}, "grains.g": {"file": "bed.csv"}}
    assert any("no spheres" in warning for warning in run(scene).summary["warnings"]) == warns


def pouring(duration=0.1, **keys):
    source = {
        "material": "m",
        "radius": {"min": 0.001, "max": 0.002},
        "rate": "0.2 kg/s",
        "velocity": [0, 0, -1],
        "region": {"min": [0, 0, 0.02], "max": [0.03, 0.03, 0.03]},
    }
    return {"world": {"duration": duration}, "material.m": SOFT, "source.s": {**source, **keys}}


def test_a_source_keeps_its_mass_rate_and_the_ledger_books_it(run):
    scene = {**pouring(until=0.06), "surface.floor": {"shape": "plane"}}
    results = run(scene)
    assert results.final["mass"].sum() == pytest.approx(0.012, abs=4.2e-5)  # Half of the heaviest grain.
    assert results.summary["warnings"] == []
    assert results.totals["dissipated"][-1] > 0.001
    assert results.ledger_error() < 0.01
    assert run(scene, "--set", "output.every=0.03", threads=2).summary["hash"] == results.summary["hash"]


def test_a_source_counts_grains_between_its_times(run):
    results = run(pouring(rate="2000 1/s", until=0.07, **{"from": 0.02}))
    totals = results.totals
    assert totals["spheres"] == pytest.approx(2000 * np.clip(totals["t"] - 0.02, 0, 0.05), abs=6)
    assert totals["spheres"][-1] == len(set(results.final["id"])) == 100


def test_a_blocked_source_overlaps_nothing_and_says_so(run):
    scene = pouring(velocity=[0, 0, 0])
    scene["world"]["gravity"] = [0, 0, 0]
    results = run(scene)
    early, final = results.summary["warnings"]
    assert "source.s" in early and "fell behind" in early
    given, owed = map(float, re.search(r"found room for only (\S+) kg of (\S+) kg", final).groups())
    assert (given, owed) == pytest.approx((results.final["mass"].sum(), 0.02), rel=1e-3)
    assert final in results.stderr
    assert least_gap(results.final) > 0


@pytest.mark.parametrize(
    "keys",
    [
        {"rate": "5 kg/s"},
        {"rate": "9000 1/s", "radius": 0.003, "velocity": [0, 0, 0]},
        {"rate": "1e9 1/s", "radius": 0.0045, "velocity": [1, 0, 0]},
    ],
)
def test_a_rate_that_cannot_fit_is_refused_with_one_that_does(run, refused, keys):
    message = refused(pouring(0.32, until=0.3, **keys), "source.s.rate", "do not fit")
    rate, unit = re.search(r'"(\S+) (\S+)" would', message).groups()
    results = run(pouring(0.32, until=0.3, **{**keys, "rate": f"{rate} {unit}"}))
    grain = results.final["mass"] if unit == "kg/s" else np.ones(len(results.final))
    assert grain.sum() == pytest.approx(0.3 * float(rate), abs=0.51 * grain.max())
    refused(pouring(0.32, until=0.3, **{**keys, "rate": f"{1.6 * float(rate)} {unit}"}), "do not fit")


def test_the_step_suits_grains_that_are_still_to_come(run):
    late = run(pouring(**{"from": 0.099}))
    present = filling(count=2, region=pouring()["source.s"]["region"])
    assert late.summary["step"] <= run({**present, "world": {"duration": 0.1}}).summary["step"]


def test_a_force_may_name_a_source_and_rest_waits_for_it(run):
    scene = pouring(0.05, rate="100 1/s", velocity=[0, 0, 0], until=0.03, **{"from": 0.02})
    scene["world"] |= {"gravity": [0, 0, 0], "until": "rest"}
    scene["force.f"] = {"on": "s", "force": "mass * vec(1 m/s2, 0 m/s2, 0 m/s2)"}
    assert run(scene).final["vx"] == pytest.approx([0.023], abs=0.003)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"rate": 5}, "needs a unit"),
        ({"from": 2, "until": 1}, "must be after"),
        ({"radius": 0.006}, "too small"),
        ({"rate": "1e9 kg/s"}, "at most 1000000000"),
    ],
)
def test_impossible_sources_are_refused(refused, keys, words):
    refused(pouring(**keys), "source.s", words)


def cube_lines(low, high):
    """An OBJ cube, whose faces count back from its last corner."""
    corners = [f"v {x} {y} {z}" for x, y, z in itertools.product((low, high), repeat=3)]
    faces = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
    return corners + ["f " + " ".join(str(k - 9) for k in face) for face in faces]


FIN = ["v 0.8 0.2 0.2", "v 0.8 0.8 0.2", "v 1 0.8 0.2", "v 1 0.2 0.2", "f -4 -3 -2 -1"]
CASING = {"surface.casing": {"shape": "box", "inside": True, "size": [1, 1, 1], "position": [0.5] * 3}}


@pytest.mark.parametrize(
    ("lines", "more", "least", "most"),
    [
        (cube_lines(0.2, 0.8), {}, 0.3, 0.5),
        (cube_lines(0.2, 0.8) + FIN, {}, 0.3, 0.5),
        (cube_lines(0.05, 0.95), {}, 0, 0.45),
        (cube_lines(0.05, 0.95), CASING, 0.45, 0.5),
        (cube_lines(-1, 2), CASING, 0, 0.5),
        (cube_lines(0, 1) + cube_lines(0.2, 0.8), {}, 0.3, 0.5),
        (cube_lines(-1, 2) + cube_lines(0.1, 0.9), {}, 0, 0.4),
        (cube_lines(0.2, 0.8)[:-1], {}, 0, 0.5),
    ],
    ids=["solid", "finned", "container", "rotor", "wide", "both", "hollow", "open"],
)
@pytest.mark.parametrize("pours", [False, True])
def test_grains_go_to_the_right_side_of_a_mesh(run, trundle, lines, more, least, most, pours):
    trundle.write("\n".join(lines), "part.obj")
    scene = filling(count=1000)
    if pours:
        scene = pouring(1e-5, region=CUBE, radius=0.001, rate="1e8 1/s", velocity=[0, 0, 0])
    final = run(scene | more | {"surface.part": {"shape": "mesh", "file": "part.obj"}}).final
    reach = np.abs(final.position - 0.5).max(axis=1)
    assert least < reach.min() < least + 0.15
    assert most - 0.01 < reach.max() < most


def test_grains_are_placed_just_above_a_wide_plate(run):
    region = {"min": [-0.03, -0.03, 0], "max": [0.03, 0.03, 0.03]}
    scene = {"world": {"duration": 0}, "body.plate": {"shape": "box", "size": [0.2, 0.2, 0.01]}}
    heights = run(scene | {"grains.g": {"radius": 0.004, "count": 40, "region": region}}).final["z"]
    assert len(heights) == 40
    assert 0.009 < heights.min() < 0.012
