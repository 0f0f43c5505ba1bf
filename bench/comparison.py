"""Trundle beside LAMMPS and LIGGGHTS on one core, with a check that they did the same work."""

from bench.options import BenchError, Options
from bench.peer_runs import Outcome, find_peers
from bench.trundle_runs import StepTimer, data_file, prepare_job
from bench.workloads import Workload


def run(workload: Workload, options: Options) -> None:
    peers = find_peers(options)
    timer = StepTimer(prepare_job(workload, options), workload.lead, workload.steps)
    rounds: dict[str, list[Outcome]] = {peer.name: [] for peer in peers}
    # The codes take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(options.rounds):
        timer.run_round()
        for peer in peers:
            rounds[peer.name].append(peer.run(workload, data_file(workload, options)))

    ours = Outcome(timer.seconds_per_step(), timer.job.end_state())
    best = {name: fastest(outcomes) for name, outcomes in rounds.items()}
    print_table(workload, {"Trundle": ours, **best})
    theirs = fastest(list(best.values()))
    if not ours.end.agrees_with(theirs.end, workload.energy_tolerance):
        raise BenchError(
            "Trundle and the faster peer ended in different states, so they did not do the same work"
        )
    ratio = theirs.seconds_per_step / ours.seconds_per_step
    print(f"  {ratio:.2f} times as fast as the faster peer, in {options.precision} precision")
    if ratio < options.at_least:
        raise BenchError(f"that is below {options.at_least}")


def fastest(outcomes: list[Outcome]) -> Outcome:
    return min(outcomes, key=lambda outcome: outcome.seconds_per_step)


def print_table(workload: Workload, outcomes: dict[str, Outcome]) -> None:
    print(f"  {'':10}{'million sphere-steps/s':>22}{'energy':>13}{'drift':>13}{'spin':>13}")
    for name, outcome in outcomes.items():
        rate, end = workload.spheres / outcome.seconds_per_step / 1e6, outcome.end
        print(f"  {name:10}{rate:22.2f}{end.energy:13.5g}{end.drift:13.4g}{end.spin:13.4g}")
