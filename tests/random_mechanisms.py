"""Seeded trees of bodies on joints of every kind, which fall on a floor."""

import numpy as np

KINDS = ["hinge", "hinge", "slider", "ball", "universal", "fixed"]


def random_body(random, position, mass):
    size = random.uniform(0.03, 0.15, 3)
    shape = [
        {"shape": "box", "size": size},
        {"shape": "cylinder", "radius": size[0] / 2, "length": size[1]},
        {"shape": "capsule", "radius": size[0] / 3, "length": size[1]},
    ][random.integers(3)]
    rotation = {"axis": random.normal(size=3), "angle": random.uniform(0, 3)}
    motion = {"velocity": random.normal(size=3), "spin": 3 * random.normal(size=3)}
    return shape | motion | {"material": "m", "mass": mass, "position": position, "rotation": rotation}


def random_joint(random, anchor, mass):
    kind = KINDS[random.integers(len(KINDS))]
    joint = {"type": kind, "anchor": anchor}
    if kind != "fixed":
        joint |= {key: mass * random.choice([0, 0.01, 1]) for key in ("friction", "damping")}
    if kind in ("fixed", "ball"):
        return joint
    axis = random.normal(size=3)
    joint |= {"axis": axis, "stiffness": mass * random.choice([0, 0, 30])}
    if kind == "slider" or random.random() < 0.5:
        joint["limits"] = random.uniform(0, 0.1 if kind == "slider" else 1, 2) * [-1, 1]
    if kind == "universal":
        joint["second_axis"] = np.cross(axis, random.normal(size=3))
    if random.random() < 0.3:
        joint["motor"] = {
            "position": random.uniform(-0.1, 0.1),
            "max_effort": mass * random.choice([0.1, 30]),
        }
    return joint


def random_mechanism(seed):
    """Its masses differ by up to 1,000 times."""
    random = np.random.default_rng(seed)
    scene = {"world": {"duration": 2}, "surface.floor": {"shape": "plane"}}
    scene["material.m"] = {"young": 1e10, "restitution": random.uniform(0, 0.6), "rolling_friction": 0.05}
    places, masses = [np.array([0.0, 0, 0.4])], 10 ** random.uniform(-1.5, 1.5, 8)
    scene["body.0"] = random_body(random, places[0], masses[0])
    for i in range(1, random.integers(2, 8)):
        while True:
            parent, way = random.integers(i), random.normal(size=3)
            place = places[parent] + 0.27 * way / np.linalg.norm(way)
            if place[2] > 0.14 and min(np.linalg.norm(place - other) for other in places) > 0.265:
                break
        places.append(place)
        scene[f"body.{i}"] = random_body(random, place, masses[i])
        joint = random_joint(random, (place + places[parent]) / 2, min(masses[i], masses[parent]))
        scene[f"joint.{i}"] = joint | {"between": [str(parent), str(i)]}
    return scene
