"""MuJoCo with its default step and elliptic cones, and Bullet with its default step. Each gives the
processor time of its stepping alone, and where the bodies end."""

import importlib
import math
import time

from bench.body_workloads import Body, Ends, Vector, Workload


def run_mujoco(work: Workload) -> tuple[float, Ends]:
    mujoco = importlib.import_module("mujoco")

    def words(numbers: tuple[float, ...]) -> str:
        return " ".join(map(repr, numbers))

    def half(body: Body) -> tuple[float, ...]:
        return (
            tuple(x / 2 for x in body.size)
            if body.shape == "box"
            else (body.size[0], *(x / 2 for x in body.size[1:]))
        )

    dimensions = 6 if work.rolling_arm else 4 if work.patch else 3
    friction = (0.5, max(3 * math.pi / 16 * 0.5 * work.patch, 1e-5), work.rolling_arm)
    planes = "".join(
        f'<geom type="plane" size="0 0 1" pos="{words(point)}" zaxis="{words(normal)}"/>'
        for point, normal in work.planes()
    )
    bodies = "".join(
        f'<body name="b{i}" pos="{words(b.position)}" axisangle="{words((*b.tilt[0], b.tilt[1]))}">'
        f'<freejoint/><geom type="{b.shape}" size="{words(half(b))}"/></body>'
        for i, b in enumerate(work.bodies)
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><option cone="elliptic" gravity="0 0 -9.80665"/>'
        '<size memory="200M"/>'
        f'<default><geom density="{work.density}" condim="{dimensions}" friction="{words(friction)}"/>'
        "</default>"
        f"<worldbody>{planes}{bodies}</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    for i, body in enumerate(work.bodies):
        data.qvel[6 * i : 6 * i + 6] = (*body.velocity, *body.spin)  # no tilted body starts with spin
    start = time.process_time()
    mujoco.mj_step(model, data, round(work.seconds / model.opt.timestep))
    return time.process_time() - start, {
        f"b{i}": tuple(data.qpos[7 * i : 7 * i + 3]) for i in range(len(work.bodies))
    }


def run_bullet(work: Workload) -> tuple[float, Ends]:
    pybullet = importlib.import_module("pybullet")

    def add(mass: float, shape: int, position: Vector, turn: tuple[float, ...] = (0, 0, 0, 1)) -> int:
        body = pybullet.createMultiBody(
            mass, shape, basePosition=position, baseOrientation=turn, useMaximalCoordinates=True
        )
        side = math.sqrt(0.5)  # Bullet multiplies the two sides' coefficients
        pybullet.changeDynamics(
            body,
            -1,
            lateralFriction=side,
            restitution=math.sqrt(work.restitution),
            linearDamping=0,
            angularDamping=0,
            rollingFriction=work.rolling_arm / (2 * side),
            spinningFriction=3 * math.pi / 32 * work.patch / (2 * side),
        )
        return int(body)

    pybullet.connect(pybullet.DIRECT)
    pybullet.setGravity(0, 0, -9.80665)
    for point, normal in work.planes():
        add(0, pybullet.createCollisionShape(pybullet.GEOM_PLANE, planeNormal=normal), point)
    handles = []
    for body in work.bodies:
        if body.shape == "box":
            shape, volume = (
                pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=[x / 2 for x in body.size]),
                math.prod(body.size),
            )
        elif body.shape == "sphere":
            shape, volume = (
                pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=body.size[0]),
                4 / 3 * math.pi * body.size[0] ** 3,
            )
        else:
            shape = pybullet.createCollisionShape(
                pybullet.GEOM_CYLINDER, radius=body.size[0], height=body.size[1]
            )
            volume = math.pi * body.size[0] ** 2 * body.size[1]
        handles.append(
            add(work.density * volume, shape, body.position, pybullet.getQuaternionFromAxisAngle(*body.tilt))
        )
        pybullet.resetBaseVelocity(handles[-1], body.velocity, body.spin)
    start = time.process_time()
    for _ in range(round(240 * work.seconds)):
        pybullet.stepSimulation()
    seconds = time.process_time() - start
    ends = {f"b{i}": pybullet.getBasePositionAndOrientation(handle)[0] for i, handle in enumerate(handles)}
    pybullet.disconnect()
    return seconds, ends


PEERS = {"MuJoCo": run_mujoco, "Bullet": run_bullet}
