const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G"];
const PREFIXED = new Set(["m", "s", "m/s", "N", "N m", "J", "W", "Pa"]);

export interface Scale {
  factor: number;
  unit: string;
}

/** The unit in which numbers of this size read best. */
export function scaleFor(size: number, unit: string): Scale {
  if (unit === "s" && size >= 2e5) return { factor: 86400, unit: "d" };
  if (unit === "s" && size >= 1e4) return { factor: 3600, unit: "h" };
  if (unit === "m" && size >= 1e3) return { factor: 1e3, unit: "km" };
  if (unit === "kg" && size > 0 && size < 1) return { factor: 1e-3, unit: "g" };
  // 0.4 m reads better than 400 mm.
  const step = size >= 0.1 && size < 1e4 ? 0 : Math.floor(Math.log10(size) / 3);
  const prefix = PREFIXES[step + 4];
  if (!PREFIXED.has(unit) || prefix === undefined) return { factor: 1, unit };
  return { factor: 1000 ** step, unit: prefix + unit };
}

export function numberText(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e6);
  return (isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e")).replace(/^-/, "−");
}

export function quantityText(value: number, unit: string, digits = 4): string {
  const scale = scaleFor(Math.abs(value), unit);
  return `${numberText(value / scale.factor, digits)} ${scale.unit}`.trim();
}

/** In the unit that suits `end`, and with enough digits to see `resolution`. */
export function clockText(time: number, end: number, resolution: number): string {
  const { factor, unit } = scaleFor(end, "s");
  const digits = Math.max(0, Math.min(9, Math.ceil(-Math.log10(resolution / factor))));
  return `${(time / factor).toFixed(digits)} ${unit}`;
}

export function countText(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The power of ten, times 1, 2 or 5, that is next at or below a value. */
export function roundDown(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1)).toPrecision(1));
}
