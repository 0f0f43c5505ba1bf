"""A break in pool, run to rest with default settings, against real time."""

import json
import time

from bench.machine import output_of
from bench.options import BENCH, BenchError, Options

SCENE = BENCH.parent / "examples" / "break.toml"


def run(options: Options) -> None:
    results = options.scratch / "results"
    seconds = []
    for _ in range(options.rounds):
        start = time.perf_counter()
        output_of([options.trundle.resolve(), "run", SCENE, "-o", results, "--quiet"])
        seconds.append(time.perf_counter() - start)
    summary = json.loads((results / "summary.json").read_text())
    if None in summary["rest"].values():
        raise BenchError("the balls did not come to rest")
    time_to_rest = summary["time"]
    print(
        f"  {min(seconds):.2f} s for {time_to_rest:.1f} s: {time_to_rest / min(seconds):.0f} times real time"
    )
