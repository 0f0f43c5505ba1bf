"""Motors, held forces and contacts, from a program."""

import pickle

import numpy as np
import pytest
import trundle
from pytest import approx

G = 10
WORLD = {"gravity": [0, 0, -G]}
SOFT = {"soft": {"young": 1e6}}
# The ways in which jointed bodies are moved: by the rigid solver alone, in cut steps, and among grains.
PACES = {
    "rigid": {},
    "led": {"force": {"f": {"force": "-1e-12 N/m * position"}}},
    "grains": {
        "grains": {
            "far": {
                "material": "soft",
                "radius": 0.05,
                "count": 1,
                "region": {"min": [5] * 3, "max": [6] * 3},
            }
        }
    },
}


def rotor(motor, pace="rigid", kind="hinge", **world):
    """A ball of 2 kg and 0.008 kg m^2 on a joint along z."""
    joint = {"type": kind, "between": ["world", "a"], "anchor": [0, 0, 0], "axis": [0, 0, 1]}
    return trundle.Scene(
        world=WORLD | world,
        material=SOFT,
        ball={"a": {"radius": 0.1, "mass": 2}},
        joint={"j": joint | ({"motor": motor} if motor else {})},
        **PACES[pace],
    )


def balance(simulation):
    return np.dot(simulation.totals()[2:], [1, 1, 1, 1, -1])


@pytest.mark.parametrize("pace", PACES)
def test_a_target_acts_from_the_time_shown(pace):
    simulation = trundle.Simulation(rotor({"effort": 0}, pace), threads=1)
    joint = simulation.joint("j")
    assert (joint.name, joint.type, joint.motor, joint.target) == ("j", "hinge", "effort", 0)
    assert simulation.joints() == [joint]
    start, speed, angle = balance(simulation), 0, 0
    for k in range(1, 30):
        joint.target = effort = 0.08 * np.sin(k)
        began = simulation.time
        simulation.advance_to(0.0137 * k)
        span = simulation.time - began
        angle += speed * span + effort / 0.008 * span**2 / 2
        speed += effort / 0.008 * span
        assert (joint.position, joint.speed, joint.effort) == approx((angle, speed, effort), abs=1e-7)
    assert joint.force == approx([0, 0, 2 * G], abs=1e-6) and joint.torque == approx([0, 0, effort], abs=1e-6)
    assert simulation.totals().work == approx(0.004 * speed**2, abs=1e-7)
    assert balance(simulation) == approx(start, abs=1e-7)


@pytest.mark.parametrize("pace", ["rigid", "led"])
def test_a_target_wakes_what_rests_and_takes_units(pace):
    simulation = trundle.Simulation(rotor({"position": 0}, pace, "slider", until="rest", duration=9))
    joint = simulation.joint("j")
    for target, metres in [("20 cm", 0.2), (None, 0)]:
        simulation.advance_to(9)
        assert simulation.at_rest
        joint.target = target
        assert joint.target == approx(metres) and not simulation.at_rest
        simulation.advance_to(9)
        assert simulation.at_rest and simulation.time < 2
        assert (joint.position, joint.effort) == approx((metres, 2 * G), abs=1e-6)


def test_orders_that_cannot_be_followed_are_refused():
    simulation = trundle.Simulation(rotor(None))
    assert simulation.joint("j").target is None and simulation.joint("j").motor is None
    for value in [1.0, 1, "1 rpm", None]:
        with pytest.raises(trundle.InputError, match="joint 'j' has no motor"):
            simulation.joint("j").target = value
    with pytest.raises(trundle.InputError, match="unknown joint 'k'"):
        simulation.joint("k")

    simulation = trundle.Simulation(rotor({"speed": 1}))
    joint, ball = simulation.joint("j"), simulation.body("a")
    post = simulation.add_ball("post", radius=0.1, fixed=True, position=[1, 0, 0])
    point = simulation.add_ball("point", radius=0, mass=1)
    for thing, name, value, words in [
        (joint, "target", float("nan"), "finite"),
        (joint, "target", "3 m", "target"),
        (ball, "force", [np.inf, 0, 0], "finite"),
        (post, "force", [1, 0, 0], "fixed"),
        (point, "torque", [1, 0, 0], "cannot turn"),
    ]:
        with pytest.raises(trundle.InputError, match=words):
            setattr(thing, name, value)
    joint.target, ball.force = "60 rpm", [1, 0, 0]
    assert joint.target == approx(2 * np.pi)
    ball.remove()
    with pytest.raises(trundle.InputError, match="joint 'j' is gone"):
        joint.target = 2.0
    simulation.step(3)
    with pytest.raises(trundle.InputError, match="joint 'j' is gone"):
        _ = joint.speed
    assert simulation.joints() == []


def free_ball(solver):
    return trundle.Scene(
        world=WORLD | {"solver": solver.split()[0]},
        material=SOFT,
        ball={"a": {"radius": 0.1, "mass": 2, "material": "soft"}},
        **PACES[solver.split()[1]] if " " in solver else {},
    )


SOLVERS = ["steps", "rigid", "precise", "steps grains", "rigid grains", "rigid led"]


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_load_is_held_until_it_is_changed_and_counts_as_work(solver):
    simulation = trundle.Simulation(free_ball(solver), threads=1)
    ball, start = simulation.body("a"), balance(simulation)
    simulation.advance_to(0.0123)
    on = simulation.time
    ball.force = ["4 N", 0, 0]
    ball.torque = [0, 0, 0.08]
    assert list(ball.force) == [4, 0, 0] and list(ball.torque) == [0, 0, 0.08]
    simulation.advance_to(0.1)
    simulation.advance_to(0.2345)
    span = simulation.time - on
    ball.force = ball.torque = [0, 0, 0]
    simulation.advance_to(0.3)
    assert (ball.velocity[0], ball.spin[2]) == approx((2 * span, 10 * span), rel=1e-7)
    assert ball.position[0] == approx(span**2 + 2 * span * (simulation.time - on - span), rel=1e-7)
    totals = simulation.totals()
    assert (totals.work, totals.dissipated) == approx((4.4 * span**2, 0), abs=1e-5)
    assert balance(simulation) == approx(start, abs=1e-5)


def test_a_force_slides_a_resting_box_only_beyond_friction():
    scene = trundle.Scene(
        world=WORLD,
        material={"m": {"friction": 0.5}},
        surface={"floor": {"shape": "plane", "material": "m"}},
        body={"b": {"shape": "box", "size": [0.4, 0.4, 0.1], "mass": 2, "on": "floor", "material": "m"}},
    )
    simulation = trundle.Simulation(scene)
    box = simulation.body("b")
    simulation.advance_to(0.5)
    box.force = [9, 0, 0]
    simulation.advance_to(1)
    assert box.velocity[0] == 0 and simulation.contacts().force.sum(axis=0) == approx([-9, 0, 20], abs=1e-6)
    box.force = [14, 0, 0]
    simulation.advance_to(2)
    assert box.position[0] == approx(1, rel=1e-5)
    assert simulation.totals().dissipated == approx(10, rel=1e-5)


def test_the_step_follows_a_body_that_a_torque_spins_up():
    def rotation(**world):
        box = {"shape": "box", "size": [0.1, 0.2, 0.3], "mass": 1}
        simulation = trundle.Simulation(trundle.Scene(world={"solver": "steps", **world}, body={"b": box}))
        simulation.body("b").torque = [2, 2, 2]
        simulation.advance_to(0.3)
        return simulation.body("b").rotation

    assert rotation() == approx(rotation(step=2e-6), abs=3e-3)


def test_steering_more_often_than_the_steps_still_lets_bodies_leave_and_springs_break():
    scene = free_ball("rigid").add("outlet.pit", region={"min": [-1, -1, -2], "max": [1, 1, -0.5]})
    scene.add("spring.s", between=["world", "a"], anchors=[[0, 0, 1], "centre"], stiffness=20, breaks_at=2)
    simulation = trundle.Simulation(scene)
    for k in range(1, 400):
        for ball in simulation.bodies():
            ball.force = [1e-9 * k, 0, 0]
        simulation.advance_to(0.001 * k)
        if k == 250:
            assert simulation.totals().dissipated == approx(0.5 * 2**2 / 20, rel=0.03)
    assert simulation.bodies() == []


@pytest.mark.parametrize("pace", PACES)
def test_looks_snapshots_and_pickles_change_no_bit_of_a_steered_run(pace):
    def steered(meddle):
        simulation = trundle.Simulation(rotor({"speed": 1, "max_effort": 1}, pace), threads=1)
        for k in range(1, 7):
            simulation.joint("j").target = 0.5 * k
            simulation = meddle(simulation)
            if k % 2:
                simulation.body("a").torque = [0, 0, 0.5 * k]
            simulation.advance_to(0.0137 * k)
            simulation = meddle(simulation)
        return simulation.hash(), simulation.totals(), list(simulation.body("a").torque)

    def look(simulation):
        simulation.totals(), simulation.contacts(), simulation.joint("j").speed
        return simulation

    plain = steered(lambda simulation: simulation)
    for meddle in [look, trundle.Simulation.copy, lambda simulation: pickle.loads(pickle.dumps(simulation))]:
        assert steered(meddle) == plain


def test_a_checkpoint_holds_the_orders_and_refuses_others(tmp_path):
    def started(duration, torque=None):
        simulation = trundle.Simulation(rotor({"effort": 0}, duration=duration))
        if torque is not None:
            simulation.body("a").torque, simulation.joint("j").target = [0, 0, torque], 0.04
        return simulation

    started(0.5, 0.04).run(tmp_path)
    with pytest.raises(trundle.InputError, match="forces or targets"):
        started(1, 0.05).resume(tmp_path)
    for duration, torque in [(1, 0.04), (2, None)]:
        track = started(duration, torque).resume(tmp_path).joint("j")
        assert track.t[-1] == duration and track.speed == approx(10 * track.t)
        assert track.force[-1] == approx([0, 0, 2 * G]) and track.torque[-1] == approx([0, 0, 0.04])


@pytest.mark.parametrize("solver", ["steps", "rigid", "precise"])
def test_contacts_carry_a_stack(solver):
    ball = {"radius": 0.1, "material": "m"}
    scene = trundle.Scene(
        world=WORLD | {"solver": solver},
        material={"m": {"young": 1e8, "friction": 0, "twisting_friction": 0, "restitution": 0.1}},
        surface={"wall": {"shape": "plane", "position": [0, 0, -1]}, "floor": {"shape": "plane"}},
        ball={"low": ball | {"mass": 2, "on": "floor"}, "top": ball | {"mass": 1, "position": [0, 0, 0.3]}},
    )
    for name in ["wall", "floor"]:
        scene.set(f"surface.{name}.material", "m")
    simulation = trundle.Simulation(scene)
    simulation.advance_to(0.3)
    contacts, low, top = simulation.contacts(), simulation.body("low"), simulation.body("top")
    assert len(contacts) == 2
    upper, lower = contacts.of(top), contacts.of(low.id)
    assert (upper.id[0], upper.other_id[0], upper.surface[0]) == (top.id, low.id, "")
    assert upper.point[0] == approx([0, 0, 0.2], abs=1e-3) and upper.normal[0] == approx([0, 0, 1])
    assert upper.force[0] == approx([0, 0, G], abs=1e-3)
    assert lower.force[lower.surface == "floor"][0] == approx([0, 0, 3 * G], abs=1e-3)
    assert lower.force[lower.other_id == top.id][0] == approx([0, 0, -G], abs=1e-3)


def test_contacts_of_grains_balance_their_weights(tmp_path):
    (tmp_path / "grains.csv").write_text("x,y,z,radius,mass\n0,0,0.1,0.1,2\n0,0,0.3,0.1,1\n")
    scene = trundle.Scene(
        world=WORLD,
        material={"m": {"young": 1e8, "restitution": 0.1}},
        surface={"floor": {"shape": "plane", "material": "m"}},
        grains={"g": {"file": tmp_path / "grains.csv", "material": "m"}},
        body={
            "lid": {"shape": "box", "size": [0.1] * 3, "mass": 4, "position": [0, 0, 0.45], "material": "m"}
        },
    )
    simulation = trundle.Simulation(scene, threads=1)
    assert simulation.contacts().of(99).force.shape == (0, 3)
    simulation.advance_to(0.2)
    contacts, spheres = simulation.contacts(), simulation.spheres()
    assert len(contacts) == 3 and contacts.of(1).normal.sum(axis=0) == approx([0, 0, 0], abs=1e-6)
    for number, mass in zip(spheres.id, spheres.mass, strict=True):
        assert contacts.of(number).force.sum(axis=0) == approx([0, 0, mass * G], abs=0.02)


def test_a_spring_is_added_where_its_bodies_stand():
    simulation = trundle.Simulation(free_ball("steps").set("world.gravity", [0, 0, 0]))
    ball = simulation.body("a")
    ball.position, ball.rotation, ball.spin = [1, 0, 0], [0.6, 0, 0.8, 0], [0, 0, 2]
    spring = simulation.add_spring(
        "s", between=["a", "world"], anchors=[[1.1, 0, 0], [1.1, 2, 0]], stiffness=3, length=1, damping=5
    )
    assert spring.ends == (ball, None) and (spring.length, spring.tension) == approx((2, 3 - 5 * 0.2))
    simulation.advance_to(0.1)
    twin = pickle.loads(pickle.dumps(simulation))
    for each in [simulation, twin]:
        each.advance_to(0.2)
    assert twin.hash() == simulation.hash() and twin.spring("s").length == spring.length
