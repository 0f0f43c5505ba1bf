"""What `--device` does on any machine. The engine itself is tested in unit/cuda/."""

import pytest

CUDA = ("--device", "cuda")
GRAINS = {
    "world": {"duration": 0.001},
    "grains.g": {"count": 5, "radius": 0.01, "region": {"min": [0, 0, 0], "max": [1, 1, 1]}},
}
BALLS = {"ball.a": {"radius": 0.1, "position": [3, 0, 0]}, "ball.b": {"radius": 0.1, "position": [4, 0, 0]}}
NO_GPU = ('device "cuda": no GPU can be used', 'device "cuda": this build of Trundle has no CUDA')


@pytest.fixture(autouse=True)
def hide_every_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


def test_the_cpu_is_the_default(run):
    assert run(GRAINS, "--device", "cpu").summary["hash"] == run(GRAINS).summary["hash"]


def test_without_a_gpu_nothing_runs_or_is_written(run):
    results = run(GRAINS, *CUDA, status=2)
    assert any(words in results.stderr for words in NO_GPU)
    assert not results.folder.exists()


def test_an_unknown_device_is_refused(run):
    assert "{cpu,cuda}" in run(GRAINS, "--device", "gpu", status=2).stderr


def test_the_precise_solver_is_refused(refused):
    scene = {"world": {"duration": 1, "solver": "precise"}, "ball.a": {"radius": 0.1}}
    refused(scene, "a GPU cannot run the precise solver", arguments=CUDA)


def test_a_pair_force_is_refused_on_grains_but_not_on_balls(refused, run):
    pull = {"force": "-1e-3 N"}
    refused({**GRAINS, "pair_force.pull": pull}, "pair_force.pull", "a pair force on grains", arguments=CUDA)
    on_balls = run({**GRAINS, **BALLS, "pair_force.pull": {**pull, "on": ["a", "b"]}}, *CUDA, status=2)
    assert any(words in on_balls.stderr for words in NO_GPU)


def test_a_terrain_formula_too_large_for_a_kernel_is_refused(refused):
    waves = " + ".join(f"{k}e-6 m * sin((x + y) / {1 + k / 97} m)" for k in range(1, 50))
    ground = {"shape": "terrain", "extent": {"x": [0, 1], "y": [0, 1]}, "height": waves}
    refused({**GRAINS, "surface.ground": ground}, "surface.ground", "'height'", "at most 128", arguments=CUDA)
