// What all charts share.
import uPlot from "uplot";
import { numberText, type Scale, scaleFor } from "../units";

export interface AxisSpec {
  label: string;
  unit: string;
  log?: boolean;
}

const FONT = "11px system-ui, sans-serif";

function unitOf(plot: uPlot, key: "x" | "y", { unit, log }: AxisSpec): Scale {
  const { min, max } = plot.scales[key];
  const best = scaleFor(Math.max(Math.abs(min ?? 0), Math.abs(max ?? 0)), unit);
  // Ticks stand at round numbers of the SI unit, which are not round in hours or days.
  return log || !Number.isInteger(Math.log10(best.factor)) ? { factor: 1, unit } : best;
}

export function titleOf(plot: uPlot, key: "x" | "y", spec: AxisSpec): string {
  const { unit } = unitOf(plot, key, spec);
  return unit ? `${spec.label} (${unit})` : spec.label;
}

export function axisFor(key: "x" | "y", spec: () => AxisSpec): uPlot.Axis {
  return {
    font: FONT,
    labelFont: FONT,
    stroke: "#5f6b7a",
    grid: { stroke: "#edf0f3", width: 1 },
    ticks: { show: false },
    gap: 3,
    labelSize: 16,
    labelGap: 0,
    space: key === "x" ? 64 : 26,
    size: (_, texts) =>
      key === "x" ? 18 : Math.max(34, ...(texts ?? []).map((text) => 8 + 6.5 * text.length)),
    filter: (_, ticks) => ticks,
    label: (plot) => titleOf(plot, key, spec()),
    values: (plot, ticks) => ticks.map((tick) => numberText(tick / unitOf(plot, key, spec()).factor, 10)),
  };
}

/** Makes a chart that is as wide as `host`, and stays so. */
export function mount(
  host: HTMLElement,
  options: Omit<uPlot.Options, "width">,
  data: uPlot.AlignedData,
): uPlot {
  const plot = new uPlot(
    {
      width: host.clientWidth || 360,
      legend: { show: false },
      pxAlign: 0,
      padding: [8, 14, 0, 0],
      ...options,
    },
    data,
    host,
  );
  const watcher = new ResizeObserver(() => {
    const width = host.clientWidth;
    if (width > 0 && width !== plot.width) plot.setSize({ width, height: options.height });
  });
  watcher.observe(host);
  plot.hooks.destroy = [() => watcher.disconnect()];
  return plot;
}
