"""What the plots of a report show, and how they are handled."""

import csv
import shutil

import numpy as np
import pytest
from conftest import ROOT, Results
from playwright.sync_api import expect
from pytest import approx

from .reading import card, labelled, press, quantity, saved_rows, settle
from .test_replay import THROW

PARTS = ("kinetic", "potential", "elastic")
DOOR = {
    "world": {"duration": 4},
    "surface.ground": {"shape": "plane"},
    "crowd.people": {"region": {"min": [-5, -2], "max": [0, 2]}, "count": 12, "goal": "door"},
    "outlet.door": {"region": {"min": [1, -9, 0], "max": [5, 9, 2]}},
}
# Texts that stick out of the panel or the view, are cut short, or part a number from its unit.
CLIPPED = """(texts) => texts.filter((each) => {
  const [own, room] = [each, each.closest(".card, .legend")].map((it) => it.getBoundingClientRect());
  const isOut = own.left < room.left || own.right > room.right;
  const isBroken = each.matches("output") && own.height > 20;
  return own.width > 0 && (isOut || isBroken || each.scrollWidth > each.clientWidth + 1);
}).map((each) => each.textContent)"""


def options_of(plot):
    return labelled(plot, "Quantity").locator("option").all_text_contents()


def test_the_streets_total_energy_is_the_sum_of_the_parts_shown(run, show):
    totals = card(show(run(ROOT / "examples/street.toml"), time=6), "Totals")
    expect(labelled(totals, "total")).to_have_text("59.73 J")
    assert sum(quantity(labelled(totals, part), "J") for part in PARTS) == approx(59.73, abs=0.011)
    labelled(totals, "Quantity").select_option("Energy balance")
    expect(labelled(totals, "dissipated")).to_have_text("65.63 J")


def test_a_stored_run_of_format_1_gets_its_total(trundle, show):
    shutil.unpack_archive(ROOT / "tests/stored/format-1.zip", trundle.folder)
    trundle("run", "balls.toml", "-o", "balls", "--resume")
    results = Results(trundle.folder / "balls")
    page = show(results)
    header, *rows = saved_rows(page, card(page, "Totals"))
    assert header == ["t (s)", *(f"{name} (J)" for name in (*PARTS, "total"))]
    assert np.array(rows, float)[:, 4] == approx(results.totals[PARTS].sum(axis=1), rel=1e-12)


@pytest.mark.parametrize("with_ball", [False, True])
def test_an_exit_shows_people_a_second_and_who_left_when(run, show, with_ball):
    ball = {"ball.stray": {"radius": 0.1, "on": "ground", "position": [0, 8, 0], "velocity": [2, 0, 0]}}
    results = run(DOOR | (ball if with_ball else {}))
    with (results.folder / "people.csv").open() as file:
        left = {row["name"]: float(row["left"]) for row in csv.DictReader(file) if row["left"]}
    assert 2 < len(left) < 12 and results.table("outlets")["count"][-1] == len(left) + with_ball
    page = show(results)
    outlet = card(page, "Outlet")
    expect(labelled(outlet, "Quantity")).to_have_value("People a second")
    expect(outlet).to_contain_text(f"{len(left)} people left")
    assert ("Flow" in options_of(outlet)) == with_ball
    t, flow = np.array(saved_rows(page, outlet)[1:], float).T
    assert np.trapezoid(flow, t) == approx(len(left), abs=0.5)
    labelled(outlet, "Quantity").select_option("Leaving times")
    header, *rows = saved_rows(page, outlet)
    assert header == ["t (s)", "people out", "name"]
    assert {name: float(time) for time, _, name in rows} == left
    assert [float(time) for time, _, _ in rows] == sorted(left.values())


def test_a_folder_without_leaving_times_still_has_people_a_second(run, view, page):
    folder = run(DOOR).folder
    (folder / "people.csv").unlink()
    page.goto(view(folder).address + "#t=0")
    settle(page)
    assert options_of(card(page, "Outlet")) == ["People a second", "Count"]


@pytest.mark.parametrize("pause", [0, 400], ids=["quick", "slow"])
def test_a_double_click_zooms_out_and_leaves_the_time(run, show, pause):
    page = show(run(THROW), time=0.25)
    body = card(page, "Body")
    area = body.locator(".u-over")
    area.drag_to(area, source_position={"x": 20, "y": 9}, target_position={"x": 60, "y": 9})
    area.hover(position={"x": 0.8 * area.bounding_box()["width"], "y": 20})
    expect(labelled(body, "t")).not_to_have_text("0.8 s")
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause if count == 1 else 400)
    settle(page)
    expect(labelled(body, "t")).to_have_text("0.8 s")
    assert labelled(page, "Time shown").inner_text() == "0.250 s"


def test_a_plot_is_enlarged_and_the_space_bar_still_plays(run, show):
    page = show(run(THROW))
    body = card(page, "Body")
    small = body.locator("canvas").bounding_box()
    press(body, "Enlarge")
    labelled(page, "Speed").select_option("1\N{MULTIPLICATION SIGN}")
    page.keyboard.press("Space")
    expect(labelled(body, "t")).to_have_text("1 s")
    large = body.locator("canvas").bounding_box()
    assert large["width"] > 800 and large["height"] > 2 * small["height"]
    page.keyboard.press("Escape")
    settle(page)
    assert body.locator("canvas").bounding_box() == small


@pytest.mark.parametrize("width", [1100, 1280])
def test_long_names_and_values_are_whole(run, show, page, width):
    name = "a_name_that_goes" + 12 * "_on_and"
    spin = [-1.2345e-11, -123456.7, -0.0012345]
    balls = {
        f"ball.{each}": {"radius": 0.1, "position": [k, 0, 0], "spin": spin}
        for k, each in enumerate([name, "b"])
    }
    page.set_viewport_size({"width": width, "height": 500})
    show(run({"world": {"duration": 0.01}, **balls}), time=0.005)
    for title in ("Body", "All bodies"):
        labelled(card(page, title), "Quantity").select_option("Spin")
    expect(labelled(card(page, "Body"), "x")).to_contain_text("e-11 rad/s")
    assert page.locator(".reading *, .axis-title, .corner, .card select, .key").evaluate_all(CLIPPED) == []
