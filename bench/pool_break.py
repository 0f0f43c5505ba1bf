"""A break in pool with default settings, against real time. A run until rest keeps more rows."""

import json
import shutil

from bench.bodies import processor_seconds
from bench.options import BENCH, BenchError, Options

SCENE = BENCH.parent / "examples" / "break.toml"


def run(options: Options) -> None:
    results, text = options.scratch / "results", SCENE.read_text()
    for title, scene in ("for 10 s", text.replace('until = "rest"\n', "")), ("until rest", text):
        (options.scratch / "scene.toml").write_text(scene)
        times = []
        for _ in range(options.rounds):
            shutil.rmtree(results, ignore_errors=True)
            times.append(processor_seconds(options))
        summary = json.loads((results / "summary.json").read_text())
        if None in summary["rest"].values():
            raise BenchError("the balls did not come to rest")
        print(f"  {title}: {min(times):.3f} s, {summary['time'] / min(times):.0f} times real time")
