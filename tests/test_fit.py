"""`trundle fit`, against closed forms."""

import json
import math

import numpy as np
import pytest
from pytest import approx
from scenery import FLOOR, G, ball, material, weightless, world

FRICTION, RESISTANCE, SPEED = "material.m.friction", "material.m.rolling_resistance", "ball.a.velocity.x"
ROLL = world(3) | material() | FLOOR | ball(on="floor", velocity=[1, 0, 0], rolling=True)
DRIFT = weightless(2) | material() | ball(position=[0, 0, 0], velocity=[1, 0, 0])


class Fitted:
    def __init__(self, folder, done):
        self.__dict__ = json.loads((folder / "fit.json").read_text(encoding="utf-8"))
        self.stdout, self.stderr = done.stdout, done.stderr


def arguments_for(trundle, scene, vary, to):
    flags = [word for key in vary for word in ("--vary", key)] + [
        word for one in to for word in ("--to", one)
    ]
    return ["fit", trundle.write(scene), "-o", "out", *flags]


@pytest.fixture
def fit(trundle):
    def fitted(scene, vary, to, *more, threads=1):
        done = trundle(*arguments_for(trundle, scene, vary, to), "--threads", threads, *more)
        return Fitted(trundle.folder / "out", done)

    return fitted


@pytest.fixture
def track(trundle):
    def write(text=None, **columns):
        if text is None:
            rows = zip(*columns.values(), strict=True)
            text = (
                ",".join(["name", *columns])
                + "\n"
                + "".join(f"a,{','.join(map(str, row))}\n" for row in rows)
            )
        (trundle.folder / "track.csv").write_text(text, encoding="utf-8")
        return ["track.csv"]

    return write


def rolled(t, resistance):
    t = np.minimum(t, 1 / (resistance * G))
    return t - resistance * G * t**2 / 2


def test_values_and_errors_are_those_of_a_straight_lines_regression(fit, track):
    random = np.random.default_rng(1)
    t = np.sort(random.uniform(0, 2, 40))
    x = 0.3 + 1.7 * t + random.normal(0, 0.01, t.size)
    (speed, start), covariance = np.polyfit(t, x, 1, cov=True)
    found = fit(DRIFT, ["ball.a.position.x=-1m:1m", f"{SPEED}=10cm/s:5m/s"], track(t=t, x=x))
    assert found.values == approx({"ball.a.position.x": start, SPEED: speed}, abs=2e-5)
    assert [found.errors[SPEED], found.errors["ball.a.position.x"]] == approx(
        covariance.diagonal() ** 0.5, rel=0.01
    )
    assert found.residual == approx(np.std(x - start - speed * t), rel=1e-4)
    assert found.warnings == [] and found.noise == 0


def test_both_frictions_come_from_one_track_whatever_the_threads(trundle, fit, track):
    scene = ROLL | ball(on="floor", velocity=[2, 0, 0])
    truth = {FRICTION: 0.23, RESISTANCE: 0.055}
    path = trundle.run(scene | material(friction=0.23, rolling_resistance=0.055)).body("a")
    data = track(t=path["t"], x=path["x"] + np.random.default_rng(2).normal(0, 0.001, len(path)))
    found = fit(scene, [f"{FRICTION}=0.05:1", f"{RESISTANCE}=0.01:0.2"], data)
    for key, value in truth.items():
        assert found.errors[key] < 0.01 * value
        assert found.values[key] == approx(value, abs=4 * found.errors[key])
    again = fit(scene, [f"{FRICTION}=0.05:1", f"{RESISTANCE}=0.01:0.2"], data, "--overwrite", threads=3)
    assert (again.values, again.errors, again.runs) == (found.values, found.errors, found.runs)


def test_columns_of_different_units_count_by_how_well_they_were_measured(fit, track):
    random, t = np.random.default_rng(3), np.linspace(0, 1, 50)
    x = rolled(t, 0.06) + random.normal(0, 1e-4, 50)
    wy = (1 - 0.06 * G * t) / 0.02 + random.normal(0, 5, 50)
    found = fit(ROLL, [f"{RESISTANCE}=0.01:0.2"], track(t=t, x=x, wy=wy))
    assert found.errors[RESISTANCE] == approx(1e-4 / np.linalg.norm(G * t**2 / 2), rel=0.3)
    assert found.values[RESISTANCE] == approx(0.06, abs=4e-5)


def test_a_targets_uncertainty_is_carried_to_the_key(fit):
    found = fit(ROLL, [f"{RESISTANCE}=0.04:0.5"], ["a.x=80cm+-1cm"])
    assert found.values[RESISTANCE] == approx(1 / (2 * G * 0.8), rel=1e-3)
    assert found.errors[RESISTANCE] == approx(found.values[RESISTANCE] / 80, rel=0.01)
    assert "0.06373 ± 0.0008" in found.stdout


def test_a_track_changes_neither_the_time_of_a_target_nor_the_span_of_a_mean(fit, track):
    belt = {"surface.floor": {"shape": "plane", "belt": [3, 0, 0]}, "output": {"every": 0.1}}
    block = {"body.a": {"shape": "box", "size": [0.1] * 3, "mass": 1, "material": "m", "on": "floor"}}
    scene = world(1) | material(young=1e10) | belt | block
    times = np.array([0.95, 1.3])
    to = [f"a.vx={0.2 * G}+-0.001", f"floor.mean_fx={-0.2 * G}+-0.001", *track(t=times, x=0.1 * G * times**2)]
    found = fit(scene, ["material.m.friction=0.05:0.9"], to)
    assert found.values["material.m.friction"] == approx(0.2, 1e-4)


def test_a_joints_target_must_have_its_unit(trundle):
    hinge = {"type": "hinge", "between": ["world", "a"], "anchor": [1, 0, 0], "axis": [0, 1, 0]}
    scene = world(1) | material() | ball() | {"joint.j": hinge}
    assert (
        "length"
        in trundle(
            *arguments_for(trundle, scene, ["joint.j.damping=0:1"], ["j.position=1mm"]), status=2
        ).stderr
    )


def test_the_printed_settings_repeat_the_fits_run(trundle, fit):
    found = fit(DRIFT, [f"{SPEED}=0:5m/s"], ["a.x=3.1"])
    setting = found.stdout.split("--set ")[1].splitlines()[0].strip("'")
    assert abs(trundle.run(DRIFT, "--set", setting).body("a")["x"][-1] - 3.1) == found.residual < 1e-6


def test_a_flat_start_is_left(fit, track):
    """Down this slope a ball rolls alike for every friction above 0.057, and slips below that."""
    angle, t = math.atan(0.2), np.linspace(0, 0.5, 10)
    scene = world(0.5, gravity=[G * math.sin(angle), 0, -G * math.cos(angle)]) | material(friction=0.8)
    x = G * (math.sin(angle) - 0.03 * math.cos(angle)) * t**2 / 2
    found = fit(scene | FLOOR | ball(on="floor"), [f"{FRICTION}=0:2"], track(t=t, x=x))
    assert found.values[FRICTION] == approx(0.03, rel=0.01)


def test_the_deepest_of_many_hollows_is_found(fit, track):
    scene = weightless(2, step=0.002) | material() | ball(mass=1, velocity=[1, 0, 0])
    scene |= {"constants": {"k": "12 N/m"}, "force.spring": {"force": "-k * position"}}
    t = np.arange(0, 2, 0.02)
    found = fit(scene, ["constants.k=10 N/m:1000 N/m"], track(t=t, x=np.sin(23 * t) / 23))
    assert found.values["constants.k"] == approx(23**2, rel=1e-3)


def test_keys_that_make_up_for_each_other_are_named(fit, track):
    scene = weightless(1) | material() | ball(mass=1, velocity=[0, 0, 0])
    scene |= {"constants": {"f": "1 N"}, "force.push": {"force": "vec(f, 0 N, 0 N)"}}
    t = np.linspace(0, 1, 30)
    x = 0.5 * t + t**2 + np.random.default_rng(4).normal(0, 0.001, 30)
    found = fit(scene, ["constants.f=1N:5N", "ball.a.mass=1:3", f"{SPEED}=0:1"], track(t=t, x=x))
    assert "cannot tell constants.f and ball.a.mass apart" in found.stderr
    assert found.errors["constants.f"] is None and found.errors["ball.a.mass"] is None
    assert found.values["constants.f"] / found.values["ball.a.mass"] == approx(2, rel=0.01)
    assert found.values[SPEED] == approx(0.5, abs=4 * found.errors[SPEED]) and found.errors[SPEED] < 0.003


def test_one_target_cannot_settle_two_keys(fit):
    found = fit(ROLL, [f"{RESISTANCE}=0.05:0.2", f"{SPEED}=0.5:2"], ["a.x=1m"])
    assert "cannot tell" in found.warnings[0] and found.residual < 1e-4


def test_a_key_without_effect_is_named(fit):
    found = fit(DRIFT, [f"{FRICTION}=0.1:0.9"], ["a.x=2m"])
    assert found.errors[FRICTION] is None and f"cannot settle {FRICTION}" in found.warnings[0]


def test_a_value_on_its_bound_and_a_missed_target_are_told(fit):
    found = fit(ROLL, [f"{RESISTANCE}=0.05:0.1"], ["a.x=0.3m"])
    assert found.values[RESISTANCE] == 0.1
    assert (
        "ends on its upper bound, 0.1" in found.stderr and "a.x misses its target by 0.21 m" in found.stderr
    )


def test_a_scene_that_cannot_follow_the_track_is_told(fit, track):
    t = np.linspace(0, 2, 50)
    assert "standard errors are too small" in fit(DRIFT, [f"{SPEED}=0:5"], track(t=t, x=t**2)).stderr


def test_runs_that_fail_are_kept_away_from(fit):
    scene = weightless(1, step=0.01) | material() | ball(mass=1) | {"constants": {"c": 1}}
    scene |= {"force.f": {"force": "vec(2 N, 0 N, 0 N) * sqrt(c)"}}
    found = fit(scene, ["constants.c=-1:1"], ["a.x=0.3"])
    assert found.values["constants.c"] == approx(0.09, rel=1e-4) and "runs failed" in found.stderr


def test_a_fit_goes_on_from_its_folder(trundle, fit):
    first = fit(ROLL, [f"{RESISTANCE}=0.04:0.5"], ["a.x=0.8"])
    runs = trundle.folder / "out/runs.jsonl"
    kept = runs.read_text().splitlines(keepends=True)[:5]
    runs.write_text("".join(kept))
    assert fit(ROLL, [f"{RESISTANCE}=0.04:0.5"], ["a.x=0.8"]).values == first.values
    assert runs.read_text().startswith("".join(kept))


@pytest.mark.parametrize(
    "text",
    [
        "t,name,x\n0.1,a,0.25\n0.5,a,1.25\n1.3,a,3.25\n",
        "\ufeffFilm 3, time\r\n\r\nTime (ms);Name;X [cm]\r\n100;a;25,0\r\n1300;a;325,00\r\n500;a;\r\n",
        "t_s\tname\tpos_x_mm\ty_mm\n0.1\ta\t250\tNaN\n0.5\ta\t#N/A\t0\n1.3\ta\t3250\n",
        "# t x\n0.1 0.25\n# lost\n0.5 nan\n1.3 3.25\n",
        "t,x,vx\ns,mm,km/h\n0.1,250,\n1.3,,9\n",
        ',t,name,x,remark\n0,0.1,a,0.25,"blurred,\nbut fine"\n1,1.3,"a",3.25,\n',
    ],
)
def test_a_track_reads_as_people_save_it(fit, track, text):
    found = fit(DRIFT, [f"{SPEED}=0:5"], track(text))
    assert found.values[SPEED] == approx(2.5, rel=1e-6) and found.residual < 1e-6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("t,name,vxx\n0,a,1\n", "track.csv:1: unknown column 'vxx'; did you mean 'vx'"),
        ("t,name,x\n0,a,1\n1,b,1\n", "track.csv:3: the results have no rows named 'b'"),
        ("name,x\na,1\n", "no header that names a time"),
        ("t,name,x\n", "no row of numbers"),
        ("t,name,x\n0,a,\n", "no measured values"),
        ("t,name,x\n0,a,one\n", "track.csv:2: column 'x': 'one' is not"),
        ("t,name,x\n-1,a,1\n", "negative"),
        ("t,name,x\n,a,1\n", "no time"),
        ("t,name,x\n0,5,a,1,5\n", "decimal commas need ;"),
        ("t;name;x\n1;a;1,250\n", "decimals or thousands"),
        ("t,x [kg]\n1,1\n", "must be a length"),
        ("t,x [mm],y\n1,1,1\n", "'y' has none"),
        ("All in mm\nt,x\n1,1\n", "track.csv:1: 'All in mm' names a unit"),
        ("t,x,pos_x\n1,1,1\n", "two columns"),
        ("t x y\n1 1\n", "write nan for a gap"),
    ],
)
def test_a_bad_track_is_refused_before_anything_runs(trundle, track, text, words):
    assert words in trundle(*arguments_for(trundle, DRIFT, [f"{SPEED}=0:5"], track(text)), status=2).stderr
    assert not (trundle.folder / "out").exists()


@pytest.mark.parametrize(
    ("vary", "to", "words"),
    [
        ("material.m.frction=0:1", "a.x=1", "did you mean 'friction'"),
        ("material.n.friction=0:1", "a.x=1", "the scene has no material.n"),
        (f"{FRICTION}=0.5:0.5", "a.x=1", "is empty"),
        (f"{FRICTION}=1:0", "a.x=1", "is empty"),
        (f"{FRICTION}=0:1:5", "a.x=1", "KEY=LOW:HIGH"),
        (f"{FRICTION}=low:high", "a.x=1", "does not start with a number"),
        ("material.m.restitution=0.5:2", "a.x=1", "between 0 and 1"),
        ("world.seed=1:10", "a.x=1", "whole number"),
        (f"{FRICTION}=0:1", "a.slope=1", "unknown column 'slope'"),
        (f"{FRICTION}=0:1", "a.x=28deg", "must be a length"),
        (f"{FRICTION}=0:1", "a.x=80cm+-1", "a unit to both"),
        (f"{FRICTION}=0:1", "nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_flags_are_refused_before_anything_runs(trundle, vary, to, words):
    assert words in trundle(*arguments_for(trundle, ROLL, [vary], [to]), status=2).stderr
    assert not (trundle.folder / "out").exists()


def test_a_track_among_earlier_results_is_not_replaced(trundle):
    trundle("run", trundle.write(DRIFT), "-o", "out")
    done = trundle(*arguments_for(trundle, DRIFT, [f"{SPEED}=0:5"], ["out/bodies.csv"]), status=2)
    assert "would replace" in done.stderr and (trundle.folder / "out/bodies.csv").exists()
