"""Ever more separate stacks of three boxes, each pushed: the time and memory for a body."""

import subprocess

from bench.body_workloads import Body, Workload, scene_text
from bench.options import BenchError, Options

COUNTS = (100, 1000, 10_000)
MOST_GROWTH = 1.5


def stacks(count: int) -> Workload:
    bodies = [
        Body("box", (0.1, 0.1, 0.05), (i % 100, i // 100, 0.025 + 0.05 * k), (0.5 if k == 2 else 0, 0, 0))
        for i in range(count)
        for k in range(3)
    ]
    return Workload(0.5, 600, 10e9, bodies, lambda _: True)


def cost(count: int, options: Options) -> tuple[float, float]:
    """The processor seconds and the peak bytes of the whole job."""
    scene, results = options.scratch / "scene.toml", options.scratch / "results"
    scene.write_text(scene_text(stacks(count)))
    command = [
        str(options.trundle.resolve()),
        "run",
        str(scene),
        "-o",
        str(results),
        "--quiet",
        "--threads",
        "1",
    ]
    # Started by a small program, since a child inherits the peak memory of this one.
    done = subprocess.run(["time", "-f", "%U %S %M", *command], capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(done.stderr.strip())
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return user + system, 1024 * kilobytes


def run(options: Options) -> None:
    idle_seconds, idle_bytes = cost(1, options)
    costs = []
    for count in COUNTS:
        seconds, size = min(cost(count, options) for _ in range(options.rounds))
        costs.append(((seconds - idle_seconds) / (3 * count), (size - idle_bytes) / (3 * count)))
        print(f"  {count:6} stacks: {1e6 * costs[-1][0]:.0f} µs and {costs[-1][1] / 1000:.1f} kB a body")
    if any(
        cost > MOST_GROWTH * first for later in costs for cost, first in zip(later, costs[0], strict=True)
    ):
        raise BenchError(f"the cost of a body has grown by more than {MOST_GROWTH:g} times")
