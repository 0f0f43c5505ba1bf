"""Scenes that between them hold every kind of state that a checkpoint must keep."""


def region(low, high):
    return {"min": low, "max": high}


def bulk_scene(precision):
    """Grains fall on a shaken floor and a gate, with a source, an outlet, a ball, a box and forces."""
    soft = {"density": 2500, "young": 2e6, "rolling_friction": 0.1}
    return {
        "world": {"duration": 0.1, "step": 4e-5, "precision": precision, "periodic": {"y": [0, 0.04]}},
        "output": {"every": 0.01},
        "material.m": soft,
        "material.sticky": {**soft, "cohesion": 0.05},
        "contact.m.sticky": {"damping": "hunt-crossley", "restitution": 0.8},
        "surface.floor": {"shape": "plane", "shake": {"amplitude": [0.001, 0, 0], "frequency": 20}},
        "surface.wall": {
            "shape": "box",
            "size": [0.002, 0.1, 0.1],
            "position": [-0.002, 0, 0],
        },
        "surface.gate": {"shape": "plane", "position": [0.04, 0, 0], "normal": [-1, 0, 0], "until": 0.03},
        "surface.blade": {
            "shape": "box",
            "size": [0.002, 0.1, 0.1],
            "position": [0.02, 0, 0],
            "from": 0.035,
            "wear": 1e-12,
        },
        "ball.b": {
            "material": "m",
            "radius": 0.005,
            "position": [0.01, 0.01, 0.012],
            "velocity": [0, 0.3, 0],
        },
        "body.brick": {"material": "m", "shape": "box", "size": [0.008] * 3, "position": [0.03, 0.03, 0.01]},
        "grains.g": {
            "material": "m",
            "radius": {"min": 0.001, "max": 0.0015},
            "count": 700,
            "region": region([0, 0, 0], [0.04, 0.04, 0.015]),
        },
        "source.s": {
            "material": "sticky",
            "radius": {"min": 0.001, "max": 0.0015},
            "rate": "4000 1/s",
            "velocity": [0, 0, -0.3],
            "region": region([0, 0, 0.02], [0.04, 0.04, 0.03]),
        },
        "outlet.o": {"region": region([0.042, -1, -1], [1, 1, 1])},
        "outlet.meter": {"region": region([-1, -1, 0.002], [1, 1, 0.01]), "remove": False},
        "probe.p": {"region": {"shape": "sphere", "radius": 0.015, "position": [0.02, 0, 0]}},
        "drag.air": {"viscosity": "1e-3 Pa s", "wind": [0.1, 0, 0]},
        "force.swirl": {"force": "mass * cross(velocity, vec(0, 0, 1)) / 1 s", "from": 0.005},
    }


def clumps_scene():
    """Clumps from a region and a source fall among spheres on a floor and a box, and some leave."""
    pairs = {
        "material": "m",
        "shape": "clump",
        "spheres": [[-0.5, 0, 0, 1], [0.6, 0, 0, 0.8]],
        "radius": 0.003,
    }
    return {
        "world": {"duration": 0.15, "step": 4e-5, "periodic": {"y": [0, 0.04]}},
        "output": {"every": 0.01},
        "material.m": {"density": 2500, "young": 2e6, "rolling_friction": 0.1},
        "surface.floor": {"shape": "plane"},
        "body.brick": {
            "material": "m",
            "shape": "box",
            "size": [0.01, 0.01, 0.004],
            "position": [0.02, 0.02, 0.002],
        },
        "grains.c": {**pairs, "count": 60, "region": region([0, 0, 0.005], [0.04, 0.04, 0.025])},
        "grains.g": {
            "material": "m",
            "radius": 0.0015,
            "count": 60,
            "region": region([0, 0, 0.005], [0.04, 0.04, 0.025]),
        },
        "source.s": {**pairs, "rate": "200 1/s", "region": region([0, 0, 0.03], [0.04, 0.04, 0.045])},
        "outlet.o": {"region": region([0.035, -1, -1], [1, 1, 0.006])},
        "drag.air": {"viscosity": "1e-3 Pa s"},
    }


def balls_scene():
    """Impacts, springs that break, a pair force with a list, a load, a rail and a clump."""
    balls = {
        f"ball.b{k}": {"radius": 0.05, "position": [0.15 * k, 0.01 * k, 0.06 + 0.02 * k], "spin": [0, 9, k]}
        for k in range(4)
    }
    clump = [[x, 0, 0, 0.03] for x in (-0.02, 0.02)]
    return {
        "world": {"duration": 0.6, "step": 2e-5},
        "output": {"every": 0.05},
        "material.m": {"young": 1e7, "rolling_friction": 0.02},
        "surface.floor": {"shape": "plane", "material": "m"},
        **{name: {**ball, "material": "m"} for name, ball in balls.items()},
        "ball.loaded": {"material": "m", "radius": 0.05, "position": [0, 0.3, 0.05], "on": "floor"}
        | {"load": {"mass": 0.2, "offset": [0.03, 0, 0]}},
        "ball.slider": {"material": "m", "radius": 0.05, "position": [0, -0.3, 0.2]}
        | {"rail": {"axis": [0, 0, 1], "stiffness": 20, "damping": 0.1}},
        "body.nut": {"material": "m", "shape": "clump", "spheres": clump, "position": [0.16, 0, 0.3]}
        | {"spin": [3, 5, 7]},
        "body.can": {"material": "m", "shape": "cylinder", "radius": 0.04, "length": 0.1}
        | {"position": [1, 0, 0.1], "spin": [4, 0, 0]},
        "spring.holds": {"between": ["b0", "b1"], "stiffness": 30, "length": 0.05, "damping": 0.1},
        "spring.breaks": {"between": ["b3", "slider"], "stiffness": 1, "breaks_at": 0.001},
        "pair_force.pull": {"force": "-0.05 N", "cutoff": 0.2},
    }


def lengthened_scene():
    balls = {
        f"ball.b{k}": {"material": "m", "radius": 0.03, "position": [0.1 * k, 0.02 * k, 0], "on": "table"}
        | {"velocity": [1 - k, 0.2, 0]}
        for k in range(4)
    }
    return {
        "world": {"duration": 2, "solver": "steps"},
        "material.m": {"young": 1e9, "restitution": 0.9, "rolling_resistance": 0.002},
        "surface.table": {"shape": "box", "size": [1, 0.5, 1], "position": [0, 0, 0.5], "inside": True},
        **balls,
    }


def walkers_scene():
    return {
        "world": {"duration": 4, "step": 0.002},
        "output": {"every": 0.5},
        "surface.post": {"shape": "cylinder", "radius": 0.3, "length": 4, "position": [3, 1, 0]},
        "crowd.c": {"region": region([0, 0], [2.5, 2.5]), "count": 10, "goal": [6, 1], "route": [[3, 2]]},
        "walker.dog": {"position": [4, -1], "goal": "c.1"},
        "outlet.door": {"region": region([4.5, -9, -9], [9, 9, 9])},
    }


def precise_scene():
    ball = {"material": "m", "radius": 0.1, "on": "ground", "rolling": True}
    return {
        "world": {"duration": 2},
        "output": {"every": 0.25},
        "material.m": {"young": 1e7, "rolling_friction": 0.01, "damping": "hunt-crossley"},
        "contact.m.m": {"friction": 0, "rolling_friction": 0},
        "surface.ground": {"shape": "terrain", "extent": {"x": [-9, 9], "y": [-9, 9]}, "hold": True}
        | {"height": "(x^2 + y^2) / 10 m"},
        "ball.a": {**ball, "position": [-0.5, 0, 0], "load": {"mass": 1, "offset": [0.03, 0.02, 0]}},
        "ball.b": {**ball, "position": [0.5, 0.05, 0]},
        "spring.s": {"between": ["a", "b"], "stiffness": 5, "length": 0.2},
        "force.push": {"force": [0, 1, 0], "from": 0.5, "until": 1.2},
    }


def jointed_scene(has_grains):
    """A driven arm on a hinge, with a ball that hangs from it and strikes the floor or grains."""
    arm = {"shape": "box", "size": [0.06, 0.01, 0.01], "position": [0.03, 0, 0.05], "material": "steel"}
    motor = {"position": "0.5 * sin(20 * t / 1 s)", "max_effort": 0.05}
    hinge = {"anchor": [0, 0, 0.05], "axis": [0, 1, 0], "limits": [-1, 0.4], "friction": 1e-3, "motor": motor}
    bed = {
        "material": "m",
        "radius": 0.002,
        "count": 40,
        "region": region([0.04, -0.01, 0], [0.07, 0.01, 0.01]),
    }
    return {
        "world": {"duration": 0.2} | ({"step": 4e-5} if has_grains else {}),
        "output": {"every": 0.013},
        "material.m": {"young": 5e6},
        "material.steel": {"young": 2e11, "density": 7800},
        "surface.floor": {"shape": "plane"},
        "body.arm": arm,
        "ball.b": {"material": "steel", "radius": 0.005, "position": [0.06, 0.003, 0.016]},
        "joint.shoulder": {"type": "hinge", "between": ["world", "arm"], **hinge},
        "joint.wrist": {"type": "ball", "between": ["arm", "b"], "anchor": [0.06, 0, 0.05], "damping": 1e-6},
    } | ({"grains.g": bed} if has_grains else {})


def servo_scene():
    """A lid shears a mix, while a source's rate falls."""
    side = [0, 0.03]
    mix = [{"radius": 0.002, "share": 1}, {"radius": {"min": 0.002, "max": 0.003}, "share": 2}]
    bed = {"material": "m", "mix": mix, "count": 45}
    servo = {"axis": [0, 0, -1], "force": {"times": [0, 0.02], "values": [0.2, 1]}, "max_speed": 0.5}
    lid = {"shape": "box", "size": [1, 1, 0.002], "position": [0, 0, 0.013], "servo": servo}
    return {
        "world": {"duration": 0.04, "step": 4e-5, "periodic": {"x": side, "y": side}},
        "output": {"every": 0.01},
        "material.m": {"young": 2e6},
        "surface.floor": {"shape": "plane", "belt": ["0.2 m/s * sin(t / 5 ms)", 0, 0]},
        "surface.lid": lid,
        "grains.bed": bed | {"region": {"min": [0, 0, 0], "max": [0.03, 0.03, 0.012]}},
        "source.feed": {"material": "m", "mix": mix, "rate": {"times": [0, 0.03], "values": ["800 1/s", 0]}}
        | {"region": {"min": [0, 0, 0.015], "max": [0.03, 0.03, 0.04]}},
    }


def staged_scene(solver):
    tilt = {"times": [0.02, 0.05, 0.05], "values": [[0, 0, 0], [1, 2, 0], [0, -1, 0]]}
    return {
        "world": {"duration": 0.1, "solver": solver},
        "output": {"every": 0.025},
        "material.m": {"young": 1e7},
        "surface.floor": {"shape": "plane", "spin": tilt, "velocity": ["0.1 m/s * sin(t / 0.02 s)", 0, 0]},
        "ball.a": {"material": "m", "radius": 0.02, "position": [0.1, 0, 0], "on": "floor"},
    }


SCENES = {
    "joints": jointed_scene(has_grains=False),
    "joints among grains": jointed_scene(has_grains=True),
    "servo": servo_scene(),
    "staged steps": staged_scene("steps"),
    "staged rigid": staged_scene("rigid"),
    "double": bulk_scene("double"),
    "mixed": bulk_scene("mixed"),
    "clumps": clumps_scene(),
    "balls and bodies": balls_scene(),
    "walkers": walkers_scene(),
}


def long_scene(name):
    """Scenes that take long enough to be stopped on the way."""
    scene, duration = {
        "grains": (bulk_scene("mixed"), 0.06),
        "lengthened steps": (lengthened_scene(), 20),
        "precise": (precise_scene(), 150),
    }[name]
    output = {"frames": 60, "checkpoint_every": duration / 100}
    return {**scene, "world": {**scene["world"], "duration": duration}, "output": output}
