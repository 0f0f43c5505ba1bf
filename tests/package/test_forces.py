"""Springs, and forces from Python functions."""

import gc
import shutil
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose
from trundle import InputError, Results, RunError, Simulation


def test_functions_give_force_and_torque(flight):
    simulation = Simulation(flight)
    simulation.add_force(lambda time, spheres: (0, 0, 20), torque=lambda time, spheres: [[0, 8e-5 * time, 0]])
    simulation.add_force(lambda time, spheres: -8 * spheres.position)
    simulation.advance_to(1)
    assert_allclose(simulation.body("a").position, [1.5 * np.sin(2), 0, 0], atol=2e-6)
    assert_allclose(simulation.body("a").spin, [0, 0.5, 0], atol=1e-6)


def test_a_function_moves_grains_as_its_formula_does(gas):
    by_function = Simulation(gas, threads=2)
    by_function.add_force(lambda time, s: -1e3 * s.mass[:, None] * s.position - 0.1 * s.velocity)
    by_formula = Simulation(gas.add("force.f", force="-1e3 s^-2 * mass * position - 0.1 kg/s * velocity"), 1)
    by_function.step(50)
    by_formula.step(50)
    assert np.abs(by_formula.spheres().velocity).max() > 0.4
    assert_allclose(by_function.spheres().velocity, by_formula.spheres().velocity, atol=1e-12)


def test_from_is_written_with_an_underscore(flight):
    simulation = Simulation(flight.add("force.kick", force=[0, 4, 0], from_=0.25, until=0.5))
    simulation.advance_to(1)
    assert simulation.body("a").velocity[1] == pytest.approx(0.5)


def test_what_a_function_raises_is_passed_on_and_ends_the_run(flight):
    simulation = Simulation(flight)
    simulation.add_force(lambda time, spheres: [0, 0, 1 / (time < 0.1)])
    with pytest.raises(ZeroDivisionError):
        simulation.advance_to(1)
    with pytest.raises(RunError, match="failed"):
        simulation.step()


class UnprintableError(Exception):
    def __str__(self):
        raise TypeError


@pytest.mark.parametrize("since", [0, 0.5])
@pytest.mark.parametrize(
    "error", [KeyError("wind"), SystemExit(1), KeyboardInterrupt(), OSError("\udcff"), UnprintableError()]
)
def test_a_function_that_raises_leaves_a_summary_and_a_report(flight, tmp_path, error, since):
    def force(time, spheres):
        if time >= since:
            raise error
        return 0, 0, 0

    simulation = Simulation(flight)
    simulation.add_force(force)
    with pytest.raises(type(error)) as raised:
        simulation.run(tmp_path)
    assert raised.value is error
    results = Results(tmp_path)
    assert (results.summary["status"], results.summary["time"]) == ("failed", since)
    assert type(error).__name__ in results.summary["error"]
    assert len(results.table("bodies")) == 200 * since
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize(("calls", "status"), [(0, "done"), (1, "failed"), (2, "failed")])
def test_a_function_that_raises_on_resuming_spoils_nothing(flight, tmp_path, calls, status):
    def resume(force):
        simulation = Simulation(flight)
        simulation.add_force(force)
        return simulation.resume(tmp_path)

    resume(lambda time, spheres: (0, 0, 0))
    flight.set("world.duration", 2)
    answers = [(0, 0, 0)] * calls
    with pytest.raises(IndexError):
        resume(lambda time, spheres: answers.pop())
    assert Results(tmp_path).summary["status"] == status
    assert resume(lambda time, spheres: (0, 0, 0)).body("a").position[-1] == pytest.approx([6, 0, -20])


@pytest.mark.parametrize(
    "change", [lambda spheres: spheres.velocity.fill(0), lambda spheres: setattr(spheres, "radius", 1)]
)
def test_a_function_cannot_change_the_spheres(flight, change):
    simulation = Simulation(flight)
    simulation.add_force(lambda time, spheres: change(spheres) or (0, 0, 0))
    with pytest.raises(ValueError, match=r"read-only|set_spheres"):
        simulation.step()


@pytest.mark.parametrize("answer", [None, 1, [1], np.zeros((2, 3)), [1j, 0, 0], ["1 N", 0, 0]])
def test_a_wrong_answer_is_refused(flight, answer):
    simulation = Simulation(flight)
    simulation.add_force(lambda time, spheres: answer)
    with pytest.raises(InputError, match=r"shape \(1, 3\)"):
        simulation.step()


def test_other_misuse_is_refused(flight):
    not_finite, meddling = Simulation(flight), Simulation(flight)
    with pytest.raises(InputError, match="function"):
        not_finite.add_force([0, 0, 1])
    not_finite.add_force(lambda time, spheres: [np.nan, 0, 0])
    with pytest.raises(RunError, match="finite"):
        not_finite.step()
    meddling.add_force(lambda time, spheres: meddling.body("a").position)
    with pytest.raises(RuntimeError, match="busy"):
        meddling.step()


def test_a_function_lives_as_long_as_a_handle_and_no_longer(flight):
    def start():
        simulation = Simulation(flight)
        ball = simulation.body("a")

        def force(time, spheres):
            return [ball.id, 0, 0]

        simulation.add_force(force)
        return ball, weakref.ref(force)

    ball, force = start()
    gc.collect()
    assert ball.velocity[0] == 3
    assert force() is not None
    del ball
    gc.collect()
    assert force() is None


def test_a_spring_is_added_breaks_and_goes_stale(flight):
    simulation = Simulation(flight.set("world.gravity", [0, 0, 0]))
    hook = simulation.add_ball("hook", radius=0, fixed=True, position=[-1, 0, 0])
    spring = simulation.add_spring("s", between=("hook", "a"), stiffness="2 N/m", breaks_at=3)
    assert simulation.springs() == [simulation.spring("s")] == [spring]
    assert (spring.name, spring.ends) == ("s", (hook, simulation.body("a")))
    simulation.advance_to(0.25)
    assert (spring.length, spring.tension) == pytest.approx((1 + 3 * np.sin(0.25), 6 * np.sin(0.25)))
    assert spring.broken_at is None
    simulation.advance_to(1)
    assert spring.broken_at == pytest.approx(np.pi / 6, abs=1e-3)

    other = simulation.add_spring("t", between=["hook", "a"], stiffness=1)
    spring.remove()
    hook.remove()
    for use in [spring.remove, lambda: spring.length, lambda: other.tension]:
        with pytest.raises(InputError, match="stale"):
            use()


def test_a_run_outlives_the_removal_of_its_frames(flight, tmp_path):
    def remove_frames(time, spheres):
        if 0.4 < time < 0.6:
            shutil.rmtree(tmp_path / "frames", ignore_errors=True)
        return 0, 0, 0

    simulation = Simulation(flight.set("output.frames", 5))
    simulation.add_force(remove_frames)
    assert simulation.run(tmp_path).summary["status"] == "done"
    assert len(list(tmp_path.glob("frames/spheres_*.vtp"))) == 2
