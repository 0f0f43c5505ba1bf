"""What report.html holds."""

import base64
import re

import numpy as np
from conftest import ROOT
from pytest import approx

from .reading import columns, page_data, unpack_grains


def report_of(results):
    return (results.folder / "report.html").read_text(encoding="utf-8")


def frames_of(report):
    packed = re.findall(r'<script class="frame"[^>]*>([^<]*)</script>', report)
    return [unpack_grains(base64.b64decode(frame)) for frame in packed]


def cloud(count):
    return {
        "world": {"duration": 1e-4, "step": 1e-6},
        "grains.dust": {"radius": 0.01, "count": count, "region": {"min": [0, 0, 0], "max": [9, 9, 9]}},
    }


def test_it_has_the_tables_and_the_grains_but_no_named_ball_among_those(run):
    results = run({**cloud(50), "ball.a": {"radius": 0.1, "position": [20, 0, 0]}}, frames=3)
    report = report_of(results)
    data, frames = page_data(report), frames_of(report)
    assert data["thinned"] == []
    assert data["frames"] == approx([0, 5e-5, 1e-4])
    assert np.array_equal(columns(data["tables"]["bodies"])["z"], results.body("a")["z"])
    assert frames[0][1].tolist() == list(range(1, 51))
    assert frames[-1][0] == approx(results.final.position[:50], abs=9 / 2**21)


def test_the_same_run_gives_the_same_report(run):
    assert report_of(run(cloud(50), frames=3)) == report_of(run(cloud(50), frames=3, threads=2))


def test_many_grains_are_thinned_to_fit_and_are_the_same_in_every_frame(run):
    report = report_of(run(cloud(90_000), "--set", "world.duration=2e-5", frames=14))
    frames = frames_of(report)
    assert len(report.encode()) < 25e6
    assert page_data(report)["thinned"] == ["12 of 14 frames", "one grain in 2"]
    assert [len(positions) for positions, _ in frames] == approx([45_000] * 12, rel=0.01)
    assert all(ids is None for _, ids in frames[1:])


def test_a_long_table_is_thinned_evenly_and_keeps_both_ends(run):
    results = run({"world": {"duration": 1}, "output": {"every": 1e-4}, "ball.a": {"radius": 0.1}})
    data = page_data(report_of(results))
    assert data["thinned"] == ["one time in 2 of totals.csv"]
    assert np.array_equal(columns(data["tables"]["totals"])["t"], results.totals["t"][::2])


def test_a_fine_mesh_is_simplified(trundle):
    cells = 210
    corners = [f"v {i / cells} {j / cells} 0" for j in range(cells + 1) for i in range(cells + 1)]
    firsts = [j * (cells + 1) + i + 1 for j in range(cells) for i in range(cells)]
    faces = [f"f {k} {k + 1} {k + cells + 2} {k + cells + 1}" for k in firsts]
    (trundle.folder / "sheet.obj").write_text("\n".join(corners + faces))
    results = trundle.run({"world": {"duration": 0}, "surface.sheet": {"shape": "mesh", "file": "sheet.obj"}})
    shape = page_data(report_of(results))["scene"]["surfaces"][0]["shape"]
    a, b, c = np.frombuffer(base64.b64decode(shape["corners"]), "<f4").reshape(-1, 3, 3).swapaxes(0, 1)
    assert shape["simplified"] and len(a) <= 80_000
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == approx(1, rel=0.02)


def test_it_carries_the_notices_of_its_libraries(run):
    report = report_of(run("[world]\nduration = 0\n"))
    assert "three.js authors" in report and "Leon Sorokin" in report
    assert report.count("Permission is hereby granted") == 2
    notices = report[report.index("<!--") : report.index("-->")]
    assert "mediabunny.git" in notices and "Mozilla Public License Version 2.0" in notices
    assert "Exhibit B" in notices


def test_the_proofs_page_replaces_only_its_own_kind(trundle):
    trundle("prove", "spring", "-o", "out")
    trundle("prove", "spring", "-o", "out")
    (trundle.folder / "out/proofs.html").write_text("mine")
    assert "would be overwritten" in trundle("prove", "spring", "-o", "out", status=2).stderr
    assert (trundle.folder / "out/proofs.html").read_text() == "mine"


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "viewer/package-lock.json").read_text()
