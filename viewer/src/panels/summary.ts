import { type Run, timeOf } from "../data/run";
import type { PairData, ShapeData, Summary } from "../data/types";
import { type Child, card, div, el } from "../dom";
import { numberText, quantityText } from "../units";

function table(head: string[], rows: Child[][]): HTMLElement {
  const row = (tag: "th" | "td", cells: Child[]): HTMLElement =>
    el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody");
  for (const cells of rows) body.append(row("td", cells));
  return div("table", el("table", {}, head.length > 0 && el("thead", {}, row("th", head)), body));
}

function runCard({ time, steps, step, spheres, hash }: Summary): HTMLElement {
  const rows = [
    ["Simulated time", quantityText(time, "s", 6)],
    ["Steps", `${steps.toLocaleString("en")}${step > 0 ? ` of ${quantityText(step, "s")}` : ", adaptive"}`],
    ["Grains and bodies", spheres.toLocaleString("en")],
  ];
  return card("Run", [], table([], hash ? [...rows, ["Hash of the end state", hash]] : rows));
}

function restCard(run: Run, summary: Summary): Child {
  const { bodies } = run.scene;
  const rows = bodies
    .filter(({ fixed }) => !fixed)
    .map(({ name, walks }) => {
      const series = run.series("bodies", name);
      const time = timeOf(walks ? summary.arrived : summary.rest, name);
      const last = series.t.at(-1) ?? run.start;
      const place = [..."xyz"].map((axis) => series.column(axis).at(-1) ?? Number.NaN);
      const going = Object.hasOwn(summary.stalled ?? {}, name) ? "stalled" : walks ? "–" : "moving";
      const state = time !== null ? quantityText(time, "s") : last < run.end ? "left" : going;
      // What is rounding beside the largest coordinate reads as 0.
      const noise = 1e-9 * Math.hypot(...place);
      return [name, state, ...place.map((value) => numberText(Math.abs(value) < noise ? 0 : value))];
    });
  const when = bodies.some(({ walks }) => walks) ? "Arrived or at rest" : "At rest since";
  return (
    rows.length > 0 && card("Where things end", [], table(["Name", when, "x (m)", "y (m)", "z (m)"], rows))
  );
}

function exitsCard({ exits }: Summary): Child {
  const rows = Object.entries(exits ?? {}).map(([name, { people, first, last, flow }]) => [
    name,
    people.toLocaleString("en"),
    quantityText(first, "s"),
    quantityText(last, "s"),
    flow === null ? "–" : numberText(flow),
  ]);
  return rows.length > 0 && card("Exits", [], table(["Name", "People", "First", "Last", "People/s"], rows));
}

function pairDetails({ between, keys }: PairData, open: boolean): HTMLElement {
  const rows = keys.map((each) => [
    each.key,
    each.value,
    each.default && el("span", { className: "hint" }, "default"),
  ]);
  return el("details", { open }, el("summary", {}, `${between[0]} with ${between[1]}`), table([], rows));
}

export function pairsCard({ scene: { pairs } }: Run): Child {
  return pairs.length > 0 && card("Contact laws", [], ...pairs.map((pair, i) => pairDetails(pair, i < 2)));
}

export function outcomeCards(run: Run, density?: Child): Child[] {
  const { summary } = run;
  if (!summary)
    return [
      card("Run", [], el("p", {}, "It is still going, or was killed. This is what it has written so far.")),
    ];
  const { error, warnings, broken, worn } = summary;
  const breaks = Object.entries(broken ?? {}).map(([name, time]) => [name, quantityText(time, "s")]);
  const wear = Object.entries(worn ?? {}).map(([name, volume]) => [name, numberText(1e9 * volume)]);
  return [
    error !== undefined && card("Error", [], el("p", { className: "note bad" }, error)),
    warnings.length > 0 &&
      card("Warnings", [], ...warnings.map((text) => el("p", { className: "note" }, text))),
    runCard(summary),
    exitsCard(summary),
    wear.length > 0 && card("Wear", [], table(["Surface", "Volume lost (mm³)"], wear)),
    density,
    restCard(run, summary),
    breaks.length > 0 && card("Broken springs", [], table(["Name", "At"], breaks)),
  ];
}

/** What is left out, and how to see it. */
export function omissionsCard({ scene, frames }: Run, thinned: string[], isReport: boolean): Child {
  const isSimplified = ({ shape }: { shape: ShapeData }): boolean =>
    shape.kind === "parts" ? shape.parts.some(isSimplified) : shape.kind === "mesh" && shape.simplified;
  const meshes = [...scene.surfaces, ...scene.bodies].filter(isSimplified);
  const limits = [...scene.thinned, ...meshes.map(({ name }) => `a simplified mesh for ${name}`)];
  const remedy = isReport ? "A report stays under 25 MB; trundle view replays its folder at full size." : "";
  const notes = [
    thinned.length > 0 && `This page has ${thinned.join(", ")}. ${remedy}`,
    limits.length > 0 && `It draws ${limits.join(", ")}.`,
    scene.has_grains &&
      frames.times.length === 0 &&
      "The run wrote no frames, so its grains cannot be shown.",
  ].filter((note) => note !== false);
  return notes.length > 0 && card("Left out", [], ...notes.map((note) => el("p", {}, note)));
}
