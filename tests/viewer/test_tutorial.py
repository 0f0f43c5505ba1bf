"""The manual's tutorial on torsional friction, as a user goes through it."""

from pathlib import Path

from playwright.sync_api import expect
from pytest import approx

from .live import clock, open_tab, step, submit
from .reading import card, coloured_pixels, labelled, press, quantity, settle


def play_for(page, seconds):
    until = clock(page) + seconds
    press(page, "Play")
    page.wait_for_function(
        "(until) => parseFloat(document.querySelector('.clock').textContent) >= until", arg=until
    )
    press(page, "Pause")


def spin_of(page, name):
    open_tab(page, "Plots")
    labelled(card(page, "Body"), "Of").select_option(name)
    labelled(card(page, "Body"), "Quantity").select_option("Spin")
    settle(page)
    return quantity(labelled(card(page, "Body"), "z"), "rad/s")


def test_the_plain_sphere_keeps_spinning_and_the_edited_one_stops(view, page, run, tmp_path):
    page.goto(view().address)
    submit(page, "Insert", "Box")
    press(page, "Transparent")
    press(page, "Contacts")
    expect(labelled(page, "Contacts shown")).to_have_text("4 contacts, up to 2.45 N")
    submit(page, "Push", "Apply torque", Torque_z="1000 N m")
    step(page)
    assert clock(page) == approx(0.01, abs=1e-4)
    assert 5 < spin_of(page, "box") < 6

    submit(page, "Insert", "Sphere")
    submit(page, "Push", "Apply torque")
    submit(page, "Insert", "Sphere")
    submit(page, "Properties", "Apply", Mass="10000 m")
    expect(page.get_by_role("alert")).to_contain_text("ball.sphere_2.mass")
    edits = {"Mass": "10000 kg", "Twisting_friction": "1", "Surface_radius": "0.5 m"}
    submit(page, "Properties", "Apply", **edits)
    expect(page.get_by_role("alert")).to_have_count(0)
    submit(page, "Push", "Apply torque", Torque_z="1000 kN m")
    step(page)
    assert spin_of(page, "sphere_2") == approx(1, rel=0.05)
    play_for(page, 1)
    assert spin_of(page, "box") == approx(0, abs=1e-6)
    assert spin_of(page, "sphere") == approx(10, rel=1e-3)
    assert spin_of(page, "sphere_2") == 0

    with page.expect_download() as download:
        press(page, "Save scene")
    download.value.save_as(tmp_path / "saved.toml")
    spins = [f"--set=ball.{name}.spin=[0, 0, 1]" for name in ("sphere", "sphere_2")]
    saved = run(Path("saved.toml"), "--set=world.duration=1", *spins)
    assert [saved.body(name)["wz"][-1] for name in ("sphere", "sphere_2")] == approx([1, 0], abs=1e-9)

    press(page, "Reset")
    expect(labelled(page, "Time shown")).to_have_text("0.000 s")
    assert spin_of(page, "sphere") == 0


def test_a_click_selects_a_body(trundle, view, page):
    balls = {
        f"ball.{name}": {"radius": 0.2, "position": [x, 0, 0]} for name, x in [("left", -1), ("right", 1)]
    }
    page.goto(view(trundle.write({"world": {"gravity": [0, 0, 0]}, **balls})).address)
    pixels = coloured_pixels(page)
    x, y = pixels[pixels[:, 0] > pixels[:, 0].mean()].mean(axis=0)
    page.locator(".viewport canvas").click(position={"x": x, "y": y})
    expect(labelled(page, "Body to edit")).to_have_value("right")
    expect(page.locator(".tag")).to_have_text("right")
