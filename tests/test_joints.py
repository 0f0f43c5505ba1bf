"""Joints and motors, against closed forms."""

import math

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from random_mechanisms import random_mechanism
from scenery import FLOOR, G, ball, material, weightless, world

ACROSS, UP = [0, 1, 0], [0, 0, 1]
LYING = {"axis": [1, 0, 0], "angle": "90 deg"}
WOOD = material(young=1e10, density=600)
ARM, BOB_INERTIA = 0.5, 0.251  # A ball of 1 kg and 5 cm, about the hinge.


def every(time):
    return {"output": {"every": time}}


def box(name, size, position, **keys):
    return {f"body.{name}": {"shape": "box", "material": "m", "size": size, "position": position, **keys}}


def joint(name, kind, first, second, **keys):
    return {f"joint.{name}": {"type": kind, "between": [first, second], **keys}}


def hinge(name, first, second, anchor, axis=ACROSS, **keys):
    return joint(name, "hinge", first, second, anchor=anchor, axis=axis, **keys)


def bob(angle=0, **keys):
    position = [-ARM * math.sin(angle), 0, -ARM * math.cos(angle)]
    return WOOD | ball("a", radius=0.05, mass=1, position=position, **keys)


def pendulum(angle=0, **keys):
    return bob(angle) | hinge("j", "world", "a", [0, 0, 0], position=angle, **keys)


def cart(speed=0, left=None, right=None, **keys):
    """50 kg on four wheels of 0.5 kg and 0.1 m: 52 kg to weigh, and 53 kg to speed up."""
    scene = FLOOR | box("a", [0.6, 0.3, 0.05], [0, 0, 0.1], mass=50, velocity=[speed, 0, 0])
    for i, place in enumerate([x, y, 0.1] for x in (-0.25, 0.25) for y in (-0.2, 0.2)):
        wheel = {"shape": "cylinder", "material": "m", "radius": 0.1, "length": 0.03, "rotation": LYING}
        motion = {"position": place, "velocity": [speed, 0, 0], "spin": [0, 10 * speed, 0]}
        scene[f"body.w{i}"] = wheel | motion | {"mass": 0.5}
        scene |= hinge(f"j{i}", "a", f"w{i}", place, motor=left if place[1] > 0 else right, **keys)
    return scene


def chain(kind, count, angle, end_mass=0.01):
    """Links of 10 g and 5 cm, which pass through one another."""
    down, scene = np.array([math.sin(angle), 0, -math.cos(angle)]), dict(WOOD)
    for i in range(count):
        keys = {"rotation": {"axis": ACROSS, "angle": -angle}, "group": "chain"}
        mass = end_mass if i == count - 1 else 0.01
        scene |= box(f"l{i}", [0.01, 0.01, 0.05], 0.05 * (i + 0.5) * down, mass=mass, **keys)
        keys = {"anchor": 0.05 * i * down, "axis": ACROSS if kind == "hinge" else None}
        scene |= joint(f"j{i}", kind, f"l{i - 1}" if i else "world", f"l{i}", **keys)
    return scene


def rows_of(results, name="j"):
    return results.table("joints").named(name)


def period(rows, values):
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    times = [np.interp(0, values[k : k + 2], rows["t"][k : k + 2]) for k in rising]
    return (times[-1] - times[0]) / (len(times) - 1)


def is_still(rows):
    return not rows.velocity[-1].any() and not rows.spin[-1].any()


def test_a_pendulum_keeps_its_period_its_swing_and_its_arm(run):
    results = run(world(20) | every(0.005) | pendulum(2.0))
    rows = rows_of(results)
    low, high = math.cos(1.0), 1.0
    for _ in range(8):
        low, high = math.sqrt(low * high), (low + high) / 2
    assert period(rows, rows["position"]) == approx(
        2 * math.pi * math.sqrt(BOB_INERTIA / (ARM * G)) / high, 2e-4
    )
    assert rows["position"][-500:].max() == approx(2, 2e-4)
    assert np.linalg.norm(results.body("a").position, axis=1) == approx(ARM, abs=2e-6)
    assert np.abs(results.totals["dissipated"]).max() < 2e-3
    pull = rows.force[:, 0] * np.sin(rows["position"]) + rows.force[:, 2] * np.cos(rows["position"])
    expected = G * np.cos(rows["position"]) + ARM * rows["speed"] ** 2
    assert pull == approx(
        np.interp(rows["t"] - 0.005 / 3, rows["t"], expected), abs=0.02
    )  # It lags by a third of a step.


def test_a_fixed_joint_reports_what_holds_a_cantilever(run):
    beam = box("a", [1, 0.05, 0.05], [0.5, 0, 0], mass=2) | joint(
        "j", "fixed", "world", "a", anchor=[0, 0, 0]
    )
    results = run(world(0.5) | WOOD | beam)
    assert rows_of(results)["fx", "fy", "fz", "tx", "ty", "tz"] == approx(
        np.tile([0, 0, 2 * G, 0, -G, 0], (201, 1)), abs=1e-5
    )
    assert is_still(results.body("a"))


@pytest.mark.parametrize("kind", ["hinge", "ball", "universal"])
def test_dry_friction_holds_up_to_its_limit_and_no_further(run, kind):
    axes = {
        "axis": None if kind == "ball" else ACROSS,
        "second_axis": [1, 0, 0] if kind == "universal" else None,
    }
    for share, holds in ((1.001, True), (0.999, False)):
        friction = share * ARM * G * math.sin(0.5)
        scene = bob(0.5) | joint("j", kind, "world", "a", anchor=[0, 0, 0], friction=friction, **axes)
        rows = run(world(0.3) | scene).body("a")
        assert (np.abs(rows.position - rows.position[0]).max() == 0) == holds


def test_a_slider_with_friction_stops_at_the_right_place_for_good(run):
    scene = bob(velocity=[2, 0, 0]) | joint("j", "slider", "world", "a", axis=[1, 0, 0], friction=3)
    results = run(world(5, until="rest") | scene)
    rows = rows_of(results)
    assert rows["position"][-1] == approx(4 / 6, 1e-4)
    assert rows["speed"].min() >= 0
    assert is_still(results.body("a"))
    assert results.summary["rest"]["a"] == approx(2 / 3, abs=0.006)
    assert results.totals["dissipated"][-1] == approx(2)


@pytest.mark.parametrize("damping", [0, 0.5, 3, 1e4])
def test_a_hinge_with_a_spring_is_a_damped_oscillator(run, damping):
    results = run(weightless(2) | pendulum(0.3, stiffness=9, rest=0.1, damping=damping))
    rows = rows_of(results)
    quick, slow = np.roots([BOB_INERTIA, damping, 9]).astype(complex)
    fading = (quick * np.exp(slow * rows["t"]) - slow * np.exp(quick * rows["t"])) / (quick - slow)
    assert rows["position"] == approx(0.1 + 0.2 * fading.real, abs=2e-4)
    assert rows["speed"][2:] == approx(np.gradient(rows["position"], rows["t"])[2:], abs=0.04)
    assert results.totals["elastic"][0] == approx(0.5 * 9 * 0.2**2)
    assert results.ledger_error() < 1e-6
    assert damping or np.abs(results.totals["dissipated"]).max() < 1e-4


@pytest.mark.parametrize("limits", [[0.4, 1], [0.4, math.inf], [0.8, 0.8]])
def test_a_limit_stops_a_swing_without_a_bounce(run, limits):
    results = run(world(2) | pendulum(0.8, limits=limits))
    rows = rows_of(results)
    assert rows["position"].min() == approx(limits[0], abs=1e-6)
    assert rows["position"][rows["t"] > 0.4] == approx(limits[0], abs=1e-6)
    assert rows["ty"][-1] == approx(ARM * G * math.sin(limits[0]), 1e-5)
    assert is_still(results.body("a"))


def test_a_ball_joint_swings_round_a_cone(run):
    angle = 0.6
    rate = math.sqrt(G / (ARM * math.cos(angle)))
    scene = bob(angle, velocity=[0, -rate * ARM * math.sin(angle), 0], spin=[0, 0, rate])
    rows = run(world(5) | scene | joint("j", "ball", "world", "a", anchor=[0, 0, 0])).body("a")
    assert rows["z"] == approx(-ARM * math.cos(angle), abs=1e-4)
    assert rows["y"] == approx(-ARM * math.sin(angle) * np.sin(rate * rows["t"]), abs=1e-3)


def test_a_universal_joint_turns_a_bent_shaft_unevenly(run):
    """Cardan's law. The bearings hold the shafts more often than is needed."""
    bend = 0.5
    out = np.array([math.cos(bend), math.sin(bend), 0])
    scene = weightless(2) | WOOD | ball("a", position=[-0.1, 0, 0]) | ball("b", position=0.1 * out)
    scene |= hinge("in", "world", "a", [-0.1, 0, 0], [1, 0, 0], motor={"speed": 5})
    scene |= hinge("out", "world", "b", 0.1 * out, out)
    scene |= joint("cross", "universal", "a", "b", anchor=[0, 0, 0], axis=UP, second_axis=np.cross(UP, out))
    results = run(scene)
    turned = rows_of(results, "in")["position"]
    assert turned == approx(5 * rows_of(results, "in")["t"], abs=1e-5)
    expected = np.unwrap(np.arctan2(np.sin(turned) * math.cos(bend), np.cos(turned)))
    assert rows_of(results, "out")["position"] == approx(expected, abs=1e-4)


def test_a_motor_gives_no_more_than_its_effort_and_its_work_is_booked(run):
    results = run(weightless(4) | pendulum(motor={"speed": 1, "max_effort": 0.5}, limits=[-1, 2]))
    rows = rows_of(results)
    assert rows["speed"][:100] == approx(np.minimum(1, rows["t"][:100] * 0.5 / BOB_INERTIA), abs=1e-5)
    assert (rows["position"][-1], rows["effort"][-1]) == approx((2, 0.5))
    assert results.totals["work"][80] == approx(0.5 * BOB_INERTIA, 1e-4)
    assert results.ledger_error() < 1e-6


@pytest.mark.parametrize("solver", ["steps", "rigid"])
@pytest.mark.parametrize("inertia", [2, [1, 1.5, 2]])
def test_a_body_with_no_shape_turns_under_a_torque_and_has_energy(run, solver, inertia):
    scene = {"body.a": {"parts": [], "mass": 1, "inertia": inertia}, "force.f": {"torque": [0, 0, 4]}}
    results = run(weightless(1, solver=solver) | scene)
    assert results.body("a")["wz"][-1] == approx(2)
    assert results.totals["kinetic", "work"][-1] == approx([4, 4], 1e-4)


def test_a_motor_with_no_limit_of_effort_stops_at_the_limit_of_its_joint(run):
    rows = rows_of(run(world(2) | pendulum(motor={"speed": "-30 rpm"}, limits=[-2, 2])))
    assert rows["position"] == approx(np.maximum(-2, -math.pi * rows["t"]), abs=1e-5)
    assert rows["speed"][-1] == 0


@pytest.mark.parametrize(
    "effort", ["2 N*m * sin(40 * t / 1 s)", {"times": [0.1, 0.102, 0.104], "values": [0, 25, 0]}]
)
def test_an_effort_that_changes_gives_its_impulse(run, effort):
    rows = rows_of(run(weightless(1) | pendulum(motor={"effort": effort})))
    impulse = 2 * (1 - math.cos(40)) / 40 if isinstance(effort, str) else 0.05
    assert rows["speed"][-1] == approx(impulse / BOB_INERTIA, 1e-3)


@pytest.mark.parametrize("max_effort", [None, 8, 500])
def test_a_motor_lifts_an_arm_to_a_position_and_holds_it(run, max_effort):
    results = run(world(9, until="rest") | pendulum(motor={"position": 1.2, "max_effort": max_effort}))
    rows = rows_of(results)
    assert rows["position"].max() < 1.21
    assert np.abs(rows["speed"]).max() <= 10.001
    assert (rows["position"][-1], rows["effort"][-1]) == approx((1.2, ARM * G * math.sin(1.2)), 1e-5)
    assert results.summary["time"] < 2


def test_a_motor_follows_a_course_and_the_run_waits_for_it(run):
    course = {"times": [1, 2, 2.5], "values": [0, 1, 0.5]}
    results = run(world(9, until="rest") | pendulum(motor={"position": course}))
    rows = rows_of(results)
    assert rows["position"] == approx(np.interp(rows["t"], course["times"], course["values"]), abs=1e-5)
    assert 2.5 <= results.summary["time"] < 2.6


def test_a_moving_surface_carries_a_joint_and_does_the_work(run):
    """A bead on a turning rod."""
    scene = {"surface.rod": {"shape": "box", "size": [9, 0.01, 0.01], "spin": [0, 0, 2]}}
    scene |= ball("a", mass=1, position=[0.1, 0, 0], velocity=[0, 0.2, 0], spin=[0, 0, 2])
    results = run(
        weightless(1) | WOOD | scene | joint("j", "slider", "rod", "a", axis=[1, 0, 0], position=0.1)
    )
    rows = rows_of(results)
    assert rows["position"] == approx(0.1 * np.cosh(2 * rows["t"]), 1e-4)
    assert results.totals["work"][-1] == approx(4 * (rows["position"][-1] ** 2 - 0.01), 1e-3)


def test_velocities_that_a_joint_forbids_are_shared_out_at_the_start(run):
    scene = ball("a", mass=3, velocity=[4, 0, 0]) | ball("b", mass=1, position=[0.1, 0, 0])
    results = run(weightless(0.1) | WOOD | scene | joint("j", "fixed", "a", "b"))
    assert results.table("bodies")["vx"] == approx(3)


def test_a_blow_on_a_hinged_ball_rebounds_as_asked(run):
    scene = weightless(0.2) | pendulum() | material(young=1e10, restitution=0.8, friction=0)
    results = run(scene | ball("b", radius=0.05, mass=2, position=[-0.2, 0, -ARM], velocity=[1, 0, 0]))
    felt = BOB_INERTIA / ARM**2
    assert -ARM * rows_of(results)["speed"][-1] == approx(1.8 * 2 / (2 + felt), 1e-5)
    assert results.body("b")["vx"][-1] == approx(1 - 1.8 * felt / (2 + felt), 1e-5)


def test_a_cradle_of_hinged_balls_passes_the_blow_on_as_free_balls_do(run):
    steel = material(young=2e11, density=7800, restitution=0.98)
    hung, free = world(0.25) | steel, weightless(0.01, solver="steps") | steel
    for i in range(5):
        start = {"radius": 0.01, "velocity": [0.3 if i == 0 else 0, 0, 0]}
        free |= ball(i, position=[0.02 * i - (1e-4 if i == 0 else 0), 0, 0], **start)
        hung |= ball(i, **free[f"ball.{i}"]) | hinge(i, "world", str(i), [0.02 * i, 0, 0.2])
    hung, free = run(hung).table("bodies"), run(free).table("bodies")
    assert free["vx"][-1] > 0.28
    assert hung["vx"][5:10] == approx(free["vx"][-5:], abs=0.002)


@pytest.mark.parametrize(("offset", "tilt"), [(0, 0), (1e-6, 0), (0, 3.7e-6), (1e-4, 8e-4)])
def test_two_hinges_that_are_slightly_out_of_line_do_not_jam(run, offset, tilt):
    scene = (
        weightless(3) | WOOD | ball("a", radius=0.1, spin=[0, 10, 0]) | hinge("j", "world", "a", [0, -0.2, 0])
    )
    results = run(scene | hinge("k", "world", "a", [offset, 0.2, 0], [0, 1, tilt]))
    assert rows_of(results)["position"][-1] == approx(30, 1e-4)


def bar(name, start, end, mass):
    along = np.subtract(end, start)
    rotation = {"axis": ACROSS, "angle": math.atan2(along[0], along[2])}
    size = [0.01, 0.01, np.linalg.norm(along)]
    return box(name, size, np.add(start, end) / 2, mass=mass, rotation=rotation, group="linkage")


@pytest.mark.parametrize("angle", [0.785, 1.1, 1.3])
def test_a_parallelogram_swings_through_its_dead_centres(run, angle):
    a, b = np.zeros(3), np.array([0.5, 0, 0])
    crank = 0.2 * np.array([math.cos(angle), 0, math.sin(angle)])
    scene = world(3) | WOOD | bar("l", a, a + crank, 0.2) | bar("r", b, b + crank, 0.2)
    scene |= bar("top", a + crank, b + crank, 0.5) | hinge("j", "world", "l", a) | hinge("k", "world", "r", b)
    results = run(scene | hinge("m", "l", "top", a + crank) | hinge("n", "r", "top", b + crank))
    assert rows_of(results)["position"] == approx(rows_of(results, "k")["position"], abs=0.02)
    assert np.abs(results.totals["dissipated"]).max() < 0.01 * results.totals["kinetic"].max()


@pytest.mark.parametrize("stop", ["wall", "limit"])
def test_a_strong_motor_that_runs_into_a_stop_does_not_pass_it_and_does_no_false_work(run, stop):
    scene = weightless(0.5) | material(young=1e10, restitution=0.2) | box("a", [0.1] * 3, [0, 0, 0], mass=1)
    keys = {"motor": {"speed": 1, "max_effort": 1000}, "limits": [-1, 0.1234] if stop == "limit" else None}
    if stop == "wall":
        scene["surface.wall"] = {"shape": "plane", "normal": [-1, 0, 0], "position": [0.1734, 0, 0]}
    results = run(scene | joint("j", "slider", "world", "a", axis=[1, 0, 0], **keys))
    assert rows_of(results)["position"].max() == approx(0.1234, abs=2e-5)
    assert results.totals["work"][-1] == approx(0.5, abs=0.03)


def test_a_motor_brakes_in_time_under_a_weight_and_with_an_arm_that_has_grown(run):
    lift = joint("j", "slider", "world", "a", axis=UP, motor={"position": -0.5, "max_effort": 12})
    assert rows_of(run(world(2) | bob() | lift))["position"].min() == approx(-0.5, abs=2e-3)
    turn = {"position": {"times": [1, 1], "values": [0, 1]}, "max_effort": 2}
    scene = weightless(4) | WOOD | ball("hub", mass=1) | ball("a", mass=2, position=[0.1, 0, 0])
    scene |= hinge("j", "world", "hub", [0, 0, 0], UP, motor=turn)
    scene |= joint("k", "slider", "hub", "a", axis=[1, 0, 0], motor={"position": 0.7})
    assert rows_of(run(scene))["position"].max() == approx(1, abs=2e-3)


@pytest.mark.parametrize("bars", [2, 3])
def test_a_closed_loop_swings_however_often_it_is_held(run, bars):
    scene = (
        world(8)
        | every(0.005)
        | WOOD
        | box("a", [0.6, 0.1, 0.02], [0, 0.1, -0.5], mass=2, velocity=[1, 0, 0])
    )
    for i, x in enumerate([-0.2, 0.2, 0.05][:bars]):
        scene |= box(
            f"b{i}", [0.01, 0.01, 0.5], [x, 0, -0.25], mass=0.1, velocity=[0.5, 0, 0], spin=[0, -2, 0]
        )
        scene |= hinge(f"top{i}", "world", f"b{i}", [x, 0, 0]) | hinge(f"foot{i}", f"b{i}", "a", [x, 0, -0.5])
    results = run(scene)
    rows = rows_of(results, "top0")
    rate = math.sqrt(0.5 * G * (2 + 0.05 * bars) / (0.25 * (2 + 0.1 * bars / 3)))
    swing = 2 * math.asin(1 / rate)
    assert period(rows, rows["position"]) == approx(
        2 * math.pi / rate * (1 + swing**2 / 16 + swing**4 / 280), 2e-4
    )
    assert np.abs(results.table("joints").force).max() < 40


@pytest.mark.parametrize(
    ("kind", "count", "end_mass"), [("hinge", 10, 10), ("ball", 10, 10), ("ball", 40, 0.01)]
)
def test_a_chain_neither_stretches_nor_loses_energy(run, kind, count, end_mass):
    results = run(world(2) | chain(kind, count, 0.5, end_mass))
    reach = np.linalg.norm(results.body(f"l{count - 1}").position, axis=1)
    assert reach.max() < 0.05 * (count - 0.5) + 2e-5
    assert np.abs(results.totals["dissipated"]).max() < 2e-3 * results.totals["kinetic"].max()


@pytest.mark.parametrize("seed", range(12))
def test_a_random_mechanism_keeps_its_limits_and_makes_no_energy(run, seed):
    scene = random_mechanism(seed)
    results = run(scene)
    lost = results.totals["dissipated"]
    assert (np.maximum.accumulate(lost) - lost).max() < 0.02 * results.totals["kinetic"].max()
    assert results.table("bodies")["z"].min() > 0.009
    for name, keys in scene.items():
        if "limits" in keys:
            position = rows_of(results, name.removeprefix("joint."))["position"]
            assert keys["limits"][0] - 2e-3 < position.min() and position.max() < keys["limits"][1] + 2e-3


@pytest.mark.parametrize("friction", [0.3, 2])
def test_a_hose_that_the_floor_holds_far_too_often_falls_and_lies_still(run, friction):
    scene = world(3, until="rest") | FLOOR | material(young=1e10, friction=friction, restitution=0)
    along, up = np.array([math.cos(0.1), 0, math.sin(0.1)]), np.array([-math.sin(0.1), 0, math.cos(0.1)])
    for i in range(24):
        link = {"shape": "cylinder", "radius": 0.02, "length": 0.09, "material": "m", "group": "hose"}
        link["rotation"] = {"axis": ACROSS, "angle": math.pi / 2 - 0.1}
        scene[f"body.{i}"] = link | {"position": 0.1 * (i + 0.5) * along + [0, 0, 0.2]}
        if i > 0:
            anchor, axis = 0.1 * i * along + [0, 0, 0.2], ACROSS if i % 2 else up
            scene |= hinge(i, str(i - 1), str(i), anchor, axis, limits=[-0.7, 0.7], damping=0.05)
    results = run(scene)
    lost = results.totals["dissipated"]
    assert (np.maximum.accumulate(lost) - lost).max() < 1e-3 * lost[-1]
    assert results.table("bodies")["z"][-24:] == approx(0.02, abs=1e-4)
    assert results.totals["kinetic"][-1] == 0


@pytest.mark.parametrize(("friction", "damping"), [(0.3, 1e-3), (1, 0.1), (2, 1e-3)])
def test_a_light_chain_with_a_heavy_head_makes_no_energy_as_it_lands(run, friction, damping):
    scene = (
        world(0.6) | FLOOR | material(young=1e10, friction=friction, restitution=0.4, rolling_friction=0.05)
    )
    along = np.array([math.cos(0.05), 0, math.sin(0.05)])
    for i in range(20):
        link = {
            "shape": "capsule",
            "radius": 0.02,
            "length": 0.055,
            "material": "m",
            "mass": 0.1 if i else 10,
        }
        link["rotation"] = {"axis": ACROSS, "angle": math.pi / 2 - 0.05}
        scene[f"body.{i}"] = link | {"position": 0.1 * (i + 0.5) * along + [0, 0, 0.2]}
        if i > 0:
            scene |= joint(
                i, "ball", str(i - 1), str(i), anchor=0.1 * i * along + [0, 0, 0.2], damping=damping
            )
    totals = run(scene).totals
    lost = totals["dissipated"]
    assert (np.maximum.accumulate(lost) - lost).max() < 2e-3 * totals["kinetic"].max()


def test_a_gyroscope_on_a_ball_joint_precesses(run):
    disc = {
        "shape": "cylinder",
        "radius": 0.05,
        "length": 0.01,
        "material": "m",
        "mass": 1,
        "spin": [300, 0, 0],
    }
    disc |= {"position": [0.05, 0, 0], "rotation": {"axis": ACROSS, "angle": "90 deg"}}
    rows = run(world(3) | WOOD | {"body.a": disc} | joint("j", "ball", "world", "a", anchor=[0, 0, 0])).body(
        "a"
    )
    assert np.unwrap(np.arctan2(rows["y"], rows["x"])) == approx(
        G * 0.05 / (0.00125 * 300) * rows["t"], abs=0.02
    )


def test_a_cart_coasts_to_rest_and_never_reverses(run):
    results = run(world(5) | material(young=1e10, rolling_friction=0.03) | cart(1))
    rows = results.body("a")
    assert rows["x"][-1] == approx(53 / 52 / (2 * 0.03 * G), 5e-4)
    assert rows["vx"].min() >= 0
    assert is_still(rows)
    assert [rows_of(results, f"j{i}")["fz"][-1] for i in range(4)] == approx([-12.5 * G] * 4, 0.02)


def test_a_braked_cart_holds_on_a_slope_until_its_brakes_are_too_weak(run):
    gravity = [G * math.sin(0.2), 0, -G * math.cos(0.2)]
    needed = 52 * gravity[0] * 0.1 / 4
    held = run(world(1, gravity=gravity) | WOOD | cart(friction=1.01 * needed)).body("a")
    assert not held["x"].any()
    rolls = run(world(1, gravity=gravity) | WOOD | cart(friction=0.9 * needed)).body("a")
    assert rolls["x"][-1] == approx(0.1 * 52 / 53 * gravity[0] / 2, 1e-3)


def test_a_skid_steered_cart_turns_at_the_rate_that_balances_its_friction(run):
    """Each wheel's friction then points at the middle, which needs w = y v / (x^2 + y^2)."""
    scene = cart(left={"speed": -5, "max_effort": 20}, right={"speed": 5, "max_effort": 20})
    results = run(world(2) | material(young=1e10, twisting_friction=0) | scene)
    assert results.body("a")["wz"][-1] == approx(0.2 * 0.5 / (0.25**2 + 0.2**2), 0.03)
    assert np.abs(results.body("a").position[-1, :2]).max() < 0.01
    assert results.ledger_error() < 1e-6


def test_the_example_cart_stops_where_it_says(run):
    assert run(ROOT / "examples/cart.toml").body("deck")["x"][-1] == approx(1.73, abs=0.005)


def test_the_example_robot_drives_round_a_corner(run):
    rows = run(ROOT / "examples/robot.toml").body("chassis")
    assert rows.position[-1] == approx([1, 0.96, 0.05], abs=0.15)
    assert is_still(rows)


def test_the_example_wheel_sinks_into_the_sand_and_slips_as_it_drives(run):
    shorter = ["world.duration=0.9", "grains.bed.count=500", "grains.bed.region.max=[0.09, 0.012, 0.05]"]
    shorter += ["surface.bin.size=[0.09, 0.024, 0.3]", "surface.bin.position=[0.045, 0, 0.15]"]
    results = run(ROOT / "examples/sand.toml", *(f"--set={key}" for key in shorter))
    rolled = 0.03 * rows_of(results, "axle")["position"][-1]
    assert 0.2 * rolled < rows_of(results, "forward")["position"][-1] < rolled
    assert results.body("wheel")["z"][-1] > 0.035
    assert rows_of(results, "axle")["fz"][-30:].mean() == approx(-0.05 * G, 0.2)
    assert results.ledger_error() < 0.01


def test_an_outlet_takes_a_joint_away_with_its_body(run):
    scene = pendulum(1.0) | ball("b", position=[0, 0.3, -0.2]) | joint("k", "fixed", "world", "b")
    results = run(world(1) | scene | {"outlet.o": {"region": {"min": [0, -0.1, -1], "max": [1, 0.1, 0]}}})
    assert rows_of(results)["t"][-1] < 0.45
    assert rows_of(results, "k")["t"][-1] == 1


def test_joints_give_the_same_bits_on_any_threads_and_for_any_rows(run):
    scene = world(0.3) | WOOD
    for i in range(70):
        scene |= ball(f"a{i}", position=[0.3, i, 0.01 * i]) | hinge(f"j{i}", "world", f"a{i}", [0, i, 0])
    hashes = {run(scene | every(gap), threads=n).summary["hash"] for n, gap in ((1, 0.1), (3, 0.0137))}
    assert len(hashes) == 1


def test_forcing_what_the_joints_forbid_fails_by_name(run):
    scene = {"surface.s": {"shape": "plane", "position": [0, 0, -9], "velocity": [1, 0, 0]}}
    scene |= world(1) | pendulum() | joint("k", "fixed", "s", "a") | joint("l", "fixed", "world", "a")
    assert "is torn apart" in run(scene, status=3).stderr


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"between": ["world", "b"]}, ["between", "unknown body 'b'"]),
        ({"between": ["a", "a"]}, ["between", "two different"]),
        ({"between": ["world", "floor"]}, ["between", "free to move"]),
        ({"axis": [0, 0, 0]}, ["joint.j.axis"]),
        ({"anchor": None}, ["anchor"]),
        ({"limits": [0.1, 1]}, ["joint.j.limits", "outside"]),
        ({"limits": [1, -1]}, ["joint.j.limits", "above"]),
        ({"limits": ["-1 m", "1 m"]}, ["joint.j.limits", "length"]),
        ({"friction": "1 N"}, ["joint.j.friction"]),
        ({"motor": {"speed": 1, "effort": 1}}, ["joint.j.motor", "one of"]),
        ({"motor": {"speed": 1, "max_speed": 1}}, ["joint.j.motor.max_speed"]),
        ({"type": "ball"}, ["joint.j.position"]),
        ({"type": "universal", "second_axis": [0, -2, 0]}, ["joint.j.second_axis", "along"]),
        ({"type": "hinges"}, ["joint.j.type", "hinge"]),
    ],
)
def test_an_impossible_joint_is_refused(refused, keys, words):
    scene = world(1) | {"surface.floor": {"shape": "plane", "position": [0, 0, -9]}} | pendulum()
    scene["joint.j"] |= keys
    refused(scene, "scene.toml:", *words)


@pytest.mark.parametrize("solver", ["steps", "precise"])
def test_the_other_solvers_refuse_joints(refused, solver):
    refused(world(1, solver=solver) | pendulum(), "joint", "solver")
