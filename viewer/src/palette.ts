const SERIES = [
  "#e0672a",
  "#2f74c0",
  "#2f9e6e",
  "#9459c4",
  "#dba514",
  "#d1467c",
  "#22a5b8",
  "#8a6248",
  "#7f9c2a",
  "#5b6577",
];

/** From low to high. */
export const RAMP = ["#4a7fc4", "#58b7cc", "#a9d88b", "#f5d553", "#f08a3c", "#cc3530"];

export const INK = "#1e2530";
export const SOFT = "#5f6b7a";

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}
