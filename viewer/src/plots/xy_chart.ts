import type uPlot from "uplot";
import { div, el, fill, span, swatch } from "../dom";
import { quantityText } from "../units";
import { type AxisSpec, axisFor, mount, titleOf } from "./axes";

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
  x: AxisSpec;
  y: AxisSpec;
  traces: Trace[];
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

function drawTrace(plot: uPlot, trace: Trace): void {
  const { colour, style, points } = trace;
  if (style === "marked") {
    drawTrace(plot, { ...trace, style: "line" });
    drawTrace(plot, { ...trace, style: "dots" });
    return;
  }
  const pen = plot.ctx;
  const radius = (style === "rings" ? 4.5 : 2.5) * devicePixelRatio;
  pen.save();
  Object.assign(pen, {
    strokeStyle: colour,
    fillStyle: colour,
    lineWidth: 1.4 * devicePixelRatio,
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

/** One quantity against another. Its legend reads the last trace's point that is nearest the pointer. */
export class XyChart {
  private readonly host = div("chart");
  private readonly legend = div("readings");
  private readonly reading = el("output", { ariaLabel: "Point", ariaLive: "off" });
  private readonly dot = div("dot");
  // Over the chart, since it may be longer than the axis is high.
  private readonly title = div("axis-title");
  readonly element = div("", this.title, this.host, this.legend);
  private plot: uPlot | undefined;
  private content: XyPlot | undefined;

  set(content: XyPlot): void {
    const { x, y } = content;
    const canShow = (value: number, axis: AxisSpec): boolean =>
      Number.isFinite(value) && !(axis.log && value <= 0);
    const traces = content.traces.map((trace) => ({
      ...trace,
      points: trace.points.filter((point) => canShow(point[0], x) && canShow(point[1], y)),
    }));
    const [xs, ys] = [0, 1].map((axis) => traces.flatMap(({ points }) => points.map((point) => point[axis])));
    const axis = (key: "x" | "y"): uPlot.Axis => ({
      ...axisFor(key, () => content[key]),
      ...(content[key].log && { splits: logTicks }),
    });
    this.content = { x, y, traces };
    this.plot?.destroy();
    this.plot = mount(
      this.host,
      {
        height: 170,
        series: [{}, { paths: () => null, points: { show: false } }],
        scales: { x: scaleOf(x, xs), y: scaleOf(y, ys) },
        axes: [axis("x"), { ...axis("y"), label: undefined }],
        cursor: { show: false },
        hooks: {
          drawAxes: [(plot) => fill(this.title, titleOf(plot, "y", y))],
          draw: traces.map((trace) => (plot: uPlot) => drawTrace(plot, trace)),
        },
      },
      [
        [1, 2],
        [1, 2],
      ],
    );
    this.plot.over.append(this.dot);
    this.plot.over.onpointermove = (event) => this.mark(this.nearest(event));
    this.plot.over.onpointerleave = () => this.mark(undefined);
    this.mark(undefined);
    fill(
      this.legend,
      ...traces.map(({ colour, label }) => span("reading", swatch(colour), span("hint", label))),
      this.reading,
    );
  }

  mark(point: Point | undefined): void {
    this.dot.hidden = !point;
    fill(this.reading);
    if (!point || !this.plot || !this.content) return;
    this.dot.style.left = `${this.plot.valToPos(point[0], "x")}px`;
    this.dot.style.top = `${this.plot.valToPos(point[1], "y")}px`;
    fill(
      this.reading,
      `${quantityText(point[1], this.content.y.unit)} at ${quantityText(point[0], this.content.x.unit)}`,
    );
  }

  private nearest({ offsetX, offsetY }: PointerEvent): Point | undefined {
    const { plot } = this;
    if (!plot) return undefined;
    const distance = ([x, y]: Point): number =>
      Math.hypot(plot.valToPos(x, "x") - offsetX, plot.valToPos(y, "y") - offsetY);
    return this.content?.traces.at(-1)?.points.toSorted((a, b) => distance(a) - distance(b))[0];
  }
}
