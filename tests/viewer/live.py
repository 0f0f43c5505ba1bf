"""Works a live run, through its server and through its page."""

import tomllib

from playwright.sync_api import expect

from .reading import card, columns, labelled, press, quantity, settle

PAIR = {
    "material.wood": {"young": 1e7, "friction": 0.2},
    "material.felt": {"young": 1e7},
    "contact.wood.felt": {"friction": 0.3, "rolling_resistance": 0.01},
    "surface.floor": {"shape": "plane", "material": "felt"},
    "ball.a": {"radius": 0.1, "material": "wood", "on": "floor"},
    "ball.b": {"radius": 0.1, "material": "wood", "on": "floor", "position": [0, 1, 0]},
}


def body(state, name):
    rows = columns(state["tables"]["bodies"])
    return {column: values[rows["name"] == name].item() for column, values in rows.items()}


def saved_text(server):
    return server.post("advance", seconds=0)["file"]["text"]


def saved(server):
    return tomllib.loads(saved_text(server))


def set_contact(server, name, against=None, status=200, material=0, **values):
    edit = {"material": material, "values": values} | ({"against": against} if against else {})
    return server.post("edit", status, name=name, materials=[edit])


def against(server, name, key, material=0):
    """What holds against each material."""
    pairs = server.post("inspect", name=name)["materials"][material]["against"]
    return {pair["name"]: pair["holds"].get(key) for pair in pairs}


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def wait_for_forms(page):
    settle(page)
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)


def submit(page, title, action, **fields):
    """Fills a card's boxes, whose labels have spaces for underscores, and waits for the answer."""
    open_tab(page, "Edit")
    wait_for_forms(page)
    for label, text in fields.items():
        labelled(card(page, title), label.replace("_", " ")).fill(text)
    press(card(page, title), action)
    wait_for_forms(page)


def clock(page):
    settle(page)
    return quantity(labelled(page, "Time shown"), "s")


def step(page):
    before = labelled(page, "Time shown").inner_text()
    press(page, "Step")
    expect(labelled(page, "Time shown")).not_to_have_text(before)
