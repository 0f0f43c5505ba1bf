// What the colours of a picture mean, and how the page shows that. export/sheet.ts paints the same.
import { div, span, swatch } from "./dom";
import { RAMP } from "./palette";

export interface Key {
  label: string;
  colour: string;
}

/** A list of colours, or the values at the ends of the ramp. */
export type Legend = { title: string } & ({ keys: Key[] } | { ends: string[] });

export function legendElements(legend: Legend | undefined): HTMLElement[] {
  if (!legend) return [];
  if ("keys" in legend) return legend.keys.map(({ label, colour }) => span("key", swatch(colour), label));
  const bar = div("ramp");
  bar.style.background = `linear-gradient(to right, ${RAMP.join()})`;
  return [div("scale", bar, div("ends", ...legend.ends.map((text) => span("", text))))];
}
