"""Makes the pictures of docs/gallery.md: python -m tests.viewer.gallery [NAME...]

Each is what "Save picture" gives in the example's first view. The runs are kept in results/gallery/, and one
is made again only if its scene is newer.
"""

import io
import subprocess
import sys

from PIL import Image
from playwright.sync_api import sync_playwright

from ..conftest import PROGRAM, ROOT
from .conftest import PATIENCE, Server, launch
from .reading import labelled, saved, settle

PICTURES = ROOT / "docs/pictures/gallery"
RUNS = ROOT / "results/gallery"
SIZE = (480, 320)
WINDOW = {"width": 930, "height": 497}  # Leaves the view 600 by 400.
MOST_BYTES = 25_000

# The moment to show, as a share of the run.
USUAL_MOMENT = 0.5
MOMENTS = {
    "break": 0.04,
    "chute": 0.9,
    "crater": 0.535,
    "dice": 0.9,
    "disk": 0.05,
    "drum": 1,
    "ducklings": 0.75,
    "green": 1,
    "heap": 0.65,
    "hopper": 0.62,
    "net": 0.08,
    "offices": 0.3,
    "orbit": 0.9,
    "pool": 1,
    "putt": 1,
    "robot": 1,
    "room": 0.25,
    "top": 0.1,
    "turntable": 0.95,
}


def results_of(scene):
    folder = RUNS / scene.stem
    report = folder / "report.html"
    if not report.exists() or report.stat().st_mtime < scene.stat().st_mtime:
        subprocess.run([PROGRAM, "run", scene, "-o", folder, "--overwrite", "--quiet"], check=True)
    return folder


def picture_of(page, folder):
    """Through the server, which has today's page however old the run is."""
    with subprocess.Popen([PROGRAM, "view", folder], stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(Server(process).address + "#t=0")
            settle(page)
            labelled(page, "Time").fill(f"{1000 * MOMENTS.get(folder.name, USUAL_MOMENT):g}")
            settle(page)
            return Image.open(io.BytesIO(saved(page, page, "Save picture")[1]))
        finally:
            process.terminate()


def small_file(picture):
    picture = picture.convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)
    for quality in range(85, 20, -5):
        file = io.BytesIO()
        picture.save(file, "WebP", quality=quality, method=6)
        if file.tell() <= MOST_BYTES:
            return file.getvalue()
    raise ValueError(f"the picture does not fit in {MOST_BYTES} bytes")


def main(names):
    scenes = {path.stem: path for path in sorted((ROOT / "examples").glob("*.toml"))}
    if unknown := set(names) - scenes.keys():
        sys.exit(f"there is no example {', '.join(sorted(unknown))}")
    PICTURES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=WINDOW)
        page.set_default_timeout(PATIENCE)
        for name in names or scenes:
            print(name, flush=True)
            (PICTURES / f"{name}.webp").write_bytes(small_file(picture_of(page, results_of(scenes[name]))))


if __name__ == "__main__":
    main(sys.argv[1:])
