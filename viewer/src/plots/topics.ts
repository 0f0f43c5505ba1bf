// What can be plotted against time.
import type { Run } from "../data/run";
import type { Series } from "../data/series";
import { INK } from "../palette";
import { FLOW_TOPIC } from "./flow_topic";
import { JOINT_TOPIC } from "./joint_topic";
import { column, curve, type Quantity, scalar, type Topic, vector } from "./quantity";
import type { Curve } from "./time_chart";

const MOST_COMPARED = 10;

function compared(label: string, unit: string, read: (series: Series) => number[]): Quantity {
  const curves = (run: Run): Curve[] =>
    run.scene.bodies.map(({ name }) =>
      curve(name, run.series("bodies", name), read(run.series("bodies", name))),
    );
  return { label, unit, curves };
}

function energy({ totals }: Run): Curve[] {
  const parts = ["kinetic", "potential", "elastic"].map((name) => curve(name, totals, totals.column(name)));
  const total = totals.t.map((_, row) => parts.reduce((sum, { values }) => sum + values[row], 0));
  return [...parts, { ...curve("total", totals, total), colour: INK }];
}

// Potential energy is shown as its change, which may be tiny beside its value.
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
  JOINT_TOPIC,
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
  FLOW_TOPIC,
  {
    title: "Probe",
    subjects: ({ scene }) => names(scene.probes ?? []),
    quantities: () => OF_PROBES,
  },
  {
    title: "Totals",
    subjects: () => [""],
    quantities: () => [
      { label: "Energy", unit: "J", curves: energy },
      { label: "Energy balance", axis: "Energy", unit: "J", curves: ledger },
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
