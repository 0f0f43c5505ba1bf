"""The ways out of the page: pictures, videos, CSV and print. Reports are opened from file://."""

import base64
import json
import re
import zlib

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx
from scenery import G

from .reading import card, coloured_in, coloured_pixels, labelled, pixels_of, press, saved, saved_rows, settle
from .test_replay import RAIN, THROW

# Plays a video file, and returns its length and a PNG of each frame that is asked for.
DECODE = """async ([bytes, frames]) => {
  const video = document.createElement("video");
  const event = (name) => new Promise((done, fail) => Object.assign(video, { [name]: done, onerror: fail }));
  video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
  await event("onloadeddata");
  const size = { width: video.videoWidth, height: video.videoHeight };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pictures = [];
  for (const frame of frames) {
    video.currentTime = (frame + 0.5) / 30;
    await event("onseeked");
    // A seek may end before its frame has replaced the one before.
    let shown = new VideoFrame(video);
    for (let tries = 0; Math.round(shown.timestamp * 30e-6) !== frame; tries++) {
      if (tries === 3000) throw new Error(`frame ${frame} is missing`);
      shown.close();
      await new Promise((done) => setTimeout(done, 20));
      shown = new VideoFrame(video);
    }
    canvas.getContext("2d").drawImage(shown, 0, 0);
    shown.close();
    pictures.push(canvas.toDataURL().split(",")[1]);
  }
  return [video.duration, pictures];
}"""
NO_H264 = """const { isConfigSupported } = VideoEncoder;
VideoEncoder.isConfigSupported = async (config) =>
  config.codec.startsWith("avc") ? { supported: false } : isConfigSupported.call(VideoEncoder, config);"""
TEXTS_DRAWN = """window.texts = [];
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  texts.push(String(text));
  fillText.call(this, text, ...rest);
};"""
PRINTED_PLOT_WIDTH = 950
ORANGE, BLUE, GREEN = (224, 103, 42), (47, 116, 192), (47, 158, 110)


def above_legend(pixels):
    return coloured_in(pixels[: int(0.92 * len(pixels))])


def count_of(colour, pixels):
    return np.all(np.abs(pixels.astype(int) - colour) < 12, axis=2).sum()


def ask_for_video(page, seconds):
    press(page, "Save video")
    labelled(page, "Length of the video (s)").fill(str(seconds))
    labelled(page, "Size (pixels)").select_option(index=0)


def decoded(browser, video, frames):
    with browser.new_page() as player:
        seconds, pictures = player.evaluate(DECODE, [base64.b64encode(video).decode(), frames])
    return seconds, [pixels_of(base64.b64decode(each)) for each in pictures]


def printed_pictures(page, view_width):
    """The images in a PDF of the page: those as wide as the view, and those as wide as a plot."""
    pdf = page.pdf()
    image = rb"/Width (\d+)\s/Height (\d+)\s/ColorSpace (?!/DeviceGray)[^>]*?/Length (\d+)>> stream\n"
    images = [
        np.frombuffer(zlib.decompress(pdf[found.end() :][: int(found[3])]), np.uint8).reshape(
            int(found[2]), int(found[1]), 3
        )
        for found in re.finditer(image, pdf)
    ]
    return [[each for each in images if each.shape[1] == width] for width in (view_width, PRINTED_PLOT_WIDTH)]


def test_the_picture_is_the_view_at_twice_its_size_with_time_and_legend(run, show, page):
    page.add_init_script(TEXTS_DRAWN)
    show(run(THROW), time=0.5)
    seen = coloured_pixels(page)
    name, png = saved(page, page, "Save picture")
    assert name == "scene-0.5-s.png"
    assert above_legend(pixels_of(png)).mean(axis=0) == approx(2 * seen.mean(axis=0), abs=4)
    assert len(above_legend(pixels_of(png))) == approx(4 * len(seen), rel=0.1)
    assert {"t = 0.5 s", "stone"} <= set(page.evaluate("texts"))
    assert np.array_equal(coloured_pixels(page), seen)


def test_a_live_run_gives_a_picture_and_a_print_with_plots(trundle, view, page):
    page.goto(view(trundle.write(RAIN)).address)
    seen = coloured_pixels(page)
    picture = pixels_of(saved(page, page, "Save picture")[1])
    assert len(above_legend(picture)) == approx(4 * len(seen), rel=0.15)
    expect(page.get_by_role("button", name="Save video")).to_have_count(0)
    views, plots = printed_pictures(page, picture.shape[1])
    assert [len(coloured_in(each)) for each in views] == approx([4 * len(seen)], rel=0.3) and len(plots) == 1


@pytest.mark.parametrize(("script", "extension"), [("", "mp4"), (NO_H264, "webm")], ids=["mp4", "webm"])
def test_each_frame_of_a_video_shows_its_own_time(run, show, page, browser, script, extension):
    page.add_init_script(script)
    show(run(THROW), time=0.25)
    press(page, "Trails")
    press(page, "Side")
    seen = coloured_pixels(page)
    ask_for_video(page, 0.3)
    labelled(page, "To (s)").fill("0.8")
    name, video = saved(page, page, "Record")
    seconds, frames = decoded(browser, video, [0, 3, 8])
    assert name == f"scene.{extension}" and seconds == approx(0.3, abs=0.002) and len(frames[0]) == 360
    balls = [above_legend(frame) for frame in frames]
    metre = (balls[2] - balls[0].mean(axis=0))[:, 0].mean() / (3 * 0.8)
    assert np.sqrt(len(balls[0]) / np.pi) / metre == approx(0.3, rel=0.1)
    for ball, t in zip(balls[1:], (0.3, 0.8), strict=True):
        shift = (ball.mean(axis=0) - balls[0].mean(axis=0)) / metre
        assert shift == approx([3 * t, -(5 * t - G * t**2 / 2)], abs=0.03)
    assert np.array_equal(coloured_pixels(page), seen)


def test_a_video_waits_for_the_grains_that_a_server_sends(run, view, page, browser):
    page.goto(view(run(RAIN, frames=25).folder).address + "#t=0")
    press(page, "Side")
    labelled(page, "Colour by").select_option("Material")
    ask_for_video(page, 0.2)
    _, frames = decoded(browser, saved(page, page, "Record")[1], list(range(6)))
    falls = np.array([above_legend(frame)[:, 1].mean() for frame in frames])
    assert (falls - falls[0]) / np.ptp(falls) == approx(np.linspace(0, 1, 6) ** 2, abs=0.02)


def test_a_video_shows_its_progress_and_can_be_cancelled(run, show):
    page = show(run(THROW), time=0.25)
    seen, downloads = coloured_pixels(page), []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    ask_for_video(page, 600)
    labelled(page, "From (s)").fill("1")
    press(page, "Record")
    expect(page.get_by_role("alert")).to_contain_text("must be later")
    labelled(page, "From (s)").fill("0")
    press(page, "Record")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Frame ([2-9]|\d\d+) of 18000"))
    press(page, "Cancel")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".viewport > canvas")).not_to_have_attribute("height", "360")
    assert np.array_equal(coloured_pixels(page), seen) and downloads == []


def test_a_browser_that_cannot_encode_says_so(run, show, page):
    page.add_init_script("delete window.VideoEncoder")
    show(run(THROW))
    press(page, "Save video")
    press(page, "Record")
    expect(page.get_by_role("alert")).to_contain_text("This browser cannot encode video")


def test_a_plots_csv_has_its_units_and_every_digit_and_names_stay_text(run, show):
    names = ["=1+1", 'a,"b"\né']
    balls = {
        f"ball.{json.dumps(name)}": {"radius": 0.1, "position": [k, 0, 0]} for k, name in enumerate(names)
    }
    results = run({"world": {"duration": 0.01}, **balls})
    page = show(results)
    labelled(card(page, "All bodies"), "Quantity").select_option("Height")
    header, *rows = saved_rows(page, card(page, "All bodies"))
    assert header == ["t (s)", "'=1+1 (m)", f"{names[1]} (m)"]
    assert np.array_equal(np.array(rows, float), results.body(names[1])["t", "z", "z"])


def test_a_plots_picture_has_its_curves_legend_axes_and_units_as_zoomed(run, show, page):
    page.add_init_script(TEXTS_DRAWN)
    body = card(show(run(THROW)), "Body")
    area = body.locator(".u-over")
    width = area.bounding_box()["width"]
    area.drag_to(
        area, source_position={"x": 0.47 * width, "y": 9}, target_position={"x": 0.73 * width, "y": 9}
    )
    settle(page)
    page.evaluate("texts.length = 0")
    name, png = saved(page, body, "PNG")
    texts = set(page.evaluate("texts"))
    assert name == "scene-Body-stone-Position.png" and pixels_of(png).shape[1] == 1600
    assert {"Body stone: Position", "Position (m)", "Time (s)", "x", "y", "z", "0.55"} <= texts
    assert "0.9" not in texts
    assert all(count_of(colour, pixels_of(png)) > 3000 for colour in (ORANGE, BLUE, GREEN))


def test_a_print_has_the_view_and_every_plot(run, show):
    page = show(run(THROW), time=0.5)
    seen = coloured_pixels(page)
    page.get_by_role("tab", name="Summary").click()
    (view,), plots = printed_pictures(page, 2 * page.locator(".viewport").bounding_box()["width"])
    assert len(above_legend(view)) == approx(4 * len(seen), rel=0.1)
    assert len(plots) == 2 and all(count_of(BLUE, plot) > 1000 for plot in plots)
    assert np.array_equal(coloured_pixels(page), seen)
