"""The results folder and its files."""

import json
import os
import shutil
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
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


def test_a_quick_rerun_replaces_all_earlier_results(trundle, tmp_path):
    scene = trundle.write(FLIGHT, "flight.toml")
    assert "results/flight" in trundle("run", scene).stdout
    trundle.write(FLIGHT | {"output": {"frames": 2}}, "flight.toml")
    assert trundle("run", tmp_path / scene, "--set", "ball.a.mass=1").stderr == ""
    assert len(list(tmp_path.glob("results/flight/frames/*"))) == 2
    assert not (tmp_path / "results" / "flight.1").exists()


def restate(folder, **keys):
    (folder / "summary.json").write_text(json.dumps(Results(folder).summary | keys))


# How to make results in a folder worth keeping, and the reason that is then given.
WORTH_KEEPING = {
    "interrupted": (lambda out: restate(out, status="interrupted"), "did not finish"),
    "failed": (lambda out: restate(out, status="failed"), "did not finish"),
    "killed": (lambda out: (out / "summary.json").unlink(), "did not finish"),
    "damaged": (lambda out: (out / "summary.json").write_text('{"status": "do'), "did not finish"),
    "long": (lambda out: restate(out, seconds=10.9), "took 11 s"),
    "of no known scene": (lambda out: (out / ".trundle").write_text(""), "may have come from another scene"),
}


class TestEarlierResults:
    @pytest.fixture(autouse=True)
    def first_run(self, trundle):
        self.trundle, self.home, self.out = trundle, trundle.folder, trundle.folder / "out"
        self.scene = self.home / trundle.write(FLIGHT | {"output": {"frames": 2}})
        self.run()

    def run(self, *arguments, folder="out", status=0):
        return self.trundle("run", self.scene, "-o", folder, "--quiet", *arguments, status=status).stderr

    def folders(self):
        return sorted(path.name for path in self.home.iterdir() if path.is_dir())

    @pytest.mark.parametrize("kind", WORTH_KEEPING)
    def test_those_worth_keeping_are_moved_whole(self, kind):
        change, reason = WORTH_KEEPING[kind]
        change(self.out)
        before = contents(self.out)
        (line,) = self.run("--set", "world.duration=0.05").splitlines()
        assert reason in line
        assert line.endswith("moved to out.1")
        assert contents(self.home / "out.1") == before
        assert Results(self.out).summary["time"] == 0.05
        assert self.run() == ""

    @pytest.mark.parametrize("kind", WORTH_KEEPING)
    def test_overwrite_replaces_them(self, kind):
        WORTH_KEEPING[kind][0](self.out)
        assert self.run("--overwrite") == ""
        assert self.folders() == ["out"]

    def test_ten_seconds_are_still_quick(self):
        restate(self.out, seconds=10)
        assert self.run() == ""

    def test_another_scene_file_of_the_same_name_moves_them(self):
        (self.home / "other").mkdir()
        self.scene = shutil.copy(self.scene, self.home / "other")
        assert "came from another scene file" in self.run()
        assert self.folders() == ["other", "out", "out.1"]

    def test_a_project_that_is_moved_keeps_its_scene_file(self):
        (self.home / "moved").mkdir()
        self.scene = shutil.move(self.scene, self.home / "moved")
        assert self.run(folder=shutil.move(self.out, self.home / "moved")) == ""

    def test_numbers_that_are_taken_are_passed_over(self):
        (self.home / "out.1").write_text("mine")
        (self.home / "out.2").symlink_to("nowhere")
        (self.home / "out.3").mkdir()
        for expected in ("out.4", "out.5"):
            restate(self.out, seconds=60)
            assert self.run(folder="out/").endswith(f"moved to {expected}\n")

    def test_the_working_folder_stays_in_place(self):
        restate(self.out, seconds=60)
        self.trundle.folder, inode = self.out, self.out.stat().st_ino
        self.run(folder=".")
        assert self.out.stat().st_ino == inode
        assert Results(self.out).summary["seconds"] < Results(self.home / "out.1").summary["seconds"] == 60

    @pytest.mark.parametrize("name", ["links/latest", "links/latest/"])
    def test_a_link_still_leads_to_the_new_results(self, name):
        restate(self.out, seconds=60)
        (self.home / "links").mkdir()
        (self.home / "links" / "latest").symlink_to(self.out)
        self.run(folder=name)
        assert [path.is_symlink() for path in (self.home / "links").iterdir()] == [True]
        assert Results(self.out).summary["seconds"] < Results(self.home / "out.1").summary["seconds"] == 60

    def test_results_that_cannot_be_moved_stay(self):
        restate(self.out, seconds=60)
        longest = self.out.rename(self.home / ("x" * os.pathconf(self.home, "PC_NAME_MAX")))
        before = contents(longest)
        assert "--overwrite" in self.run(folder=longest, status=2)
        assert contents(longest) == before

    @pytest.mark.parametrize("arguments", [[], ["--overwrite"]])
    def test_a_user_s_file_keeps_all_in_place(self, arguments):
        restate(self.out, seconds=60)
        (self.out / "notes.txt").write_text("mine")
        before = contents(self.out)
        assert "notes.txt" in self.run(*arguments, status=2)
        assert (contents(self.out), self.folders()) == (before, ["out"])

    def test_a_scene_that_is_refused_moves_nothing(self):
        restate(self.out, seconds=60)
        self.run("--set", "ball.a.radius=-1", status=2)
        assert "--resume" in self.run("--overwrite", "--resume", status=2)
        assert self.folders() == ["out"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_outlives_the_next_in_its_folder(trundle, how):
    with endless_run(trundle) as process:
        process.send_signal(how)
        process.wait(timeout=60)
    before = contents(trundle.folder / "out")
    assert "out.1" in trundle("run", "endless.toml", "-o", "out", "--set", "world.duration=0.01").stderr
    assert contents(trundle.folder / "out.1") == before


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
