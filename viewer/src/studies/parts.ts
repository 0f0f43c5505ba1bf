// What the pages of sweeps and fits share.
import { type Child, div, el } from "../dom";
import { XyChart, type XyPlot } from "../plots/xy_chart";

export interface Figure {
  title: string;
  plot: Omit<XyPlot, "title">;
  hint?: string;
}

/** A chart takes its width from the page, so `paint` is called once the element is there. */
export function figures(all: Figure[]): { element: HTMLElement; paint: () => void } {
  const charts = all.map(() => new XyChart());
  const cards = all.map(({ title, hint }, k) =>
    el(
      "article",
      { className: "proof", ariaLabel: title },
      el("h3", {}, title),
      charts[k].element,
      hint !== undefined && el("p", { className: "hint" }, hint),
    ),
  );
  return {
    element: div("four", ...cards),
    paint: () => {
      for (const [k, chart] of charts.entries()) chart.set({ ...all[k].plot, title: all[k].title });
    },
  };
}

export function table(header: string[], rows: string[][]): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]): HTMLElement =>
    el("tr", {}, ...cells.map((text) => el(tag, {}, text)));
  return div(
    "rows",
    el(
      "table",
      {},
      el("thead", {}, row("th", header)),
      el("tbody", {}, ...rows.map((cells) => row("td", cells))),
    ),
  );
}

export function note(text: string, className = ""): HTMLElement {
  return el("p", { className: `note ${className}` }, text);
}

export function studyMain(...children: Child[]): HTMLElement {
  return el("main", { className: "proofs study" }, ...children);
}
