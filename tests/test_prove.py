"""`trundle prove`: every law holds, and a wrong version of each does not."""

import json
import re
import shlex
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[1] / "docs" / "proofs.md").read_text()
KINDS = ["curve", "order", "invariant", "limit"]

# For each law, settings that put a slightly wrong one in its place.
WRONG = {
    "hertz": ["material.ball.young=70.7e9"],
    "linear": ["material.ball.stiffness=1.01e8"],
    "damping-constant": ["material.ball.damping=hunt-crossley-1975"],
    "damping-classic": ["material.ball.damping=hunt-crossley-1975"],
    "damping-hunt-crossley": ["material.ball.damping=hunt-crossley-1975"],
    "damping-hunt-crossley-1975": ["material.ball.damping=hunt-crossley"],
    "sliding-elastic": ["material.ball.restitution=0.99"],
    "rolling-elastic": ["material.ball.restitution=0.99"],
    "twisting-elastic": ["material.ball.patch_radius=0.505"],
    "sliding-rigid": ["material.ball.friction=0.2001"],
    "rolling-rigid": ["material.ball.rolling_friction=0.1001"],
    "twisting-rigid": ["material.ball.surface_radius=0.101"],
    "patch-friction": ["material.ball.separate_twisting=true"],
    "rigid-impact": ["material.ball.restitution=0.61"],
    "joint": ["joint.1.damping=0.401"],
    "slip-damping": ["material.ball.slip_damping=0.101"],
    "wear": ["surface.ground.wear=1.001e-9"],
    "cohesion": ["material.ball.cohesion=1.001"],
    "spring": ["spring.0.stiffness=100.1"],
    "drag-stokes": ["drag.fluid.viscosity=1.001e-3"],
    "drag-newton": ["drag.fluid.coefficient=0.441"],
    "drag-schiller-naumann": ["drag.fluid.law=stokes"],
    "magnus-lift": ["drag.fluid.lift=-0.8"],
    "formula-normal": ["material.ball.normal_force=modulus * depth^2 * (depth / radius)^0.001"],
    "formula-force": ["force.extra.force=-0.01 kg/s * velocity"],
    "formula-pair": ["pair_force.a.force=-1 N*m^2/kg^2 * mass1 * mass1 / distance^2"],
    "walker-steering": ["walker.w.turn_gain=3.003"],
    "walker-side-force": ["walker.w.relaxation_time=0.501"],
    "walker-way": ["walker.w.radius=0.25"],
}


def prove(trundle, *arguments, status=0):
    printed = trundle("prove", "-o", "out", *arguments, status=status).stdout
    return printed, json.loads((trundle.folder / "out" / "proofs.json").read_text())


def test_every_law_has_four_proofs_that_hold(trundle):
    printed, report = prove(trundle)
    proofs = report["proofs"]
    assert report["format"] == 1
    assert sorted((p["law"], p["kind"]) for p in proofs) == sorted((w, k) for w in WRONG for k in KINDS)
    assert all(proof["holds"] for proof in proofs)
    assert printed.count("measured") == printed.count("expected") == len(proofs)
    assert f"{len(proofs)} of {len(proofs)} proofs hold" in printed
    for proof in proofs:
        assert f"`{proof['law']}`" in MANUAL
        assert proof["x"]["label"] and proof["y"]["label"]
        assert 2 <= len(proof["points"]) <= 100
        if proof["test"] == "equal":
            assert max(abs(got - wanted) for _, got, wanted in proof["points"]) <= proof["tolerance"]


@pytest.mark.parametrize("law", WRONG)
def test_a_wrong_law_fails(trundle, law):
    printed, report = prove(trundle, law, *(f"--set={setting}" for setting in WRONG[law]), status=3)
    assert report["settings"] == WRONG[law]
    curve = report["proofs"][0]
    assert not curve["holds"]
    assert abs(curve["measured"] - curve["expected"]) > curve["tolerance"]
    assert "FAILS curve" in printed


def test_a_run_that_blows_up_fails_its_proof_and_the_rest_still_run(trundle):
    printed, report = prove(trundle, "hertz", "damping-classic", "--set=material.ball.young=1e-3", status=3)
    assert len(report["proofs"]) == 8
    assert "blew up" in report["proofs"][2]["error"]
    assert "blew up" in printed


def test_random_cases_do_not_depend_on_the_other_laws(trundle):
    assert prove(trundle, "linear")[1]["proofs"] == prove(trundle, "hertz", "linear")[1]["proofs"][4:]


def test_bad_input_is_refused(trundle):
    assert "hertz" in trundle("prove", "herz", status=2).stderr
    assert "frction" in trundle("prove", "hertz", "--set", "material.ball.frction=1", status=2).stderr


def test_another_file_is_not_overwritten(trundle):
    (trundle.folder / "proofs.json").write_text('{"mine": 1}')
    assert "overwritten" in trundle("prove", "hertz", "-o", ".", status=2).stderr
    assert (trundle.folder / "proofs.json").read_text() == '{"mine": 1}'


def test_the_manual_runs(trundle):
    blocks = re.findall(r"```sh( fails)?\n(.*?)```", MANUAL, re.DOTALL)
    assert len(blocks) == 2
    for fails, block in blocks:
        for line in block.splitlines():
            printed = trundle(*shlex.split(line, comments=True)[1:], status=3 if fails else 0).stdout
            assert printed.count("FAILS") == (3 if fails else 0)
