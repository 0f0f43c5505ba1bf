"""Checkpoints: a run that is stopped in any way goes on to the same bits and the same files."""

import json
import resource
import shutil
import signal
import subprocess
import time

import pytest
from conftest import ROOT, Results
from resumed_scenes import SCENES, bulk_scene, long_scene

STORED = sorted((ROOT / "tests" / "stored").glob("format-*.zip"))


def contents(folder):
    """Every result, less what holds the time on the clock."""
    files = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    summary = json.loads(files.pop("summary.json"))
    del summary["seconds"], files["checkpoint"]
    return {**files, "summary": summary}


def assert_same_results(folder, expected):
    ours, theirs = contents(folder), contents(expected)
    assert sorted(ours) == sorted(theirs)
    assert [name for name in ours if ours[name] != theirs[name]] == []


def run(trundle, scene, folder, *arguments, status=0):
    return trundle("run", trundle.write(scene), "-o", folder, "--quiet", *arguments, status=status)


def start(trundle, scene, folder, *arguments, **options):
    command = [trundle.program, "run", trundle.write(scene), "-o", folder, "--quiet", *arguments]
    return subprocess.Popen(command, cwd=trundle.folder, stderr=subprocess.PIPE, text=True, **options)


def wait_for(child, condition):
    while not condition():
        assert child.poll() is None, "the run ended too soon"
        time.sleep(0.001)


def lasting(duration, frames):
    return "--set", f"world.duration={duration}", "--set", f"output.frames={frames}"


@pytest.mark.parametrize("name", SCENES)
def test_a_run_in_pieces_is_the_whole_run(trundle, name):
    """The pieces end between rows, so each must also take back its last row and frame."""
    scene = SCENES[name]
    duration = scene["world"]["duration"]
    run(trundle, scene, "whole", *lasting(duration, 0), "--threads", 1)
    for threads, share in enumerate((0, 0.137, 0.41, 0.773, 1), start=1):
        run(trundle, scene, "pieces", *lasting(share * duration, 0), "--threads", threads, "--resume")
    assert_same_results(trundle.folder / "pieces", trundle.folder / "whole")


@pytest.mark.parametrize("name", ["grains", "lengthened steps", "precise"])
def test_a_stopped_run_goes_on(trundle, name):
    scene = long_scene(name)
    run(trundle, scene, "whole")
    folder = trundle.folder / "stopped"
    for how in (signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
        # Only a frame that no earlier sitting has written shows that this one is under way.
        frame = len(list(folder.glob("frames/spheres_*.vtp"))) + 2
        with start(trundle, scene, folder, "--resume") as child:
            wait_for(child, (folder / "frames" / f"spheres_{frame:05}.vtp").exists)
            # A run looks for signals ten times a second. The pause makes it look at once.
            child.send_signal(signal.SIGSTOP)
            child.send_signal(how)
            time.sleep(0.1)
            child.send_signal(signal.SIGCONT)
        assert child.returncode == (-how if how == signal.SIGKILL else 130)
    first_frame = (folder / "frames" / "spheres_00000.vtp").stat().st_mtime_ns
    run(trundle, scene, folder, "--resume")
    assert (folder / "frames" / "spheres_00000.vtp").stat().st_mtime_ns == first_frame
    assert_same_results(folder, trundle.folder / "whole")


def test_a_time_limit_stops_each_sitting_with_progress_made(trundle):
    scene = long_scene("grains")
    run(trundle, scene, "whole")
    command = [
        trundle.program,
        "run",
        trundle.write(scene),
        "-o",
        "pieces",
        "--resume",
        "--time-limit",
        "1 ms",
    ]
    times = [0]
    while (done := subprocess.run(command, cwd=trundle.folder, capture_output=True, text=True)).returncode:
        assert done.returncode == 75 and "Stopped by the time limit" in done.stdout
        summary = Results(trundle.folder / "pieces").summary
        assert summary["status"] == "interrupted" and summary["time"] > times[-1]
        times.append(summary["time"])
        if len(times) > 2:
            command[-1] = "2 h"
    assert len(times) > 1
    assert_same_results(trundle.folder / "pieces", trundle.folder / "whole")


@pytest.mark.parametrize(
    ("limit", "cause"), [("2 m", "no time"), ("0", "above zero"), ("soon", "soon"), ("1:30:00", "1:30:00")]
)
def test_a_time_limit_is_a_time(trundle, limit, cause):
    message = run(trundle, long_scene("grains"), "out", "--time-limit", limit, status=2).stderr
    assert "--time-limit" in message and cause in message
    assert not (trundle.folder / "out").exists()


def test_checkpoints_change_no_result(trundle):
    scene = bulk_scene("double")
    run(trundle, scene, "often", "--set", "output.checkpoint_every=0.001")
    run(trundle, scene, "never", "--set", "output.checkpoint_every=0")
    assert not (trundle.folder / "never" / "checkpoint").exists()
    shutil.copy(trundle.folder / "often" / "checkpoint", trundle.folder / "never")
    assert_same_results(trundle.folder / "never", trundle.folder / "often")


def test_a_finished_run_is_extended_with_its_step(trundle):
    scene = {"world": {"duration": 1}, "ball.b": {"radius": 0.1, "velocity": [1, 0, 0]}}
    run(trundle, scene, "out")
    step = Results(trundle.folder / "out").summary["step"]
    run(trundle, scene, "out", "--resume", "--set", "world.duration=3")
    results = Results(trundle.folder / "out")
    path = results.body("b")
    assert (results.summary["step"], results.summary["time"]) == (step, 3)
    assert (path["t"][1:] > path["t"][:-1]).all()
    assert path["z"] == pytest.approx(-0.5 * 9.80665 * path["t"] ** 2, rel=1e-9)


class TestWhatCannotGoOn:
    """Each is refused, and leaves the folder as it was."""

    @pytest.fixture(autouse=True)
    def finished_run(self, trundle):
        self.trundle, self.folder = trundle, trundle.folder / "out"
        (trundle.folder / "bed.csv").write_text("x,y,z,radius\n0,0,1,0.1\n")
        self.scene = {
            "world": {"duration": 0.01},
            "output": {"frames": 2},
            "ball.a": {"radius": 0.1},
            "ball.b": {"radius": 0.1, "position": [1, 0, 0]},
            "grains.bed": {"file": "bed.csv"},
        }
        run(trundle, self.scene, "out")

    def expect(self, *words, arguments=()):
        before = {p: p.read_bytes() for p in self.folder.rglob("*") if p.is_file()}
        message = run(self.trundle, self.scene, "out", "--resume", *arguments, status=2).stderr
        assert [word for word in words if word not in message] == []
        assert before == {p: p.read_bytes() for p in self.folder.rglob("*") if p.is_file()}

    def test_a_changed_key(self):
        self.expect("ball.a.radius was '0.1', and is now '0.2'", arguments=["--set", "ball.a.radius=0.2"])

    def test_a_new_key(self):
        self.expect("world.seed is new", arguments=["--set", "world.seed=1"])

    def test_tables_in_another_order(self):
        self.scene["ball.a"] = self.scene.pop("ball.a")
        self.expect("[ball]", "'a, b'", "'b, a'")

    def test_a_changed_input_file(self):
        (self.trundle.folder / "bed.csv").write_text("x,y,z,radius\n0,0,2,0.1\n")
        self.expect("bed.csv")

    def test_a_shorter_duration(self):
        self.expect("beyond the duration", arguments=["--set", "world.duration=0.005"])

    @pytest.mark.parametrize("share", [0.02, 0.5, 0.9999])
    def test_a_flipped_bit(self, share):
        data = bytearray((self.folder / "checkpoint").read_bytes())
        data[int(share * len(data))] ^= 4
        (self.folder / "checkpoint").write_bytes(data)
        self.expect("checkpoint", "damaged")

    @pytest.mark.parametrize("length", [0, 10, 25, 500])
    def test_a_checkpoint_that_is_cut_short(self, length):
        (self.folder / "checkpoint").write_bytes((self.folder / "checkpoint").read_bytes()[:length])
        self.expect("checkpoint", "damaged")

    def test_another_program_s_checkpoint(self):
        (self.folder / ".trundle").unlink()
        (self.folder / "checkpoint").write_text('model_checkpoint_path: "model"\n')
        self.expect("not a checkpoint")

    def test_no_checkpoint(self):
        (self.folder / "checkpoint").unlink()
        self.expect("no checkpoint")

    def test_a_table_that_was_saved_again(self):
        table = self.folder / "totals.csv"
        table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
        self.expect("totals.csv", "changed")


def test_notes_stay_and_frames_may_be_removed(trundle):
    scene = {**bulk_scene("double"), "output": {"frames": 3}}
    run(trundle, scene, "out", "--set", "world.duration=0.01")
    folder = trundle.folder / "out"
    (folder / "notes.txt").write_text("mine")
    shutil.rmtree(folder / "frames")
    run(trundle, scene, "out", "--resume", "--set", "world.duration=0.02")
    assert (folder / "notes.txt").read_text() == "mine"
    listed = [
        line.split('file="')[1].split('"')[0] for line in (folder / "frames.pvd").open() if "file=" in line
    ]
    assert "frames/surfaces.vtp" in listed
    assert all((folder / file).exists() for file in listed)


def test_a_duration_between_the_last_row_and_the_checkpoint_is_refused(trundle):
    scene = {**bulk_scene("double"), "output": {"frames": 0, "every": 10}}
    run(trundle, scene, "out", "--set", "world.duration=0.01")
    stderr = run(trundle, scene, "out", "--resume", "--set", "world.duration=0.005", status=2).stderr
    assert "beyond the duration" in stderr


def test_a_second_run_cannot_resume_in_a_folder_that_is_in_use(trundle):
    scene = long_scene("grains")
    folder = trundle.folder / "out"
    with start(trundle, scene, folder, "--set", "world.duration=1000") as child:
        try:
            wait_for(child, (folder / "checkpoint").exists)
            assert "another run" in run(trundle, scene, folder, "--resume", status=2).stderr
        finally:
            child.kill()


def test_a_write_that_fails_spoils_nothing(trundle):
    """A limit on the size of files stands for a full disk. The checkpoint outgrows it as grains come in."""
    scene = {**bulk_scene("double"), "output": {"frames": 4, "checkpoint_every": 0.002}}
    run(trundle, scene, "whole")
    most = (trundle.folder / "whole" / "checkpoint").stat().st_size * 3 // 4

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    with start(trundle, scene, "out", preexec_fn=limit) as child:
        assert "cannot write" in child.stderr.read()
    assert child.returncode == 3
    assert (trundle.folder / "out" / "checkpoint").exists()
    run(trundle, scene, "out", "--resume")
    assert_same_results(trundle.folder / "out", trundle.folder / "whole")


def test_a_disk_that_fills_before_the_first_checkpoint(trundle):
    scene = {"world": {"duration": 1}, "output": {"every": 1e-3, "frames": 0}, "ball.b": {"radius": 0.01}}
    run(trundle, scene, "whole")
    folder = trundle.folder / "out"

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    with start(trundle, scene, folder, "--resume", preexec_fn=limit) as child:
        assert "cannot write" in child.stderr.read()
    assert Results(folder).summary["status"] == "failed"
    (folder / "job.log").write_text("mine")
    assert "starts from the beginning" in run(trundle, scene, folder, "--resume").stderr
    (folder / "job.log").unlink()
    assert_same_results(folder, trundle.folder / "whole")
    assert Results(trundle.folder / "out.1").summary["status"] == "failed"


def test_results_that_were_moved_aside_go_on(trundle):
    scene = {"world": {"duration": 1, "step": 1e-3}, "output": {"every": 0.1}, "ball.b": {"radius": 0.01}}
    run(trundle, scene, "whole", *lasting(1, 0))
    run(trundle, scene, "out", *lasting(0.5, 0))
    run(trundle, trundle.write(scene, "other.toml"), "out")
    assert run(trundle, scene, "out.1", *lasting(1, 0), "--resume").stderr == ""
    assert_same_results(trundle.folder / "out.1", trundle.folder / "whole")


def test_resuming_leaves_a_folder_of_other_files_alone(trundle):
    (trundle.folder / "out").mkdir()
    (trundle.folder / "out" / "totals.csv").write_text("mine")
    run(trundle, {"world": {"duration": 1}}, "out", "--resume", status=2)
    assert [path.read_text() for path in (trundle.folder / "out").iterdir()] == ["mine"]


def test_a_table_of_the_first_release_keeps_its_columns(trundle):
    shutil.unpack_archive(STORED[0], trundle.folder)
    results = Results(trundle.folder / "grains")
    rows, end = len(results.table("surfaces")), results.summary["time"]
    run(
        trundle,
        trundle.folder / "grains.toml",
        results.folder,
        "--resume",
        "--set",
        f"world.duration={1.2 * end}",
    )
    lines = (results.folder / "surfaces.csv").read_text().splitlines()
    assert len(lines) > rows + 1
    assert {line.count(",") for line in lines} == {7}


def test_the_manuals_commands_extend_a_run(trundle):
    block = (ROOT / "docs" / "resuming.md").read_text().split("```sh\n")[1].split("```")[0]
    script = f'trundle() {{ "{trundle.program}" "$@"; }}\nset -e\n{block}'
    subprocess.run(["bash", "-c", script], cwd=trundle.folder, check=True, capture_output=True)
    results = Results(trundle.folder / "results" / "heap")
    assert results.summary["time"] == pytest.approx(0.02, abs=results.summary["step"])


@pytest.mark.parametrize("name", ["grains", "clumps", "balls", "walkers", "lengthened", "precise"])
def test_runs_that_were_stored_in_each_format_go_on(trundle, name):
    assert STORED
    for archive in STORED:
        folder = trundle.folder / archive.stem
        shutil.unpack_archive(archive, folder)
        results, scene = Results(folder / name), folder / f"{name}.toml"
        table = "clumps" if name == "clumps" else "final"
        stored, totals = (
            results.table(table),
            results.totals["contacts", "kinetic", "elastic", "dissipated"][-1],
        )
        run(trundle, scene, results.folder, "--resume")
        for column in ("id", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz"):
            assert results.table(table)[column] == pytest.approx(stored[column], rel=1e-12)
        assert results.totals["contacts", "kinetic", "elastic", "dissipated"][-1] == pytest.approx(totals)

        error, end = results.ledger_error(), results.summary["time"]
        run(trundle, scene, results.folder, "--resume", "--set", f"world.duration={1.2 * end}")
        assert results.summary["time"] > 1.1 * end
        assert results.ledger_error() < 2 * error + 1e-3
