"""Capsules, cones, ellipsoids, bodies of several parts, and meshes that move."""

import base64
import json
import math
from itertools import pairwise
from urllib.parse import unquote

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import FLOOR, G, ball, grains, material, world, write_stl

LYING = {"axis": [1, 0, 0], "angle": "90 deg"}
WOOD = material(young=1e10, density=600, restitution=0.3)
CUP_MASS = 600 * (0.1**3 - 0.08**2 * 0.09)


def body(name="a", **keys):
    return {f"body.{name}": {"material": "m", **keys}}


def lathe(outline, sides=4):
    """Turns (half width, z) about z. With four sides it is square."""
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    round_ = np.column_stack([np.cos(angles), np.sin(angles)]) / np.cos(np.pi / sides)
    rings = [[[*(half * xy), z] for xy in round_] for half, z in outline]
    quads = [[a[i - 1], a[i], b[i], b[i - 1]] for a, b in pairwise(rings) for i in range(sides)]
    return [[quad[0], quad[i], quad[i + 1]] for quad in quads for i in (1, 2)]


CUBE = lathe([(0, 0), (0.05, 0), (0.05, 0.1), (0, 0.1)])
CUP = lathe([(0, 0), (0.05, 0), (0.05, 0.1), (0.04, 0.1), (0.04, 0.01), (0, 0.01)])
SHEET = lathe([(0, 0), (1, 0)])
TRAY = lathe([(0, 0), (0.05, 0), (0.06, 0.05)])


@pytest.fixture(autouse=True)
def meshes(tmp_path):
    for name, triangles in {"cube": CUBE, "cup": CUP, "sheet": SHEET, "tray": TRAY}.items():
        write_stl(tmp_path / f"{name}.stl", triangles)


def mesh(name, **keys):
    return {"shape": "mesh", "file": f"{name}.stl", **keys}


def is_still(rows):
    return not rows.velocity[-1].any() and not rows.spin[-1].any()


def period_of(rows, key):
    t, value = rows["t"], rows[key]
    k = np.flatnonzero((value[:-1] < 0) & (value[1:] >= 0))
    return np.diff(t[k] - value[k] * (t[k + 1] - t[k]) / (value[k + 1] - value[k])).mean()


GROUNDS = {
    "plane": {"shape": "plane"},
    "box": {"shape": "box", "size": [2, 0.15, 0.2], "position": [0, 0, -0.1]},
    "mesh": mesh("sheet"),
    "terrain": {"shape": "terrain", "height": "0 m", "extent": {"x": [-1, 1], "y": [-1, 1]}},
}


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_capsule_rolls_down_with_its_own_inertia(run, ground):
    scene = world(0.5, gravity=[G * math.sin(0.2), 0, -G * math.cos(0.2)]) | WOOD
    scene |= body(shape="capsule", radius=0.05, length=0.2, rotation=LYING, on="floor")
    rows = run(scene | {"surface.floor": GROUNDS[ground]}).body("a")
    ratio = (0.5 * 0.2 + 0.4 * 0.2 / 3) / (0.2 + 0.2 / 3)
    assert rows["vx"][-1] == approx(0.5 * G * math.sin(0.2) / (1 + ratio), rel=1e-3)


@pytest.mark.parametrize("ground", GROUNDS)
def test_an_ellipsoid_rocks_at_its_period(run, ground):
    a, c = 0.1, 0.04
    scene = world(2) | WOOD | {"output": {"every": 0.002}, "surface.floor": GROUNDS[ground]}
    scene |= body(shape="ellipsoid", radii=[a, 0.06, c], on="floor", spin=[0, 0.05, 0], rolling=True)
    expected = 2 * math.pi * math.sqrt(((a * a + c * c) / 5 + c * c) / (G * (a * a / c - c)))
    assert period_of(run(scene).body("a"), "wy") == approx(expected, rel=2e-3)


def test_a_cone_on_its_side_rolls_round_its_tip(run):
    angle = math.atan2(0.03, 0.1)
    lying = {"axis": [0, 1, 0], "angle": math.pi / 2 + angle}
    cone = body(
        shape="cone", radius=0.03, length=0.1, rotation=lying, on="floor", spin=[3, 0, 0], rolling=True
    )
    rows = run(world(1) | WOOD | FLOOR | cone).body("a")
    tip = [0.05 * math.cos(angle), 0]
    assert np.hypot(*(rows["x", "y"] - tip).T) == approx(tip[0], rel=2e-3)
    assert rows["z"] == approx(0.05 * math.sin(angle), abs=2e-5)
    assert np.ptp(rows["y"]) > 0.03


def test_the_rattleback_turns_back_when_spun_one_way(run):
    example = ROOT / "examples/rattleback.toml"
    assert run(example).body("stone")["wz"][-1] > 2
    assert run(example, "--set", "body.stone.spin=[0.2, 0.2, 3]").body("stone")["wz"].min() > 2


SOLIDS = {
    "capsule": ({"shape": "capsule", "radius": 0.02, "length": 0.05, "rotation": LYING}, 0.02),
    "cone": ({"shape": "cone", "radius": 0.03, "length": 0.04}, 0.02),
    "ellipsoid": ({"shape": "ellipsoid", "radii": [0.03, 0.03, 0.015]}, 0.015),
    "cylinder": ({"shape": "cylinder", "radius": 0.03, "length": 0.04}, 0.02),
    "box": ({"shape": "box", "size": [0.04] * 3}, 0.02),
    "mesh": (mesh("cup", scale=0.4), 0),
}


@pytest.mark.parametrize("name", SOLIDS)
def test_each_shape_comes_to_rest_in_a_free_cup(run, name):
    shape, height = SOLIDS[name]
    scene = world(2) | material(young=1e10, density=600, restitution=0.3, rolling_friction=0.01) | FLOOR
    scene |= body("cup", **mesh("cup", scale=[1.5, 1.5, 1]), on="floor")
    rows = run(scene | body(**shape, position=[0.003, 0.002, 0.06], spin=[0.5, 0.3, 1])).body("a")
    assert rows["z"][-1] == approx(0.01 + height, abs=5e-5)
    assert is_still(rows)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(
    "shape", [mesh("cup"), mesh("tray", mass=0.2, inertia=3e-4, centre_of_mass=[0, 0, 0.01])]
)
def test_a_mesh_slides_to_a_stop_as_friction_says(run, shape, ground):
    scene = world(0.6) | material(young=1e10, friction=0.3) | {"surface.floor": GROUNDS[ground]}
    rows = run(scene | body(**shape, position=[-0.1, 0.01, 0.1], on="floor", velocity=[1, 0, 0])).body("a")
    assert rows["x"][-1] + 0.1 == approx(1 / (2 * 0.3 * G), rel=2e-3)
    assert is_still(rows)


def test_equal_meshes_stack_and_load_the_floor(run):
    stack = (
        body("c", **mesh("cup"), on="b") | body("b", **mesh("cube"), on="a") | body(**mesh("cup"), on="floor")
    )
    results = run(world(0.5) | WOOD | FLOOR | stack | ball("marble", radius=0.01, mass=0.01, on="c"))
    assert results.body("marble")["z"][[0, -1]] == approx(0.22, abs=5e-5)
    assert results.surface("floor")["fz"][-1] == approx(-(2 * CUP_MASS + 0.6 + 0.01) * G, rel=1e-4)
    assert is_still(results.body("c"))


def test_a_free_cup_holds_grains_and_carries_them(run):
    scene = world(0.5) | material(young=5e6, restitution=0.2, rolling_friction=0.2) | FLOOR
    scene |= body(**mesh("cup"), on="floor") | grains(20, (-0.035, -0.035, 0.012), (0.035, 0.035, 0.03))
    results = run(scene)
    assert results.final["z"].min() == approx(0.015, abs=3e-4)
    assert np.abs(results.final["x", "y"]).max() < 0.0351


@pytest.mark.parametrize(
    ("shape", "top"),
    [
        ({"shape": "capsule", "radius": 0.1, "length": 0.2}, 0.2),
        ({"shape": "cone", "radius": 0.1, "length": 0.3, "rotation": [0, 1, 0, 0]}, 0.15),
        ({"shape": "ellipsoid", "radii": [0.3, 0.2, 0.1]}, 0.1),
    ],
)
def test_a_grain_lands_on_a_surface_of_each_shape(trundle, shape, top):
    (trundle.folder / "one.csv").write_text(f"x,y,z,radius\n0,0,{top + 0.011},0.01\n")
    scene = world(0.2) | material(restitution=0.2) | {"grains.g": {"file": "one.csv", "material": "m"}}
    assert trundle.run(scene | {"surface.s": shape}).final["z"] == approx(top + 0.01, abs=2e-5)


def legs(materials=("m", "m")):
    return [
        {"shape": "cylinder", "radius": 0.02, "length": 0.1, "position": [x, y, 0.05], "material": own}
        for x, own in zip((-0.4, 0.4), materials, strict=True)
        for y in (-0.3, 0.3)
    ]


TOP = {"shape": "box", "size": [1, 0.7, 0.04], "position": [0, 0, 0.12]}


def test_a_table_has_the_mass_of_its_parts_and_room_under_it(run):
    scene = world(1) | WOOD | FLOOR | {"material.steel": {"young": 2e11, "density": 7800}}
    scene |= body(parts=[TOP, *legs(["steel"] * 2)], on="floor") | ball("on", mass=0.1, on="a")
    results = run(
        scene | ball("under", mass=0.1, position=[-0.6, 0, 0], velocity=[1.2, 0, 0], on="floor", rolling=True)
    )
    mass = 600 * 0.7 * 0.04 + 7800 * 4 * math.pi * 0.02**2 * 0.1 + 0.2
    assert results.surface("floor")["fz"][-1] == approx(-mass * G, rel=1e-5)
    assert results.body("on")["z"][-1] == approx(0.16, abs=5e-5)
    assert results.body("under")["x"][-1] == approx(0.6, abs=1e-3)


@pytest.mark.parametrize(("young", "solver"), [(1e10, "rigid"), (1e8, "steps")])
def test_each_part_rubs_with_its_own_material(run, young, solver):
    scene = world(0.2, solver=solver) | material(young=young, friction=0.4) | FLOOR
    scene |= {"material.ice": {"young": young, "friction": 0}}
    skids = [
        {"shape": "box", "size": [0.002, 0.6, 0.02], "position": [x, 0, 0], "material": own}
        for x, own in [(-0.4, "m"), (0.4, "ice")]
    ]
    sledge = body(parts=skids, centre_of_mass=[0, 0, -0.01], on="floor", velocity=[1, 0, 0])
    assert run(scene | sledge).body("a")["vx"][-1] == approx(1 - 0.2 * 0.2 * G, rel=5e-3)


def test_a_soft_body_is_seated_as_deep_as_its_hard_feet_sink(run):
    scene = world(0.02, solver="steps") | material(young=1e6) | FLOOR | {"material.hard": {"young": 1e8}}
    rows = run(scene | body(parts=[TOP, *legs(["hard"] * 2)], on="floor")).body("a")
    assert np.ptp(rows["z"]) < -1e-3 * rows["z"][0]


def test_a_spinning_table_is_braked_at_its_legs(run):
    table = body(parts=[TOP, *legs()], mass=2, inertia=0.5, on="floor", spin=[0, 0, 5])
    rows = run(world(0.3) | material(young=1e10, friction=0.4) | FLOOR | table).body("a")
    assert rows["wz"][-1] == approx(5 - 0.3 * 0.4 * 2 * G * 0.5 / 0.5, rel=2e-3)


def test_flush_parts_and_tiles_have_no_seams(run):
    planks = [{"shape": "box", "size": [0.1, 0.1, 0.02], "position": [x, 0, 0.01]} for x in (-0.05, 0.05)]
    tiles = {
        f"surface.t{k}": {"shape": "box", "size": [0.3, 1, 0.1], "position": [0.3 * k, 0, -0.05]}
        for k in range(3)
    }
    scene = world(1) | material(young=1e9, friction=0.2) | tiles
    scene |= body(parts=planks, on="t0", velocity=[1.4, 0, 0])
    results = run(scene | body("b", **mesh("cube"), position=[0, 0.3, 0.1], on="t0", velocity=[1.4, 0, 0]))
    for name in "ab":
        assert results.body(name)["x"][-1] == approx(1.4**2 / (2 * 0.2 * G), rel=2e-3)


@pytest.mark.parametrize("shape", [mesh("cup"), {"shape": "box", "size": [0.1] * 3}])
def test_a_periodic_floor_has_no_seam(run, shape):
    scene = world(1, periodic={"x": [-0.3, 0.3]}) | material(young=1e10, friction=0.1)
    scene |= {"surface.s": mesh("sheet", scale=0.3)} | body(**shape, on="s", velocity=[1.5, 0, 0])
    rows = run(scene).body("a")
    assert np.ptp(rows["z"]) < 1e-6
    assert rows["vx"][-1] == approx(1.5 - 0.1 * G, rel=1e-3)


def test_a_tiny_part_does_not_shorten_the_step(run):
    speck = {"shape": "sphere", "radius": 1e-5, "position": [0, 0, 0.14]}
    steps = [
        run(world(0.1) | WOOD | FLOOR | body(parts=parts)).summary["steps"] for parts in ([TOP], [TOP, speck])
    ]
    assert steps[0] == steps[1]


def test_a_body_of_no_parts_touches_nothing_and_turns(run):
    ghost = body(parts=[], mass=1, inertia=[1, 2, 2.5], spin=[0, 0, 2], position=[0, 0, 0.1])
    rows = run(world(1) | WOOD | FLOOR | ghost).body("a")
    assert rows["z"][-1] == approx(0.1 - G / 2)
    assert rows["qz"][-1] == approx(math.sin(1), abs=1e-4)


def collada(triangles):
    """In centimetres, with y up, under a node that lifts it by 10 cm; and a second copy beside it."""
    numbers, count = 100 * np.ravel(triangles), len(triangles)
    nodes = "".join(
        f'<node id="{name}-id" name="{name}"><translate>{x} 0 10</translate>'
        '<instance_geometry url="#g"/></node>'
        for name, x in [("left", 0), ("right", 20)]
    )
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="{9 * count}">{" ".join(f"{x:.6f}" for x in numbers)}</float_array>
<technique_common><accessor source="#a" count="{3 * count}" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="{count}">
<input semantic="VERTEX" source="#v" offset="0"/><p>{" ".join(map(str, range(3 * count)))}</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">{nodes}</visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def gltf(triangles):
    data = np.array(triangles, dtype="<f4").tobytes()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "translation": [0, 0, 0.1]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(data) // 12, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
        }
    )


def lifted_corners(triangles, start=""):
    return "".join(f"{start}{x:.9f} {y:.9f} {z + 0.1:.9f}\n" for x, y, z in np.reshape(triangles, (-1, 3)))


def ply(triangles):
    count = len(triangles)
    head = f"ply\nformat ascii 1.0\nelement vertex {3 * count}\n" + "".join(
        f"property float {x}\n" for x in "xyz"
    )
    head += f"element face {count}\nproperty list uchar int vertex_indices\nend_header\n"
    return (
        head + lifted_corners(triangles) + "".join(f"3 {k} {k + 1} {k + 2}\n" for k in range(0, 3 * count, 3))
    )


def obj(triangles):
    faces = "".join(f"f {k + 1} {k + 2} {k + 3}\n" for k in range(0, 3 * len(triangles), 3))
    return lifted_corners(triangles, "v ") + f"o left\n{faces}o right\nv 9 9 9\nf 1 2 -1\n"


WRITERS = {"dae": collada, "gltf": gltf, "ply": ply, "obj": obj}


@pytest.mark.parametrize("ending", WRITERS)
def test_each_format_gives_the_same_cup_at_any_scale(trundle, ending):
    (trundle.folder / f"cup.{ending}").write_text(WRITERS[ending](CUP))
    submesh = "left" if ending in ("dae", "obj") else None
    cup = body(shape="mesh", file=f"cup.{ending}", submesh=submesh, scale=[-2, 1, 0.5], on="floor")
    results = trundle.run(world(0.05) | WOOD | FLOOR | cup)
    assert results.body("a")["z"][-1] == approx(-0.05, abs=2e-5)
    assert results.surface("floor")["fz"][-1] == approx(-CUP_MASS * G, rel=1e-5)


@pytest.mark.parametrize("ending", ["dae", "gltf", "ply"])
def test_a_file_saved_on_windows_reads_the_same(trundle, ending):
    text = WRITERS[ending](CUP).replace("\n", "\r\n")
    (trundle.folder / f"CUP.{ending.upper()}").write_bytes(text.encode("utf-16"))
    assert "closed mesh" in trundle.check(world(1) | WOOD | body(shape="mesh", file=f"CUP.{ending.upper()}"))


def write_gltf_with_buffer(folder, encoding="utf-8", uri="cup.bin"):
    model = json.loads(gltf(CUP))
    model["buffers"][0]["uri"] = uri
    folder.mkdir(exist_ok=True)
    (folder / "cup.gltf").write_text(json.dumps(model), encoding=encoding)
    buffer = folder / unquote(uri)
    buffer.write_bytes(np.array(CUP, dtype="<f4").tobytes())
    return buffer


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("uri", ["cup.bin", "my cup.bin", "W%C3%BCrfel%201.bin", "100%.bin"])
@pytest.mark.parametrize("file", ["cup.gltf", "my%20parts/cup.gltf"])
def test_a_gltf_file_finds_its_buffer_beside_it(trundle, encoding, uri, file):
    write_gltf_with_buffer((trundle.folder / file).parent, encoding, uri)
    assert "closed mesh" in trundle.check(world(1) | WOOD | body(shape="mesh", file=file))


def test_a_gltf_file_without_its_buffer_is_refused(trundle, refused):
    write_gltf_with_buffer(trundle.folder).unlink()
    refused(world(1) | WOOD | body(shape="mesh", file="cup.gltf"), "cup.gltf", "cup.bin")


def test_a_run_is_not_resumed_with_another_gltf_buffer(trundle):
    buffer = write_gltf_with_buffer(trundle.folder)
    scene = trundle.write(world(0.01) | WOOD | FLOOR | body(shape="mesh", file="cup.gltf", on="floor"))
    trundle("run", scene, "-o", "out")
    trundle("run", scene, "-o", "out", "--resume", "--set", "world.duration=0.02")
    buffer.write_bytes((2 * np.array(CUP, dtype="<f4")).tobytes())
    done = trundle("run", scene, "-o", "out", "--resume", "--set", "world.duration=0.03", status=2)
    assert "the checksum of cup.bin" in done.stderr


def test_polygons_are_cut_into_triangles(trundle):
    text = ply(SHEET[:2]).replace("face 2", "face 1").split("end_header")[0] + "end_header\n"
    (trundle.folder / "l.ply").write_text(text + "0 0 0\n2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n6 2 3 4 5 0 1\n")
    scene = world(0.2) | WOOD | {"surface.s": {"shape": "mesh", "file": "l.ply"}}
    results = trundle.run(scene | ball(position=[0.5, 1.5, 0.03]) | ball("notch", position=[1.2, 1.2, 0.03]))
    assert results.body("notch")["z"][-1] < 0 < results.body("a")["z"][-1]


@pytest.mark.parametrize("ending", ["dae", "gltf", "ply"])
def test_a_file_that_is_cut_off_is_refused(trundle, refused, ending):
    text = WRITERS[ending](CUP)
    for share in (0, 0.02, 0.5, 0.999):
        (trundle.folder / f"cut.{ending}").write_text(text[: int(share * len(text))])
        refused(world(1) | {"surface.s": {"shape": "mesh", "file": f"cut.{ending}"}}, f"cut.{ending}")


BRICK = {"shape": "box", "size": [0.1] * 3}


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (body(**mesh("tray")), ["body.a.file", "open", "'mass' and an 'inertia'"]),
        (body(**mesh("cup", scale=[1, 0, 1])), ["body.a.scale", "cannot be 0"]),
        (body(**mesh("cup", submesh="lid")), ["cup.stl", "submeshes"]),
        (body(shape="mesh", file="two.dae", submesh="lift"), ["two.dae", "'left'"]),
        (body(shape="mesh", file="two.dae", unit="cm"), ["body.a.unit", "a unit of its own"]),
        (body(parts=[], mass=1), ["body.a.parts", "'inertia'"]),
        (body(parts=[BRICK], **BRICK), ["body.a.shape", "'parts'"]),
        (body(parts=[{"shape": "plane"}]), ["body.a.parts", "unknown shape"]),
        (body(shape="ellipsoid", radius=1), ["body.a.radius", "not of an ellipsoid"]),
        (body(**BRICK, on="b") | body("b", **BRICK, on="a"), [".on", "stand on itself"]),
        (body(**BRICK, on="b", position=[1, 0, 0]) | body("b", **BRICK), ["body.a.on", "over that"]),
    ],
)
def test_a_wrong_shape_is_refused(trundle, refused, tables, words):
    (trundle.folder / "two.dae").write_text(collada(CUBE))
    refused(world(1) | WOOD | tables, *words)


def test_check_describes_the_shapes(trundle):
    text = trundle.check(
        world(1) | WOOD | body(**mesh("cup")) | body("b", parts=[TOP, *legs()], position=[2, 0, 0])
    )
    assert "closed mesh of 32 triangles" in text
    assert "body of 5 parts" in text
