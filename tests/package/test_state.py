"""Stepping, and reading and changing the state."""

import time

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from trundle import InputError, Results, Scene, Simulation, trait


def test_free_flight(flight):
    simulation = Simulation(flight)
    ball = simulation.body("a")
    simulation.step()
    simulation.step(np.int64(99))
    assert (simulation.steps, simulation.time, simulation.step_size) == (100, 0.1, 1e-3)
    assert simulation.advance_to("500 ms")
    assert_allclose(ball.position, [1.5, 0, -1.25])
    assert_allclose(ball.velocity, [3, 0, -5])
    assert simulation.totals().kinetic == pytest.approx(34)
    assert simulation.totals().potential == pytest.approx(-25)
    assert simulation.warnings == []


def test_a_ball_rolls_to_rest_and_stepping_ends_there():
    scene = Scene(world={"until": "rest"}, material={"felt": {"rolling_resistance": 0.1, "young": 1e6}})
    scene.add("surface.floor", shape="plane", material="felt")
    scene.add("ball.a", radius=0.1, mass=2, on="floor", velocity=[0.5, 0, 0], rolling=True)
    simulation = Simulation(scene)
    simulation.step(2**62)
    assert simulation.at_rest
    assert simulation.body("a").rest_since == pytest.approx(0.5 / 0.980665, rel=0.01)
    assert_allclose(simulation.body("a").surface_force, [0, 0, 2 * 9.80665], atol=1e-6)
    assert_allclose(simulation.surface_loads()["floor"].force, [0, 0, -2 * 9.80665], atol=1e-6)


def test_an_impact_is_taken_once(flight):
    flight.add("material.m", normal="linear", stiffness=2e6, restitution=1).set("world.step", 1e-5)
    simulation = Simulation(
        flight.add("surface.wall", shape="plane", material="m", position=[1, 0, 0], normal=[-1, 0, 0])
    )
    simulation.advance_to(0.5)
    (impact,) = simulation.take_impacts()
    assert (impact.a, impact.b) == ("a", "wall")
    assert (impact.t_touch, impact.peak_depth, impact.peak_force) == pytest.approx(
        (0.33, 3e-3, 6e3), rel=1e-3
    )
    assert_allclose(impact.curve[:, 2], 2e6 * impact.curve[:, 1], atol=1e-6)
    assert simulation.take_impacts() == []


def test_assigning_to_a_body(flight):
    simulation = Simulation(flight)
    ball = simulation.body("a")
    ball.position = np.array([1, 2, 3])
    ball.velocity = ["36 km/h", 0, 0]
    ball.spin = (0, 0, "15 rpm")
    ball.rotation = [0, 0, 0, 2]
    simulation.advance_to(1)
    assert_allclose(ball.position, [11, 2, -2])
    assert_allclose(ball.rotation, [-(0.5**0.5), 0, 0, 0.5**0.5], atol=1e-12)


def test_a_write_that_would_be_lost_is_refused(flight):
    ball = Simulation(flight).body("a")
    with pytest.raises(ValueError, match="read-only"):
        ball.velocity[0] = 1
    with pytest.raises(AttributeError):
        ball.velocty = [1, 0, 0]


def test_no_object_takes_an_unknown_attribute(flight, tmp_path):
    simulation = Simulation(flight.add("surface.floor", shape="plane", position=[0, 0, -99]))
    ball = simulation.add_ball("b", material="soft", radius=0.01, mass=2, position=[0, 1, 0])
    spring = simulation.add_spring("s", between=["a", "b"], stiffness=1)
    results = simulation.run(tmp_path)
    program = trait.Program([], "namespace n; void main() {}", {})
    reports = [simulation.spheres(), simulation.totals(), simulation.surface_loads()["floor"]]
    for thing in [flight, simulation, ball, spring, results, results.body("a"), program, *reports]:
        with pytest.raises(AttributeError):
            thing.gravity = [0, 0, 0]
    for thing, name in [(simulation, "step"), (simulation, "time"), (spring, "length"), (results, "folder")]:
        with pytest.raises(AttributeError):
            setattr(thing, name, 1)


@pytest.mark.parametrize("row", [0, -1], ids=["ball", "grain"])
@pytest.mark.parametrize(
    "change", [{"radius": 0.02}, {"mass": 3}, {"fixed": True}, {"radius": 0, "mass": 0}, {"mass": np.nan}]
)
def test_set_spheres_refuses_what_it_cannot_change(flight, row, change):
    region = {"min": [1, 1, 1], "max": [2, 2, 2]}
    simulation = Simulation(
        flight.set("world.step", 1e-5).add("grains.few", material="soft", radius=0.01, count=3, region=region)
    )
    before, spheres = simulation.hash(), simulation.spheres()
    spheres.position += 1
    for name, value in change.items():
        getattr(spheres, name)[row] = value
    with pytest.raises(InputError, match=rf"sphere {spheres.id[row]}: .*{name}.* cannot be changed"):
        simulation.set_spheres(spheres)
    assert simulation.hash() == before


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("id", [1, 1], "twice"), ("id", [1, 2.5], "whole"), ("spin", np.full((2, 3), 1j), "complex")],
)
def test_set_spheres_drops_no_part_of_an_array(flight, name, value, words):
    simulation = Simulation(flight.add("ball.b", material="soft", radius=0.01, mass=2, position=[1, 0, 0]))
    spheres = simulation.spheres()
    setattr(spheres, name, value)
    with pytest.raises(InputError, match=words):
        simulation.set_spheres(spheres)


@pytest.mark.parametrize(
    ("name", "part", "value"),
    [
        ("a", "velocity", [1, 1, 0]),
        ("a", "spin", [0, 0, 1]),
        ("w", "velocity", [0, 0, 1]),
        ("w", "spin", [1, 0, 0]),
    ],
)
def test_a_motion_that_a_rail_or_a_walker_would_drop_is_refused(flight, name, part, value):
    flight.set("ball.a.rail.axis", [1, 0, 0]).add("walker.w", position=[0, 5], goal=[9, 9])
    simulation = Simulation(flight)
    simulation.step(50)
    with pytest.raises(InputError, match=r"rail|upright"):
        setattr(simulation.body(name), part, value)
    simulation.body(name).velocity = [2, 0, 0]
    simulation.set_spheres(simulation.spheres())
    assert_allclose(simulation.body(name).velocity, [2, 0, 0])


@pytest.mark.parametrize("value", [[1, 2], 3, [np.nan, 0, 0], ["1 kg", 0, 0], [True, 0, 0], [1, 0, 0]])
def test_a_refused_position_changes_nothing(flight, value):
    simulation = Simulation(flight.add("ball.b", radius=0.01, position=[1, 0, 0]))
    with pytest.raises(InputError, match="position"):
        simulation.body("a").position = value
    assert_array_equal(simulation.body("a").position, [0, 0, 0])


def test_bad_arguments_are_refused(flight):
    simulation = Simulation(flight)
    for call in [
        lambda: simulation.step(-1),
        lambda: simulation.advance_to("2 m"),
        lambda: simulation.advance_to(-1),
        lambda: simulation.body("b"),
        lambda: simulation.add_ball("a", radius=1),
        lambda: simulation.add_ball("b", radius=0.01, position=[1, 0, 0], rail={}),
        lambda: flight.add("force.f", from_=1, **{"from": 2}),
        lambda: setattr(simulation.body("a"), "spin", ["1 Hz", 0, 0]),
        lambda: Simulation(flight, threads=-1),
    ]:
        with pytest.raises(InputError):
            call()
    with pytest.raises(TypeError, match=r"Scene\.load"):
        Simulation("scene.toml")
    with pytest.raises(TypeError, match="on_progress"):
        simulation.advance_to(0, True)


def test_a_removed_balls_handle_stays_stale(flight):
    simulation = Simulation(flight)
    first = simulation.add_ball(
        "b", radius="1 cm", position=[1, 0, 0], rotation={"axis": [0, 0, 1], "angle": 1}
    )
    assert simulation.bodies() == [simulation.body("a"), first]
    first.remove()
    second = simulation.add_ball("b", radius="1 cm", position=[2, 0, 0])
    for use in [lambda: first.position, lambda: setattr(first, "spin", [0, 0, 0]), first.remove]:
        with pytest.raises(InputError, match="stale"):
            use()
    assert second != first
    assert second.id == simulation.spheres().id[-1]


def test_an_added_ball_that_overlaps_can_be_taken_back(flight):
    simulation = Simulation(flight)
    intruder = simulation.add_ball("b", radius=0.01)
    with pytest.raises(InputError, match="overlaps"):
        simulation.step()
    intruder.remove()
    simulation.step()
    assert simulation.steps == 1


def test_spheres_go_out_and_come_back(gas):
    simulation = Simulation(gas, threads=1)
    spheres = simulation.spheres()
    assert (len(spheres), spheres.position.shape, spheres.fixed.dtype) == (6000, (6000, 3), bool)
    spheres.velocity = np.random.default_rng(0).normal(size=(3, 6000)).astype(np.float32).T
    simulation.set_spheres(spheres)
    assert_array_equal(simulation.spheres().velocity, spheres.velocity)
    assert simulation.totals().work == pytest.approx(spheres.mass @ (spheres.velocity**2).sum(axis=1) / 2)
    spheres.spin = spheres.spin[1:]
    with pytest.raises(InputError, match="spin"):
        simulation.set_spheres(spheres)


def test_assigning_every_velocity_costs_as_much_for_each_of_many_balls_as_of_few():
    def seconds_for_each(count):
        scene = Scene().set("world.gravity", [0, 0, 0])
        for k in range(count):
            scene.add(f"ball.b{k}", radius=0.01, position=[k % 30, k // 30, 0], velocity=[1, 0, 0])
        simulation = Simulation(scene, threads=1)
        start = time.process_time()
        for k, ball in enumerate(simulation.bodies()):
            ball.velocity = ball.velocity + np.array([0, k, 0])
        seconds = time.process_time() - start
        assert_array_equal(simulation.spheres().velocity, [[1, k, 0] for k in range(count)])
        return seconds / count

    assert seconds_for_each(1000) < 4 * seconds_for_each(50)


def test_an_empty_scene_has_empty_arrays():
    simulation = Simulation(Scene())
    assert simulation.spheres().position.shape == (0, 3)
    simulation.set_spheres(simulation.spheres())


@pytest.mark.parametrize("name", ["b", '=1+1, "two"', "'#\nß"])
def test_results_read_back_to_the_bit(flight, tmp_path, name):
    simulation = Simulation(flight)
    ball = simulation.add_ball(name, radius=0.1, position=[0, 1, 0], spin=[1, 2, 3])
    results = simulation.run(tmp_path / "out")
    track = Results(str(tmp_path / "out")).body(name)
    assert (results.summary["status"], results.summary["hash"]) == ("done", simulation.hash())
    assert_allclose(track.position[:, 2], -5 * track.t**2)
    for part in ["position", "velocity", "spin", "rotation", "surface_force"]:
        assert_array_equal(getattr(track, part)[-1], getattr(ball, part))
    assert_array_equal(results.table("final")["id"], simulation.spheres().id)
    assert results.table("impact_curves")["impact"].dtype == np.int64
    assert len(results.table("impacts")["peak_force"]) == 0


def test_what_results_lack_is_named(flight, tmp_path):
    with pytest.raises(InputError, match="no results"):
        Results(tmp_path)
    results = Simulation(flight).run(tmp_path)
    with pytest.raises(InputError, match="totals"):
        results.table("total")
    with pytest.raises(InputError, match="'b'"):
        results.body("b")
    (tmp_path / "summary.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format"):
        Results(tmp_path)


def test_a_second_run_does_not_replace_the_first(flight, tmp_path):
    simulation = Simulation(flight)
    simulation.run(tmp_path / "out")
    rows = (tmp_path / "out" / "bodies.csv").read_text()
    simulation.run(tmp_path / "other")
    (tmp_path / "link").symlink_to("out")
    for name in "out", "link":
        with pytest.raises(InputError, match="resume"):
            simulation.run(tmp_path / name)
    assert (tmp_path / "out" / "bodies.csv").read_text() == rows
    assert len(simulation.run(tmp_path / "out", overwrite=True).table("bodies")) == 1


def test_results_of_another_scene_file_are_kept_unless_overwritten(flight, tmp_path, capfd):
    (tmp_path / "flight.toml").write_text(flight.toml())
    loaded = Scene.load(tmp_path / "flight.toml")
    first = Simulation(loaded).run(tmp_path / "out").summary
    Simulation(flight).run(tmp_path / "out")
    assert capfd.readouterr().err.endswith(f"moved to {tmp_path / 'out.1'}\n")
    Simulation(flight).run(tmp_path / "out")
    Simulation(loaded).run(tmp_path / "out", overwrite=True)
    assert [Results(folder).summary for folder in tmp_path.glob("out.*")] == [first]


@pytest.mark.parametrize("again", [Simulation.run, Simulation.resume])
def test_older_results_keep_their_own_tables(flight, tmp_path, again):
    older = Simulation(flight).run(tmp_path)
    newer = again(Simulation(flight.set("world.duration", 2)), tmp_path)
    assert (older.body("a").t[-1], newer.body("a").t[-1]) == (1, 2)
    assert older._repr_html_() is None
    assert "iframe" in newer._repr_html_()


def test_older_results_refuse_a_large_table_that_is_gone(flight, tmp_path):
    dense = flight.copy().add("world", step=5e-6, duration=0.6).set("output.every", 5e-6)
    older = Simulation(dense).run(tmp_path)
    assert older.body("a").t[-1] == pytest.approx(0.6)
    Simulation(flight).run(tmp_path, overwrite=True)
    assert older.body("a").t[-1] == pytest.approx(0.6)
    with pytest.raises(InputError, match="no longer holds"):
        older.table("totals")


def test_resuming_does_not_undo_a_motion_that_was_set(flight, tmp_path):
    def thrown(speed):
        simulation = Simulation(flight)
        simulation.body("a").velocity = [speed, 0, 0]
        return simulation

    kicked = thrown(1)
    kicked.run(tmp_path)
    spheres = kicked.spheres()
    spheres.velocity *= 2
    kicked.set_spheres(spheres)
    for other in kicked, thrown(2):
        with pytest.raises(InputError, match="would undo"):
            other.resume(tmp_path)
    flight.set("world.duration", 2)
    assert thrown(1).resume(tmp_path).body("a").position[-1, 0] == pytest.approx(2)
    flight.set("world.duration", 3)
    assert Simulation(flight).resume(tmp_path).body("a").position[-1, 0] == pytest.approx(3)


def test_a_run_resumes_only_after_the_same_additions_and_removals(flight, tmp_path):
    def with_ball(mass):
        simulation = Simulation(flight)
        simulation.add_ball("b", material="soft", radius=0.01, mass=mass, position=[0, 1, 0])
        return simulation

    with_ball(1).run(tmp_path / "out")
    flight.set("world.duration", 2)
    fewer = with_ball(1)
    fewer.body("a").remove()
    for other in with_ball(2), fewer, Simulation(flight):
        with pytest.raises(InputError, match="added and removed"):
            other.resume(tmp_path / "out")
        assert (tmp_path / "out" / "final.csv").exists()
    assert with_ball(1).resume(tmp_path / "out").summary["time"] == 2
