"""Runs that are shared among MPI ranks. Chaos amplifies rounding, so paths are compared over a short time."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, Results
from pytest import approx
from scenery import material, weightless, world, write_stl

# Waiting ranks give their cores away.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += ["--mca", "mpi_yield_when_idle", "1", "--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "odls_base_sigkill_timeout", "0"]  # Open MPI 4 would linger after an error.
SOFT = material(young=2e6, restitution=0.5, rolling_friction=0.1, twisting_friction=0.2)
BOX = {"surface.box": {"shape": "box", "inside": True, "size": [0.05, 0.05, 0.05]}}


def command(trundle, ranks, scene, *arguments, folder, launcher=(), program=PROGRAM, threads=1):
    if isinstance(scene, dict):  # Only then is rounding too small to hide a fault.
        scene = {**scene, "world": {"precision": "double", **scene["world"]}}
    start = [*MPIRUN, *launcher, "-np", ranks] if ranks else []
    words = [*start, program, "run", trundle.write(scene), "-o", folder, "--threads", threads, *arguments]
    return [str(word) for word in words]


@pytest.fixture
def on(trundle):
    """`on(ranks, scene)` gives the Results. 0 ranks is a run without mpirun."""

    def run(ranks, scene, *arguments, folder=None, status=0, frames=0, **keys):
        folder = trundle.folder / (folder or f"on{ranks}")
        words = command(
            trundle, ranks, scene, "--set", f"output.frames={frames}", *arguments, folder=folder, **keys
        )
        done = subprocess.run(words, cwd=trundle.folder, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        results = Results(folder, done.stderr)
        results.stdout = done.stdout
        return results

    return run


def told(results, pattern):
    return int(re.search(pattern, results.stdout)[1])


def lattice(trundle, shape=(10, 10, 10), drift=(0, 0, 0), name="cloud.csv"):
    """Mixed grains round the origin, 5 mm apart and nearly touching, which move at random."""
    random = np.random.default_rng(1)
    places = 0.005 * (np.indices(shape).reshape(3, -1).T + 0.5 - np.divide(shape, 2))
    radii = random.uniform(0.002, 0.00245, (len(places), 1))
    rows = np.hstack(
        [places, radii, random.normal(drift, 0.3, places.shape), random.normal(0, 50, places.shape)]
    )
    np.savetxt(trundle.folder / name, rows, header="x y z radius vx vy vz wx wy wz", comments="")
    return {"grains.cloud": {"material": "m", "file": name}}


def periodic(shape, axes="xyz"):
    return {axis: [-0.0025 * n, 0.0025 * n] for axis, n in zip("xyz", shape, strict=True) if axis in axes}


def assert_alike(shared, alone, length=1e-11):
    """Positions agree to `length`, in metres, and all else in proportion: room for rounding alone."""
    assert shared.final["id"].tolist() == alone.final["id"].tolist()
    assert shared.final.position == approx(alone.final.position, abs=length, rel=0)
    assert shared.final.spin == approx(alone.final.spin, abs=1e6 * length, rel=0)
    for table, columns in [
        ("totals", ("kinetic", "potential", "elastic", "dissipated", "work")),
        ("surfaces", ("fx", "fy", "fz", "mean_fx", "mean_fy", "mean_fz")),
        ("bodies", ("x", "y", "z")),
        ("outlets", ("count", "mass")),
    ]:
        ours, theirs = shared.table(table)[columns], alone.table(table)[columns]
        assert ours == approx(theirs, abs=1e4 * length * np.abs(theirs).max(initial=0), rel=0), table
    assert shared.totals["spheres"].tolist() == alone.totals["spheres"].tolist()
    assert shared.totals["contacts"] == approx(alone.totals["contacts"], abs=1e7 * length)
    assert shared.summary["warnings"] == alone.summary["warnings"]


ROWS = {"output": {"every": 0.002}}


def thrown(trundle, duration=0.008, **keys):
    return world(duration, step=2e-5, **keys) | ROWS | SOFT | BOX | lattice(trundle)


@pytest.mark.parametrize("ranks", [2, 3, 4])
def test_ranks_agree_with_one_process(trundle, on, ranks):
    scene = thrown(trundle)
    shared = on(ranks, scene)
    assert_alike(shared, on(0, scene))
    assert told(shared, r"handed over: (\d+)") > 10
    assert told(shared, r"to (\d+) grains each") < 1.2 * 1000 / ranks


@pytest.mark.parametrize(("ranks", "shape"), [(2, (12, 3, 3)), (4, (8, 8, 3)), (3, (3, 3, 3))], ids=str)
def test_grains_cross_periodic_faces_with_one_or_two_ranks_along_an_axis(trundle, on, ranks, shape):
    scene = world(0.008, step=2e-5, periodic=periodic(shape)) | ROWS | SOFT
    scene |= lattice(trundle, shape, drift=(1, -1, 0.5))
    assert_alike(on(ranks, scene), on(0, scene))


def test_ranks_measure_as_one_process_does(trundle, on):
    scene = thrown(trundle)
    ball = {"shape": "sphere", "radius": 0.018, "position": [0.01, 0, 0]}
    scene["surface.box"] = scene["surface.box"] | {"wear": 1e-12}
    scene |= {"probe.p": {"region": ball}, "outlet.meter": {"region": ball, "remove": False}}
    scene |= {"outlet.hole": {"region": {"shape": "cylinder", "radius": 0.0045, "length": 1}}}
    shared, alone = on(3, scene), on(0, scene)
    assert_alike(shared, alone)
    assert shared.summary["worn"]["box"] == approx(alone.summary["worn"]["box"], rel=1e-6, abs=0)
    assert alone.summary["worn"]["box"] > 0 and alone.table("probes")["coordination"].any()
    for column in ("count", "solid_fraction", "vz", "sxx", "syz", "coordination"):
        assert shared.table("probes")[column] == approx(alone.table("probes")[column], rel=1e-6)


def test_ranks_share_a_servo_a_changing_belt_and_a_mix(trundle, on):
    shape = (8, 8, 4)
    servo = {"axis": [0, 0, -1], "force": 1, "max_speed": 0.5}
    mix = [{"material": "m", "share": 1}, {"material": "n", "radius": 0.0015, "share": 1}]
    scene = world(0.008, step=2e-5, periodic=periodic(shape, "xy")) | ROWS | SOFT | lattice(trundle, shape)
    scene |= {
        "material.n": {"young": 2e6, "density": 3000},
        "grains.top": {"mix": mix, "radius": 0.002, "count": 40}
        | {"region": {"min": [-0.02, -0.02, 0.01], "max": [0.02, 0.02, 0.015]}},
        "surface.floor": {"shape": "plane", "position": [0, 0, -0.01], "belt": ["100 m/s2 * t", 0, 0]},
        "surface.lid": {"shape": "plane", "normal": [0, 0, -1], "position": [0, 0, 0.015], "servo": servo},
    }
    shared, alone = on(2, scene), on(0, scene)
    assert_alike(shared, alone)
    assert shared.final["material"].tolist() == alone.final["material"].tolist()
    assert shared.table("poses")["z"] == approx(alone.table("poses")["z"], abs=1e-11)
    assert shared.surface("lid")["fz"].max() > 0


def test_mixed_precision_agrees_to_its_own_rounding(trundle, on):
    shape = (8, 8, 4)
    scene = world(0.004, step=2e-5, periodic=periodic(shape), precision="mixed") | ROWS | SOFT
    scene |= lattice(trundle, shape, drift=(2, 1, 0))
    assert_alike(on(3, scene), on(0, scene), length=1e-8)


def test_walkers_wade_through_shared_grains(trundle, on):
    walker = {"walker.w": {"position": [-0.211, 0], "goal": [5, 0], "relaxation_time": 0.02}}
    scene = weightless(0.02, step=2e-5) | ROWS | SOFT | walker | lattice(trundle, (4, 4, 90))
    shared = on(2, scene)
    assert_alike(shared, on(0, scene), length=1e-8)
    assert any("w" in pair for pair in shared.impacts["a", "b"].tolist())


def test_a_hinged_paddle_stirs_shared_grains(trundle, on):
    paddle = {"shape": "box", "size": [0.1, 0.004, 0.02], "position": [0, -0.06, 0], "material": "steel"}
    hinge = {"type": "hinge", "between": ["world", "p"], "anchor": [-0.05, -0.06, 0], "axis": [0, 0, 1]}
    scene = weightless(0.03, step=2e-5) | ROWS | SOFT | lattice(trundle, (4, 4, 8))
    scene |= {
        "material.steel": {"young": 2e11},
        "body.p": paddle,
        "joint.j": hinge | {"motor": {"speed": 30}},
    }
    shared = on(2, scene)
    assert_alike(shared, on(0, scene), length=1e-8)
    assert shared.table("joints")["effort"].max() > 1e-3


def busy(trundle, duration=0.012):
    """Grains that slide along a mesh under drag and formulas, with a ball, a body and a second material."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [0, 0, 0]]) * 0.1
    write_stl(trundle.folder / "floor.stl", [corners[[k, (k + 1) % 4, 4]] for k in range(4)])
    region = {"min": [-0.03, -0.015, 0.0075], "max": [0, 0.015, 0.02]}
    return (
        world(duration, step=2e-5, gravity=[0, 0, -300])
        | ROWS
        | SOFT
        | lattice(trundle, (12, 6, 3), drift=(0.8, 0, 0))
        | {
            "material.hard": {"young": 5e6, "density": 3000},
            "grains.top": {"material": "hard", "radius": 0.002, "count": 20, "region": region},
            "surface.floor": {
                "shape": "mesh",
                "file": "floor.stl",
                "position": [0, 0, -0.0075],
                "spin": [0, 0, 5],
            },
            "ball.a": {"material": "hard", "radius": 0.006, "position": [0.007, 0, 0.014]},
            "body.b": {"material": "m", "shape": "box", "size": [0.008] * 3, "position": [0.022, 0, 0.012]},
            "spring.s": {"between": ["a", "b"], "stiffness": 5},
            "drag.air": {"law": "newton", "density": 50, "lift": 1, "wind": [1, 0, 0]},
            "force.stir": {"on": "cloud", "force": "mass * 100 / (1 s) * cross(velocity, vec(0, 0, 1))"},
        }
    )


def test_meshes_balls_bodies_drag_and_formulas(trundle, on):
    scene = busy(trundle)
    shared, alone = on(3, scene), on(0, scene)
    assert_alike(shared, alone, length=1e-10)
    assert len(alone.impacts) > 0
    assert sorted(shared.impacts["b"]) == sorted(alone.impacts["b"])


def flow(duration=0.03):
    """It starts with no grains. One gate opens, and another shuts on the stream."""
    region = {"min": [-0.02, -0.02, 0.001], "max": [0.02, 0.02, 0.012]}
    feed = {"material": "m", "radius": 0.002, "rate": "15000 1/s", "velocity": [0, 0, -1], "region": region}
    return (
        world(duration, step=5e-5, gravity=[0, 0, -50])
        | ROWS
        | material(young=5e5, restitution=0.3)
        | {
            "source.feed": feed,
            "surface.opens": {"shape": "plane", "until": 0.008},
            "surface.shuts": {"shape": "plane", "position": [0, 0, -0.002], "from": 0.022},
            "outlet.scale": {"region": {"min": [-1, -1, -1], "max": [1, 1, -0.007]}},
        }
    )


def test_sources_outlets_and_gates(on):
    shared = on(4, flow())
    assert_alike(shared, on(0, flow()), length=1e-10)
    assert shared.table("outlets")["count"][-1] > 30


def test_the_boxes_follow_the_material(trundle, on):
    scene = weightless(0.01, step=2e-5) | ROWS | SOFT | lattice(trundle, (16, 5, 5), drift=(8, 0, 0))
    shared = on(4, scene)
    assert_alike(shared, on(0, scene))
    # The cloud has moved on by its whole length, so boxes that stood still would leave all to one rank.
    assert shared.final["x"].min() > 0.03
    assert told(shared, r"to (\d+) grains each") < 160


def arrays_of(path):
    """A frame's ids and one other array, in the order of the ids."""
    head, data = path.read_bytes().split(b'<AppendedData encoding="raw">\n_')

    def array(name, kind):
        start = int(re.search(rf'Name="{name}".*?offset="(\d+)"', head.decode())[1])
        return np.frombuffer(data, kind, int.from_bytes(data[start : start + 8], "little") // 8, start + 8)

    return array


def test_frames_hold_each_sphere_and_each_contact_once(trundle, on):
    scene = thrown(trundle, 0.004) | {"output": {"contacts": True}}
    frames = [on(ranks, scene, frames=2).folder / "frames" for ranks in (3, 0)]
    ours, theirs = (arrays_of(folder / "spheres_00001.vtp") for folder in frames)
    places = [of("position", "<f8").reshape(-1, 3)[np.argsort(of("id", "<i8"))] for of in (ours, theirs)]
    assert places[0] == approx(places[1], abs=1e-11)
    ours, theirs = (
        np.sort(arrays_of(folder / "contacts_00001.vtp")("normal_force", "<f8")) for folder in frames
    )
    assert len(theirs) > 100
    assert ours == approx(theirs, rel=1e-6)


def test_files_with_ids_and_clumps_are_read_as_one_process_reads_them(trundle, on):
    ids = np.random.default_rng(2).permutation(200) * 10 + 5
    atoms = "".join(f"{n} {1 + k % 2} 0.004 2500 {0.005 * k} 0 0\n" for k, n in enumerate(ids))
    speeds = "".join(f"{n} {n * 1e-3} 0 0 0 0 1\n" for n in sorted(ids))
    (trundle.folder / "a.data").write_text(
        f"\n200 atoms\n2 atom types\n\nAtoms\n\n{atoms}\nVelocities\n\n{speeds}"
    )
    (trundle.folder / "b.csv").write_text("id,x,y,z\n7,0,0.1,0\n3,0.1,0.1,0\n")
    region = {"min": [0, -0.01, -0.01], "max": [0.1, 0.01, 0.01]}
    clumps = {"shape": "clump", "spheres": [[-0.5, 0, 0, 1], [0.5, 0, 0, 1]], "count": 8, "region": region}
    scene = world(0) | SOFT
    scene |= {"grains.a": {"material": "m", "file": "a.data", "fixed_types": [2]}}
    scene |= {"grains.b": {"material": "m", "file": "b.csv", "radius": 0.001}}
    scene |= {"grains.c": {"material": "m", "radius": 0.003, **clumps}}
    scene |= {"grains.d": {"material": "m", "radius": 0.002, "count": 100, "region": region}}
    shared, alone = on(3, scene), on(0, scene)
    assert shared.summary["step"] == alone.summary["step"]
    for name in ("final.csv", "clumps.csv"):
        assert (shared.folder / name).read_text() == (alone.folder / name).read_text()


@pytest.mark.parametrize("kind", ["busy", "flow", "mixed"])
def test_resuming_on_as_many_ranks_gives_the_same_bits(trundle, on, kind):
    scene = {"busy": busy(trundle, 0.008), "flow": flow(0.024)}.get(kind) or thrown(
        trundle, precision="mixed"
    )
    whole = on(3, scene, folder="whole")
    on(3, scene, "--set", f"world.duration={scene['world']['duration'] * 0.75}")
    resumed = on(3, scene, "--resume")
    assert resumed.summary["hash"] == whole.summary["hash"]
    assert (resumed.folder / "totals.csv").read_text() == (whole.folder / "totals.csv").read_text()


def test_earlier_results_are_moved_once(trundle, on):
    scene = thrown(trundle, duration=0.001)
    first = on(0, trundle.write(scene, "first.toml"), folder="out").summary
    assert on(2, scene, folder="out").stderr.count("moved to") == 1
    on(2, trundle.write(scene, "third.toml"), "--overwrite", folder="out")
    assert [Results(folder).summary for folder in trundle.folder.glob("out.*")] == [first]


def test_a_run_goes_on_with_other_numbers_of_ranks_or_none(trundle, on):
    scene = busy(trundle)
    for ranks, duration in [(0, 0.004), (2, 0.006), (4, 0.01), (0, 0.012)]:
        passed_on = on(ranks, scene, "--set", f"world.duration={duration}", "--resume", folder="relay")
    assert_alike(passed_on, on(0, scene), length=1e-10)


def the_one_error(results):
    errors = re.findall(r"^error: .*", results.stderr, re.MULTILINE)
    assert len(errors) == 1, results.stderr
    return errors[0]


def row_of_grains(trundle, last="0.5 0 0 0.002 0 0 0"):
    rows = "".join(f"{0.01 * k} 0 0 0.002 0 0 0\n" for k in range(40))
    (trundle.folder / "row.txt").write_text(f"x y z radius vx vy vz\n{rows}{last}\n")
    return weightless(0.01, step=2e-5) | SOFT | {"grains.row": {"material": "m", "file": "row.txt"}}


@pytest.mark.parametrize(
    ("last", "more", "status"),
    [
        ("0.5 0 0 oops 0 0 0", {}, 2),
        ("0.391 0 0 0.002 0 0 0", {}, 2),
        ("0.4 0 0 0.002 -60 0 0", {}, 3),
        (
            "0.5 0 0 0.002 1 0 0",
            {"force.f": {"force": "1e-9 N * vec(sqrt(0.501 - position.x / (1 m)), 0, 0)"}},
            3,
        ),
    ],
    ids=["in the file", "overlap", "collapse", "formula"],
)
def test_an_error_on_the_last_rank_ends_all_with_one_process_s_message(trundle, on, last, more, status):
    scene = row_of_grains(trundle, last) | more
    shared = on(3, scene, status=status)
    assert the_one_error(shared) == the_one_error(on(0, scene, status=status))
    assert shared.summary["status"] == "failed" if status == 3 else not shared.folder.exists()


def test_a_warning_of_overlap_is_given_once(trundle, on):
    scene = row_of_grains(trundle, "0.3935 0 0 0.002 0 0 0") | weightless(0)
    assert on(3, scene).stderr.count("overlaps the grain on line 41") == 1


def test_what_cannot_be_shared_is_refused_by_name(trundle, on):
    pull = {"pair_force.pull": {"force": "-1 N * distance / (1 m)", "cutoff": 0.02}}
    assert "[pair_force] cannot act on the grains 'row'" in the_one_error(
        on(2, row_of_grains(trundle) | pull, status=2)
    )
    lonely = {"ball.a": {"radius": 0.01}}
    assert "precise" in the_one_error(on(2, world(0.01, solver="precise") | lonely, status=2))
    assert "--device cuda" in the_one_error(on(2, row_of_grains(trundle), "--device", "cuda", status=2))
    assert "rank 0 does all the work" in on(2, world(0.01) | lonely).stderr


def ranks_of(launcher):
    pids = [
        pid
        for task in Path(f"/proc/{launcher.pid}/task").iterdir()
        for pid in (task / "children").read_text().split()
    ]
    return {
        int(re.search(rb"OMPI_COMM_WORLD_RANK=(\d+)", Path(f"/proc/{pid}/environ").read_bytes())[1]): int(pid)
        for pid in pids
    }


@pytest.mark.parametrize(
    ("whom", "sign"), [("first", signal.SIGINT), ("all", signal.SIGTERM), ("last", signal.SIGTERM)]
)
def test_a_signal_ends_the_run_in_order(trundle, on, whom, sign):
    scene, folder = thrown(trundle, 100), trundle.folder / "stopped"
    words = command(trundle, 2, scene, folder=folder)
    with subprocess.Popen(words, cwd=trundle.folder, stdout=subprocess.DEVNULL) as launcher:
        try:
            while not (folder / "totals.csv").exists() or len((folder / "totals.csv").read_bytes()) < 200:
                assert launcher.poll() is None
                time.sleep(0.02)
            ranks = ranks_of(launcher)
            for pid in {"first": [ranks[0]], "all": ranks.values(), "last": [ranks[1]]}[whom]:
                os.kill(pid, sign)
            assert launcher.wait(60) == 130
        finally:
            launcher.terminate()
    stopped = Results(folder).summary
    assert stopped["status"] == "interrupted"
    resumed = on(0, scene, "--set", f"world.duration={stopped['time'] + 0.001}", "--resume", folder="stopped")
    assert resumed.summary["steps"] == stopped["steps"] + 50


def test_a_time_limit_ends_the_run_with_a_checkpoint(trundle, on):
    scene = thrown(trundle, 100)
    stopped = on(2, scene, "--time-limit", "0.2 s", folder="stopped", status=75).summary
    assert stopped["status"] == "interrupted"
    resumed = on(2, scene, "--set", f"world.duration={stopped['time'] + 0.001}", "--resume", folder="stopped")
    assert resumed.summary["steps"] == stopped["steps"] + 50


def test_a_library_that_bears_no_threads_needs_one_thread_a_rank(trundle, on):
    source = """#include <mpi.h>
    int MPI_Init_thread(int* count, char*** words, int, int* granted) {
      return PMPI_Init_thread(count, words, MPI_THREAD_SINGLE, granted);
    }"""
    library = trundle.folder / "single.so"
    command = ["mpicxx", "-shared", "-fPIC", trundle.write(source, "single.cpp"), "-o", library]
    subprocess.run(command, cwd=trundle.folder, check=True)
    launcher, scene = ["-x", f"LD_PRELOAD={library}"], row_of_grains(trundle)
    assert "--threads 1" in the_one_error(on(2, scene, threads=2, launcher=launcher, status=2))
    assert on(2, scene, launcher=launcher).summary["status"] == "done"


def test_a_build_without_mpi_says_so_once(trundle, on):
    plain = shutil.copy(PROGRAM, trundle.folder / "trundle")
    scene = row_of_grains(trundle)
    assert "has no MPI" in the_one_error(on(3, scene, program=plain, status=2))
    assert on(1, scene, program=plain).summary["status"] == "done"


def test_only_the_second_program_needs_mpi():
    def libraries(program):
        return subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout

    assert "libmpi" in libraries(PROGRAM.with_name("trundle-mpi"))
    assert "libmpi" not in libraries(PROGRAM)


def test_other_commands_run_once(trundle):
    words = [*MPIRUN, "-np", "2", PROGRAM, "--version"]
    assert subprocess.run(words, capture_output=True, text=True).stdout == trundle("--version").stdout


def test_ranks_take_the_same_steps_while_lone_grains_roll_and_others_bounce(trundle, on):
    floor = {"surface.floor": {"shape": "plane", "position": [0, 0, -0.0025]}}
    scene = world(0.15) | SOFT | floor | lattice(trundle, (6, 6, 1))
    shared, alone = on(2, scene), on(0, scene)
    assert shared.summary["steps"] == alone.summary["steps"]
    assert_alike(shared, alone, length=1e-9)


def test_a_scene_with_clumps_runs_on_the_first_rank(trundle, on):
    scene = world(0.01) | SOFT | lattice(trundle, (3, 3, 3))
    scene["grains.cloud"] |= {"shape": "clump", "spheres": [[-1, 0, 0, 1], [1, 0, 0, 1]]}
    shared = on(2, scene)
    assert shared.summary["hash"] == on(0, scene).summary["hash"]
    assert "rank 0 does all the work" in shared.stderr
