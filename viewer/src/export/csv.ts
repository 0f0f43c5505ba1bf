export type Cell = string | number | null | undefined;

// The rule of the results' own tables: what a spreadsheet would run as a formula gets an apostrophe.
function textCell(text: string): string {
  const safe = /^[\s\p{Cc}]*[=+\-@']/u.test(text) ? `'${text}` : text;
  return /[,;"#\t\r\n]|^\s|\s$/.test(text) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** What is missing is left blank. */
export function csvFile(rows: Cell[][]): Blob {
  const cellText = (cell: Cell): string =>
    typeof cell === "string" ? textCell(cell) : Number.isFinite(cell) ? String(cell) : "";
  const text = rows.map((row) => `${row.map(cellText).join()}\n`).join("");
  // Excel reads letters beyond ASCII rightly only after a byte order mark.
  return new Blob([/\P{ASCII}/u.test(text) ? "\uFEFF" : "", text], { type: "text/csv" });
}
