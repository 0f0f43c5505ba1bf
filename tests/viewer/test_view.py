"""The 3D view: sections, the first view, and the gallery that is made of it."""

import re

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import write_stl

from .reading import coloured_pixels, labelled, press, view_pixels

STILL = {"world": {"duration": 0.01, "gravity": [0, 0, 0]}}


def cut_from_the_side(page):
    labelled(page, "Cutting plane").select_option("Cut y")
    press(page, "Side")
    return coloured_pixels(page)


def square_tube(outer, inner):
    """A closed mesh with a hole along y."""
    ring = np.array([[1, 0, 1], [-1, 0, 1], [-1, 0, -1], [1, 0, -1]])
    rings = [size * ring + [0, y, 0] for size, y in [(outer, -1), (outer, 1), (inner, 1), (inner, -1)]]
    quads = [
        (rings[i - 1][k - 1], rings[i - 1][k], rings[i][k], rings[i][k - 1])
        for i in range(4)
        for k in range(4)
    ]
    return [[quad[i].tolist() for i in corners] for quad in quads for corners in [(0, 1, 2), (0, 2, 3)]]


SECTIONS = {
    "ball": ({"ball.a": {"radius": 0.5}}, 1, np.pi / 4),
    "box": ({"body.a": {"shape": "box", "size": [1, 2, 0.5]}}, 1, 0.5),
    "capsule": ({"body.a": {"shape": "capsule", "radius": 0.25, "length": 1}}, 0.5, 0.5 + np.pi / 16),
    "mesh": ({"body.a": {"shape": "mesh", "file": "tube.stl", "mass": 1, "inertia": 1}}, 2, 3),
}


@pytest.mark.parametrize(("body", "width", "area"), SECTIONS.values(), ids=SECTIONS)
def test_a_cut_body_shows_a_filled_face(trundle, show, body, width, area):
    write_stl(trundle.folder / "tube.stl", square_tube(1, 0.5))
    page = show(trundle.run(STILL | body))
    face = cut_from_the_side(page)
    assert len(face) * (width / (np.ptp(face[:, 0]) + 1)) ** 2 == approx(area, rel=0.05)
    x, y = face.astype(int).T
    _, counts = np.unique(view_pixels(page)[y, x], axis=0, return_counts=True)
    assert counts.max() > 0.85 * len(face)


def test_a_grain_is_cut_even_if_its_centre_is_cut_away(trundle, show):
    (trundle.folder / "two.csv").write_text("x,y,z,radius\n0,-0.6,0,1\n3,0.6,0,1\n")
    page = show(trundle.run(STILL | {"grains.two": {"file": "two.csv"}}, frames=2))
    cut_from_the_side(page)
    x = np.nonzero(view_pixels(page).min(axis=2) < 150)[1]
    near = np.sum(x < (x.min() + x.max()) / 2)
    assert near / (len(x) - near) == approx(1 - 0.6**2, abs=0.04)


@pytest.mark.parametrize("height", ["0.2 * x - 0.5 * y", "0.2 * x + 0.5 * y"])
def test_the_first_view_does_not_see_a_slope_edge_on(run, show, height):
    ground = {"shape": "terrain", "extent": {"x": [-1, 1], "y": [-1, 1]}, "height": height}
    pixels = view_pixels(
        show(run(STILL | {"surface.ground": ground, "ball.a": {"radius": 0.4, "on": "ground"}}))
    )
    assert np.mean(pixels[..., 1].astype(int) - pixels[..., 2] > 10) > 0.12


def test_the_first_view_leaves_out_the_empty_top_of_a_tray(run, show):
    sizes = []
    for height in (0.6, 3):
        tray = {"shape": "box", "inside": True, "size": [1, 1, height], "position": [0, 0, height / 2]}
        ball = {"radius": 0.25, "position": [0, 0, 0.3]}
        sizes.append(len(coloured_pixels(show(run(STILL | {"surface.tray": tray, "ball.a": ball})))))
    assert sizes[1] == approx(sizes[0], rel=0.02)


def test_the_first_view_sees_people_behind_a_wall(run, show):
    people = {"region": {"min": [-3, 0.9], "max": [3, 1.6]}, "count": 6, "goal": [0, 9]}
    scene = {"world": {"duration": 0}, "surface.ground": {"shape": "plane"}, "crowd.people": people}
    seen = []
    for height in (0.01, 1):
        wall = {"shape": "box", "size": [8, 0.2, height], "position": [0, 0, height / 2]}
        seen.append(len(coloured_pixels(show(run(scene | {"surface.wall": wall})))))
    assert seen[1] > 0.8 * seen[0] > 0


def test_the_gallery_has_a_small_picture_of_every_example(trundle):
    examples = re.findall(r"^  (\w+)  ", trundle("example").stdout, re.MULTILINE)
    shown = re.findall(
        r"\(pictures/gallery/(\w+)\.webp\) \| \*\*`\1`", (ROOT / "docs/gallery.md").read_text()
    )
    sizes = {path.stem: path.stat().st_size for path in (ROOT / "docs/pictures/gallery").iterdir()}
    assert sorted(examples) == sorted(shown) == sorted(sizes)
    assert max(sizes.values()) <= 25_000
