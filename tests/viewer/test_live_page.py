"""The Edit tab of a live run, with the mouse and the keys."""

import subprocess
import tomllib

from conftest import ROOT
from playwright.sync_api import expect
from pytest import approx

from .live import PAIR, against, body, saved, step, submit, wait_for_forms
from .reading import card, labelled, press

FLOATING = {"world": {"gravity": [0, 0, 0]}, "ball.a": {"radius": 0.5, "mass": 10}}

# The texts that do not fit their boxes, or that the side panel cuts off.
CLIPPED = """(panel) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const isClipped = (element) => {
    const { font, paddingLeft } = getComputedStyle(element);
    pen.font = font;
    const text = element.value || element.placeholder || element.textContent;
    const room = element.clientWidth - 2 * parseFloat(paddingLeft);
    return pen.measureText(text).width > room + 1 || element.getBoundingClientRect().right > innerWidth;
  };
  const shown = [...panel.querySelectorAll("input, button")].filter((element) => element.checkVisibility());
  return shown.filter(isClipped).map((element) => element.ariaLabel ?? element.textContent);
}"""


def open_live(page, server):
    page.goto(server.address)
    wait_for_forms(page)
    return server


def now(server, name):
    return body(server.post("advance", seconds=0), name)


def download_scene(page):
    with page.expect_download() as download:
        press(page, "Save scene")
    return tomllib.loads(download.value.path().read_text())


def test_an_inserted_sphere_starts_at_the_height_typed(view, page):
    server = open_live(page, view())
    submit(page, "Insert", "Sphere")
    step(page)
    submit(page, "Properties", "Apply", Start_z="3")
    press(page, "Reset")
    expect(labelled(page, "Time shown")).to_have_text("0.000 s")
    assert now(server, "sphere")["z"] == 3


def test_space_plays_whatever_button_has_the_focus_and_enter_applies_what_is_typed(trundle, view, page):
    server = open_live(page, view(trundle.write(FLOATING)))
    labelled(page, "For").press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Type a force or a torque first.")
    labelled(page, "Torque z").fill("1000")
    labelled(page, "For").fill("2 ms")
    labelled(page, "For").press("Enter")
    expect(card(page, "Push")).to_contain_text("On play, a gets a torque of 1000 N m about z for 2 ms.")
    step(page)
    assert now(server, "a")["wz"] == approx(2)

    submit(page, "Push", "Apply torque")
    page.keyboard.press("Space")
    expect(card(page, "Push")).not_to_contain_text("On play")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert body(server.advance_to(1), "a")["wz"] == approx(4)

    labelled(page, "Force x").fill("5 kN")
    labelled(page, "Force x").press("Enter")
    wait_for_forms(page)
    after = body(server.post("advance", seconds=0.01), "a")
    assert (after["vx"], after["wz"]) == approx((1, 4))


def test_a_double_click_removes_one_body_and_undo_brings_it_back(view, page):
    server = open_live(page, view(ROOT / "examples/cart.toml"))
    scene = saved(server)
    page.get_by_role("button", name="Remove").dblclick(delay=200)
    expect(page.locator("aside")).to_contain_text("Removed deck, with 4 joints.")
    expect(page.get_by_role("button", name="Remove")).to_be_disabled()
    assert len(saved(server)["body"]) == 4
    page.keyboard.press("Control+z")
    expect(labelled(page, "Body to edit")).to_have_value("deck")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert saved(server) == scene


def test_the_friction_against_each_material_is_shown_and_nothing_is_clipped(view, page):
    page.set_viewport_size({"width": 1100, "height": 520})
    server = open_live(page, view(ROOT / "examples/pool.toml"))
    assert page.locator("aside").evaluate(CLIPPED) == []
    submit(page, "Properties", "Apply", Friction="0.07")
    expect(card(page, "Properties")).to_contain_text("Friction is 0.06 against resin, and 0.2 against cloth.")
    expect(labelled(page, "Friction against cloth")).to_have_value("0.2")
    expect(labelled(page, "Friction against resin")).to_have_attribute("placeholder", "0.06")
    submit(page, "Properties", "Apply", Friction_against_cloth="0.3")
    contacts = saved(server)["contact"]
    assert [contacts[name]["cloth"]["friction"] for name in ("cue", "resin")] == [0.3, 0.2]
    press(page, "Same against all")
    submit(page, "Properties", "Apply")
    assert against(server, "cue", "friction") == {"resin": "0.07", "cloth": "0.07"}


def test_a_new_body_finds_room_in_a_narrow_drum(view, page):
    server = open_live(page, view(ROOT / "examples/drum.toml"))
    submit(page, "Insert", "Box")
    assert list(saved(server)["body"]) == ["box"]


def test_saving_waits_for_what_is_typed_and_needs_no_server(trundle, view, page, monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    open_live(page, view(trundle.write(PAIR)))
    labelled(card(page, "Properties"), "Mass").fill("7")
    press(page, "Reset")
    press(page, "Save scene")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved, because the new Mass of a")
    submit(page, "Properties", "Apply")
    processes[0].terminate()
    processes[0].wait()
    assert download_scene(page)["ball"]["a"]["mass"] == 7
    expect(page.locator("aside")).to_contain_text("Saved the scene")


def test_a_crowd_opens_with_no_error(view, page):
    open_live(page, view(ROOT / "examples/room.toml"))
    expect(card(page, "Properties")).to_contain_text("A walker can be pushed, but not edited.")
    expect(page.get_by_role("alert")).to_have_count(0)
