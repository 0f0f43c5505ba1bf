// What passes through an outlet: grains by their mass, and people by their number.
import type { Run } from "../data/run";
import { indexAt } from "../data/series";
import { numberText, quantityText } from "../units";
import { column, curve, type Quantity, scalar, type Topic } from "./quantity";
import type { Curve } from "./time_chart";

// Things leave one by one, so the rate is taken over a twentieth of the run.
function rateOf(t: number[], amount: number[]): number[] {
  const reach = (t[t.length - 1] - t[0]) / 40;
  return t.map((time, row) => {
    const from = Math.max(0, Math.min(row - 1, indexAt(t, time - reach)));
    const to = Math.min(t.length - 1, Math.max(row + 1, indexAt(t, time + reach)));
    return to > from ? (amount[to] - amount[from]) / (t[to] - t[from]) : 0;
  });
}

// One curve for each material that has come by.
function byMaterial(label: string, unit: string, prefix: string): Quantity {
  const curves = (run: Run, name: string): Curve[] => {
    const series = run.series("outlets", name);
    return series.names
      .filter((each) => each.startsWith(prefix) && series.column(each).at(-1))
      .map((each) => curve(each.slice(prefix.length), series, series.column(each)));
  };
  return { label, unit, curves };
}

function exitOf({ summary }: Run, name: string) {
  return summary?.exits && Object.hasOwn(summary.exits, name) ? summary.exits[name] : undefined;
}

// An outlet's count includes grains and balls.
function countsOnlyPeople(run: Run, name: string): boolean {
  const { bodies, has_grains } = run.scene;
  if (!bodies.some(({ walks }) => walks)) return false;
  if (!has_grains && bodies.every(({ walks, fixed }) => walks || fixed)) return true;
  const people = exitOf(run, name)?.people;
  return people !== undefined && people === run.series("outlets", name).column("count").at(-1);
}

function departuresAt(run: Run, name: string): Run["departures"] {
  return run.departures.filter(({ outlet }) => outlet === name);
}

function peopleOut(run: Run, name: string): number[] {
  const series = run.series("outlets", name);
  if (countsOnlyPeople(run, name)) return series.column("count");
  const times = departuresAt(run, name).map(({ time }) => time);
  return series.t.map((time) => indexAt(times, time) + 1);
}

const PEOPLE_FLOW: Quantity = {
  label: "People a second",
  unit: "",
  curves: (run, name) => {
    const series = run.series("outlets", name);
    return [curve("people a second", series, rateOf(series.t, peopleOut(run, name)))];
  },
};
const LEAVING_TIMES: Quantity = {
  label: "Leaving times",
  axis: "People out",
  unit: "",
  curves: (run, name) => {
    const gone = departuresAt(run, name);
    const [t, names] = [gone.map(({ time }) => time), gone.map((each) => each.name)];
    return [{ label: "people out", t, values: gone.map((_, i) => i + 1), names }];
  },
};
const COUNT = column("Count", "", "outlets", "count");
const OF_GRAINS = [
  column("Mass", "kg", "outlets", "mass"),
  COUNT,
  scalar("Flow", "kg/s", "outlets", (series) => rateOf(series.t, series.column("mass"))),
];
const BY_MATERIAL = [
  byMaterial("Mass by material", "kg", "mass_"),
  byMaterial("Count by material", "", "count_"),
];

export const FLOW_TOPIC: Topic = {
  title: "Outlet",
  subjects: ({ scene }) => scene.outlets.map(({ name }) => name),
  quantities: (run, name) => {
    const hasTimes = departuresAt(run, name).length > 0;
    const isExit = countsOnlyPeople(run, name);
    return [
      ...(isExit || hasTimes ? [PEOPLE_FLOW] : []),
      ...(hasTimes ? [LEAVING_TIMES] : []),
      ...(isExit
        ? [COUNT]
        : [...OF_GRAINS, ...BY_MATERIAL.filter(({ curves }) => curves(run, name).length > 0)]),
    ];
  },
  remark: (run, name) => {
    const exit = exitOf(run, name);
    if (!exit) return undefined;
    const [first, last] = [exit.first, exit.last].map((time) => quantityText(time, "s"));
    if (exit.flow === null) return `${exit.people} left at ${first}.`;
    return `${exit.people} people left from ${first} to ${last}: ${numberText(exit.flow, 3)} people a second.`;
  },
};
