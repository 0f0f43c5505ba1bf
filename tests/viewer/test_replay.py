"""A report, a replayed folder and the proofs, in a browser."""

import json

import numpy as np
from conftest import ROOT
from playwright.sync_api import expect
from pytest import approx
from scenery import G, write_stl
from trundle import Results

from .reading import card, coloured_pixels, labelled, press, quantity, settle

THROW = {"world": {"duration": 1}, "ball.stone": {"radius": 0.3, "velocity": [3, 0, 5]}}
RAIN = {
    "world": {"duration": 0.2, "step": 1e-4},
    "material.soft": {"young": 1e5},
    "grains.drops": {
        "material": "soft",
        "radius": 0.01,
        "count": 200,
        "region": {"min": [0, 0, 0], "max": [0.4, 0.4, 0.1]},
    },
}


def test_a_report_plays_to_its_end_and_the_ball_moves(run, show):
    page = show(run(THROW))
    press(page, "Trails")
    press(page, "Side")
    before = coloured_pixels(page)
    labelled(page, "Speed").select_option("1\N{MULTIPLICATION SIGN}")
    press(page, "Play")
    expect(labelled(page, "Time shown")).to_have_text("1.000 s")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    # Seen from the side, the ball's own radius gives the scale of the picture.
    metre = np.sqrt(len(before) / np.pi) / 0.3
    shift = (coloured_pixels(page).mean(axis=0) - before.mean(axis=0)) / metre
    assert shift == approx([3, -(5 - G / 2)], abs=0.1)


def test_a_value_is_read_off_a_plot_and_a_click_goes_to_its_time(run, show):
    page = show(run(THROW), time=0.25)
    body = card(page, "Body")
    assert quantity(labelled(body, "z"), "m") == approx(5 * 0.25 - G * 0.25**2 / 2, rel=1e-3)
    labelled(body, "Quantity").select_option("Velocity")
    area = body.locator(".u-over")
    place = {"x": 0.8 * area.bounding_box()["width"], "y": 20}
    area.hover(position=place)
    expect(labelled(body, "t")).to_have_text("0.8 s")
    assert quantity(labelled(body, "z"), "m/s") == approx(5 - G * 0.8, rel=1e-3)
    area.click(position=place)
    expect(labelled(page, "Time shown")).not_to_have_text("0.250 s")
    assert quantity(labelled(page, "Time shown"), "s") == approx(0.8, abs=0.01)


def test_a_report_plots_probes_and_power_and_colours_a_worn_surface(run, show):
    belt = {"shape": "box", "size": [1, 0.4, 0.02], "belt": [1, 0, 0], "wear": 1e-9}
    block = {"shape": "box", "size": [0.1] * 3, "mass": 2, "position": [-0.3, 0, 0.06], "on": "belt"}
    scene = {
        "world": {"duration": 0.2},
        "surface.belt": belt,
        "body.b": block,
        "probe.p": {"region": {"min": [-0.3, -0.01, 0.05], "max": [-0.2, 0.01, 0.07]}},
    }
    page = show(run(scene, frames=5), time=0.1)
    labelled(card(page, "Probe"), "Quantity").select_option("Velocity")
    settle(page)
    assert quantity(labelled(card(page, "Probe"), "x"), "m/s") == approx(0.5 * G * 0.1, rel=1e-3)
    labelled(card(page, "Surface"), "Quantity").select_option("Mean power")
    settle(page)
    assert quantity(labelled(card(page, "Surface"), "mean power"), "W") == approx(0.5 * 2 * G, rel=1e-3)
    expect(labelled(page, "Surfaces by")).to_have_value("Wear")
    worn = len(coloured_pixels(page))
    labelled(page, "Surfaces by").select_option("Plain")
    assert worn > len(coloured_pixels(page)) + 100


def test_the_summary_has_rest_warnings_and_pairs_and_an_impact_has_its_loop(run, show):
    scene = {
        "world": {"duration": 3, "until": "rest"},
        "material.putty": {"young": 1e7, "restitution": 0.3},
        "surface.floor": {"shape": "plane"},
        "ball.lump": {"radius": 0.1, "material": "putty", "position": [2, 0, 0.3]},
        "ball.runner": {"radius": 0.1, "on": "floor", "velocity": [-1, 0, 0]},
    }
    results = run(scene)
    page = show(results)
    impact = card(page, "Impact")
    expect(impact).to_contain_text("In at 1.98")
    press(impact, "Go to")
    settle(page)
    assert quantity(labelled(page, "Time shown"), "s") == approx(np.sqrt(0.4 / G), abs=1e-3)
    press(page, "1 warning")
    expect(card(page, "Warnings")).to_contain_text("not at rest")
    lump = card(page, "Where things end").get_by_role("row", name="lump").get_by_role("cell")
    assert quantity(lump.nth(1), "s") == approx(results.summary["rest"]["lump"], rel=1e-3)
    expect(lump.nth(2)).to_have_text("2")
    expect(card(page, "Contact laws")).to_contain_text("restitution0.3")


def test_grains_fall_between_frames_and_can_be_cut_and_coloured(run, show):
    page = show(run(RAIN, frames=2))
    press(page, "Side")
    heights = []
    for share in (0, 500, 1000):
        page.get_by_role("slider", name="Time").fill(str(share))
        heights.append(coloured_pixels(page)[:, 1].mean())
    assert heights[2] - heights[0] > 80
    assert heights[1] == approx(np.mean([heights[0], heights[2]]), abs=3)
    expect(page.locator(".legend")).to_contain_text(f"{0.2 * G:.3g} m/s")
    labelled(page, "Colour by").select_option("Material")
    expect(page.locator(".legend .key")).to_have_text("soft")
    whole = len(coloured_pixels(page))
    labelled(page, "Cutting plane").select_option("Cut x")
    assert len(coloured_pixels(page)) == approx(whole / 2, rel=0.2)


def test_names_stay_text(run, show):
    name = '</script><img src=x onerror="document.title=1"><!--,\n\'é'
    key = json.dumps(name)
    scene = {
        "world": {"duration": 0.1},
        f"material.{key}": {"friction": 0.1},
        "surface.__proto__": {"shape": "plane"},
        f"ball.{key}": {"radius": 0.1, "material": name, "on": "__proto__"},
        "ball.constructor": {"radius": 0.1, "position": [1, 0, 1]},
    }
    page = show(run(scene))
    assert labelled(card(page, "Body"), "Of").locator("option").all_text_contents() == [name, "constructor"]
    assert name in card(page, "Contact laws").or_(page.locator("details")).first.text_content()
    assert page.locator("img").count() == 0
    assert page.title() == "scene \N{MIDDLE DOT} Trundle"


def test_a_failed_run_has_a_report_that_says_why(run, show):
    scene = {**THROW, "force.wild": {"force": "sqrt(0.5 - t / 1 s) * vec(1 N, 0 N, 0 N)"}}
    results = run(scene, status=3)
    expect(card(show(results), "Error")).to_contain_text(results.summary["error"])


def test_a_folder_is_replayed_from_the_server(run, view, page):
    page.goto(view(run(RAIN, frames=9).folder).address + "#t=0")
    start = coloured_pixels(page)
    page.get_by_role("slider", name="Time").fill("700")
    assert coloured_pixels(page)[:, 1].mean() > start[:, 1].mean() + 20


def test_a_result_shows_itself_in_a_notebook(run, page):
    # It plays to its end: a frame's own process may start before it learns of a wish for less motion.
    page.emulate_media(reduced_motion="no-preference")
    results = Results(run(ROOT / "examples/putt.toml").folder)
    page.set_content(results._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.get_by_role("heading", name="putt")).to_be_visible()
    expect(labelled(card(frame, "Body"), "t")).to_have_text(f"{results.summary['time']:.4g} s")


def test_the_proofs_are_plotted_and_a_failure_stands_out(trundle, page):
    trundle("prove", "hertz", "--set", "material.ball.young=70.7e9", "-o", "out", status=3)
    page.goto((trundle.folder / "out/proofs.html").as_uri())
    expect(page.get_by_text("1 of 4 proofs hold")).to_be_visible()
    expect(page.locator("article canvas")).to_have_count(4)
    curve = labelled(page, "hertz curve")
    expect(curve).to_contain_text("fails")
    curve.locator(".u-over").hover()
    expect(labelled(curve, "Point")).to_contain_text("m at ")


def test_a_report_of_walkers_has_their_exits_and_a_map_of_density(run, show):
    results = run(ROOT / "examples/offices.toml", "--set", "world.duration=15", "--set", "output.every=1")
    page = show(results)
    page.get_by_role("tab", name="Summary").click()
    west = card(page, "Exits").get_by_role("row", name="west")
    expect(west.get_by_role("cell").nth(1)).to_have_text(str(results.summary["exits"]["west"]["people"]))
    density = card(page, "Density")
    picture = labelled(density, "Map of density")
    mean = picture.screenshot()
    labelled(density, "Which density").select_option("Peak")
    expect(density).to_contain_text(f"to {results.table('density')['peak'].max():g}")
    assert picture.screenshot() != mean


def test_the_parts_of_a_body_are_drawn_where_they_are(trundle, show):
    write_stl(trundle.folder / "sail.stl", [[[0, 0, 0], [0, 0, 1], [1, 0, 0]]])
    parts = [
        {"shape": "capsule", "radius": 0.25, "length": 1, "position": [-2, 0, 0]},
        {"shape": "cone", "radius": 0.5, "length": 1, "position": [-1, 0, 0]},
        {"shape": "ellipsoid", "radii": [0.25, 1, 0.5], "rotation": {"axis": [0, 0, 1], "angle": "30 deg"}},
        {"shape": "mesh", "file": "sail.stl", "position": [1, 0, 0]},
    ]
    body = {"parts": parts, "mass": 1, "inertia": 1}
    page = show(trundle.run({"world": {"duration": 0.1, "gravity": [0, 0, 0]}, "body.b": body}))
    press(page, "Side")
    pixels = coloured_pixels(page)
    metre = np.ptp(pixels[:, 0]) / 4.25
    area = 0.5 + np.pi * 0.25**2 + 0.5 + np.pi * 0.5 * np.hypot(0.25 * np.cos(np.pi / 6), 0.5) + 0.5
    assert len(pixels) / metre**2 == approx(area, rel=0.1)


def test_a_surface_is_replayed_along_a_table_of_velocities(run, show):
    """Seen from the side, a wall that starts late covers a ball."""
    slide = {"times": [0.4, 0.4, 0.6, 0.6], "values": [[0, 0, 0], [5, 0, 0], [5, 0, 0], [0, 0, 0]]}
    wall = {"shape": "box", "size": [0.9, 0.05, 0.9], "position": [-1, -0.5, 0], "velocity": slide}
    scene = {"world": {"duration": 1}, "ball.a": {"radius": 0.3, "fixed": True}, "surface.wall": wall}
    results, seen = run(scene), []
    for time in (0.3, 0.9):
        page = show(results, time=time)
        press(page, "Side")
        seen.append(len(coloured_pixels(page)))
    assert seen[0] > 1000 and seen[1] < 0.02 * seen[0]
