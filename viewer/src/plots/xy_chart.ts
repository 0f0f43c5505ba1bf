import uPlot from "uplot";
import { div, el, fill, span, swatch } from "../dom";
import type { Cell } from "../export/csv";
import { quantityText } from "../units";
import { type AxisSpec, axisFor, withUnit } from "./axes";
import { Chart, type Drawing } from "./chart";

export type Point = [number, number];

/** Its points may come in any order of x. */
export interface Trace {
  label: string;
  colour: string;
  /** "marked" is a line with dots. */
  style: "line" | "loop" | "dots" | "rings" | "marked";
  points: Point[];
}

export interface XyPlot {
  title: string;
  x: AxisSpec;
  y: AxisSpec;
  traces: Trace[];
  /** Where x is not a number, what its places 1, 2 and so on stand for. */
  categories?: (string | number)[];
}

function scaleOf(spec: AxisSpec, values: number[]): uPlot.Scale {
  const [forth, back] = spec.log ? [Math.log10, (power: number) => 10 ** power] : [Number, Number];
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)].map(forth) : [0, 1];
  const margin = Math.max(0.06 * (high - low), 1e-6 * Math.abs(high)) || 1;
  return { time: false, distr: spec.log ? 3 : 1, range: () => [back(low - margin), back(high + margin)] };
}

// At most six, at powers of ten or, over a short range, at 1, 2 and 5 times those.
function logTicks(_: uPlot, _axis: number, low: number, high: number): number[] {
  const decades = Math.log10(high / low);
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power += Math.ceil(decades / 5)) {
    for (const digit of decades < 1.7 ? [1, 2, 5] : [1]) ticks.push(Number(`${digit}e${power}`));
  }
  return ticks.filter((tick) => low <= tick && tick <= high);
}

function drawTrace(plot: uPlot, trace: Trace, zoom: number): void {
  const { colour, style, points } = trace;
  if (style === "marked") {
    drawTrace(plot, { ...trace, style: "line" }, zoom);
    drawTrace(plot, { ...trace, style: "dots" }, zoom);
    return;
  }
  const pen = plot.ctx;
  const radius = (style === "rings" ? 4.5 : 2.5) * zoom * uPlot.pxRatio;
  pen.save();
  Object.assign(pen, {
    strokeStyle: colour,
    fillStyle: colour,
    lineWidth: 1.4 * zoom * uPlot.pxRatio,
    lineJoin: "round",
  });
  pen.beginPath();
  for (const point of points) {
    const [x, y] = [plot.valToPos(point[0], "x", true), plot.valToPos(point[1], "y", true)];
    if (style === "line" || style === "loop") {
      pen.lineTo(x, y);
    } else {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
  }
  if (style !== "dots") pen.stroke();
  if (style === "loop") pen.globalAlpha = 0.12;
  if (style === "dots" || style === "loop") pen.fill();
  pen.restore();
}

// A row for each point, since the traces need not share their x.
function rowsOf({ x, y, traces, categories }: XyPlot): Cell[][] {
  const header = ["series", withUnit(x.label, x.unit), withUnit(y.label, y.unit)];
  const rows = traces.flatMap(({ label, points }) =>
    points.map(([at, value]) => [label, categories ? categories[at - 1] : at, value]),
  );
  return [header, ...rows];
}

function drawingOf(content: XyPlot, traces: Trace[]): Drawing {
  const { title, x, y, categories } = content;
  const notes = categories?.map((value, k) => `${k + 1}: ${value}`);
  const [xs, ys] = [0, 1].map((axis) => traces.flatMap(({ points }) => points.map((point) => point[axis])));
  const options: Drawing["options"] = (zoom) => ({
    series: [{}, { paths: () => null, points: { show: false } }],
    scales: { x: scaleOf(x, xs), y: scaleOf(y, ys) },
    axes: (["x", "y"] as const).map((key) => ({
      ...axisFor(key, content[key], zoom),
      ...(content[key].log && { splits: logTicks }),
      ...(key === "x" && categories && { incrs: [1, 2, 5, 10, 20, 50, 100, 1000, 10_000] }),
    })),
    cursor: { show: false },
    hooks: { draw: traces.map((trace) => (plot: uPlot) => drawTrace(plot, trace, zoom)) },
  });
  // uPlot draws only the axes, for which any two points will do.
  const dummy = [1, 2];
  return { title, x, y, keys: traces, notes, data: [dummy, dummy], options, rows: () => rowsOf(content) };
}

/** One quantity against another. Its legend reads the last trace's point that is nearest the pointer. */
export class XyChart {
  private readonly chart = new Chart((plot) => this.equip(plot));
  private readonly reading = el("output", { ariaLabel: "Point", ariaLive: "off" });
  private readonly dot = div("dot");
  readonly element = this.chart.element;
  private content: XyPlot | undefined;

  set(content: XyPlot): void {
    const canShow = (value: number, axis: AxisSpec): boolean =>
      Number.isFinite(value) && !(axis.log && value <= 0);
    const traces = content.traces.map((trace) => ({
      ...trace,
      points: trace.points.filter(([x, y]) => canShow(x, content.x) && canShow(y, content.y)),
    }));
    this.content = { ...content, traces };
    fill(
      this.chart.legend,
      ...traces.map(({ colour, label }) => span("reading", swatch(colour), span("hint", label))),
      this.reading,
    );
    this.chart.show(drawingOf(content, traces));
  }

  mark(point: Point | undefined): void {
    this.dot.hidden = !point;
    fill(this.reading);
    const { plot } = this.chart;
    if (!point || !plot || !this.content) return;
    this.dot.style.left = `${plot.valToPos(point[0], "x")}px`;
    this.dot.style.top = `${plot.valToPos(point[1], "y")}px`;
    fill(
      this.reading,
      `${quantityText(point[1], this.content.y.unit)} at ${quantityText(point[0], this.content.x.unit)}`,
    );
  }

  private equip(plot: uPlot): void {
    plot.over.append(this.dot);
    plot.over.onpointermove = (event) => this.mark(this.nearest(plot, event));
    plot.over.onpointerleave = () => this.mark(undefined);
    this.mark(undefined);
  }

  private nearest(plot: uPlot, { offsetX, offsetY }: PointerEvent): Point | undefined {
    const distance = ([x, y]: Point): number =>
      Math.hypot(plot.valToPos(x, "x") - offsetX, plot.valToPos(y, "y") - offsetY);
    return this.content?.traces.at(-1)?.points.toSorted((a, b) => distance(a) - distance(b))[0];
  }
}
