"""The end states of a dozen scenes, to the bit. Moving code must keep them.

A change that is meant to alter the motion updates the hash here, and says why in its commit.
"""

import pytest
from resumed_scenes import balls_scene, bulk_scene, lengthened_scene, precise_scene, walkers_scene
from scenery import FLOOR, ball, grains, jar, material, slope, weightless, world

SOFT = material(young=5e6, rolling_friction=0.1)
CELL = {axis: [0, 0.06] for axis in "xyz"}
CUBE = {"shape": "box", "size": [0.1] * 3, "material": "m"}
HILLS = {"shape": "terrain", "extent": {"x": [-9, 9], "y": [-9, 9]}, "height": "(x^2 + y^2) / 10 m"}


def stirred(precision):
    return (
        weightless(0.05, step=2e-5, precision=precision, periodic=CELL)
        | SOFT
        | grains(110, high=[0.06] * 3)
        | {"force.shear": {"force": "mass * vec(position.y, position.z, position.x) * 3000 / 1 s^2"}}
    )


def chain():
    points = {
        f"ball.p{k}": {"radius": 0, "mass": 1, "position": [k, 0, 0], "fixed": k == 0} for k in range(5)
    }
    links = {f"spring.s{k}": {"between": [f"p{k}", f"p{k + 1}"], "stiffness": 300} for k in range(4)}
    return world(1, step=1e-3) | points | links | {"drag.air": {"magnitude": 0.1}}


def stack():
    turned = {"axis": [0, 0, 1], "angle": "30 deg"}
    return (
        world(0.2, step=2e-5)
        | SOFT
        | FLOOR
        | {"body.under": {**CUBE, "on": "floor"}}
        | {"body.over": {**CUBE, "position": [0.01, 0, 0.16], "rotation": turned}}
    )


def clumps():
    shape = {"shape": "clump", "spheres": [[-1, 0, 0, 1], [1, 0, 0, 1]], "radius": 0.01}
    return world(0.15, step=2e-5, precision="double") | SOFT | jar() | grains(20, **shape)


SCENES = {
    "ball on a slope": world(1, step=1e-5) | SOFT | slope(0.2) | ball(on="floor", velocity=[0, 1, 0]),
    "ball on terrain": world(0.5, step=1e-5)
    | SOFT
    | {"surface.hills": HILLS}
    | ball(on="hills", position=[1, 0.5, 0]),
    "balls and bodies": balls_scene(),
    "bulk in double": bulk_scene("double"),
    "bulk in mixed": bulk_scene("mixed"),
    "chain": chain(),
    "clumps": clumps(),
    "gas in double": stirred("double"),
    "gas in mixed": stirred("mixed"),
    "lengthened steps": lengthened_scene(),
    "precise": precise_scene(),
    "stack": stack(),
    "walkers": walkers_scene(),
}
HASHES = {
    "ball on a slope": "dce7865e387e3d82",
    "ball on terrain": "80291566b65728f3",
    "balls and bodies": "7643e697166bbb23",
    "bulk in double": "f1f0979e8d270124",
    "bulk in mixed": "067d446c8db05d96",
    "chain": "210ced4a4cf3297e",
    "clumps": "bc3771ca7a88b1ba",
    "gas in double": "a1293c76fbb1d38d",
    "gas in mixed": "57e982ef5abd13f2",
    "lengthened steps": "29eb7e4615d66020",
    "precise": "7d299d36d66dc2f4",
    "stack": "8ac02e28a45d2cd2",
    "walkers": "6043125f7750338b",
}


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_ends_in_its_pinned_state(run, name):
    assert run(SCENES[name]).summary["hash"] == HASHES[name]
