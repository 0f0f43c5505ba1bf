"""trundle.sweep and trundle.fit."""

import math
import pickle
import random
import statistics
from pathlib import Path

import numpy as np
import pytest
import trundle
from pytest import approx

ROOT = Path(__file__).resolve().parents[2]
SPEED = "ball.a.velocity.x"


def reach(simulation):
    return simulation.body("a").position[0]


def test_a_sweep_takes_columns_and_functions(flight):
    vary = {SPEED: np.array([1, 2]), "world.duration": "500 ms:1 s:2", "world.solver": ["steps"]}
    table = trundle.sweep(flight, vary, ["a.x", reach])
    assert table.dtype.names == (*vary, "a.x", "reach", "error", "warnings")
    assert table["a.x"] == approx([0.5, 1, 1, 2]) and list(table["reach"]) == list(table["a.x"])
    assert list(table["world.duration"]) == [0.5, 1, 0.5, 1] and set(table["world.solver"]) == {"steps"}


def test_a_function_may_go_on_with_its_simulation_and_keep_it(flight):
    kept = []

    def later(simulation):
        simulation.advance_to(2)
        kept.append(simulation)
        return reach(simulation)

    table = trundle.sweep(flight, {SPEED: [1]}, {"later": later, "now": reach})
    assert (table["later"][0], table["now"][0]) == approx((2, 1))
    assert reach(pickle.loads(pickle.dumps(kept[0]))) == approx(2)


def test_what_a_function_raises_fails_its_run_alone(flight):
    with pytest.warns(UserWarning, match="1 of 2 runs failed"):
        table = trundle.sweep(flight, {SPEED: [-1, 1]}, {"root": lambda s: math.sqrt(reach(s))})
    assert "root raised ValueError" in table["error"][0] and np.isnan(table["root"][0])
    assert table["root"][1] == approx(1)
    with pytest.raises(trundle.RunError, match="must return real numbers"):
        trundle.sweep(flight, {SPEED: [1]}, lambda simulation: None)


def test_only_resume_trusts_that_a_function_is_unchanged(flight, tmp_path):
    def measured(number, **options):
        return trundle.sweep(flight, {SPEED: [1]}, {"f": lambda s: number}, tmp_path / "out", **options)["f"][
            0
        ]

    assert [measured(1), measured(2), measured(3, resume=True)] == [1, 2, 2]


def test_progress_can_end_a_study_and_what_it_raises_is_passed_on(flight):
    flight.set("world.duration", 1e6)
    table = trundle.sweep(flight, {SPEED: [1, 2]}, "a.x", on_progress=lambda done, total: False)
    assert set(table["error"]) == {"not run yet"}

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trundle.fit(flight, {SPEED: (0, 1)}, {"a.x": 1}, on_progress=interrupt)


def test_a_fit_takes_a_function_of_several_numbers(flight):
    def place(simulation):
        return simulation.body("a").position

    found = trundle.fit(
        flight, {SPEED: (0, "5 m/s"), "world.gravity.z": "-20:-1"}, {place: [2, 0, "-300 cm"]}
    )
    assert found.values == approx({SPEED: 2, "world.gravity.z": -6}, rel=1e-5)


def test_noise_is_averaged_and_the_errors_are_honest(flight):
    """A curve like that of a heap's angle, with a scatter of 1 that no two values share."""
    flight.set("world.step", 0.5)
    misses, errors = [], []
    for seed in range(40):

        def angle(simulation, seed=seed):
            x = reach(simulation)
            return 15 + 25 * x / (x + 0.2) + random.Random(f"{seed} {x}").gauss(0, 1)

        found = trundle.fit(flight, {SPEED: (0, 1)}, {angle: 27.5}, threads=1)
        assert found.runs <= 30 and found.residual < 1 and 0.4 < found.noise < 2
        misses.append(found.values[SPEED] - 0.2)
        errors.append(found.errors[SPEED])
    one_runs_worth = 1 / (25 * 0.2 / 0.4**2)
    assert np.sqrt(np.mean(np.square(misses))) < 0.6 * one_runs_worth
    assert statistics.median(errors) == approx(one_runs_worth, rel=0.35)


def test_two_noisy_measures_settle_two_keys(flight):
    flight.set("world.step", 0.5)

    def both(simulation):
        x, y, _ = simulation.body("a").position
        chance = random.Random(f"{x} {y}")
        return [x + y**2 + chance.gauss(0, 0.02), x - y + chance.gauss(0, 0.02)]

    found = trundle.fit(flight, {SPEED: (0, 1), "ball.a.velocity.y": (0, 1)}, {both: [0.79, -0.4]})
    assert list(found.values.values()) == approx([0.3, 0.7], abs=0.03) and found.runs <= 60


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda scene: trundle.sweep(scene, {SPEED: 1}, "a.x"), trundle.InputError),
        (lambda scene: trundle.sweep(scene, {SPEED: []}, "a.x"), trundle.InputError),
        (lambda scene: trundle.sweep(scene, {SPEED: [1]}, [lambda s: 1, lambda s: 2]), trundle.InputError),
        (lambda scene: trundle.sweep(scene, {SPEED: [1]}, [3]), TypeError),
        (lambda scene: trundle.sweep("scene.toml", {SPEED: [1]}, "a.x"), TypeError),
        (lambda scene: trundle.fit(scene, {SPEED: (1, 2, 3)}, {"a.x": 1}), trundle.InputError),
        (lambda scene: trundle.fit(scene, {SPEED: (1, math.nan)}, {"a.x": 1}), trundle.InputError),
        (lambda scene: trundle.fit(scene, {SPEED: (1, 2)}, {}), trundle.InputError),
    ],
)
def test_bad_arguments_are_refused(flight, call, error):
    with pytest.raises(error):
        call(flight)
