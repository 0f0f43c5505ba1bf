"""The tutorial's files and commands, taken from its text, print what it shows."""

import math
import os
import re
import shlex
import subprocess
import sys

import pytest
from conftest import PROGRAM, ROOT, Results
from pytest import approx
from scenery import G

PAGE = (ROOT / "docs" / "tutorial.md").read_text()
FILES = re.findall(r"Save this as `([\w.]+)`[^`]*```\w+\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture
def follow(trundle):
    """`follow(heading)` runs that section's commands, each of which must print the lines shown under it."""
    for name, text in FILES:
        trundle.write(text, name)
    tools = trundle.folder / "bin"
    tools.mkdir()
    program = shlex.quote(str(PROGRAM))
    trundle.write(
        f'#!/bin/sh\n[ "$1" = run ] && set -- "$@" --threads 1\nexec {program} "$@"\n', "bin/trundle"
    )
    trundle.write(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n', "bin/python3")
    for tool in tools.iterdir():
        tool.chmod(0o755)
    environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"}

    def run_section(heading):
        section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0].replace("\\\n", "")
        commands = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", section, re.MULTILINE)
        assert commands
        for command, shown in commands:
            done = subprocess.run(
                command, shell=True, cwd=trundle.folder, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            assert shown.strip() in done.stdout + done.stderr

    return run_section


def test_the_putt_dies_at_the_hole(trundle, follow):
    follow("How hard to putt")
    golf = Results(trundle.folder / "results" / "putt").body("golf")
    assert golf.position[-1, :2] == approx([3, 0], abs=1e-3)
    # The energy of rolling pays for the climb, and for the resistance along the path.
    path = sum(map(math.dist, golf.position[:-1], golf.position[1:]))
    assert 0.7 * sum(golf.velocity[0] ** 2) == approx(G * (0.03 + 1.4 * 0.06 * path), rel=3e-3)


def test_a_putt_that_is_not_held_skids_and_falls_short(run):
    results = run(re.sub(r"hold = .*", "", dict(FILES)["putt.toml"]))
    assert 1 < results.body("golf")["x"][-1] < 2.5


def test_the_hopper_empties_at_the_rate_shown(trundle, follow):
    follow("How fast a hopper empties")
    assert Results(trundle.folder / "results" / "hopper").summary["warnings"] == []


def test_a_patch_stops_the_gazebo_ball(trundle, follow):
    follow("Why a Gazebo ball spins for ever")
    stop = approx(0.004 * 10 / (3 * math.pi / 16 * 0.005 * 9.8), rel=1e-3)
    assert Results(trundle.folder / "results" / "ball").summary["rest"]["ball"] == stop

    surface = re.search(r"<surface>.*</surface>", PAGE)[0]
    mended = trundle.write(
        dict(FILES)["ball.world"].replace("</collision>", f"{surface}</collision>"), "m.world"
    )
    results = trundle.run(mended, "--set", "ball.ball.spin=[0, 0, 10]", "--set", "world.duration=2")
    assert results.summary["rest"]["ball"] == stop
