// What can be plotted against time.
import type { Run } from "../data/run";
import type { Series } from "../data/series";
import { INK } from "../palette";
import type { Curve } from "./time_chart";

export interface Quantity {
  label: string;
  unit: string;
  curves(run: Run, subject: string): Curve[];
}

export interface Topic {
  title: string;
  /** What there is to choose from. With nothing, the topic is left out; "" needs no choosing. */
  subjects(run: Run): string[];
  quantities(run: Run, subject: string): Quantity[];
}

const MOST_COMPARED = 10;

function curve(label: string, series: Series, values: number[]): Curve {
  return { label, t: series.t, values };
}

function scalar(label: string, unit: string, table: string, read: (series: Series) => number[]): Quantity {
  const curves = (run: Run, name: string): Curve[] => {
    const series = run.series(table, name);
    return [curve(label.toLowerCase(), series, read(series))];
  };
  return { label, unit, curves };
}

export function column(label: string, unit: string, table: string, name: string): Quantity {
  return scalar(label, unit, table, (series) => series.column(name));
}

export function vector(label: string, unit: string, table: string, prefix: string): Quantity {
  const curves = (run: Run, name: string): Curve[] => {
    const series = run.series(table, name);
    return [..."xyz"].map((axis) => curve(axis, series, series.column(prefix + axis)));
  };
  return { label, unit, curves };
}

function compared(label: string, unit: string, read: (series: Series) => number[]): Quantity {
  const curves = (run: Run): Curve[] =>
    run.scene.bodies.map(({ name }) =>
      curve(name, run.series("bodies", name), read(run.series("bodies", name))),
    );
  return { label, unit, curves };
}

// Potential energy is shown as its change, since its zero means nothing.
function ledger({ totals }: Run): Curve[] {
  const term = (name: string): Curve => curve(name, totals, totals.column(name));
  const potential = totals.column("potential").map((value, _, all) => value - all[0]);
  const terms = [
    term("kinetic"),
    curve("Δ potential", totals, potential),
    term("elastic"),
    term("dissipated"),
    term("work"),
  ];
  const balance = totals.t.map((_, row) =>
    terms.reduce((sum, { values }, i) => sum + (i === 4 ? -1 : 1) * values[row], 0),
  );
  const imbalance = balance.map((value) => value - balance[0]);
  return [...terms, { ...curve("imbalance", totals, imbalance), colour: INK, dashed: true }];
}

// Grains leave one by one, so the rate is taken over a twentieth of the run.
function flowRate(series: Series, what: string): number[] {
  const { t } = series;
  const amount = series.column(what);
  const reach = Math.ceil(t.length / 40);
  return t.map((_, row) => {
    const [from, to] = [Math.max(0, row - reach), Math.min(t.length - 1, row + reach)];
    return to > from ? (amount[to] - amount[from]) / (t[to] - t[from]) : 0;
  });
}

const SPEED = scalar("Speed", "m/s", "bodies", (series) => series.lengths("v"));
const OF_ANY_BODY = [vector("Position", "m", "bodies", ""), vector("Velocity", "m/s", "bodies", "v"), SPEED];
const OF_BODIES = [
  ...OF_ANY_BODY,
  vector("Spin", "rad/s", "bodies", "w"),
  vector("Reaction", "N", "bodies", "f"),
];
const OF_WALKERS = [
  ...OF_ANY_BODY,
  column("Heading", "rad", "walkers", "heading"),
  column("Turn rate", "rad/s", "walkers", "turn_rate"),
  column("Forward force", "N", "walkers", "forward_force"),
  column("Side force", "N", "walkers", "side_force"),
];

const OF_POSES = [
  vector("Pivot", "m", "poses", ""),
  vector("Velocity", "m/s", "poses", "v"),
  vector("Spin", "rad/s", "poses", "w"),
];

const MASS = column("Mass", "kg", "outlets", "mass");
const COUNT = column("Count", "", "outlets", "count");
const MASS_FLOW = scalar("Flow", "kg/s", "outlets", (series) => flowRate(series, "mass"));
const PEOPLE_FLOW = scalar("People a second", "", "outlets", (series) => flowRate(series, "count"));
const OF_OUTLETS = [MASS, COUNT, MASS_FLOW];
const OF_EXITS = [COUNT, PEOPLE_FLOW, MASS, MASS_FLOW];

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

const BY_MATERIAL = [
  byMaterial("Mass by material", "kg", "mass_"),
  byMaterial("Count by material", "", "count_"),
];

const STRESS: Quantity = {
  label: "Stress",
  unit: "Pa",
  curves: (run, name) => {
    const series = run.series("probes", name);
    return ["xx", "yy", "zz", "xy", "xz", "yz"].map((part) => curve(part, series, series.column(`s${part}`)));
  },
};
const OF_PROBES = [
  column("Solid fraction", "", "probes", "solid_fraction"),
  STRESS,
  vector("Velocity", "m/s", "probes", "v"),
  scalar("Slope", "deg", "probes", (series) =>
    series.column("slope").map((angle) => (180 / Math.PI) * angle),
  ),
  column("Mixing", "", "probes", "mixing"),
  column("Coordination", "", "probes", "coordination"),
  column("Count", "", "probes", "count"),
  column("Mass", "kg", "probes", "mass"),
];

const OF_SURFACES = [vector("Force", "N", "surfaces", "f"), vector("Torque", "N m", "surfaces", "t")];
const MEAN_LOADS = [
  vector("Mean force", "N", "surfaces", "mean_f"),
  vector("Mean torque", "N m", "surfaces", "mean_t"),
  column("Mean power", "W", "surfaces", "mean_power"),
  column("Power", "W", "surfaces", "power"),
];

const names = (things: { name: string }[]): string[] => things.map(({ name }) => name);

export const BODY_TOPIC: Topic = {
  title: "Body",
  subjects: ({ scene }) => names(scene.bodies),
  quantities: ({ scene }, name) =>
    scene.bodies.find((body) => body.name === name)?.walks ? OF_WALKERS : OF_BODIES,
};

export const TOPICS: Topic[] = [
  BODY_TOPIC,
  {
    title: "All bodies",
    subjects: ({ scene: { bodies } }) => (bodies.length > 1 && bodies.length <= MOST_COMPARED ? [""] : []),
    quantities: () => [
      compared("Speed", "m/s", (series) => series.lengths("v")),
      compared("Spin", "rad/s", (series) => series.lengths("w")),
      compared("Height", "m", (series) => series.column("z")),
      compared("Reaction", "N", (series) => series.lengths("f")),
    ],
  },
  {
    title: "Outlet",
    subjects: ({ scene }) => names(scene.outlets),
    quantities: (run, name) => [
      ...(run.scene.bodies.some(({ walks }) => walks) ? OF_EXITS : OF_OUTLETS),
      ...BY_MATERIAL.filter(({ curves }) => curves(run, name).length > 0),
    ],
  },
  {
    title: "Probe",
    subjects: ({ scene }) => names(scene.probes ?? []),
    quantities: () => OF_PROBES,
  },
  {
    title: "Totals",
    subjects: () => [""],
    quantities: () => [
      { label: "Energy", unit: "J", curves: ledger },
      column("Contacts", "", "totals", "contacts"),
      column("Spheres", "", "totals", "spheres"),
    ],
  },
  {
    title: "Surface",
    subjects: ({ scene }) => names(scene.surfaces),
    // The results of earlier releases have no means.
    quantities: (run, name) => [
      ...OF_SURFACES,
      ...(run.series("surfaces", name).names.includes("power") ? MEAN_LOADS : []),
      ...(run.series("poses", name).t.length > 0 ? OF_POSES : []),
    ],
  },
];
