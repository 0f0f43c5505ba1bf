"""The tutorial's files and commands, taken from its text, print what it shows."""

import math
import re

import pytest
from conftest import ROOT, Results
from manual import Reader, blocks
from pytest import approx
from scenery import G

PAGE = (ROOT / "docs" / "tutorial.md").read_text()
FILES = {block.file: block.text for block in blocks("docs/tutorial.md")}


@pytest.fixture
def follow(trundle):
    """`follow(heading)` runs that section's commands, each of which must print the lines shown under it."""
    reader = Reader("docs/tutorial.md", trundle.folder)

    def run_section(heading):
        texts = [block.text for block in reader.blocks if block[:2] == (heading, "console")]
        reader.console("".join(texts))

    return run_section


def test_the_putt_dies_at_the_hole(trundle, follow):
    follow("How hard to putt")
    golf = Results(trundle.folder / "results" / "putt").body("golf")
    assert golf.position[-1, :2] == approx([3, 0], abs=1e-3)
    # The energy of rolling pays for the climb, and for the resistance along the path.
    path = sum(map(math.dist, golf.position[:-1], golf.position[1:]))
    assert 0.7 * sum(golf.velocity[0] ** 2) == approx(G * (0.03 + 1.4 * 0.06 * path), rel=3e-3)


def test_a_putt_that_is_not_held_skids_and_falls_short(run):
    results = run(re.sub(r"hold = .*", "", FILES["putt.toml"]))
    assert 1 < results.body("golf")["x"][-1] < 2.5


def test_the_hopper_empties_at_the_rate_shown(trundle, follow):
    follow("How fast a hopper empties")
    assert Results(trundle.folder / "results" / "hopper").summary["warnings"] == []


def test_a_patch_stops_the_gazebo_ball(trundle, follow):
    follow("Why a Gazebo ball spins for ever")
    stop = approx(0.004 * 10 / (3 * math.pi / 16 * 0.005 * 9.8), rel=1e-3)
    assert Results(trundle.folder / "results" / "ball").summary["rest"]["ball"] == stop

    surface = re.search(r"<surface>.*</surface>", PAGE)[0]
    mended = trundle.write(FILES["ball.world"].replace("</collision>", f"{surface}</collision>"), "m.world")
    results = trundle.run(mended, "--set", "ball.ball.spin=[0, 0, 10]", "--set", "world.duration=2")
    assert results.summary["rest"]["ball"] == stop


def test_every_section_with_commands_is_followed_here():
    sections = {block.section for block in blocks("docs/tutorial.md") if block.language == "console"}
    assert len(sections) == 3
