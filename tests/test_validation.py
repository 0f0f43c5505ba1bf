"""The short form of each experiment in validation/ meets its law, and a miss is noticed."""

import math

import numpy as np
import pytest
from conftest import PROGRAM
from pytest import approx

from validation.__main__ import EXPERIMENTS, main
from validation.bounds import Figure, Findings
from validation.heaps import wedge_angle
from validation.random_packing import fraction_between


def run_short(name):
    return main([name, "--short", "--trundle", str(PROGRAM)])


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_meets_its_law(name):
    assert run_short(name) == 0


@pytest.mark.parametrize(("value", "status"), [(0.61, 0), (2.39, 0), (0.59, 1), (2.41, 1), (math.nan, 1)])
def test_a_figure_four_deviations_outside_its_law_fails_the_command(monkeypatch, capsys, value, status):
    figures = [Figure("sound", 1, low=0), Figure("in doubt", value, low=1, high=2, scatter=0.1)]
    monkeypatch.setitem(EXPERIMENTS, "haff", lambda runner: Findings(figures, drawing=""))
    assert run_short("haff") == status
    assert capsys.readouterr().out.count("MISSED") == status


def test_a_cubic_lattice_has_its_known_fraction_also_where_spheres_are_cut():
    stack = {"z": np.arange(10.0), "radius": np.full(10, 0.5)}
    assert fraction_between(stack, 2.3, 6.3, area=1) == approx(math.pi / 6)


def test_a_wedge_has_the_angle_of_its_slope():
    x, z = np.indices((400, 400)).reshape(2, -1) + 0.5
    inside = z < (400 - x) * math.tan(math.radians(30))
    wedge = {"x": x[inside], "z": z[inside], "mass": np.ones(inside.sum())}
    assert wedge_angle(wedge) == approx(30, abs=0.05)
