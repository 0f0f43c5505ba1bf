"""Drives the page in headless Chromium. CHROMIUM names the browser, if it is not `chromium` on the PATH."""

import json
import os
import re
import shutil
import subprocess
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from .reading import settle

PATIENCE = 60_000  # Milliseconds. Without a graphics card a picture can take a second.
expect.set_options(timeout=PATIENCE)


def launch(playwright):
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "these tests need Chromium"
    return playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    """Any error in the page, and any request that leaves this machine, fails the test."""
    page = browser.new_page(viewport={"width": 860, "height": 520})
    page.set_default_timeout(PATIENCE)
    faults = []

    def note_message(message):
        # A refused edit is answered with status 400, which the browser logs.
        if message.type == "error" and "status of 400" not in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            faults.append(request.url)

    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", note_message)
    page.on("request", note_request)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page):
    """`show(results, time)` opens a report, paused."""

    def open_report(results, time=0):
        page.goto(f"{(results.folder / 'report.html').as_uri()}#t={time}")
        settle(page)
        return page

    return open_report


class Server:
    """A running `trundle view`."""

    def __init__(self, process):
        line = process.stdout.readline()
        found = re.search(r"http://127\.0\.0\.1:(\d+)/\w{32}/", line)
        assert found, line
        self.address, self.port = found[0], int(found[1])

    def request(self, route, body=None, headers=None, address=None):
        """The status and the body."""
        request = urllib.request.Request((address or self.address) + route, body, headers or {})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=60) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as error:
            return error.code, error.read()

    def post(self, route, status=200, **fields):
        got, body = self.request(route, json.dumps(fields).encode(), {"Content-Type": "application/json"})
        assert got == status, body
        return json.loads(body) if status == 200 else body.decode()

    def advance_to(self, time):
        state = self.post("advance", seconds=0)
        while (left := time - state["summary"]["time"]) > max(state["summary"]["step"], 1e-12):
            state = self.post("advance", seconds=left)
            assert state["summary"]["status"] == "live", state["summary"]["error"]
        return state


@pytest.fixture
def view(trundle):
    """`view(*arguments)` starts the viewer, which is ended with the test."""
    processes = []

    def start(*arguments):
        command = [trundle.program, "view", "--threads", "1", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        processes.append(subprocess.Popen(command, cwd=trundle.folder, **pipes))
        return Server(processes[-1])

    yield start
    for process in processes:
        process.terminate()
        process.communicate()
