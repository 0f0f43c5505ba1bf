"""Packs short runs into tests/stored/. Run it once for each new format: python tests/store_runs.py"""

import shutil
import tempfile
from pathlib import Path

from conftest import ROOT, Trundle
from resumed_scenes import SCENES, lengthened_scene, precise_scene

if __name__ == "__main__":
    few_grains = {**SCENES["mixed"], "grains.g": {**SCENES["mixed"]["grains.g"], "count": 60}}
    few_grains["source.s"] = {**few_grains["source.s"], "rate": "500 1/s"}
    scenes = {"grains": few_grains, "balls": SCENES["balls and bodies"], "walkers": SCENES["walkers"]}
    scenes |= {"clumps": SCENES["clumps"], "lengthened": lengthened_scene(), "precise": precise_scene()}
    with tempfile.TemporaryDirectory() as scratch:
        trundle = Trundle(Path(scratch))
        for name, scene in scenes.items():
            duration = (0.05 if name == "lengthened" else 0.6) * scene["world"]["duration"]
            short = {
                "world": {**scene["world"], "duration": duration},
                "output": {"every": duration, "frames": 0 if name == "precise" else 2},
            }
            trundle("run", trundle.write(scene | short, f"{name}.toml"), "-o", name, "--quiet")
            for made_again in ("report.html", "scene.json"):
                (trundle.folder / name / made_again).unlink()
        version = (trundle.folder / "grains" / "checkpoint").read_bytes().split(b"\n", 1)[1][0]
        shutil.make_archive(ROOT / "tests" / "stored" / f"format-{version}", "zip", scratch)
