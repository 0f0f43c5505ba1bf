"""Stiff bodies with default settings, against the faster of MuJoCo and Bullet that does the job."""

import csv
import resource
from collections.abc import Callable

from bench.body_peers import PEERS
from bench.body_workloads import Ends, Workload, scene_text
from bench.machine import output_of
from bench.options import BenchError, Options


def processor_seconds(options: Options, *flags: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    scene, results = options.scratch / "scene.toml", options.scratch / "results"
    output_of([options.trundle.resolve(), "run", scene, "-o", results, "--quiet", "--threads", "1", *flags])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_scene(scene: str, did_the_job: Callable[[Ends], bool], options: Options) -> float:
    """The best of the rounds, less a run of no length."""
    (options.scratch / "scene.toml").write_text(scene)
    rounds = range(options.rounds)
    start_up = min(processor_seconds(options, "--set", "world.duration=1e-7") for _ in rounds)
    ours = max(1e-3, min(processor_seconds(options) for _ in rounds) - start_up)
    with (options.scratch / "results" / "bodies.csv").open() as file:
        ends = {row["name"]: tuple(float(row[axis]) for axis in "xyz") for row in csv.DictReader(file)}
    if not did_the_job(ends):
        raise BenchError("Trundle did not do the job")
    print(f"  Trundle  {ours:.3g} s")
    return ours


def run(work: Workload, options: Options) -> None:
    ours = time_scene(scene_text(work), work.did_the_job, options)
    rounds = range(options.rounds)
    ratios = []
    for name, peer in PEERS.items():
        try:
            seconds, ends = min((peer(work) for _ in rounds), key=lambda result: result[0])
        except ImportError as error:
            raise BenchError(f"{name} is not installed; ./dev bench installs it") from error
        print(f"  {name:8} {seconds:.3g} s" + ("" if work.did_the_job(ends) else ", but not the job"))
        ratios += [seconds / ours] if work.did_the_job(ends) else []
    if not ratios:
        raise BenchError("no peer did the job")
    print(f"  {min(ratios):.2g} times the faster peer")
    if min(ratios) < options.at_least:
        raise BenchError(f"that is under {options.at_least:g}")
