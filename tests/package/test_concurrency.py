"""Threads, Ctrl-C and fork. The runs that are cut short here would otherwise take years."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from trundle import Results, Simulation, trait


@pytest.fixture
def endless(flight):
    return Simulation(flight.add("world", duration=1e12, gravity=[0, 0, 0]))


@contextmanager
def interrupted():
    """The signal comes from a Python thread, which can run only if the GIL is released."""
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("move", [Simulation.step, Simulation.advance_to])
def test_ctrl_c_leaves_a_simulation_that_can_go_on(endless, move):
    with interrupted():
        move(endless, 10**12)
    steps = endless.steps
    endless.step()
    assert endless.steps == steps + 1
    assert endless.body("a").position[0] == pytest.approx(3 * endless.time)


@pytest.mark.parametrize("move", [Simulation.step, Simulation.advance_to])
def test_ctrl_c_waits_for_a_force_function(endless, move):
    endless.add_force(lambda time, spheres: [0, 0, sum(range(10000)) * 0])
    with interrupted():
        move(endless, 10**12)
    assert endless.body("a").position[0] == pytest.approx(3 * endless.time)


def test_a_second_ctrl_c_does_not_wait(endless):
    def hang(time, spheres):
        while True:
            signal.raise_signal(signal.SIGINT)

    endless.add_force(hang)
    with interrupted():
        endless.step()


def test_ctrl_c_leaves_results_in_order(endless, tmp_path):
    with interrupted():
        endless.run(tmp_path)
    results = Results(tmp_path)
    assert results.summary["status"] == "interrupted"
    assert results.body("a").t[-1] == endless.time


def test_ctrl_c_ends_a_lattice_program():
    text = "namespace n; struct s { float x; }; lattice<s, 1> row(); void main() { row.x += 1; }"
    program = trait.Program([], text, {"n.row": [4]})
    with interrupted():
        program.steps("n.main", 10**15)
    assert program.load("n.row", "x")[0] > 0


def test_progress_can_end_a_call(endless):
    seen = []
    assert not endless.advance_to(1e12, lambda progress: seen.append(progress) if not seen else False)
    assert 0 < seen[0].time < endless.time
    assert (seen[0].duration, seen[0].spheres) == (1e12, 1)


def test_a_busy_simulation_refuses_another_thread(endless):
    ball = endless.body("a")
    with ThreadPoolExecutor(1) as other:

        def meddle(progress):
            for use in [endless.step, endless.spheres, lambda: ball.position, ball.remove]:
                assert "busy" in str(other.submit(use).exception())
            return False

        assert not endless.advance_to(1e12, meddle)
        assert other.submit(endless.step).exception() is None


def test_what_progress_raises_is_passed_on(endless):
    with pytest.raises(RuntimeError, match="busy"):
        endless.advance_to(1e12, lambda progress: endless.step())
    endless.step()


def stepped(simulation):
    simulation.step(20)
    return simulation.hash()


def test_simulations_run_side_by_side(gas):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda threads: stepped(Simulation(gas, threads)), [1, 2, 3]))) == 1


def test_a_forked_child_goes_on_after_threads_were_used(gas):
    simulation = Simulation(gas, threads=3)
    first = stepped(simulation)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put([stepped(Simulation(gas, 3)), stepped(simulation)]))
    child.start()
    try:
        assert answers.get(timeout=60) == [first, stepped(simulation)]
    finally:
        child.kill()
