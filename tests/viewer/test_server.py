"""`trundle view`, asked as its page asks it."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from pytest import approx
from scenery import G

from .live import PAIR, against, body, saved, set_contact
from .reading import page_data, unpack_grains


def test_only_its_own_page_with_the_token_is_answered(view):
    server, other = view(), view()
    root = f"http://127.0.0.1:{server.port}/"
    token = server.address.removeprefix(root)
    assert server.request("")[0] == 200
    assert server.request("", headers={"Host": f"localhost:{server.port}"})[0] == 200
    assert server.request("reset", b"{}", {"Origin": root[:-1]})[0] == 200
    for route in ["", "scene.toml", token[:-2] + "/", other.address[-33:]]:
        assert server.request(route, address=root)[0] == 403
    assert server.request("", headers={"Host": f"elsewhere.invalid:{server.port}"})[0] == 403
    for origin in ["http://elsewhere.invalid", "null", f"http://127.0.0.1:{other.port}"]:
        assert server.request("reset", b"{}", {"Origin": origin})[0] == 403


def test_it_listens_on_loopback_alone_and_shares_no_port(trundle, view):
    server = view()
    listening = re.findall(rf"(\w+):{server.port:04X} \w+:0000 0A", Path("/proc/net/tcp").read_text())
    assert listening == ["0100007F"]
    assert "cannot listen" in trundle("view", "--port", server.port, status=2).stderr


def test_a_replay_has_every_frame_and_serves_no_file(run, view):
    region = {"min": [0, 0, 0], "max": [1, 1, 1]}
    scene = {"world": {"duration": 1e-3}, "grains.g": {"radius": 0.01, "count": 30, "region": region}}
    results = run(scene, frames=4)
    server = view(results.folder)
    assert len(page_data(server.request("")[1].decode())["frames"]) == 4
    assert unpack_grains(server.request("frames/3")[1])[0] == approx(results.final.position, abs=1e-6)
    for route in ["frames/4", "frames/-1", "summary.json", "frames/../summary.json", "../scene.toml"]:
        assert server.request(route)[0] == 404
    (results.folder / "frames/spheres_00001.vtp").write_bytes(b"cut")
    assert b"spheres_00001.vtp: is not a whole frame" in server.request("frames/1")[1]
    (results.folder / "frames/spheres_00001.vtp").unlink()
    assert len(page_data(server.request("")[1].decode())["frames"]) == 3


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("scene.json", '{"format": 2}', "scene.json: is not one of Trundle's results in format 1"),
        ("scene.json", '{"format": 1}', "scene.json: is damaged"),
        ("scene.json", "[" * 100_000, "nested too deeply"),
        ("totals.csv", "t,kinetic\n0,1\n1,much\n", "totals.csv:3: 'much' is not a number"),
        ("bodies.csv", "", "bodies.csv: has no header"),
    ],
    ids=["newer", "damaged", "deep", "text", "empty"],
)
def test_a_damaged_folder_is_refused(trundle, file, text, words):
    folder = trundle.run("[world]\nduration = 0\n").folder
    (folder / file).write_text(text)
    assert words in trundle("view", folder, status=2).stderr


def test_what_is_neither_results_nor_a_scene_is_refused(trundle):
    assert "holds no results" in trundle("view", ".", status=2).stderr
    assert "scene.toml:2" in trundle("view", trundle.write("[world]\nduratoin = 1"), status=2).stderr


def test_a_push_gives_its_impulse(trundle, view):
    server = view(trundle.write({"world": {"gravity": [0, 0, 0]}, "ball.a": {"radius": 0.5, "mass": 2}}))
    server.advance_to(0.1)
    server.post("push", name="a", force=["3 kN", "0", "0"], torque=["0", "0", "100"], duration="2.5 ms")
    after = body(server.advance_to(0.2), "a")
    assert (after["vx"], after["wz"]) == approx((3000 * 0.0025 / 2, 100 * 0.0025 / 0.2), rel=1e-9)
    assert "force" not in saved(server)


def test_an_edit_changes_one_body_and_keeps_the_motion(trundle, view):
    server = view(trundle.write({**PAIR, "ball.a": {**PAIR["ball.a"], "velocity": [2, 0, 0]}}))
    before = server.advance_to(0.02)
    after = set_contact(server, "a", "felt", friction="0.6", rolling_friction="0")
    assert after["summary"]["time"] == before["summary"]["time"]
    assert body(after, "a")["vx"] == approx(body(before, "a")["vx"], rel=1e-12)
    assert body(server.advance_to(0.04), "a")["vx"] == approx(2 - (0.3 + 0.6) * G * 0.02, rel=2e-3)
    assert [against(server, name, "friction")["felt"] for name in "ab"] == ["0.6", "0.3"]
    assert saved(server)["contact"]["a"]["felt"] == {"friction": 0.6, "rolling_friction": 0}


def test_a_bad_request_is_refused_and_changes_nothing(trundle, view):
    path = trundle.write(PAIR)
    server = view(path)
    server.advance_to(0.01)
    scene, text = saved(server), (trundle.folder / path).read_text()
    box = {"shape": "box", "size": "0.2", "mass": "1", "position": ["0", "0", "0.1"]}
    for route, request, words in [
        ("edit", {"name": "a", "values": {"mass": "3 m"}}, "ball.a.mass"),
        ("edit", {"name": "a", "values": {"mass": "nan"}}, "ball.a.mass"),
        ("edit", {"name": "a", "materials": [{"values": {"friction": "-1"}}]}, "friction"),
        ("edit", {"name": "a", "materials": [{"values": {"young": "1"}}]}, "cannot be edited"),
        ("edit", {"name": "a", "materials": [{"material": 1, "values": {}}]}, "no such material"),
        ("edit", {"name": "a", "materials": [{"against": "tin", "values": {"friction": "1"}}]}, "'tin'"),
        ("edit", {"name": "a", "values": {"position": ["1 kg", None, None]}}, "ball.a.position"),
        ("edit", {"name": "a", "values": {"position": ["1"]}}, "not understood"),
        ("undo", {}, "no edit to undo"),
        ("edit", {"name": "a", "values": {"position": ["0", "1", "0"]}}, "overlap"),
        ("edit", {"name": "a", "values": {"file": "other.csv"}}, "cannot be edited"),
        ("edit", {"name": "c", "values": {}}, "no [ball] or [body]"),
        ("edit", {"name": 1}, "not understood"),
        ("insert", box, "overlap"),
        ("insert", {**box, "size": "0"}, "size"),
        ("push", {"name": "a", "torque": ["0", "0", "1 N"], "duration": "1"}, "torque"),
        ("push", {"name": "a", "force": ["0", "0", "1"], "duration": "0"}, "duration"),
        ("advance", {"seconds": -1}, "only be advanced"),
    ]:
        assert words in server.post(route, status=400, **request)
    assert server.request("advance", b"[" * 1000)[0] == 400
    assert saved(server) == scene and (trundle.folder / path).read_text() == text
    assert body(server.advance_to(0.02), "a")["x"] == approx(0, abs=1e-12)


def test_a_place_that_is_free_only_at_the_start_is_refused(trundle, view):
    scene = {"world": {"gravity": [0, 0, 0]}, "ball.a": {"radius": 0.5, "velocity": [10, 0, 0]}}
    server = view(trundle.write(scene))
    server.advance_to(0.3)
    assert "overlap" in server.post(
        "insert", 400, shape="sphere", size="1", mass="1", position=["3", "0", "0"]
    )
    state = server.advance_to(0.4)
    assert state["summary"]["spheres"] == 1 and body(state, "a")["x"] == approx(4, rel=1e-3)


def test_a_run_that_blows_up_says_so_and_can_be_reset(trundle, view):
    server = view(trundle.write(PAIR))
    server.post("push", name="a", force=["0", "0", "-1e12"], duration="1")
    assert "'a'" in server.post("advance", seconds=1)["summary"]["error"]
    assert server.post("reset")["summary"]["status"] == "live"
    assert server.post("remove", name="a")["summary"]["spheres"] == 1


def test_contacts_between_boxes_stand_at_their_corners(view):
    server = view()
    server.post("insert", shape="box", size="1", mass="1", position=["0", "0", "0.5"], on="ground")
    server.post("insert", shape="box", size="0.5", mass="1", position=["0", "0", "1.25"])
    server.advance_to(0.1)
    contacts = np.array(server.post("advance", seconds=0, contacts=True)["contacts"])
    between = contacts[contacts[:, 2] > 0.5]
    assert np.abs(between[:, :3]) == approx(np.tile([0.25, 0.25, 1], (4, 1)), abs=1e-3)
    assert np.abs(between[:, 5]).sum() == approx(G, rel=0.01)


def test_two_balls_touch_between_their_centres(trundle, view):
    balls = {"ball.a": {"radius": 0.1, "fixed": True}, "ball.b": {"radius": 0.3, "position": [0, 0, 0.3999]}}
    (contact,) = view(trundle.write(balls)).post("advance", seconds=0, contacts=True)["contacts"]
    assert contact[:3] == approx([0, 0, 0.1], abs=1e-4)


def test_a_ball_is_put_among_grains_of_two_materials_without_changing_their_run(trundle, view):
    region = {"min": [0, 0, 0], "max": [0.1, 0.1, 0.1]}
    scene = {"world": {"step": 5e-5}, "surface.floor": {"shape": "plane"}}
    for name, young in [("soft", 1e6), ("hard", 3e6)]:
        scene[f"material.{name}"] = {"young": young}
        scene[f"grains.{name}"] = {"material": name, "radius": 0.01, "count": 20, "region": region}
    plain, changed = view(trundle.write(scene)), view(trundle.write(scene))
    changed.post("insert", shape="sphere", size="1", mass="1000", position=["0", "0", "9"])
    ends = [unpack_grains(base64.b64decode(each.advance_to(0.12)["grains"]))[0] for each in (plain, changed)]
    assert ends[1] == approx(ends[0], abs=1e-5)


def test_a_gazebo_sphere_gets_torsional_friction(trundle, view):
    world = re.search(r"```xml\n(.*?)```", (ROOT / "docs/gazebo.md").read_text(), re.DOTALL)[1]
    server = view(trundle.write(world.replace("0.01</patch", "0</patch"), "spin.world"))
    assert body(server.advance_to(0.1), "ball")["wz"] == approx(10)
    set_contact(server, "ball", "ground_plane", twisting_friction="1", patch_radius="1 cm")
    slowing = 3 * np.pi / 16 * 0.01 * 9.8 / 0.004
    assert body(server.advance_to(0.3), "ball")["wz"] == approx(10 - 0.2 * slowing, rel=1e-3)
