"""The results folder and its files."""

import signal
import subprocess
import time
from contextlib import contextmanager
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Results
from pytest import approx
from scenery import FLOOR, ball, material, pour, world
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

FLIGHT = world(0.1, step=1e-3) | material() | ball(velocity=[1, 0, 0])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def data_sets(results):
    return list(ElementTree.parse(results.folder / "frames.pvd").iter("DataSet"))


def read_vtp(results, data_set):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(results.folder / data_set.get("file")))
    reader.Update()
    return reader.GetOutput()


@contextmanager
def endless_run(trundle):
    """Yields the process once it is writing into the folder "out"."""
    scene = trundle.write(
        world(1e6) | material() | FLOOR | ball(on="floor", velocity=[1, 0, 0]), "endless.toml"
    )
    command = [trundle.program, "run", scene, "-o", "out", "--threads", "1"]
    with subprocess.Popen(command, cwd=trundle.folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            while not (trundle.folder / "out" / "frames.pvd").exists():
                assert process.poll() is None
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("every", "milliseconds"),
    [
        (0.025, [0, 25, 50, 75, 100]),
        (0.0334, [0, 33, 67, 100]),
        (0.06, [0, 60, 100]),
        (5, [0, 100]),
        (5e-4, range(101)),
        (1e-30, range(101)),
    ],
)
def test_rows_stand_at_the_nearest_steps_and_the_end(run, every, milliseconds):
    results = run(FLIGHT | {"output": {"every": every}})
    assert results.totals["t"].tolist() == [count / 1000 for count in milliseconds]
    assert results.body("a")["x"] == approx(results.totals["t"])


@pytest.mark.parametrize(("frames", "times"), [(1, [0.1]), (2, [0, 0.1]), (4, [0, 0.033, 0.067, 0.1])])
def test_frames_are_spread_over_the_run(run, frames, times):
    assert [float(entry.get("timestep")) for entry in data_sets(run(FLIGHT, frames=frames))] == times


def test_vtk_reads_the_spheres_and_surfaces_of_a_frame(run):
    lid = {
        "surface.lid": {
            "shape": "box",
            "size": [0.1, 0.1, 0.02],
            "position": [0, 0, 1],
            "velocity": [0, 0, 2],
        }
    }
    results = run(pour(0.05, count=30) | lid, frames=2)
    spheres, still, moving = (read_vtp(results, entry) for entry in data_sets(results)[-3:])

    def array(name):
        return vtk_to_numpy(spheres.GetPointData().GetArray(name))

    order, final = np.argsort(array("id")), results.final
    assert array("id")[order].tolist() == final["id"].tolist()
    assert vtk_to_numpy(spheres.GetPoints().GetData())[order] == approx(final.position)
    assert array("velocity")[order] == approx(final.velocity)
    assert array("spin")[order] == approx(final.spin)
    assert array("radius") == approx(0.005)
    assert set(array("material")) == {1}
    assert still.GetNumberOfPolys() == 12
    assert still.GetBounds() == approx([0, 0.06, 0, 0.06, 0, 0.3])
    assert moving.GetBounds()[4:] == approx([1.09, 1.11])


def test_the_summary_tells_how_the_run_ended(run):
    summary = run(FLIGHT).summary
    expected = {"format": 1, "status": "done", "time": 0.1, "steps": 100, "step": 1e-3, "spheres": 1}
    assert summary.items() >= (expected | {"rest": {"a": None}, "warnings": []}).items()


def test_final_csv_starts_another_run_to_the_bit(run):
    first = run(pour(0.1, count=40) | ball(radius=0.01, position=[0.03, 0.03, 0.2], fixed=True))
    again = run(pour(0) | {"grains.bed": {"file": str(first.folder / "final.csv")}})
    assert (again.folder / "final.csv").read_text() == (first.folder / "final.csv").read_text()


def test_awkward_names_stay_text(run):
    name = '=1,"2" <é>'
    results = run(world(0.01) | {f"ball.'{name}'": {"radius": 1}})
    assert set(results.table("bodies")["name"]) == {"'" + name}
    assert list(results.summary["rest"]) == [name]


def test_a_run_replaces_all_earlier_results(trundle, tmp_path):
    scene = trundle.write(FLIGHT, "flight.toml")
    assert "results/flight" in trundle("run", scene).stdout
    trundle("run", scene, "--set", "output.frames=2")
    assert len(list(tmp_path.glob("results/flight/frames/*"))) == 2


@pytest.mark.parametrize("name", ["notes.txt", "frames/best.vtp", "old/totals.csv"])
def test_a_folder_with_other_files_is_left_alone(trundle, name):
    folder = trundle.run(FLIGHT, frames=2).folder
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    assert "not one of Trundle's results" in trundle("run", "scene.toml", "-o", folder, status=2).stderr
    assert contents(folder) == before


def test_a_file_that_only_has_the_name_of_a_result_is_left_alone(trundle, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "totals.csv").write_text("mine")
    trundle("run", trundle.write(FLIGHT), "-o", "out", status=2)
    assert list(contents(tmp_path / "out").values()) == [b"mine"]


def test_a_run_does_not_replace_its_own_input(trundle):
    folder = trundle.run(FLIGHT).folder
    before = contents(folder)
    scene = trundle.write(world(0.1) | material() | {"grains.all": {"file": str(folder / "final.csv")}})
    assert "would replace" in trundle("run", scene, "-o", folder, status=2).stderr
    assert contents(folder) == before


def test_two_runs_do_not_share_a_folder(trundle):
    with endless_run(trundle):
        assert "another run" in trundle("run", trundle.write(FLIGHT), "-o", "out", status=2).stderr


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_whole_results(trundle, interrupt):
    with endless_run(trundle) as process:
        process.send_signal(interrupt)
        assert "Interrupted" in process.communicate(timeout=60)[0]
        assert process.returncode == 130
    results = Results(trundle.folder / "out")
    assert results.summary["status"] == "interrupted"
    assert results.body("a")["t"][-1] == results.summary["time"] > 0
    assert results.final["x"] == results.body("a")["x"][-1]
