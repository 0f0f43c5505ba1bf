// How to describe something that can be plotted against time.
import type { Run } from "../data/run";
import type { Series } from "../data/series";
import type { Curve } from "./time_chart";

export interface Quantity {
  label: string;
  /** Names the axis, if the label does not. */
  axis?: string;
  unit: string;
  curves(run: Run, subject: string): Curve[];
}

export interface Topic {
  title: string;
  /** What there is to choose from. With nothing, the topic is left out; "" needs no choosing. */
  subjects(run: Run): string[];
  quantities(run: Run, subject: string): Quantity[];
  /** Stands under the plot. */
  remark?(run: Run, subject: string): string | undefined;
}

export function curve(label: string, series: Series, values: number[]): Curve {
  return { label, t: series.t, values };
}

export function scalar(
  label: string,
  unit: string,
  table: string,
  read: (series: Series) => number[],
): Quantity {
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
