"""The manual's tutorial on fitting, as it stands there."""

import csv
import json
import math
import re
import shlex

import pytest
from conftest import ROOT, Trundle
from manual import blocks
from pytest import approx
from scenery import G

PAGE = (ROOT / "docs/studies.md").read_text(encoding="utf-8")
FILES = {block.file: block.text for block in blocks("docs/studies.md") if block.file}
COMMANDS = re.findall(r"^(?:\$ )?trundle (.*)", PAGE.replace("\\\n", ""), re.MULTILINE)


@pytest.fixture
def follow(tmp_path):
    """`follow(folder)` gives the tutorial's command that writes there."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    commands = [shlex.split(line) for line in COMMANDS]
    assert len(commands) == 3

    def give(folder):
        (words,) = (words for words in commands if words[words.index("-o") + 1] == folder)
        return Trundle(tmp_path)(*words)

    return give


def test_the_sweep_shows_how_far_the_bead_gets(follow, tmp_path):
    follow("sweep")
    rows = list(csv.DictReader((tmp_path / "sweep/sweep.csv").read_text().splitlines()))
    assert [float(row["bead.x"]) for row in rows] == approx([12.5 / (G * k) for k in range(2, 11)], rel=1e-3)


def test_the_track_gives_the_rolling_resistance(follow, tmp_path):
    done = follow("rolled")
    shown = re.findall(r"^\S+ = \S+ ± .*", PAGE, re.MULTILINE)
    assert done.stdout.splitlines()[:2] == shown and done.stderr == ""
    fit = json.loads((tmp_path / "rolled/fit.json").read_text())
    for key, value in {"material.bead.rolling_resistance": 0.03, "ball.bead.velocity.x": 0.48}.items():
        assert fit["values"][key] == approx(value, abs=2 * fit["errors"][key])


def test_the_heap_comes_within_a_degree_in_thirty_runs(follow, trundle, tmp_path):
    done = follow("heaped")
    fit = json.loads((tmp_path / "heaped/fit.json").read_text())
    assert fit["runs"] <= 30 and 0.04 < fit["values"]["material.bead.rolling_friction"] < 0.25
    again = trundle.run(tmp_path / "heap.toml", "--set", re.search(r"--set (\S+)", done.stdout)[1])
    assert math.degrees(again.table("probes")["slope"][-1]) == approx(27, abs=1)
