"""The time that the whole program takes for the street example, in the precise solver."""

import csv
import json
import time

from bench.machine import output_of
from bench.options import BENCH, BenchError, Options

SCENE = BENCH.parent / "examples" / "street.toml"
ENERGIES = ("kinetic", "potential", "elastic", "dissipated")


def run(options: Options) -> None:
    results = options.scratch / "results"
    seconds = []
    for _ in range(options.rounds):
        start = time.perf_counter()
        output_of([options.trundle.resolve(), "run", SCENE, "-o", results, "--threads", "1", "--quiet"])
        seconds.append(time.perf_counter() - start)
    with (results / "totals.csv").open(newline="") as file:
        energy = [sum(float(row[kind]) for kind in ENERGIES) for row in csv.DictReader(file)]
    drift = (max(energy) - min(energy)) / abs(energy[0])
    if drift > 1e-7:
        raise BenchError(f"the energy strayed by {drift:.1e} of itself")
    summary = json.loads((results / "summary.json").read_text())
    print(f"  {min(seconds):.3f} s for {summary['time']} s in {summary['steps']} steps")
    print(f"  the energy ledger holds to {drift:.0e}")
