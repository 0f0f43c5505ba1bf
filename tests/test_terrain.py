"""Ground from formulas, images and grids, in both solvers."""

import re
import struct
import zlib

import numpy as np
import pytest

G = 9.80665
EXTENT = {"x": [-1, 1], "y": [-1, 1]}
BOWL = "(x^2 + y^2) / 2 m"


def scene(ground, duration=1, **ball):
    return {
        "world": {"duration": duration},
        "material.m": {"young": 1e8, "friction": 1, "twisting_friction": 0},
        "surface.ground": {"shape": "terrain", "extent": EXTENT, **ground},
        "ball.b": {"material": "m", "radius": 0.1, "mass": 1, "on": "ground", **ball},
    }


def png(levels, bits, has_alpha=False):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + row.astype(f">u{bits // 8}").tobytes() for row in levels)
    header = struct.pack(">IIBBBBB", levels.shape[1], levels.shape[0], bits, 4 * has_alpha, 0, 0, 0)
    parts = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + parts


@pytest.mark.parametrize("hold", [True, False])
def test_a_ball_swings_in_a_bowl_with_the_period_of_rolling(run, hold):
    period = 2 * np.pi * np.sqrt(1.4 * 0.9 / G)
    path = run(scene({"height": BOWL, "hold": hold}, 0.75 * period, position=[0.002, 0, 0.1])).body("b")
    assert path["x"] == pytest.approx(path["x"][0] * np.cos(2 * np.pi * path["t"] / period), abs=2e-6)


def test_friction_and_holding_give_one_path(run):
    ground = {"height": BOWL + " + 0.01 m * sin((x + 2 * y) / 0.3 m)"}
    ball = {"position": [0.3, 0.1, 0.15], "spin": [-3, 0, 2], "rolling": True}
    ball["load"] = {"mass": 0.1, "offset": [0.02, 0.01, 0.05]}
    held, free = (run(scene({**ground, "hold": hold}, **ball)).body("b") for hold in (True, False))
    assert np.ptp(held["x"]) > 0.2
    assert free.position[-1] == pytest.approx(held.position[-1], abs=3e-4)


def test_a_grid_of_a_cubic_is_that_cubic(run, tmp_path):
    x, y = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(1, -1, 6))
    np.savetxt(
        tmp_path / "ground.csv", 1000 * (x**2 / 2 + y**2 / 3 + x**2 * y / 10), delimiter=",", header="mm"
    )
    grounds = [{"grid": "ground.csv", "unit": "mm"}, {"height": "x^2 / 2 m + y^2 / 3 m + x^2 * y / 10 m^2"}]
    ball = {"position": [0.5, 0.3, 0.3], "velocity": [0, 1, 0]}
    grid, formula = (run(scene({**ground, "hold": True}, 2, **ball)).body("b") for ground in grounds)
    assert grid.position == pytest.approx(formula.position, abs=1e-9)


@pytest.mark.parametrize("bits", [8, 16])
def test_an_image_lies_like_a_map(run, tmp_path, bits):
    fifth = (2**bits - 1) // 5
    (tmp_path / "ground.png").write_bytes(png(fifth * np.array([[3, 4, 5], [0, 1, 2]]), bits))
    ground = {"image": "ground.png", "height_range": [1, 1.5], "hold": True}
    centre = run(scene(ground, 0, position=[0, 0, 1.25])).body("b").position[0]
    normal = np.array([-0.1, -0.15, 1])
    assert centre == pytest.approx([0, 0, 1.25] + 0.1 * normal / np.linalg.norm(normal), abs=1e-12)


def test_a_ball_that_is_not_held_falls_off_the_edge(run):
    path = run(scene({"height": "0 m"}, position=[0.9, 0, 0.1], velocity=[2, 0, 0], rolling=True)).body("b")
    assert path["vx"][-1] == pytest.approx(2, abs=1e-3)
    assert path["z"][-1] == pytest.approx(0.1 - G * 0.95**2 / 2, abs=0.01)


def test_grains_settle_on_terrain(run):
    grains = {
        "material": "m",
        "radius": 0.05,
        "count": 8,
        "region": {"min": [-0.5, -0.5, 0.3], "max": [0.5, 0.5, 0.5]},
    }
    setting = {**scene({"height": "0.1 * x"}, 1.5), "grains.g": grains}
    setting["material.m"] = {"young": 1e7, "restitution": 0.2, "rolling_friction": 0.3}
    del setting["ball.b"]
    final = run(setting).final
    assert (final["z"] - 0.1 * final["x"]) / np.hypot(1, 0.1) == pytest.approx(np.full(8, 0.05), abs=3e-4)


def test_a_held_ball_that_leaves_the_extent_ends_the_run(run):
    results = run(scene({"height": "0 m", "hold": True}, velocity=[4, 1, 0]), status=3)
    assert (
        "at t = 0.25 s the ball leaves the extent of terrain 'ground' at x = 1 m, y = 0.25 m"
        in results.stderr
    )
    assert results.summary["time"] == pytest.approx(0.25, abs=1e-12)
    assert results.body("b")["t"][-1] > 0.24


def test_a_ball_that_would_leave_only_after_the_end_does_not(run):
    path = run(scene({"height": "0 m", "hold": True}, 1 - 1e-9, velocity=[1, 0, 0])).body("b")
    assert path["x"][-1] == pytest.approx(1 - 1e-9, abs=1e-12)


@pytest.mark.parametrize("hold", [True, False])
def test_a_ball_too_large_for_a_hollow_is_refused_with_the_place(refused, hold):
    pit = "-0.01 m * exp(-((x - 0.313 m)^2 / 2 + (y + 0.471 m)^2) / (0.03 m)^2)"
    message = refused(scene({"height": pit, "hold": hold}), "ball.b.radius", "under 0.045 m")
    place = re.search(r"x = (\S+) m, y = (\S+) m", message).groups()
    assert [float(value) for value in place] == pytest.approx([0.313, -0.471], abs=1e-3)


def test_a_ridge_is_no_hollow(trundle):
    assert "hollow" not in trundle.check(scene({"height": "-x^2 / 0.01 m", "hold": True}, position=[0, 0, 1]))


@pytest.mark.parametrize(
    ("ground", "words"),
    [
        ({}, ["needs 'height'"]),
        ({"height": "sin(x / 1 m)"}, ["ground.height", "length"]),
        ({"height": "abs(x - 0.3 m)"}, ["ground.height", "jumps at x = 0.3 m"]),
        ({"height": "sqrt(1 m^2 - x^2 - y^2)"}, ["ground.height", "not a finite number"]),
        ({"height": "0 m", "grid": "ragged.txt"}, ["ground.grid", "already given by 'height'"]),
        ({"height": "0 m", "height_range": [0, 1]}, ["height_range", "belongs with 'image'"]),
        ({"height": "0 m", "extent": {"x": [1, 1], "y": [0, 1]}}, ["extent.x", "high above low"]),
        ({"height": "0 m", "extent": {"x": [1, 2], "y": [0, 1]}, "hold": True}, ["ball.b.on", "extent"]),
        ({"grid": "ragged.txt"}, ["ragged.txt:3", "has 1 heights"]),
        ({"grid": "words.txt"}, ["words.txt:2", "'nan' is not a height"]),
        ({"grid": "gap.txt"}, ["gap.txt:1", "not a row of heights"]),
        ({"grid": "empty.txt"}, ["empty.txt", "from 2 to 4097"]),
        ({"image": "words.txt", "height_range": [0, 1]}, ["not a PNG"]),
        ({"image": "cut.png", "height_range": [0, 1]}, ["cut.png", "damaged"]),
        ({"image": "hole.png", "height_range": [0, 1]}, ["column 2 and row 1 is transparent"]),
        ({"image": "wide.png", "height_range": [0, 1]}, ["5000 by 2"]),
        ({"image": "cut.png"}, ["height_range"]),
    ],
)
def test_bad_ground_is_refused(refused, tmp_path, ground, words):
    (tmp_path / "ragged.txt").write_text("1 2\n\n3\n")
    (tmp_path / "words.txt").write_text("1 2\n3 nan\n")
    (tmp_path / "gap.txt").write_text("NA,NA\n1,2\n3,4\n")
    (tmp_path / "empty.txt").write_text("# nothing\n")
    (tmp_path / "cut.png").write_bytes(png(np.ones((4, 4)), 8)[:45])
    (tmp_path / "hole.png").write_bytes(png(np.array([[[9, 255], [9, 0]], [[9, 255], [9, 255]]]), 8, True))
    (tmp_path / "wide.png").write_bytes(png(np.ones((2, 5000)), 8))
    refused(scene(ground), *words)


@pytest.mark.parametrize("pours", [False, True])
def test_a_narrow_pit_in_wide_ground_is_found(refused, pours):
    pit = "-10 mm * exp(-((x - 1.0547 m)^2 + (y - 2.0703 m)^2) / (5 mm)^2)"
    extent = {"x": [-10, 10], "y": [-10, 10]}
    height = f"0.1 m * sin(x / 1 m) {pit}"
    scene = {
        "world": {"duration": 0.1},
        "surface.ground": {"shape": "terrain", "extent": extent, "height": height},
    }
    if pours:
        scene["source.s"] = {"radius": 0.02, "rate": "1 1/s", "region": {"min": [0, 0, 1], "max": [1, 1, 2]}}
    else:
        scene["ball.a"] = {"radius": 0.02, "position": [0, 0, 1]}
    refused(scene, "tightest hollow, at x = 1.05")
