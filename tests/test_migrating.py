"""Trundle's side of docs/migrating.md, against the figures that the other programs gave."""

import re
from dataclasses import replace

import pytest
from conftest import PROGRAM, ROOT
from pytest import approx

from validation.peers.__main__ import main
from validation.peers.case import PEERS, read_cases
from validation.peers.gazebo import state_at
from validation.peers.own_side import run_trundle
from validation.peers.states import MEASURES

PAGE = (ROOT / "docs/migrating.md").read_text(encoding="utf-8")
CASES = {str(case): case for peer in PEERS for case in read_cases(peer)}
COLUMNS = {"lammps": -3, "liggghts": -2, "gazebo": -2}


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


@pytest.mark.parametrize("case", CASES.values(), ids=str)
def test_trundle_gives_its_figure(case, tmp_path):
    here = MEASURES[case.measure](run_trundle(PROGRAM, case, tmp_path))
    assert case.faults(float(case.there), here) == []


def test_each_case_checks_words_of_the_page():
    assert [name for name, case in CASES.items() if case.row not in PAGE] == []


def test_the_page_quotes_the_figures_of_the_cases_that_differ_and_no_others():
    rows = [cells(line) for line in PAGE.splitlines() if re.search(r"\| [\d.]+ \|$", line)]
    quoted = {(row[0], i - len(row), cell) for row in rows for i, cell in enumerate(row) if i > 2 and cell}
    recorded = set()
    for case in CASES.values():
        if not case.agree:
            (title,) = (row[0] for row in rows if case.row in row[0])
            recorded |= {(title, COLUMNS[case.peer], case.there), (title, -1, case.here)}
    assert quoted == recorded


def test_the_pages_bead_rests_as_deep_as_in_lammps(run):
    depth = CASES["lammps.wall"].there
    final = run(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]).final
    assert 1e6 * (0.005 - final["z"][0]) == approx(float(depth), abs=0.01)
    assert f"{depth} µm deep" in PAGE


def test_a_figure_that_is_off_or_no_number_is_a_fault():
    case = CASES["lammps.bare_wall"]
    assert case.faults(8.67, 5.46) == []
    assert case.faults(8.67, 8.67) == ["trundle is not within 0.01 of 5.46", "they should differ"]
    assert case.faults(float("nan"), 5.46) == ["lammps is not within 0.01 of 8.67"]
    assert replace(case, agree=True).faults(8.67, 5.46) == ["they should agree"]


def test_gazebos_log_is_read_only_once_it_has_reached_the_step():
    state = (
        "<state world_name='case'><iterations>{0}</iterations>"
        "<model name='watched'><link name='link'><pose>{0} 0 0 0 0 0</pose></link></model></state>"
    )
    log = state.format(1) + state.format(3) + state.format(4)[:-9]
    assert state_at(2, log).position == (3, 0, 0)
    assert state_at(4, log) is None


@pytest.mark.parametrize(
    ("words", "message"),
    [(["lammps.nothing"], "no peer or case lammps.nothing"), (["lammps", "--lammps", "absent"], "--lammps")],
)
def test_a_missing_case_or_program_is_named(capsys, words, message):
    with pytest.raises(SystemExit, match="2"):
        main([*words, "--trundle", str(PROGRAM)])
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_a_peer_that_fails_fails_the_check(capsys):
    assert main(["lammps.freeze", "--lammps", "false", "--trundle", str(PROGRAM)]) == 1
    assert "ended with status 1" in capsys.readouterr().out
