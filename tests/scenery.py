"""Parts of scenes that several tests share. Join them with `|`."""

import math

import numpy as np

G = 9.80665
RADIUS = 0.02
MASS = 1000 * 4 / 3 * math.pi * RADIUS**3
YOUNG = 1e8
MODULUS = YOUNG / (1 - 0.3**2)  # E* against a rigid surface.
FLOOR = {"surface.floor": {"shape": "plane"}}


def world(duration, **keys):
    return {"world": {"duration": duration, **keys}}


def weightless(duration, **keys):
    return world(duration, gravity=[0, 0, 0], **keys)


def material(**keys):
    return {"material.m": {"young": YOUNG, **keys}}


def ball(name="a", **keys):
    return {f"ball.{name}": {"radius": RADIUS, "material": "m", **keys}}


def slope(angle):
    """A floor that falls toward +x."""
    return {"surface.floor": {"shape": "plane", "normal": [math.sin(angle), 0, math.cos(angle)]}}


def grains(count, low=(0, 0, 0), high=(0.06, 0.06, 0.12), name="bed", **keys):
    region = {"min": low, "max": high}
    return {f"grains.{name}": {"material": "m", "radius": 0.005, "count": count, "region": region, **keys}}


def jar(corner=(0, 0, 0)):
    """A box round the default region of `grains`."""
    size = np.array([0.06, 0.06, 0.3])
    return {"surface.jar": {"shape": "box", "inside": True, "size": size, "position": corner + size / 2}}


def pour(duration, count=80, **keys):
    """Soft grains fall into a jar."""
    return world(duration, **keys) | material(young=5e6, rolling_friction=0.1) | jar() | grains(count)


def write_stl(path, triangles):
    facets = [
        "facet normal 0 0 0\nouter loop\n"
        + "".join("vertex {} {} {}\n".format(*map(float, corner)) for corner in triangle)
        + "endloop\nendfacet\n"
        for triangle in triangles
    ]
    path.write_text("solid\n" + "".join(facets) + "endsolid\n")
