import uPlot from "uplot";
import { el, fill, span, swatch } from "../dom";
import type { Cell } from "../export/csv";
import { seriesColour } from "../palette";
import { quantityText } from "../units";
import { type AxisSpec, axisFor, withUnit } from "./axes";
import { Chart, type Drawing } from "./chart";

const TIME = { label: "Time", unit: "s" };
/** In milliseconds: how long a click waits to see if it is half of a double click. */
const CLICK_DELAY = 250;

export interface Curve {
  label: string;
  t: number[];
  values: number[];
  colour?: string;
  dashed?: boolean;
  /** Makes it a row of events, which are drawn as dots. Several may share a time. It must be the only curve. */
  names?: string[];
}

export interface TimePlot extends AxisSpec {
  title: string;
  curves: Curve[];
}

/** Goes to a time, and returns what takes that back. */
export type Seek = (time: number) => () => void;

// Rounding noise in a steady value must not be blown up to fill the chart.
function valueRange(_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null) return [0, 1];
  const margin = Math.max(0.06 * (high - low), 1e-6 * Math.abs(high)) || 1;
  return [low - margin, high + margin];
}

function drawingOf({ title, label, unit, curves }: TimePlot): Drawing {
  const y = { label, unit };
  const keys = curves.map((curve, i) => ({ label: curve.label, colour: curve.colour ?? seriesColour(i) }));
  const tables = curves.map(({ t, values }): uPlot.AlignedData => [t, values]);
  const data = tables.length === 1 ? tables[0] : uPlot.join(tables);
  const line = ({ dashed, names }: Curve, colour: string, zoom: number): uPlot.Series => ({
    stroke: colour,
    width: names ? 0 : zoom * (dashed ? 1 : 1.6),
    dash: dashed ? [4, 4].map((length) => length * zoom * uPlot.pxRatio) : [],
    pxAlign: 0,
    points: { show: Boolean(names), size: 4 * zoom, width: 0, fill: colour },
  });
  const options: Drawing["options"] = (zoom) => ({
    series: [{}, ...curves.map((curve, i) => line(curve, keys[i].colour, zoom))],
    scales: {
      x: { time: false, range: (_, low, high) => [low, high > low ? high : low + 1] },
      y: { range: valueRange },
    },
    axes: [axisFor("x", TIME, zoom), axisFor("y", y, zoom)],
    cursor: { y: false, drag: { dist: 6 } },
  });
  const rows = (): Cell[][] => {
    const names = curves[0]?.names;
    const header = [withUnit("t", "s"), ...curves.map((curve) => withUnit(curve.label, unit))];
    const columns: ArrayLike<Cell>[] = names ? [...data, names] : data;
    const body = Array.from(data[0], (_, row) => columns.map((column) => column[row]));
    return [names ? [...header, "name"] : header, ...body];
  };
  return { title, x: TIME, y, keys, data, options, rows };
}

/** Curves against time. Its legend reads them at the pointer, or else at the time shown. */
export class TimeChart {
  private readonly chart = new Chart((plot) => this.equip(plot));
  private readonly marker = span("now");
  readonly element = this.chart.element;
  private content: TimePlot = { title: "", label: "", unit: "", curves: [] };
  private outputs: HTMLElement[] = [];
  private time = 0;

  /** A live run cannot go to another time. */
  constructor(private readonly onSeek: Seek | undefined) {}

  set(content: TimePlot): void {
    const layout = ({ label, unit, curves }: TimePlot): string =>
      JSON.stringify([label, unit, curves.map((each) => each.label)]);
    const isAlike = layout(content) === layout(this.content);
    const drawing = drawingOf(content);
    this.content = content;
    if (isAlike) {
      this.chart.update(drawing);
      return;
    }
    const { keys } = drawing;
    this.outputs = ["t", ...keys.map(({ label }) => label)].map((ariaLabel) =>
      el("output", { ariaLabel, ariaLive: "off" }),
    );
    fill(this.chart.corner, span("hint", "at "), this.outputs[0]);
    fill(
      this.chart.legend,
      ...keys.map(({ label, colour }, i) =>
        span("reading", swatch(colour), span("hint", label), this.outputs[i + 1]),
      ),
    );
    this.chart.show(drawing);
  }

  showTime(time: number): void {
    this.time = time;
    const { plot } = this.chart;
    if (!plot) return;
    const { min, max } = plot.scales.x;
    this.marker.style.left = `${(100 * (time - (min ?? 0))) / ((max ?? 1) - (min ?? 0))}%`;
    const row = plot.cursor.idx ?? plot.valToIdx(time);
    this.outputs.forEach((output, column) => {
      const text = this.readingText(plot.data[column][row], column, row);
      if (output.textContent === text) return;
      output.textContent = text;
      // Room that only grows keeps the legend still while the numbers change.
      const room = Number.parseFloat(output.style.minWidth) || 0;
      if (column > 0) output.style.minWidth = `${Math.max(room, 0.9 * text.length)}ch`;
    });
  }

  private readingText(value: number | null | undefined, column: number, row: number): string {
    if (typeof value !== "number" || Number.isNaN(value)) return "–";
    if (column === 0) return quantityText(value, "s");
    const name = this.content.curves[column - 1].names?.[row];
    return quantityText(value, this.content.unit) + (name === undefined ? "" : ` (${name})`);
  }

  private equip(plot: uPlot): void {
    const refresh = (): void => this.showTime(this.time);
    const { onSeek } = this;
    Object.assign(plot.hooks, { setCursor: [refresh], draw: [refresh] });
    plot.over.title = `${onSeek ? "Click to go to a time. " : ""}Drag to zoom, double-click to zoom out.`;
    plot.over.append(this.marker);
    if (!onSeek) return;
    let takeBack = (): void => {};
    plot.over.addEventListener("click", ({ detail }) => {
      if (detail > 1) {
        // After a slow double click, the first has already had its effect.
        takeBack();
        return;
      }
      const time = plot.posToVal(plot.cursor.left ?? 0, "x");
      const timer = setTimeout(() => {
        takeBack = onSeek(time);
      }, CLICK_DELAY);
      takeBack = () => clearTimeout(timer);
    });
  }
}
