// The page of `trundle sweep`.
import type { ProofAxis, SweepData, SweepRow } from "../data/types";
import { pageHeader, span } from "../dom";
import { seriesColour } from "../palette";
import { withUnit } from "../plots/axes";
import type { Point, Trace } from "../plots/xy_chart";
import { countText, numberText, quantityText } from "../units";
import { type Figure, figures, note, studyMain, table } from "./parts";

const MOST_LINES = 10;
const MOST_FIGURES = 60;
const MOST_ROWS = 1000;
const WAITING = "not run yet";

function valueText(value: number | string, { unit }: ProofAxis): string {
  return typeof value === "number" ? quantityText(value, unit) : value;
}

/** One measure against one key, with a line for each combination of the other keys if those are few. */
function figureOf({ keys, measures, rows }: SweepData, key: number, measure: number): Figure {
  const values = [...new Set(rows.map(([own]) => own[key]))];
  const numbers = values.filter((value) => typeof value === "number").toSorted((a, b) => a - b);
  const isNumeric = numbers.length === values.length;
  const places = new Map(values.map((value, k) => [value, isNumeric ? Number(value) : k + 1]));
  const lines = new Map<string, { label: string; points: Point[] }>();
  for (const [own, measured] of rows) {
    const identity = JSON.stringify(own.toSpliced(key, 1));
    const label = own.flatMap((value, k) =>
      k === key ? [] : `${keys[k].label} = ${valueText(value, keys[k])}`,
    );
    const line = lines.get(identity) ?? { label: label.join(", ") || "runs", points: [] };
    line.points.push([places.get(own[key]) ?? Number.NaN, measured[measure] ?? Number.NaN]);
    lines.set(identity, line);
  }
  const isFew = lines.size <= MOST_LINES;
  const shown = isFew
    ? [...lines.values()]
    : [{ label: "runs", points: [...lines.values()].flatMap(({ points }) => points) }];
  const traces = shown.map(
    ({ label, points }, k): Trace => ({
      label,
      colour: seriesColour(k),
      style: isFew && isNumeric ? (points.length > 60 ? "line" : "marked") : "dots",
      points: points.toSorted((a, b) => a[0] - b[0]),
    }),
  );
  // Values such as 1, 10, 100 and 1000 would crowd at the left.
  const log =
    isNumeric &&
    numbers.length > 2 &&
    numbers[0] > 0 &&
    numbers[numbers.length - 1] > 4 * numbers[Math.floor((numbers.length - 1) / 2)];
  return {
    title: `${measures[measure].label} against ${keys[key].label}`,
    plot: {
      x: isNumeric ? { ...keys[key], log } : { label: keys[key].label, unit: "" },
      y: measures[measure],
      traces,
      categories: isNumeric ? undefined : values,
    },
    hint: isNumeric
      ? undefined
      : values.map((value, k) => `${k + 1}: ${valueText(value, keys[key])}`).join("; "),
  };
}

function cellsOf([values, measured, error, warnings]: SweepRow): string[] {
  const text = (value: number | string | null): string =>
    typeof value === "number" ? numberText(value, 6) : (value ?? "");
  return [...values.map(text), ...measured.map(text), error || warnings];
}

export function showSweep(data: SweepData): void {
  const { keys, measures, rows } = data;
  const waiting = rows.filter(([, , error]) => error === WAITING);
  const failed = rows.filter(([, , error]) => error && error !== WAITING);
  const varied = [...keys.keys()].filter((key) => rows.some(([own]) => own[key] !== rows[0][0][key]));
  const pairs = [...measures.keys()].flatMap((measure) => varied.map((key) => [key, measure]));
  const charts = figures(pairs.slice(0, MOST_FIGURES).map(([key, measure]) => figureOf(data, key, measure)));
  const header = [...keys, ...measures].map(({ label, unit }) => withUnit(label, unit));
  document.body.append(
    pageHeader(
      "Sweep",
      span("facts", countText(rows.length, "run")),
      waiting.length > 0 && span("chip warn", `${waiting.length} ${WAITING}`),
      failed.length > 0 && span("chip bad", `${failed.length} failed`),
    ),
    studyMain(
      failed.length > 0 && note(`The first failure: ${failed[0][2]}`, "bad"),
      charts.element,
      pairs.length > MOST_FIGURES && note(`These are the first ${MOST_FIGURES} plots of ${pairs.length}.`),
      table([...header, "error or warnings"], rows.slice(0, MOST_ROWS).map(cellsOf)),
      rows.length > MOST_ROWS && note(`These are the first ${MOST_ROWS} rows; sweep.csv has all.`),
    ),
  );
  charts.paint();
}
