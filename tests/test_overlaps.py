"""The overlaps in the summary."""

import re

import pytest
from scenery import FLOOR, MASS, MODULUS, RADIUS, G, ball, grains, jar, material, world


def test_a_ball_at_rest_has_the_overlap_of_its_weight(run):
    summary = run(world(0.01, solver="steps") | material() | FLOOR | ball(on="floor")).summary
    share = (0.75 * MASS * G / (MODULUS * RADIUS**2)) ** (2 / 3)
    assert summary["overlap"] == pytest.approx({"mean": share, "deepest": share, "highest_mean": share})
    assert summary["warnings"] == []


@pytest.mark.parametrize("law", [{"young": 8e3}, {"normal": "linear", "stiffness": 16}])
def test_a_soft_bed_is_told_what_would_be_stiff_enough(run, law):
    def bed(**keys):
        weak = material(**{**law, **keys}, restitution=0.02, friction=0) | {
            "drag.brake": {"magnitude": 0.015}
        }
        return run(world(1) | weak | jar() | grains(200, high=(0.06, 0.06, 0.13))).summary

    soft = bed()
    assert 0.1 < soft["overlap"]["mean"] < soft["overlap"]["deepest"]
    (warning,) = soft["warnings"]
    key, value = re.search(r'material\.m.*overlap.*; (\w+) = "(.*)" would', warning).groups()
    stiff = bed(**{key: value})
    assert 0.01 < stiff["overlap"]["mean"] < 0.04
    assert stiff["warnings"] == []


def test_a_bed_that_has_run_out_is_remembered(run):
    scene = world(1.5) | material(young=8e3, restitution=0.02) | grains(200, high=(0.06, 0.06, 0.13))
    scene |= {"surface.jar": {**jar()["surface.jar"], "until": 1}}
    summary = run(scene).summary
    assert summary["overlap"]["mean"] < 0.02 and summary["overlap"]["highest_mean"] > 0.1
    assert any("overlap" in warning for warning in summary["warnings"])
