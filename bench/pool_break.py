"""A break in pool, run to rest with default settings, against real time."""

import json
import shutil

from bench.bodies import processor_seconds
from bench.options import BENCH, BenchError, Options

SCENE = BENCH.parent / "examples" / "break.toml"


def run(options: Options) -> None:
    results = options.scratch / "results"
    shutil.copy(SCENE, options.scratch / "scene.toml")

    def best(*flags: str) -> float:
        times = []
        for _ in range(options.rounds):
            shutil.rmtree(results, ignore_errors=True)
            times.append(processor_seconds(options, *flags))
        return min(times)

    start_up, seconds = best("--set", "world.duration=1e-7"), best()
    summary = json.loads((results / "summary.json").read_text())
    if None in summary["rest"].values():
        raise BenchError("the balls did not come to rest")
    time_to_rest = summary["time"]
    print(f"  {seconds:.3f} s for {time_to_rest:.1f} s: {time_to_rest / seconds:.0f} times real time")
    print(f"  less a run of no length: {time_to_rest / (seconds - start_up):.0f} times")
