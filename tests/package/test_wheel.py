"""The wheel holds all that it needs."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_LIBRARIES = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_stands_alone(tmp_path):
    output(ROOT / "dev", "wheel", tmp_path)
    site = tmp_path / "site"
    (wheel,) = tmp_path.glob("*.whl")
    output(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    package = site / "trundle"
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
    notices = " ".join(path.name for path in (package / "notices").iterdir())
    assert "nanobind" in notices and "robin_map" in notices
    has_cuda = re.search(r"TRUNDLE_NVCC:FILEPATH=\S", (ROOT / "build" / "CMakeCache.txt").read_text())
    assert ("cuda-runtime" in notices) == bool(has_cuda)
    if Path("/etc/debian_version").exists():
        assert all(library in notices for library in ["tbb", "hwy", "fmt", "toml", "cli11", "json"])

    for binary in [package / "bin" / "trundle", *package.glob("_core*.so")]:
        found = re.findall(r"(\S+) => (\S+)", output("ldd", binary))
        assert any(name.startswith("libtrundle") for name, _ in found)
        for name, path in found:
            assert SYSTEM_LIBRARIES.match(name) or Path(path).is_relative_to(package)

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    command = site / "bin" / "trundle"
    (tmp_path / "scene.toml").write_text(output(command, "example", "turntable", **options))
    output(command, "run", "scene.toml", "-o", "out", "--set", "world.duration=0.01", **options)
    script = """import trundle
scene = trundle.Scene.load("scene.toml").set("world.duration", 0.01)
assert trundle.Simulation(scene).run("again").summary["hash"] == trundle.Results("out").summary["hash"]
print(trundle.__file__)"""
    assert output(sys.executable, "-c", script, **options).startswith(str(package))
