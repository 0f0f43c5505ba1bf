"""The inputs and the method of the whole jobs, and the bed whose memory is measured. Nothing is timed."""

import math
import re
import tomllib
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from conftest import PROGRAM
from pytest import approx

from bench import jobs, memory
from bench.job_runs import FRAMES, LIGGGHTS_STEP, JobRunner, Run, read_last_frame
from bench.machine import output_of
from bench.options import BENCH, BenchError, Options
from bench.walls import triangles, tube
from bench.whole_jobs import JOBS, SMALLEST_SIZE

FRAME = (
    "ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id x y z vx \n1 1 2 3 {vx} \n2 5 6 7 8 \n"
)


@pytest.fixture
def options(tmp_path):
    # Any program will do for LIGGGHTS, since it is never run.
    return Options(
        PROGRAM, "", str(PROGRAM), "mixed", rounds=2, at_least=0, jobs=["drum"], size=None, scratch=tmp_path
    )


def scene_of(name):
    return tomllib.loads((BENCH / "scenes/jobs" / f"{name}.toml").read_text())


def peer_input(file):
    text = (BENCH / "peers/jobs" / file).read_text()
    return re.sub(r"^include (\S+)", lambda found: peer_input(found[1]), text, flags=re.MULTILINE)


def script_runs(monkeypatch, ours, theirs=(), hashes=()):
    ours, theirs, hashes = iter(ours), iter(theirs), iter(hashes)
    monkeypatch.setattr(JobRunner, "trundle", lambda self, threads: next(ours))
    monkeypatch.setattr(JobRunner, "liggghts", lambda self, program: next(theirs))
    monkeypatch.setattr(JobRunner, "summary", lambda self, key: next(hashes))
    monkeypatch.setattr(jobs, "usable_cores", lambda: 2)


@pytest.mark.parametrize("name", JOBS)
def test_a_job_starts_without_warnings(options, name):
    job = replace(JOBS[name](SMALLEST_SIZE), duration=0.01)
    runner = JobRunner(job, options)
    assert math.isfinite(runner.trundle(threads=1).answer)
    assert runner.summary("warnings") == "[]"
    if "count" in job.variables:
        assert int(runner.summary("spheres")) == job.variables["count"]


@pytest.mark.parametrize("name", JOBS)
def test_a_job_leaves_step_precision_and_output_to_the_defaults(name):
    scene = scene_of(name)
    assert set(scene["world"]) == {"gravity"}
    assert "output" not in scene
    assert not [key for key in JOBS[name](1).settings if key.startswith(("world", "output"))]


@pytest.mark.parametrize("name", JOBS)
def test_both_codes_get_the_same_material_and_gravity(name):
    scene, peer = scene_of(name), peer_input(f"{name}.lig")
    bead = scene["material"]["bead"]
    theirs = {key: float(value) for key, value in re.findall(r"property/global (\w+) .* (\S+)\n", peer)}
    assert theirs["youngsModulus"] == 1e6 * float(bead["young"].removesuffix(" MPa"))
    assert theirs["poissonsRatio"] == bead["poisson"]
    assert theirs["coefficientRestitution"] == bead["restitution"]
    assert theirs["coefficientFriction"] == bead["friction"]
    assert theirs["coefficientRollingFriction"] * ("rolling_friction" in peer) == bead["rolling_friction"]
    assert f"density constant {bead['density']} " in peer
    down = np.array(re.search(r'variable down string "(.*)"', peer)[1].split(), dtype=float)
    assert float(re.search(r"gravity (\S+) vector", peer)[1]) * down == approx(scene["world"]["gravity"])


@pytest.mark.parametrize("name", JOBS)
def test_liggghts_has_the_wall_in_its_box_and_a_frame_at_the_end(name):
    job = JOBS[name](4)
    points = np.reshape(job.wall, (-1, 3))
    assert ((job.box[::2] < points) & (points < job.box[1::2])).all()
    assert job.duration / LIGGGHTS_STEP / FRAMES == approx(round(job.duration / LIGGGHTS_STEP / FRAMES))


def test_the_step_of_liggghts_is_a_fifth_of_the_rayleigh_time():
    shear = 5e6 / (2 * 1.3)
    rayleigh = math.pi * 0.002 * math.sqrt(2500 / shear) / (0.1631 * 0.3 + 0.8766)
    assert approx(0.2, rel=0.03) == LIGGGHTS_STEP / rayleigh


def test_a_tube_is_open_only_at_its_ends():
    faces = triangles(tube([(1, 0), (2, 1), (2, 3)], sides=7))
    edges = Counter(frozenset(edge) for face in faces for edge in pairwise([*face, face[0]]))
    assert Counter(edges.values()) == {1: 2 * 7, 2: 5 * 7}


def test_the_answer_of_liggghts_comes_from_its_last_frame():
    dump = FRAME.format(step=50, vx=0) + FRAME.format(step=100, vx=4)
    columns = {name: column.tolist() for name, column in read_last_frame(dump, 100).items()}
    assert columns == {"x": [1, 5], "z": [3, 7], "vx": [4, 8]}
    with pytest.raises(BenchError, match="last step, 150"):
        read_last_frame(dump, 150)


def test_the_best_processor_times_are_compared(monkeypatch, capsys, options):
    script_runs(monkeypatch, [Run(3, 3, 30), Run(2, 50, 30)], [Run(10, 90, 31), Run(12, 12, 31)])
    jobs.run(replace(options, at_least=5))
    assert "5.00 times as fast" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "fault"), [(25, "differ by more than 15%"), (math.nan, "differ"), (30, "drum is below 6")]
)
def test_a_different_answer_or_a_low_ratio_fails(monkeypatch, options, answer, fault):
    script_runs(monkeypatch, [Run(2, 2, answer)], [Run(10, 10, 30)])
    with pytest.raises(BenchError, match=fault):
        jobs.run(replace(options, rounds=1, at_least=6))


def test_threads_are_compared_on_the_clock(monkeypatch, capsys, options):
    script_runs(monkeypatch, [Run(8, 9, 0), Run(9, 5, 0), Run(8, 8, 0), Run(9, 6, 0)], hashes="aaaa")
    jobs.run_threads(options)
    assert "1.60 times as fast" in capsys.readouterr().out


def test_threads_must_end_with_the_same_bits(monkeypatch, options):
    script_runs(monkeypatch, [Run(1, 1, 0)] * 4, hashes="abaa")
    with pytest.raises(BenchError, match="different states"):
        jobs.run_threads(options)


def test_the_bed_of_clumps_starts_loose_and_ends_dense(options):
    job = memory.prepare_clump_bed(options, across=3)
    output_of(job.command(1))
    assert memory.clump_bed_fraction(job) < 0.2
    output_of(job.command(memory.SETTLING_STEPS))
    assert memory.DENSE < memory.clump_bed_fraction(job) < 0.7


@pytest.mark.parametrize(
    ("sphere", "clump", "fault"), [(451, 1800, "^a sphere.*450 bytes$"), (450, 1801, "^a clump")]
)
def test_memory_above_a_limit_fails(monkeypatch, options, sphere, clump, fault):
    monkeypatch.setattr(memory, "sphere_bytes", lambda options: sphere)
    monkeypatch.setattr(memory, "clump_bytes", lambda options: clump)
    with pytest.raises(BenchError, match=fault):
        memory.run(options)
