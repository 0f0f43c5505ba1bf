import uPlot from "uplot";
import { SOFT } from "../palette";
import { numberText, type Scale, scaleFor } from "../units";

export interface AxisSpec {
  label: string;
  unit: string;
  log?: boolean;
}

const FONT_SIZE = 11;
const fontOf = (size: number): string => `${size}px system-ui, sans-serif`;
const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
ruler.font = fontOf(FONT_SIZE);

function unitOf(plot: uPlot, key: "x" | "y", { unit, log }: AxisSpec): Scale {
  const { min, max } = plot.scales[key];
  const best = scaleFor(Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0)), unit);
  // Ticks stand at round numbers of the SI unit, which are not round in hours or days.
  return log || !Number.isInteger(Math.log10(best.factor)) ? { factor: 1, unit } : best;
}

export function withUnit(label: string, unit: string): string {
  return unit ? `${label} (${unit})` : label;
}

export function titleOf(plot: uPlot, key: "x" | "y", spec: AxisSpec): string {
  return withUnit(spec.label, unitOf(plot, key, spec).unit);
}

/** It makes room for its numbers, however long they are. */
export function axisFor(key: "x" | "y", spec: AxisSpec, zoom: number): uPlot.Axis {
  const widthOf = (text: string): number => zoom * ruler.measureText(text).width;
  const textOf = (plot: uPlot, tick: number, digits = 10): string =>
    numberText(tick / unitOf(plot, key, spec).factor, digits);
  const common: uPlot.Axis = {
    font: fontOf(zoom * FONT_SIZE),
    stroke: SOFT,
    grid: { stroke: "#edf0f3", width: zoom },
    ticks: { show: false },
    gap: 3 * zoom,
    filter: (_, ticks) => ticks,
  };
  if (key === "y") {
    return {
      ...common,
      space: (_plot, _axis, _low, _high, height) => Math.max(26 * zoom, height / 12),
      size: (_, texts) => Math.max(34 * zoom, ...(texts ?? []).map((text) => 6 * zoom + widthOf(text))),
      values: (plot, ticks) => ticks.map((tick) => textOf(plot, tick)),
    };
  }
  return {
    ...common,
    size: 18 * zoom,
    space: (plot, _, low, high) => {
      const size = Math.max(Math.abs(low), Math.abs(high));
      const digits = Math.max(1, Math.min(10, 2 + Math.ceil(Math.log10(size / (high - low)) || 0)));
      return Math.max(64 * zoom, 12 * zoom + widthOf(textOf(plot, -size * (1 + Math.PI * 1e-3), digits)));
    },
    // A number that would cross an edge is left out.
    values: (plot, ticks) =>
      ticks.map((tick) => {
        const text = textOf(plot, tick);
        const place = plot.bbox.left / uPlot.pxRatio + plot.valToPos(tick, "x");
        return Math.min(place, plot.width - place) < widthOf(text) / 2 ? "" : text;
      }),
  };
}
