"""The parts of the benchmarks that decide whether a figure can be trusted."""

import numpy as np
import pytest

from bench import start_states
from bench.options import BenchError
from bench.peer_runs import read_log
from bench.workloads import WORKLOADS, EndState

LOG = """
      50  32000  1e-06  2.5  0.1  70
Loop time of 9 on 1 procs for 50 steps with 32000 atoms
     350  32000  2e-06  2.6  0.3  80
Loop time of 6 on 1 procs for 300 steps with 32000 atoms
"""


def test_a_peer_is_timed_on_its_second_run():
    outcome = read_log(LOG, WORKLOADS["bed"])
    assert outcome.seconds_per_step == 6 / 300
    assert outcome.end == EndState(energy=2e-6, drift=0.3, spin=80)


def test_a_peer_that_lost_spheres_gives_no_figure():
    with pytest.raises(BenchError, match="32000 spheres"):
        read_log(LOG.replace("350  32000", "350  31999"), WORKLOADS["bed"])


@pytest.mark.parametrize(
    ("energy", "spin", "agrees"), [(1.005, 1.05, True), (1.02, 1, False), (1, 0.9, False), (np.nan, 1, False)]
)
def test_different_work_is_noticed(energy, spin, agrees):
    assert EndState(energy, 0, spin).agrees_with(EndState(1, 0, 1), energy_tolerance=0.01) == agrees


@pytest.mark.parametrize("workload", WORKLOADS)
def test_start_states_fill_their_box_with_distinct_spheres(workload):
    state = start_states.start_state(workload, 12_000)
    positions = state.rows[:, start_states.POSITION]
    assert len(np.unique(positions, axis=0)) == 12_000
    assert ((positions >= 0) & (positions <= state.box)).all()
