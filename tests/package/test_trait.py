"""trundle.trait, against NumPy's binary32."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from trundle import InputError, trait

LAW = """namespace mine;
float3<m> moved(float3<m> file, float3<m/s> name, float<s> step) { return file + name * step; }
"""
PROGRAM = """namespace air;
struct mote { float3<m> at; host float3<m/s> drift; };
lattice<mote, 1> motes(spacing = 1 m, boundary = wall);
host struct { float<s> step; } clock;
void main() { motes.at = mine.moved(motes.at, motes.drift, clock.step); }
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.trait").write_text(LAW)
    return tmp_path / "mine.trait"


def test_a_law_gives_the_bits_of_binary32(file):
    at, drift = np.random.default_rng(1).normal(size=(2, 50, 3))
    moved = trait.law(file, "moved", file=at, name=drift, step=0.1)
    assert moved.dtype == np.float64
    assert_array_equal(moved, np.float32(at) + np.float32(drift) * np.float32(0.1))
    assert trait.source(file) == LAW


def test_a_program_records_every_step(file):
    drift = np.random.default_rng(2).normal(size=(3, 5)).T
    program = trait.Program([file], PROGRAM, {"air.motes": [5]})
    program.store("air.motes", "drift", drift)
    program.store("air.motes", "at", np.broadcast_to(0, (5, 3)))
    program.store("air.clock", "step", 0.1)
    (at,) = program.steps("air.main", 20, [("air.motes", "at")])
    assert_array_equal(at, np.cumsum([np.float32(drift) * np.float32(0.1)] * 20, axis=0))
    assert_array_equal(program.load("air.motes", "at"), at[-1])


def test_errors_name_the_cause(file):
    program = trait.Program([file], PROGRAM, {"air.motes": [5]})
    for words, call in {
        "store a value": lambda: program.steps("air.main", 1),
        "takes 15": lambda: program.store("air.motes", "at", [1, 2]),
        "step": lambda: trait.law(file, "moved", file=[0, 0, 0], name=[0, 0, 0]),
        "no such file": lambda: trait.source("missing.trait"),
        "at least 0": lambda: trait.Program([file], PROGRAM, {"air.motes": [-1]}),
    }.items():
        with pytest.raises(InputError, match=words):
            call()
