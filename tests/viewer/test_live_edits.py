"""Edits of a live scene: no key without a box overrules one, and each can be undone and saved."""

import base64
import math

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from test_terrain import png

from .live import PAIR, against, body, saved, saved_text, set_contact
from .reading import columns, unpack_grains

SOFT = {"material.wood": {"young": 1e7}, "surface.floor": {"shape": "plane"}}
STACK = SOFT | {
    "body.crate": {"shape": "box", "size": [1, 1, 1], "material": "wood", "on": "floor"},
    "ball.top": {"radius": 0.1, "material": "wood", "on": "crate"},
}
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


def place(state, name):
    return [body(state, name)[axis] for axis in "xyz"]


def move(server, name, x=None, y=None, z=None, status=200):
    return server.post("edit", status, name=name, values={"position": [x, y, z]})


def test_a_new_height_lifts_a_rolling_ball_off_its_support_and_keeps_its_spin(trundle, view):
    ball = PAIR["ball.a"] | {"position": ["20 cm", 0, 0], "velocity": [1, 0, 0], "rolling": True}
    server = view(trundle.write(PAIR | {"ball.a": ball}))
    x, _, z = server.post("inspect", name="a")["start"]
    assert x == "20 cm" and float(z) == approx(0.1, abs=1e-3)
    assert "no longer starts at rest on floor" in move(server, "a", z="3")["note"]
    start = server.post("reset")
    assert place(start, "a") == approx([0.2, 0, 3]) and body(start, "a")["wy"] == approx(10, rel=0.01)
    assert saved(server)["ball"]["a"]["position"] == ["20 cm", 0, 3]


def test_a_new_x_moves_a_ball_along_a_slope_to_that_x(trundle, view):
    slope = {"shape": "plane", "normal": [-1, 0, 2], "material": "felt"}
    server = view(trundle.write(PAIR | {"surface.floor": slope}))
    state = move(server, "a", x="4")
    assert place(state, "a") == approx([4, 0, 2 + 0.1 * math.sqrt(5) / 2], abs=1e-3)
    assert "note" not in state and saved(server)["ball"]["a"]["on"] == "floor"


def test_what_stands_on_a_body_moves_with_it_leaves_it_and_outlasts_it(trundle, view):
    server = view(trundle.write(STACK))
    x, y, height = place(move(server, "crate", x="5"), "top")
    assert (x, y, height) == approx((5, 0, 1.1), abs=0.01)
    assert place(move(server, "top", y="3"), "top") == approx([5, 3, height])
    server.post("undo")
    server.advance_to(0.01)
    server.post("remove", name="crate")
    assert place(server.post("reset"), "top") == approx([5, 0, height])


def test_a_body_can_be_edited_after_its_support_or_itself_has_left(trundle, view):
    scene = STACK | {
        "ball.gone": {"radius": 0.1, "material": "wood", "position": [5, 0, 1]},
        "outlet.out": {"region": {"min": [4, -1, 0], "max": [6, 1, 0.9]}},
    }
    server = view(trundle.write(scene))
    assert server.advance_to(0.3)["summary"]["spheres"] == 2
    move(server, "crate", y="5")
    assert place(server.post("edit", name="top", values={"mass": "2"}), "top")[1] == approx(0, abs=1e-6)
    assert server.post("edit", name="gone", values={"mass": "2"})["summary"]["spheres"] == 2
    assert server.post("inspect", name="gone")["given"] == {"mass": "2"}


def test_a_load_and_a_given_inertia_are_shown_and_the_inertia_can_be_blanked(trundle, view):
    load = {"mass": 1, "offset": [0, 0, 0.01]}
    tensor = [[0.2, 0.01, 0], [0.01, 0.3, 0], [0, 0, 0.4]]
    server = view(trundle.write({"ball.a": {"radius": 0.5, "mass": 2, "inertia": tensor, "load": load}}))
    shown = server.post("inspect", name="a")
    assert shown["given"]["inertia"] == "0.2, 0.01, 0; 0.01, 0.3, 0; 0, 0, 0.4"
    assert shown["holds"]["inertia"] == "0.2 kg m^2" and "in all it has 3 kg" in shown["remarks"][0]
    assert shown["others"] == ["radius = 0.5", "load = { mass = 1, offset = [0, 0, 0.01] }"]
    for typed, inertia in [("1, 2, 2.5", [1, 2, 2.5]), (shown["given"]["inertia"], tensor), (None, None)]:
        server.post("edit", name="a", values={"inertia": typed})
        assert saved(server)["ball"]["a"].get("inertia") == inertia


def test_a_materials_own_friction_leaves_its_pairs_tables_alone(view):
    server = view(ROOT / "examples/pool.toml")
    set_contact(server, "cue", friction="0.07")
    assert against(server, "cue", "friction") == {"resin": "0.06", "cloth": "0.2"}
    set_contact(server, "cue", "resin", friction="0.1")
    assert against(server, "black", "friction") == {"cue": "0.1", "cloth": "0.2"}
    set_contact(server, "black", "cue", friction=None)
    assert saved(server)["contact"]["cue"].keys() == {"cloth"}
    assert "not both" in set_contact(server, "cue", status=400, patch_radius="1 mm", surface_radius="1 m")


def test_each_material_of_a_bodys_parts_is_edited_for_that_body_alone(trundle, view):
    parts = [{"shape": "sphere", "radius": 0.1}, {"shape": "sphere", "radius": 0.1, "position": [0.2, 0, 0]}]
    parts[1]["material"] = "felt"
    scene = PAIR | {
        "material.tin": {"young": 1e7, "friction": 0.4},
        "ball.b": PAIR["ball.b"] | {"material": "tin"},
        "body.c": {"parts": parts, "material": "wood", "position": [0, 2, 1]},
        "body.d": {"parts": [parts[0] | {"material": "tin"}], "position": [0, 3, 1]},
    }
    server = view(trundle.write(scene))
    set_contact(server, "c", material=1, friction="0.1")
    set_contact(server, "b", friction="0.25")
    assert [against(server, "c", "friction", k)["felt"] for k in (0, 1)] == ["0.3", "0.1"]
    assert [against(server, name, "friction")["felt"] for name in "abd"] == ["0.3", "0.25", "0.4"]


def test_a_push_that_could_do_nothing_is_refused(trundle, view):
    scene = {
        "ball.post": {"radius": 0.1, "fixed": True},
        "ball.bead": {"radius": 0.1, "position": [1, 0, 0], "rail": {"axis": [0, 0, 1]}},
    }
    server = view(trundle.write(scene))
    assert "is fixed" in server.post("push", 400, name="post", force=["1", "0", "0"], duration="1")
    assert "on a rail" in server.post("push", 400, name="bead", torque=["1", "0", "0"], duration="1")


def test_an_edit_at_time_0_is_as_after_a_reset_and_keeps_the_push_that_waits(trundle, view):
    scene = {
        "world": {"gravity": [0, 0, 0]},
        "ball.a": {"radius": 0.1, "mass": 1},
        "ball.b": {"radius": 0.1, "position": [1, 0, 0]},
        "ball.c": {"radius": 0.1, "mass": 1, "position": [0, 2, 0]},
        "spring.s": {"between": ["a", "b"], "stiffness": 100},
    }
    server = view(trundle.write(scene))
    server.post("push", name="c", force=["1000", "0", "0"], duration="1 ms")
    move(server, "b", x="2")
    state = server.advance_to(0.05)
    assert [body(state, name)["vx"] for name in "ac"] == approx([0, 1], abs=1e-9)
    assert "reset the run first" in move(server, "b", x="3", status=400)


def test_a_removed_body_leaves_no_table_that_names_it(trundle, view):
    scene = PAIR | {
        "spring.s": {"between": ["a", "b"], "stiffness": 1},
        "force.own": {"on": "a", "force": [1, 0, 0]},
        "drag.both": {"on": ["a", "b"]},
        "walker.w": {"position": [3, 3], "goal": "b"},
    }
    server = view(trundle.write(scene))
    server.advance_to(0.01)
    assert server.post("remove", name="a")["note"] == "Removed a, with 1 spring and 1 force."
    left = saved(server)
    assert left["drag"]["both"]["on"] == ["b"] and not {"spring", "force"} & left.keys()
    assert "it is the goal of walker.w" in server.post("remove", 400, name="b")


@pytest.mark.parametrize(("example", "name"), [("cart", "deck"), ("net", "c3"), ("street", None)])
def test_after_an_undo_the_run_goes_on_as_if_nothing_had_been_removed(view, example, name):
    plain, changed = (view(ROOT / f"examples/{example}.toml") for _ in range(2))
    scene = saved_text(changed)
    for server in (plain, changed):
        before = server.advance_to(0.05)
    name = name or before["scene"]["bodies"][0]["name"]
    assert changed.post("remove", name=name)["last_edit"] == f"removing {name}"
    changed.advance_to(0.08)
    after = changed.post("undo")
    assert after["summary"]["time"] == before["summary"]["time"] and after["starts"] > before["starts"]
    assert after["scene"] == before["scene"] and saved_text(changed) == scene and "last_edit" not in after
    expected, got = (columns(server.advance_to(0.1)["tables"]["bodies"]) for server in (plain, changed))
    assert all((got[column] == expected[column]).all() for column in expected)


def test_undo_brings_back_the_grains_and_after_a_reset_stays_at_the_start(trundle, view):
    region = {"min": [0, 0, 0], "max": [0.1, 0.1, 0.1]}
    grains = {"material": "wood", "radius": 0.01, "count": 20, "region": region}
    server = view(trundle.write(SOFT | {"grains.g": grains}))
    sphere = {"shape": "sphere", "size": "0.1", "mass": "1", "position": ["0", "0", "1"]}
    before = unpack_grains(base64.b64decode(server.advance_to(0.02)["grains"]))[0]
    server.post("insert", **sphere)
    server.post("edit", name="sphere", values={"mass": "2"})
    server.advance_to(0.03)
    assert unpack_grains(base64.b64decode(server.post("undo")["grains"]))[0] == approx(before, abs=1e-6)
    server.post("reset")
    summary = server.post("undo")["summary"]
    assert (summary["time"], summary["spheres"]) == (0, 20)


def test_a_saved_scene_runs_from_another_folder_with_every_kind_of_file(trundle, view):
    files = {
        "rock.obj": TETRAHEDRON,
        "hill.csv": "0,0\n0,0\n",
        "beads.csv": "x,y,z,radius\n3,3,3,0.1\n",
        "sizes.csv": "Opening [mm],Passing\n100,0\n200,100\n",
        "own.trait": "namespace own;\nlet water = 998 kg/m3;\n",
    }
    folder = trundle.folder / "project"
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    (folder / "hill.png").write_bytes(png(np.zeros((2, 2)), 8))
    extent = {"x": [-9, 9], "y": [-9, 9]}
    region = {"min": [5, 5, 5], "max": [6, 6, 6]}
    scene = {
        "world": {"laws": ["own.trait"], "step": 1e-3},
        "material.foam": {"young": 1e4},
        "surface.grid": {"shape": "terrain", "grid": "hill.csv", "extent": extent},
        "surface.image": {
            "shape": "terrain",
            "image": "hill.png",
            "extent": extent,
            "height_range": [-2, -1],
        },
        "surface.rock": {"shape": "mesh", "file": "rock.obj", "position": [-5, 0, 0]},
        "body.rock": {
            "parts": [{"shape": "mesh", "file": "rock.obj"}],
            "position": [0, 0, 2],
            "material": "foam",
        },
        "grains.beads": {"file": "beads.csv", "material": "foam"},
        "grains.sand": {"radius": {"sieve": "sizes.csv"}, "count": 2, "region": region, "material": "foam"},
    }
    server = view(trundle.write(scene, "project/scene.toml"))
    server.post("edit", name="rock", values={"mass": "100"})
    notes = " ".join(server.post("advance", seconds=0)["file"]["notes"])
    assert "beads.csv and 5 more" in notes and "no duration" in notes
    assert saved(server)["world"]["duration"] == "10 s"
    assert trundle.run(saved_text(server), "--set=world.duration=0.01").summary["spheres"] == 4


@pytest.mark.parametrize("example", sorted(path.stem for path in (ROOT / "examples").glob("*.toml")))
def test_every_example_opens_and_its_first_body_can_be_inspected(view, example):
    server = view(ROOT / f"examples/{example}.toml")
    state = server.post("advance", seconds=0)
    assert state["summary"]["status"] == "live"
    for first in state["scene"]["bodies"][:1]:
        assert (server.post("inspect", name=first["name"]) is None) == first.get("walks", False)
