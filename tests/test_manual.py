"""The built-in scenes and the manual's examples do what they say."""

import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from manual import PAGES
from pytest import approx
from scenery import G

EXAMPLES = sorted((ROOT / "examples").glob("*.toml"))


def first_block(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)[1]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_built_in_and_starts_to_run(trundle, path):
    text = trundle("example", path.stem).stdout
    assert text == path.read_text()
    assert text.splitlines()[0].removeprefix("# ") in trundle("example").stdout
    assert "warning" not in trundle.check(text).lower()
    assert trundle.run(text, "--set", "world.duration=1 ms", frames=2).summary["status"] == "done"


def test_the_readmes_ball_slides_rolls_and_stops(run):
    results = run(first_block("README.md", "toml"))
    # Angular momentum about the contact point is lost to rolling resistance alone.
    assert results.summary["rest"]["cue"] == approx(5 / 7 * 0.6 / (0.01 * G), rel=2e-3)


def test_the_manuals_drum_turns_its_beads(run):
    results = run(first_block("docs/scenes.md", "toml"))
    assert results.summary["warnings"] == []
    assert results.totals["work"][-1] > 0


def test_the_manuals_bob_is_shaken_at_a_constant_in_hertz(run):
    scene = first_block("docs/forces.md", "toml")
    bob = run(scene).body("bob")
    assert abs(bob["y"]).max() > 1e-4
    assert (bob.position == run(scene, "--set", "constants.flutter=3 /s").body("bob").position).all()


def test_check_shows_the_pairs_laws_and_marks_defaults(trundle):
    report = trundle.check(first_block("docs/scenes.md", "toml"), "--set", "material.rubber.restitution=0.2")
    pair = report[report.index("Contact of glass with rubber") :]
    assert re.search(r"restitution +0.2\n", pair)
    assert re.search(r"friction +0.9\n", pair)
    assert re.search(r"damping +constant +\(default\)", pair)


def test_the_manual_lists_the_columns_that_are_written(run):
    listed = re.findall(r"`(\w+\.csv)` \| `([\w,]+)`", (ROOT / "docs/results.md").read_text())
    folder = run("[world]\nduration = 0\n").folder
    assert {path.name: path.read_text().splitlines()[0] for path in folder.glob("*.csv")}.items() <= dict(
        listed
    ).items()


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "bench/README.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_an_outside_program_builds_against_the_installed_library(tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    (tmp_path / "CMakeLists.txt").write_text(first_block("docs/cpp.md", "cmake"))
    (tmp_path / "main.cpp").write_text(first_block("docs/cpp.md", "cpp"))
    output_of("cmake", "--install", PROGRAM.parent, "--prefix", prefix)
    output_of("cmake", "-S", tmp_path, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", build)
    assert output_of(build / "putt") == first_block("docs/cpp.md", "output")
    assert output_of(prefix / "bin" / "trundle", "--version") == output_of(PROGRAM, "--version")
