"""The pages of sweeps and fits, in a browser."""

from playwright.sync_api import expect
from pytest import approx

from .reading import labelled, press, saved_rows

NAME = "<b>&x"
THROW = {"world": {"duration": 1}, f'ball."{NAME}"': {"radius": 0.3, "velocity": [3, 0, 5]}}
SPEED = f'ball."{NAME}".velocity.x'


def test_a_sweep_is_plotted_with_its_failures(trundle, page):
    vary = ["--vary", f"{SPEED}=1m/s:3m/s:3", "--vary", "world.solver=steps,precise,</script>"]
    trundle("sweep", trundle.write(THROW), *vary, "--measure", f"{NAME}.x", "-o", "out")
    page.goto((trundle.folder / "out/sweep.html").as_uri())
    expect(page.get_by_text("3 failed")).to_be_visible()
    expect(page.locator("article canvas")).to_have_count(2)
    expect(labelled(page, f"{NAME}.x against {SPEED}")).to_contain_text("world.solver = </script>")
    expect(page.get_by_role("row").nth(4).get_by_role("cell")).to_have_text(["2", "steps", "2", ""])
    expect(page.locator("main b")).to_have_count(0)
    header, *rows = saved_rows(page, labelled(page, f"{NAME}.x against world.solver"))
    assert header == ["series", "world.solver", f"{NAME}.x (m)"]
    assert [row[:2] for row in rows[:3]] == [
        [f"{SPEED} = 1 m/s", each] for each in ("steps", "precise", "</script>")
    ]
    assert float(rows[1][2]) == approx(1) and rows[2][2] == ""


def test_a_fit_is_laid_over_its_track_and_its_target(trundle, page):
    (trundle.folder / "track.csv").write_text("t,x\n0.2,0.41\n0.5,0.99\n0.9,1.8\n")
    to = ["--to", "track.csv", "--to", f"{NAME}.vx=2"]
    trundle("fit", trundle.write(THROW), "--vary", f"{SPEED}=0:1.5m/s", *to, "-o", "out")
    page.goto((trundle.folder / "out/fit.html").as_uri())
    expect(page.get_by_text("ends on its upper bound")).to_be_visible()
    expect(page.get_by_role("row").nth(1)).to_contain_text("1.5 ± ")
    expect(page.locator("article canvas")).to_have_count(3)
    curve = labelled(page, f"{NAME}.x")
    curve.locator(".u-over").hover()
    expect(labelled(curve, "Point")).to_have_text("0.75 m at 0.5 s")
    press(curve, "Enlarge")
    expect(curve.locator("canvas")).to_have_attribute("width", "812")
    assert saved_rows(page, curve)[:2] == [["series", "t (s)", f"{NAME}.x (m)"], ["measured", "0.2", "0.41"]]
