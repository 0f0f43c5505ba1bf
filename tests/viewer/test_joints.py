"""Joints in the report and in a live run."""

import json
import tomllib

from playwright.sync_api import expect
from pytest import approx

from .live import saved_text
from .reading import card, coloured_pixels, columns, labelled, page_data, press, quantity, settle

CRANE = {
    "world": {"duration": 0.1, "gravity": [0, 0, -10]},
    "ball.lift": {"radius": 0.1, "mass": 2},
    "ball.arm": {"radius": 0.1, "mass": 1, "position": [0.5, 0, 0]},
    "joint.hoist": {"type": "slider", "between": ["world", "lift"], "axis": [0, 0, 1], "motor": {"speed": 0}},
    "joint.slew": {
        "type": "hinge",
        "between": ["lift", "arm"],
        "anchor": [0.25, 0, 0],
        "axis": [0, 0, 1],
        "motor": {"speed": 1},
    },
    "spring.stay": {"between": ["world", "arm"], "anchors": [[0.25, 0, 0.5], [0.5, 0, 0.1]], "stiffness": 0},
}


def joint(state, name):
    rows = columns(state["tables"]["joints"])
    return {column: values[rows["name"] == name].item() for column, values in rows.items()}


def test_the_report_has_the_joints_and_opens_without_them(run, view):
    folder = run(CRANE).folder
    data = page_data((folder / "report.html").read_text())
    assert data["scene"]["joints"][1]["sides"][1] == {
        "body": "arm",
        "anchor": [-0.25, 0, 0],
        "axis": [0, 0, 1],
    }
    assert data["scene"]["springs"][0]["anchors"] == [[0.25, 0, 0.5], [0, 0, 0.1]]
    rows = columns(data["tables"]["joints"])
    assert rows["position"][rows["name"] == "slew"][-1] == approx(0.1, abs=1e-3)

    (folder / "joints.csv").unlink()
    del data["scene"]["joints"]
    (folder / "scene.json").write_text(json.dumps(data["scene"]))
    assert "joints" not in page_data(view(folder).request("")[1].decode())["tables"]


def test_a_jointed_scene_is_driven_and_edited_live(trundle, view):
    server = view(trundle.write(CRANE))
    assert server.post("drive", name="hoist", target="50 cm/s")["targets"] == {"hoist": 0.5, "slew": 1}
    assert server.post("edit", name="lift", values={"mass": "2 kg"})["targets"]["hoist"] == 0.5
    assert "target" in server.post("drive", 400, name="slew", target="1 m/s")
    assert joint(server.advance_to(0.1), "hoist")["speed"] == approx(0.5)
    assert "reset the run first" in server.post("edit", 400, name="arm", values={"position": ["1", "0", "0"]})
    server.post("edit", name="arm", values={"mass": "3"})
    assert joint(server.advance_to(0.2), "hoist")["effort"] == approx(50)

    assert server.post("reset")["targets"]["hoist"] == 0
    scene = server.post("edit", name="arm", values={"position": ["1", "0", "0"]})["scene"]
    assert scene["joints"][1]["sides"][1]["anchor"] == [-0.75, 0, 0]
    server.advance_to(0.1)
    scene = server.post("remove", name="arm")["scene"]
    assert [each["name"] for each in scene["joints"]] == ["hoist"] and scene["springs"] == []
    assert "no joint 'slew'" in server.post("drive", 400, name="slew", target="1")
    assert joint(server.advance_to(0.2), "hoist")["effort"] == approx(20)
    saved = saved_text(server)
    assert list(tomllib.loads(saved)["joint"]) == ["hoist"] and "hoist" in trundle.check(saved)


def test_the_page_draws_joints_and_a_slider_drives_a_motor(trundle, view, page):
    page.goto(view(trundle.write(CRANE)).address)
    drawn = len(coloured_pixels(page))
    press(page, "Joints")
    assert len(coloured_pixels(page)) < drawn

    labelled(page, "Drive hoist").fill("0.5")
    expect(labelled(page, "Target of hoist")).to_have_value("0.5 m/s")
    press(page, "Step")
    expect(labelled(page, "Time shown")).to_contain_text("10")
    page.get_by_role("tab", name="Plots").click()
    plot = card(page, "Joint")
    for name, speed, unit in [("hoist", 0.5, "m/s"), ("slew", 1, "rad/s")]:
        labelled(plot, "Of").select_option(name)
        labelled(plot, "Quantity").select_option("Speed")
        settle(page)
        assert quantity(labelled(plot, "speed"), unit) == approx(speed)
