"""`trundle sweep`."""

import csv
import os
import signal
import subprocess
import threading
import time

import pytest
from pytest import approx
from scenery import FLOOR, RADIUS, G, ball, grains, material, world

RESISTANCE = "material.m.rolling_resistance"
PUTT = (
    world(8, until="rest")
    | material(rolling_resistance=0.1)
    | FLOOR
    | ball(on="floor", velocity=[1, 0, 0], rolling=True)
)
BED = world(0.1) | {"material.m": {"young": 1e6}} | FLOOR | grains(30)
SQUARE = "v -1 -1 {0}\nv 1 -1 {0}\nv 1 1 {0}\nv -1 1 {0}\nf 1 2 3 4\n"


def command(trundle, scene, *arguments, folder="out"):
    return ["sweep", trundle.write(scene), "-o", folder, *arguments]


def rows_in(trundle, folder="out"):
    with (trundle.folder / folder / "sweep.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def sweep(trundle):
    def rows(scene, *arguments):
        trundle(*command(trundle, scene, *arguments, "--threads", 1))
        return rows_in(trundle)

    return rows


def test_each_combination_is_a_row_in_si(sweep):
    vary = ["--vary", f"{RESISTANCE}=0.02:0.1:5", "--vary", "ball.a.radius=2cm,50 mm"]
    rows = sweep(PUTT, *vary, "--measure", "a.x", "--measure", "a.t")
    assert list(rows[0]) == [RESISTANCE, "ball.a.radius", "a.x", "a.t", "error", "warnings"]
    assert [(row[RESISTANCE], row["ball.a.radius"]) for row in rows] == [
        (resistance, radius)
        for resistance in ["0.02", "0.04", "0.06", "0.08", "0.1"]
        for radius in ["0.02", "0.05"]
    ]
    for row in rows:
        assert float(row["a.x"]) == approx(1 / (2 * G * float(row[RESISTANCE])), rel=1e-3)
        assert float(row["a.t"]) == approx(1 / (G * float(row[RESISTANCE])), rel=0.02)


@pytest.mark.parametrize(
    "vary", ["velocity.x=50cm/s:1.5m/s:3", "velocity.1=0.5,1,1.5", "velocity=[0.5,0,0],[1,0,0],[1.5,0,0]"]
)
def test_a_vector_is_varied_whole_or_in_part(sweep, vary):
    rows = sweep(PUTT, "--vary", f"ball.a.{vary}", "--measure", "a.x")
    assert [float(row["a.x"]) for row in rows] == approx([v**2 / (0.2 * G) for v in (0.5, 1, 1.5)], rel=1e-3)


def test_each_solver_can_be_swept(sweep):
    scene = world(0.5) | material() | ball(velocity=[0, 0, 3])
    rows = sweep(scene, "--vary", "world.solver=steps,rigid,precise", "--measure", "a.z")
    assert [row["world.solver"] for row in rows] == ["steps", "rigid", "precise"]
    assert [float(row["a.z"]) for row in rows] == approx([1.5 - G / 8] * 3, rel=1e-6)


def test_a_measure_is_the_last_row_that_a_run_writes(trundle, sweep):
    box = {"min": [-1, -1, -1], "max": [1, 1, 0.03]}
    scene = BED | ball("gone", position=[2, 0, 0], velocity=[0, 0, 1]) | {"probe.low": {"region": box}}
    scene |= {"outlet.sky": {"region": {"min": [1, -1, 0.045], "max": [3, 1, 1]}}}
    scene["ball.gone"]["on"] = "floor"
    measures = {
        "gone.z": "bodies",
        "gone.t": "bodies",
        "floor.fz": "surfaces",
        "floor.mean_fz": "surfaces",
        "sky.count": "outlets",
        "low.solid_fraction": "probes",
    }
    results = trundle.run(scene, "--set", "world.seed=7")
    assert results.table("outlets")["count"][-1] == 1
    for measure, table in measures.items():
        name, column = measure.split(".")
        (row,) = sweep(scene, "--vary", "world.seed=7", "--measure", measure)
        assert float(row[measure]) == results.table(table).named(name)[column][-1], measure


def test_a_joint_can_be_measured(sweep):
    hinge = {"type": "hinge", "between": ["world", "a"], "anchor": [0, 0, 0], "axis": [0, 0, 1]}
    scene = world(0.5) | material() | ball() | {"joint.j": hinge | {"motor": {"speed": 1}}}
    rows = sweep(scene, "--vary", "joint.j.motor.speed=1,2", "--measure", "j.position")
    assert [float(row["j.position"]) for row in rows] == approx([0.5, 1], rel=0.01)


def test_threads_change_no_byte(trundle):
    for threads in (1, 3):
        flags = ["--vary", "world.seed=1:4:4", "--measure", "floor.fz", "--threads", threads]
        trundle(*command(trundle, BED, *flags, folder=threads))
    one, three = ((trundle.folder / name / "sweep.csv").read_bytes() for name in "13")
    assert one == three
    assert len({row["floor.fz"] for row in rows_in(trundle, "1")}) == 4


def test_a_failed_run_is_a_row_with_its_error(trundle):
    done = trundle(*command(trundle, PUTT, "--vary", "material.m.restitution=2,0.5,3", "--measure", "a.x"))
    bad, good, _ = rows_in(trundle)
    assert "2 of 3 runs failed" in done.stderr
    assert bad["a.x"] == "" and "between 0 and 1" in bad["error"]
    assert good["error"] == "" and float(good["a.x"]) > 0


def test_a_run_that_blows_up_is_a_row_and_a_sweep_of_nothing_else_fails(trundle, sweep):
    scene = world(1, step=0.01) | material() | ball() | {"constants": {"c": "1 s"}}
    scene |= {"force.f": {"force": "vec(1 N, 0 N, 0 N) * sqrt((c - t) / 1 s)"}}
    bad, good = sweep(scene, "--vary", "constants.c=0.5s,2s", "--measure", "a.x")
    assert bad["error"] and not good["error"]
    flags = ["--vary", "constants.c=0.5s,0.6s", "--measure", "a.x"]
    assert "every run failed" in trundle(*command(trundle, scene, *flags), status=3).stderr
    assert len(rows_in(trundle)) == 2


@pytest.mark.parametrize(
    ("vary", "measure", "words"),
    [
        ("material.m.frction=0:1:3", "a.x", "did you mean 'friction'"),
        ("material.n.friction=0:1:3", "a.x", "the scene has no material.n"),
        ("constants.c=1,2", "a.x", "the scene has no constants.c"),
        ("ball.a.radius=1kg,2kg", "a.x", "must be a length"),
        ("ball.a.radius=2:5cm:3", "a.x", "both ends"),
        ("ball.a.radius=2cm:2cm:3", "a.x", "is empty"),
        ("ball.a.radius=1cm:2cm:0", "a.x", "needs a count"),
        ("ball.a.radius=1cm:2cm", "a.x", "LOW:HIGH:COUNT"),
        ("ball.a.radius=1cm,,2cm", "a.x", "a value is missing"),
        ("ball.a.radius", "a.x", "KEY=A,B"),
        ("ball.a.spin.z=1,2", "a.x", "give all three"),
        ("ball.a.velocity.w=1,2", "a.x", "no item of this list"),
        ("ball.a.radius=1cm,2cm", "a.vxx", "did you mean 'vx'"),
        ("ball.a.radius=1cm,2cm", "flor.fz", "did you mean 'floor'"),
        ("ball.a.radius=1cm,2cm", "x", "NAME.COLUMN"),
    ],
)
def test_bad_flags_are_refused_before_anything_runs(trundle, vary, measure, words):
    assert words in trundle(*command(trundle, PUTT, "--vary", vary, "--measure", measure), status=2).stderr
    assert not (trundle.folder / "out").exists()


def test_a_key_is_varied_once_and_the_runs_are_limited(trundle):
    twice = ["--vary", "ball.a.velocity.x=1,2", "--vary", "ball.a.velocity=[1,0,0]", "--measure", "a.x"]
    assert "already varied" in trundle(*command(trundle, PUTT, *twice), status=2).stderr
    many = ["--vary", "ball.a.mass=1:2:1000", "--vary", f"{RESISTANCE}=0:1:1000", "--measure", "a.x"]
    assert "at most 100000" in trundle(*command(trundle, PUTT, *many), status=2).stderr


def test_a_name_in_two_tables_must_say_which(trundle, sweep):
    scene = world(0.1) | material() | FLOOR | ball("floor", on="floor", mass=1)
    flags = ["--vary", "ball.floor.mass=1", "--measure"]
    assert "surfaces.floor" in trundle(*command(trundle, scene, *flags, "floor.fz"), status=2).stderr
    (row,) = sweep(scene, *flags, "bodies.floor.fz", "--measure", "surfaces.floor.fz")
    assert (float(row["bodies.floor.fz"]), float(row["surfaces.floor.fz"])) == approx((G, -G))


def test_a_time_limit_stops_a_sweep_that_can_then_go_on(trundle):
    words = command(
        trundle, PUTT, "--vary", "ball.a.velocity.x=1:3:600", "--measure", "a.x", "--threads", "1"
    )
    assert "time limit" in trundle(*words, "--time-limit", "1 ms", status=75).stdout
    assert rows_in(trundle)[-1]["error"] == "not run yet"
    trundle(*words, "--time-limit", "1 h")
    assert float(rows_in(trundle)[-1]["a.x"]) == approx(9 / (0.2 * G), rel=1e-3)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
def test_a_sweep_goes_on_where_it_stopped(trundle, number):
    flags = ["--vary", "ball.a.velocity.x=1:3:300", "--measure", "a.x", "--threads", "1"]
    runs = trundle.folder / "out/runs.jsonl"
    with subprocess.Popen([trundle.program, *command(trundle, PUTT, *flags)], cwd=trundle.folder) as process:
        while process.poll() is None and not (runs.exists() and runs.read_bytes().count(b"\n") > 2):
            time.sleep(0.002)
        process.send_signal(number)
    if number == signal.SIGINT and process.returncode != 0:
        assert process.returncode == 130 and rows_in(trundle)[-1]["error"] == "not run yet"
    whole = runs.read_bytes().count(b"\n")
    runs.write_bytes(runs.read_bytes()[:-9])  # As a kill in mid-row leaves it.
    (trundle.folder / "out/notes.txt").write_text("mine")
    assert f"{whole - 1} were there already" in trundle(*command(trundle, PUTT, *flags)).stdout
    assert "300 were there already" in trundle(*command(trundle, PUTT, *flags, "--resume")).stdout
    assert (trundle.folder / "out/notes.txt").read_text() == "mine"
    for row in rows_in(trundle):
        assert float(row["a.x"]) == approx(float(row["ball.a.velocity.x"]) ** 2 / (0.2 * G), rel=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (["--set", f"{RESISTANCE}=0.2"], f"{RESISTANCE} was"),
        (["--set", "world.duration=0.1"], "world.duration was"),
        (["--measure", "a.y"], "the list of measures"),
        (["--vary", "ball.a.mass=1"], "ball.a.mass"),
    ],
)
def test_rows_of_another_sweep_are_never_taken_over(trundle, change, words):
    same = command(trundle, PUTT, "--vary", "ball.a.radius=2cm,3cm", "--measure", "a.x")
    trundle(*same)
    before = (trundle.folder / "out/sweep.csv").read_bytes()
    refusal = trundle(*same, *change, "--resume", status=2).stderr
    assert "holds another study" in refusal and (words in refusal or "swept keys" in refusal)
    question = trundle.folder / "out/study.json"
    question.write_text(question.read_text().replace('"done"', '"unfinished"'))
    done = trundle(*same, *change)
    assert "already" not in done.stdout and "moved to out.1" in done.stderr
    assert (trundle.folder / "out.1/sweep.csv").read_bytes() == before


def test_the_users_files_are_left_alone(trundle):
    (trundle.folder / "out").mkdir()
    (trundle.folder / "out/sweep.csv").write_text("mine")
    flags = ["--vary", "ball.a.radius=2cm", "--measure", "a.x", "--overwrite"]
    assert "left as it is" in trundle(*command(trundle, PUTT, *flags), status=2).stderr
    assert (trundle.folder / "out/sweep.csv").read_text() == "mine"


def test_a_changed_file_among_the_values_is_noticed(trundle, sweep):
    scene = world(0) | material() | ball(on="floor") | {"surface.floor": {"shape": "mesh", "file": "a.obj"}}
    (trundle.folder / "a.obj").write_text(SQUARE.format(0))
    for height in (-0.1, -0.2):
        (trundle.folder / "b.obj").write_text(SQUARE.format(height))
        rows = sweep(scene, "--vary", "surface.floor.file=a.obj,b.obj", "--measure", "a.z")
        assert [float(row["a.z"]) for row in rows] == approx([RADIUS, RADIUS + height], abs=1e-4)


def test_a_mesh_and_a_file_of_grains_are_read_once(trundle):
    """They are spoilt once the first case has been checked, when the folder appears."""
    (trundle.folder / "floor.obj").write_text(SQUARE.format(0))
    (trundle.folder / "grains.csv").write_text("x,y,z,radius\n0.5,0.5,0.01,0.01\n")
    scene = world(0.05) | {
        "material.m": {"young": 1e6},
        "surface.floor": {"shape": "mesh", "file": "floor.obj"},
    }
    scene |= {"grains.g": {"file": "grains.csv", "material": "m"}}
    flags = ["--vary", "material.m.density=1000:2000:200", "--measure", "floor.fz", "--threads", 1]

    def spoil():
        while not (trundle.folder / "out/runs.jsonl").exists() and time.monotonic() < deadline:
            time.sleep(0.001)
        for name in ("floor.obj", "grains.csv"):
            os.truncate(trundle.folder / name, 3)

    deadline = time.monotonic() + 60
    spoiler = threading.Thread(target=spoil)
    spoiler.start()
    trundle(*command(trundle, scene, *flags))
    spoiler.join()
    assert {row["error"] for row in rows_in(trundle)} == {""}


def test_a_terrain_is_not_shared_by_cases_that_change_its_constants(sweep):
    ground = {"shape": "terrain", "extent": {"x": [-4, 4], "y": [-4, 4]}, "height": "level"}
    scene = (
        world(0) | material() | ball(on="floor") | {"surface.floor": ground, "constants": {"level": "0 m"}}
    )
    rows = sweep(scene, "--vary", "constants.level=-1m,-2m", "--measure", "a.z")
    assert [float(row["a.z"]) for row in rows] == approx([RADIUS - 1, RADIUS - 2], abs=1e-4)


def test_a_body_is_not_shared_by_cases_that_change_its_shape(sweep):
    box = {"shape": "box", "size": [0.1] * 3, "material": "m", "on": "floor"}
    scene = world(0.01) | material() | FLOOR | {"body.b": box}
    vary = ["--vary", "body.b.size.z=0.1,0.2", "--vary", "material.m.density=1000,2000"]
    rows = sweep(scene, *vary, "--measure", "b.fz")
    assert [float(row["b.fz"]) for row in rows] == approx([G, 2 * G, 2 * G, 4 * G], rel=1e-3)


def test_names_stay_text_in_the_table(sweep):
    scene = world(0) | material() | ball('"=1+1, ok"')
    (row,) = sweep(scene, "--vary", 'ball."=1+1, ok".radius=1', "--measure", "=1+1, ok.x")
    assert list(row)[:2] == ['ball."=1+1, ok".radius', "'=1+1, ok.x"]


def test_a_putt_takes_few_steps(trundle):
    """What keeps a thousand of them within two seconds."""
    assert trundle.run(trundle("example", "putt").stdout).summary["steps"] < 3000
