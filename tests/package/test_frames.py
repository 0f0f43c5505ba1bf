"""The frames and the measurements of a results folder."""

import numpy as np
import pytest
import trundle
from pytest import approx

REGION = {"min": [0, 0, 0], "max": [1, 1, 1]}


@pytest.fixture
def rain(tmp_path):
    scene = trundle.Scene(
        world={"duration": 0.1, "gravity": [0, 0, -10], "step": "1 ms"},
        output={"frames": 5},
        material={"ice": {"young": 1e4}, "wet, cold": {"young": 1e4}},
        grains={"g": {"material": "wet, cold", "region": REGION, "count": 300, "radius": 0.01}},
        ball={"a": {"material": "ice", "radius": 0.1, "position": [2, 0, 0], "spin": [1, 2, 3]}},
        probe={"p": {"region": {"min": [-1, -1, -1], "max": [1, 1, 1]}}},
        outlet={"m": {"region": REGION, "remove": False}},
    )
    return trundle.Simulation(scene, threads=1).run(tmp_path / "rain")


def test_frames_follow_each_sphere_by_its_id(rain):
    frames, first, final = rain.frames, rain.frames[0], rain.table("final")
    assert [frame.t for frame in frames] == list(frames.t) == approx(np.linspace(0, 0.1, 5))
    for frame in frames[1:]:
        assert list(frame.id) == list(range(1, 302))
        assert frame.position == approx(first.position - [0, 0, 5 * frame.t**2])
        assert frame.velocity == approx(np.tile([0, 0, -10 * frame.t], (301, 1)))
    last = frames[-1]
    assert (last.position[:, 0] == final["x"]).all() and (last.radius == final["radius"]).all()
    assert list(last.spin[-1]) == [1, 2, 3]
    assert list(last.material) == [2] * 300 + [1]
    with pytest.raises(IndexError, match="there are 5"):
        frames[5]


def test_the_new_tables_have_their_columns(rain):
    assert rain.table("probes")["vz"][-1] == approx(-1)
    counts = rain.table("outlets")["count_wet, cold"]
    assert counts.dtype == np.int64 and counts[-1] == 300


def test_a_frame_is_read_only_when_asked_for(rain):
    files = sorted((rain.folder / "frames").glob("spheres_*"))
    files[1].unlink()
    files[2].write_bytes(files[2].read_bytes()[:5000])
    files[3].write_text("not a frame")
    frames = rain.frames
    assert frames.t == approx([0, 0.05, 0.075, 0.1])
    assert len(frames[-1].id) == 301
    for index, cause in [(1, "cut short"), (2, "damaged")]:
        with pytest.raises(trundle.InputError, match=f"{files[index + 1].name}: is {cause}"):
            frames[index]
    (rain.folder / "summary.json").unlink()
    with pytest.raises(trundle.InputError, match="no longer holds"):
        frames[0]


def test_a_run_without_frames_has_none(flight, tmp_path):
    results = trundle.Simulation(flight).run(tmp_path / "out")
    assert (list(results.frames), list(results.maps)) == ([], [])
