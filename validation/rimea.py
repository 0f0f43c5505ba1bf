"""The tests of the RiMEA guideline for evacuation models (version 3) that need only one floor."""

import math

import numpy as np

from validation.bounds import Figure, Findings
from validation.floors import Evacuation, Point, Settings, crowd, evacuate, outlet, walls
from validation.plot import Axis, Series, plot
from validation.runs import Array, Runner

ADULTS: Settings = {"crowd.c.speed.mean": 1.34, "crowd.c.speed.deviation": 0.26}


def corridor(runner: Runner) -> list[Figure]:
    plan = walls([(-1, 1.1), (42, 1.1)], [(-1, -1.1), (42, -1.1)]) | outlet("out", (40, -1), (42, 1))
    time = evacuate(runner, "1", plan | {"walker.w.goal": "out", "walker.w.speed": 1.33}).time
    return [Figure("test 1: seconds for 40 m of corridor", time, 26, 34)]


def late_starts(runner: Runner) -> list[Figure]:
    plan = walls([(8, 3.1), (8, 5), (0, 5), (0, 0), (8, 0), (8, 1.9)]) | outlet("out", (9, 0), (11, 5))
    people = crowd("c", 10, (0, 0), (8, 5), "out") | {"crowd.c.from.min": 10, "crowd.c.from.max": 100}
    run = evacuate(runner, "5", plan | people | {"output.every": 0.1})
    # The names are not numbers, but each time lists those who are still there in the order of people.csv.
    rows, starts, left = run.results.table("walkers"), run.column("from"), run.column("left")
    seen = np.full(10, math.inf)
    for time in np.unique(rows["t"]):
        now, there = rows["t"] == time, np.flatnonzero(left > time + 1e-6)
        if now.sum() == len(there):
            strives = there[(rows["turn_rate"][now] != 0) | (rows["forward_force"][now] > 20)]
            seen[strives] = np.minimum(seen[strives], time)
    return [
        Figure("test 5: most seconds between a set and a seen start", np.abs(seen - starts).max(), high=0.2)
    ]


def corner(runner: Runner) -> list[Figure]:
    plan = walls([(-0.1, 2.1), (9.9, 2.1), (9.9, 13)], [(-0.1, 2.1), (-0.1, -0.1), (12.1, -0.1), (12.1, 13)])
    people = crowd("c", 20, (0, 0), (6, 2), "out") | outlet("out", (10, 12), (12, 13))
    run = evacuate(runner, "6", plan | people | {"output.every": 0.05})
    rows = run.results.table("bodies")
    inner = np.hypot(np.maximum(rows["x"] - 10, 0), np.maximum(2 - rows["y"], 0))
    clearance = np.minimum(inner, np.minimum(rows["y"], 12 - rows["x"])).min()
    return [
        Figure("test 6: people of 20 who get round the corner", run.count("out"), 20, 20),
        Figure("test 6: least metres from a centre to a wall", clearance, low=0.18),
    ]


def speeds(runner: Runner) -> list[Figure]:
    people = crowd("c", 50, (0, -500), (1, 500), [1e6, 0]) | ADULTS
    run = evacuate(runner, "7", people | {"world.duration": 20})
    walked = run.results.table("final")["vx"]
    return [
        Figure("test 7: mean speed", walked.mean(), 1.34, 1.34, 0.26 / math.sqrt(50)),
        Figure("test 7: its deviation", walked.std(ddof=1), 0.26, 0.26, 0.26 / math.sqrt(100)),
        Figure(
            "test 7: median miss of one's own speed",
            float(np.median(abs(walked - run.column("speed")))),
            high=0.01,
        ),
    ]


def hall(
    runner: Runner, name: str, north: list[float], south: list[float], until_x: float = 30
) -> Evacuation:
    """It is 30 m by 20 m, with doors 1 m wide at the given x."""
    lines: list[list[Point]] = [[(0, 0), (0, 20)], [(30, 0), (30, 20)]]
    exits: Settings = {}
    for side, y, beyond, doors in (("north", 20, 21, north), ("south", 0, -2, south)):
        ends = [0, *(x + half for x in doors for half in (-0.6, 0.6)), 30]
        lines += [[(x0, y), (x1, y)] for x0, x1 in zip(ends[::2], ends[1::2], strict=True)]
        for k, x in enumerate(doors):
            exits |= outlet(f"{side}{k}", (x - 1.5, beyond), (x + 1.5, beyond + 1))
    names = sorted({key.split(".")[1] for key in exits})
    people = crowd("c", 160 if runner.short else 1000, (0, 0), (until_x, 20), names) | ADULTS
    return evacuate(runner, name, walls(*lines) | exits | people | {"output.every": 20})


def assigned_exits(runner: Runner) -> list[Figure]:
    """Twelve cabins open on a corridor, whose ends are the exits. Four are sent to the further one."""
    lines: list[list[Point]] = []
    settings = outlet("main", (-3, -1), (-1, 1)) | outlet("second", (19, -1), (21, 1))
    for k, (side, x) in enumerate((side, x) for side in (1, -1) for x in range(0, 18, 3)):
        near, far = 0.7 * side, 5.7 * side
        lines.append([(x + 0.95, near), (x, near), (x, far), (x + 3, far), (x + 3, near), (x + 2.05, near)])
        goal = "main" if x < 12 else "second"
        settings |= crowd(f"{goal}{k}", 2 if k else 1, (x, min(near, far)), (x + 3, max(near, far)), goal)
    run = evacuate(runner, "10", walls(*lines) | settings)
    obedient = run.count("main", of="main") + run.count("second", of="second")
    return [Figure("test 10: people of 23 who take their own exit", obedient, 23, 23)]


def choice_of_exit(runner: Runner) -> list[Figure]:
    run = hall(runner, "11", [21, 25], [], until_x=15)
    share = run.count("north1") / len(run.people) + 0 * run.time
    return [Figure("test 11: the share who take the further exit", share, 0 if runner.short else 0.001, 0.5)]


def bottlenecks(runner: Runner) -> list[Figure]:
    halves: list[list[Point]] = [
        [
            (0, 0),
            (0, 5 * s),
            (10, 5 * s),
            (10, 0.6 * s),
            (15, 0.6 * s),
            (15, 5 * s),
            (25, 5 * s),
            (25, 0.6 * s),
        ]
        for s in (1, -1)
    ]
    people = crowd("c", 60 if runner.short else 150, (0, -5), (5, 5), "out") | outlet(
        "out", (26, -5), (28, 5)
    )
    run = evacuate(runner, "12", walls(*halves) | people)
    rows = run.results.table("bodies")

    def most_before(door: float) -> float:
        times = rows["t"][(rows["x"] < door) & (np.hypot(rows["x"] - door, rows["y"]) < 2)]
        return float(np.unique(times, return_counts=True)[1].max() / (2 * math.pi) + 0 * run.time)

    return [
        Figure("test 12: most people a square metre before the passage", most_before(10), low=2),
        Figure("test 12: and before the exit after it", most_before(25), high=1.5),
    ]


def corner_and_time(runner: Runner) -> list[Figure]:
    """A way round a corner takes longer than its shortest line would if straight, and less than its longest.

    The guideline compares the times at which the last has left. They depend on the slowest walker as much as
    on the corner, so the mean times are compared too.
    """
    width, count, before = (6, 60, 12) if runner.short else (20, 500, 34)
    depth, after = 8, 10
    people = crowd("c", count, (0, 0), (width, depth), "out") | ADULTS
    start, turn = [(0, 0), (width, 0)], depth + before

    def straight(length: float) -> Array:
        plan = walls([(0, length + 2), *start, (width, length + 2)]) | outlet(
            "out", (0, length), (width, length + 2)
        )
        return evacuate(runner, f"15-{length:.0f}", plan | people).column("left")

    far = width + after + 2
    plan = walls([(far, turn + width), (0, turn + width), *start, (width, turn), (far, turn)])
    plan |= outlet("out", (far - 2, turn), (far, turn + width))
    bent = evacuate(runner, "15", plan | people).column("left")
    short, long = straight(turn + after), straight(turn + math.pi / 2 * width + after)
    return [
        Figure("test 15: seconds until all are round a corner", bent.max(), short.max(), long.max()),
        Figure("test 15: and their mean", bent.mean(), short.mean(), long.mean()),
    ]


def rimea(runner: Runner) -> Findings:
    four, two = hall(runner, "9-4", [7.5, 22.5], [7.5, 22.5]), hall(runner, "9-2", [7.5, 22.5], [])
    figures = [figure for test in (corridor, late_starts, corner, speeds) for figure in test(runner)]
    scatter = 2 / math.sqrt(len(four.people))  # From how unevenly the people are shared among the doors.
    figures.append(
        Figure("test 9: time by two exits over that by four", two.time / four.time, 1.8, 2.2, scatter)
    )
    for test in (assigned_exits, choice_of_exit, bottlenecks, corner_and_time):
        figures += test(runner)
    gone = np.arange(1.0, len(four.people) + 1)
    drawing = plot(
        Axis("seconds", [0, 100, 200, 300, 400]),
        Axis("people who have left", [0, 500, 1000]),
        Series("four exits", np.sort(four.column("left")), gone, is_line=True),
        Series("two exits", np.sort(two.column("left")), gone, is_line=True),
    )
    return Findings(figures, drawing)
