"""Reads what the page shows, and what it is sent."""

import base64
import csv
import io
import json
import re

import numpy as np
from PIL import Image

PREFIXES = {"p": 1e-12, "n": 1e-9, "µ": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "M": 1e6}
MINUS = "\N{MINUS SIGN}"


def settle(page):
    """Waits until what was asked for has been drawn."""
    page.wait_for_selector(".viewport")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.wait_for_selector(".viewport:not([aria-busy=true])")


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def coloured_in(pixels):
    """Rows of x and y of those that are not grey."""
    return np.argwhere(np.ptp(pixels, axis=2) > 60)[:, ::-1].astype(float)


def view_pixels(page):
    settle(page)
    return pixels_of(page.locator(".viewport > canvas").screenshot(style=".toolbar, .legend { opacity: 0 }"))


def coloured_pixels(page):
    """In the 3D view, where only bodies, grains and what belongs to them are not grey."""
    return coloured_in(view_pixels(page))


def quantity(locator, unit):
    """In SI."""
    text = locator.inner_text()
    found = re.fullmatch(rf"(\S+) (.?){re.escape(unit)}", text)
    assert found, f"{text} is not in {unit}"
    return float(found[1].replace(MINUS, "-")) * PREFIXES[found[2]]


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def labelled(scope, label):
    return scope.get_by_label(label, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def saved(page, scope, name):
    """Presses a button, and returns the name and the bytes of the file that it saves."""
    with page.expect_download() as download:
        press(scope, name)
    return download.value.suggested_filename, download.value.path().read_bytes()


def saved_rows(page, scope):
    return list(csv.reader(io.StringIO(saved(page, scope, "CSV")[1].decode("utf-8-sig"), newline="")))


def page_data(text):
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', text)[1])


def columns(table):
    """A table as the page gets it, with names in place of their indices."""
    values = {
        name: np.frombuffer(base64.b64decode(column["data"]), f"<f{column['bits'] // 8}")
        for name, column in table["columns"].items()
    }
    if "name" in values:
        values["name"] = np.array(table["texts"])[values["name"].astype(int)]
    return values


def unpack_grains(frame):
    """The positions in a packed frame, and the ids if it has them."""
    *low, quantum = np.frombuffer(frame, "<f8", 4)
    count, has_identity = map(int, np.frombuffer(frame, "<u4", 2, 40))
    bits = np.frombuffer(frame, "<u8", count, 48)
    quanta = np.column_stack([(bits >> (21 * axis)) & (2**21 - 1) for axis in range(3)])
    ids = np.frombuffer(frame, "<u4", count, 48 + 8 * count) if has_identity else None
    return low + quantum * quanta, ids
