// The page of `trundle fit`.
import type { FitCurve, FitData, FitTarget } from "../data/types";
import { pageHeader, span } from "../dom";
import { INK, seriesColour } from "../palette";
import type { Point } from "../plots/xy_chart";
import { countText, numberText } from "../units";
import { type Figure, figures, note, studyMain, table } from "./parts";

function curveFigures({ x, y, points }: FitCurve): Figure[] {
  const measured = points.map(([at, value]): Point => [at, value]);
  const fitted = points.map(([at, , value]): Point => [at, value]);
  const differences = points.map(([at, value, run]): Point => [at, value - run]);
  return [
    {
      title: y.label,
      plot: {
        x,
        y,
        traces: [
          { label: "measured", colour: seriesColour(1), style: "dots", points: measured },
          { label: "fit", colour: seriesColour(0), style: "line", points: fitted },
        ],
      },
    },
    {
      title: `What is left of ${y.label}`,
      plot: {
        x,
        y,
        traces: [
          { label: "zero", colour: INK, style: "line", points: points.map(([at]) => [at, 0]) },
          { label: "measured less fit", colour: seriesColour(1), style: "dots", points: differences },
        ],
      },
    },
  ];
}

function targetFigure({ x, y, target, fitted, runs }: FitTarget): Figure {
  return {
    title: `${y.label} against ${x.label}`,
    plot: {
      x,
      y,
      traces: [
        { label: "target", colour: INK, style: "line", points: runs.map(([at]) => [at, target]) },
        { label: "fit", colour: seriesColour(0), style: "rings", points: [fitted] },
        { label: "runs", colour: seriesColour(1), style: "dots", points: runs },
      ],
    },
  };
}

export function showFit({ values, runs, residual, warnings, curves, targets, omitted }: FitData): void {
  const charts = figures([...curves.flatMap(curveFigures), ...targets.map(targetFigure)]);
  document.body.append(
    pageHeader(
      "Fit",
      span("facts", `${countText(runs, "run")}, residual ${numberText(residual, 3)} in SI`),
      warnings.length > 0 && span("chip warn", countText(warnings.length, "warning")),
    ),
    studyMain(
      ...warnings.map((text) => note(text)),
      table(
        ["key", "value and standard error", "lower bound", "upper bound"],
        values.map(({ key, reading, low, high }) => [key, reading, low, high]),
      ),
      charts.element,
      omitted > 0 && note(`${countText(omitted, "more column")} of the data are not plotted.`),
    ),
  );
  charts.paint();
}
