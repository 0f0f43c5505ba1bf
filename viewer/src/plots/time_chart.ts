import uPlot from "uplot";

import { div, el, fill, span, swatch } from "../dom";
import { seriesColour } from "../palette";
import { quantityText } from "../units";
import { type AxisSpec, axisFor, mount } from "./axes";

export interface Curve {
  label: string;
  t: number[];
  values: number[];
  colour?: string;
  dashed?: boolean;
}

export interface TimePlot extends AxisSpec {
  curves: Curve[];
}

// Rounding noise in a steady value must not be blown up to fill the chart.
function valueRange(_: uPlot, low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null) return [0, 1];
  const margin = Math.max(0.06 * (high - low), 1e-6 * Math.abs(high)) || 1;
  return [low - margin, high + margin];
}

/** Curves against time. Its legend reads them at the pointer, or else at the time shown. */
export class TimeChart {
  private readonly host = div("chart");
  private readonly legend = div("readings columns");
  private readonly marker = div("now");
  readonly element = div("", this.host, this.legend);
  private plot: uPlot | undefined;
  private content: TimePlot = { label: "", unit: "", curves: [] };
  private outputs: HTMLElement[] = [];
  private time = 0;

  constructor(private readonly onSeek: (time: number) => void) {}

  set(content: TimePlot): void {
    const layout = ({ label, curves }: TimePlot): string =>
      JSON.stringify([label, curves.map((each) => each.label)]);
    const isAlike = layout(content) === layout(this.content);
    const data = uPlot.join(content.curves.map(({ t, values }) => [t, values]));
    this.content = content;
    if (this.plot && isAlike) this.plot.setData(data);
    else this.build(data);
  }

  showTime(time: number): void {
    this.time = time;
    const { plot } = this;
    if (!plot) return;
    const { min, max } = plot.scales.x;
    this.marker.style.left = `${(100 * (time - (min ?? 0))) / ((max ?? 1) - (min ?? 0))}%`;
    const row = plot.cursor.idx ?? plot.valToIdx(time);
    this.outputs.forEach((output, column) => {
      const value = plot.data[column][row];
      const text =
        typeof value === "number" ? quantityText(value, column === 0 ? "s" : this.content.unit) : "–";
      if (output.textContent !== text) output.textContent = text;
    });
  }

  private build(data: uPlot.AlignedData): void {
    const { curves } = this.content;
    const colours = curves.map((curve, i) => curve.colour ?? seriesColour(i));
    const lines = curves.map((curve, i) => ({
      stroke: colours[i],
      width: curve.dashed ? 1 : 1.6,
      dash: curve.dashed ? [4, 4] : [],
      pxAlign: 0,
      points: { show: false },
    }));
    this.outputs = ["t", ...curves.map((curve) => curve.label)].map((ariaLabel) =>
      el("output", { ariaLabel, ariaLive: "off" }),
    );
    fill(
      this.legend,
      ...curves.map(({ label }, i) =>
        span("reading", swatch(colours[i]), span("hint", label), this.outputs[i + 1]),
      ),
    );
    // Columns of one width keep the panel still while the numbers change.
    const longest = Math.min(16, Math.max(...curves.map(({ label }) => label.length)));
    this.legend.style.setProperty("--column", `${5.8 * longest + 82}px`);
    this.plot?.destroy();
    fill(this.host, span("reading moment", span("hint", "at"), this.outputs[0]));
    const refresh = (): void => this.showTime(this.time);
    const plot = mount(
      this.host,
      {
        height: 150,
        series: [{}, ...lines],
        scales: {
          x: { time: false, range: (_, low, high) => [low, high > low ? high : low + 1] },
          y: { range: valueRange },
        },
        axes: [axisFor("x", () => ({ label: "Time", unit: "s" })), axisFor("y", () => this.content)],
        cursor: { y: false, drag: { dist: 6 } },
        hooks: { setCursor: [refresh], draw: [refresh] },
      },
      data,
    );
    plot.over.title = "Click to go to a time, drag to zoom, double-click to zoom out";
    plot.over.append(this.marker);
    plot.over.addEventListener("click", () => this.onSeek(plot.posToVal(plot.cursor.left ?? 0, "x")));
    this.plot = plot;
  }
}
