"""Three mechanisms with default settings, beside MuJoCo with elliptic cones. It gets its default step of
2 ms, or the longest of the shorter ones at which it does not blow up."""

import importlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from bench.bodies import time_scene
from bench.body_workloads import Ends, Vector, table_text
from bench.options import BenchError, Options


@dataclass
class Link:
    """A box, or a wheel about y, on a hinge about y."""

    name: str
    size: Vector  # a box's lengths; a wheel's radius and width
    mass: float
    position: Vector
    parent: str | None = None  # A link, or "world". None leaves it free.
    anchor: Vector = (0, 0, 0)
    speed: float | None = None  # of its motor
    damping: float = 0


@dataclass
class Mechanism:
    seconds: float
    links: list[Link]
    did_the_job: Callable[[Ends], bool]
    has_floor: bool = True


MUJOCO_STEPS = (0.002, 0.0016, 0.00125, 0.001, 0.0008, 0.0005, 0.00025)
MOST_TORQUE = 12  # N m, of each motor


def vehicle(left: float, right: float) -> list[Link]:
    """50 kg on four driven wheels of 0.5 kg."""
    places = [(x, y, 0.1) for x in (-0.2, 0.2) for y in (-0.25, 0.25)]
    return [
        Link("chassis", (0.6, 0.4, 0.05), 50, (0, 0, 0.1)),
        *(
            Link(f"wheel{i}", (0.1, 0.03), 0.5, place, "chassis", place, left if place[1] > 0 else right)
            for i, place in enumerate(places)
        ),
    ]


def cart() -> Mechanism:
    """It speeds up to 1 m/s and drives on."""
    return Mechanism(20, vehicle(10, 10), lambda ends: abs(ends["chassis"][0] - 20) < 0.5)


def skid() -> Mechanism:
    """Its wheels drag it round in circles."""
    return Mechanism(20, vehicle(2, 10), lambda ends: math.hypot(*ends["chassis"][:2]) < 2.5)


def links() -> Mechanism:
    """A chain of 40 links, 2 m long, is let go from the level."""
    chain = [
        Link(
            f"link{i}",
            (0.05, 0.01, 0.01),
            0.04,
            (0.05 * i + 0.025, 0, 0),
            f"link{i - 1}" if i else "world",
            (0.05 * i, 0, 0),
            damping=1e-3,
        )
        for i in range(40)
    ]
    return Mechanism(10, chain, lambda ends: all(math.hypot(*end) < 2 for end in ends.values()), False)


MECHANISMS = {make.__name__: make for make in (cart, skid, links)}


def scene_text(work: Mechanism) -> str:
    text = table_text("world", {"duration": work.seconds})
    text += table_text("output", {"frames": 0, "every": work.seconds / 20, "checkpoint_every": 0})
    text += table_text("material.m", {"young": 1e10, "friction": 0.5})
    if work.has_floor:
        text += table_text("surface.floor", {"shape": "plane", "material": "m"})
    for link in work.links:
        keys: dict[str, object] = {"material": "m", "mass": link.mass, "position": link.position}
        if len(link.size) == 3:
            keys |= {"shape": "box", "size": link.size}
        else:
            keys |= {"shape": "cylinder", "radius": link.size[0], "length": link.size[1]}
            keys |= {"rotation.axis": (1, 0, 0), "rotation.angle": math.pi / 2}
        text += table_text(f"body.{link.name}", keys)
        if link.parent is None:
            continue
        keys = {"type": "hinge", "between": (link.parent, link.name), "anchor": link.anchor}
        keys |= {"axis": (0, 1, 0), "damping": link.damping}
        if link.speed is not None:
            keys |= {"motor.speed": link.speed, "motor.max_effort": MOST_TORQUE}
        text += table_text(f"joint.{link.name}", keys)
    return text


def mujoco_text(work: Mechanism) -> str:
    def words(numbers: Vector, less: Vector = (0, 0, 0)) -> str:
        return " ".join(repr(a - b) for a, b in zip(numbers, less, strict=False))

    def body(link: Link, origin: Vector) -> str:
        half = tuple(x / 2 for x in link.size)
        shape = (
            f'type="box" size="{words(half)}"'
            if len(half) == 3
            else f'type="cylinder" size="{link.size[0]} {half[1]}" zaxis="0 1 0"'
        )
        anchor = words(link.anchor, link.position)
        rotor = 0 if link.speed is None else 0.05  # Without one, a driven wheel chatters.
        resistance = f'damping="{link.damping}" armature="{rotor}"'
        hinge = f'<joint name="{link.name}" pos="{anchor}" axis="0 1 0" {resistance}/>'
        inner = "".join(body(child, link.position) for child in work.links if child.parent == link.name)
        return (
            f'<body name="{link.name}" pos="{words(link.position, origin)}">'
            f'{hinge if link.parent else "<freejoint/>"}<geom {shape} mass="{link.mass}"/>{inner}</body>'
        )

    motors = "".join(
        f'<velocity joint="{link.name}" kv="100" forcerange="-{MOST_TORQUE} {MOST_TORQUE}"/>'
        for link in work.links
        if link.speed is not None
    )
    # Its default integrator is unstable with a motor that holds a speed.
    integrator = "implicitfast" if motors else "Euler"
    floor = '<geom type="plane" size="0 0 1"/>' if work.has_floor else ""
    return (
        f'<mujoco><option cone="elliptic" gravity="0 0 -9.80665" integrator="{integrator}"/>'
        '<default><geom friction="0.5"/></default>'
        f"<worldbody>{floor}{body(work.links[0], (0, 0, 0))}</worldbody>"
        f"<actuator>{motors}</actuator></mujoco>"
    )


def run_mujoco(work: Mechanism, step: float) -> float | None:
    """The processor time of its stepping alone, if it did the job."""
    try:
        mujoco = importlib.import_module("mujoco")
    except ImportError as error:
        raise BenchError("MuJoCo is not installed; ./dev bench installs it") from error
    warnings: list[str] = []
    mujoco.set_mju_user_warning(warnings.append)
    model = mujoco.MjModel.from_xml_string(mujoco_text(work))
    model.opt.timestep = step
    data = mujoco.MjData(model)
    data.ctrl[:] = [link.speed for link in work.links if link.speed is not None]
    start = time.process_time()
    mujoco.mj_step(model, data, round(work.seconds / step))
    seconds = time.process_time() - start
    ends = {link.name: tuple(data.body(link.name).xpos) for link in work.links}
    return seconds if work.did_the_job(ends) and not warnings else None


def run(work: Mechanism, options: Options) -> None:
    ours = time_scene(scene_text(work), work.did_the_job, options)
    step = next((step for step in MUJOCO_STEPS if run_mujoco(work, step)), None)
    if step is None:
        raise BenchError("MuJoCo did not do the job")
    theirs = min(run_mujoco(work, step) or math.inf for _ in range(options.rounds))
    print(f"  MuJoCo   {theirs:.3g} s, with steps of {1000 * step:g} ms")
    print(f"  {theirs / ours:.2g} times MuJoCo")
    if theirs / ours < options.at_least:
        raise BenchError(f"that is under {options.at_least:g}")
