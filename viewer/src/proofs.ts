// The page of `trundle prove -o`.
import type { Proof, ProofEvidence, ProofsData } from "./data/types";
import { type Child, div, el, pageHeader, span } from "./dom";
import { INK, seriesColour } from "./palette";
import { type Point, type Trace, XyChart } from "./plots/xy_chart";
import { numberText } from "./units";

function verdict(holds: boolean, text: string): HTMLElement {
  return span(`chip ${holds ? "good" : "bad"}`, text);
}

function readingText({ test, measured, expected, tolerance, y }: ProofEvidence): string {
  const unit = test === "order" || !y.unit ? "" : ` ${y.unit}`;
  const text = (value: number | null, digits: number): string =>
    value === null ? "not finite" : numberText(value, digits) + unit;
  const within = tolerance ? ` ± ${text(tolerance, 2)}` : "";
  if (test === "order") return `Slope ${text(measured, 3)}, expected ${text(expected, 3)}${within}`;
  return `Worst ${text(measured, 8)}, expected ${test === "at_most" ? "at most " : ""}${text(expected, 8)}${within}`;
}

function traces(proof: Proof & ProofEvidence): Trace[] {
  const rows = (proof.points ?? [])
    .map((row) => row.map((value) => value ?? Number.NaN))
    .sort((a, b) => a[0] - b[0]);
  const column = (index: number): Point[] => rows.map((row) => [row[0], row[index]]);
  const label = { equal: "expected", at_most: "bound", order: "expected slope" }[proof.test];
  // Separate cases have no curve between them.
  const isCurve = rows.length > 2 && (proof.kind === "curve" || proof.kind === "order");
  return [
    { label, colour: isCurve ? INK : "#9aa5b3", style: isCurve ? "line" : "rings", points: column(2) },
    {
      label: "measured",
      colour: proof.holds ? seriesColour(1) : "#c92f2a",
      style: "dots",
      points: column(1),
    },
  ];
}

function proofCard(
  proof: Proof,
  watcher: IntersectionObserver,
  painters: Map<Element, () => void>,
): HTMLElement {
  const head = div(
    "card-head",
    el("h3", {}, proof.kind),
    verdict(proof.holds, proof.holds ? "holds" : "fails"),
  );
  const title = `${proof.law} ${proof.kind}`;
  const card = el(
    "article",
    { className: "proof", ariaLabel: title },
    head,
    el("p", { className: "claim" }, proof.claim),
  );
  if ("error" in proof) {
    card.append(el("p", { className: "note bad" }, proof.error));
    return card;
  }
  const chart = new XyChart();
  card.append(chart.element, el("p", { className: "hint" }, readingText(proof)));
  painters.set(card, () => chart.set({ title, x: proof.x, y: proof.y, traces: traces(proof) }));
  watcher.observe(card);
  return card;
}

export function showProofs({ proofs, settings, trundle }: ProofsData): void {
  // A hundred charts take a while, so each is drawn as it comes near.
  const painters = new Map<Element, () => void>();
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) paint(target);
    },
    { rootMargin: "800px" },
  );
  const paint = (card: Element): void => {
    painters.get(card)?.();
    painters.delete(card);
    watcher.unobserve(card);
  };
  // This must come before the charts' own listeners.
  addEventListener("beforeprint", () => [...painters.keys()].forEach(paint));
  const laws = [...new Set(proofs.map(({ law }) => law))].map((law) => ({
    law,
    own: proofs.filter((each) => each.law === law),
  }));
  const links = laws.map(({ law, own }) =>
    el("a", { href: `#${law}`, className: `chip ${own.every(({ holds }) => holds) ? "" : "bad"}` }, law),
  );
  const sections = laws.map(({ law, own }) =>
    el(
      "section",
      { id: law },
      el("h2", {}, law),
      div("four", ...own.map((proof) => proofCard(proof, watcher, painters))),
    ),
  );
  const held = proofs.filter(({ holds }) => holds).length;
  const altered: Child =
    settings.length > 0 &&
    el("p", { className: "note" }, `Every scene was altered by ${settings.join(", ")}`);
  document.body.append(
    pageHeader(
      "Proofs",
      span("facts", `version ${trundle}`),
      verdict(held === proofs.length, `${held} of ${proofs.length} proofs hold`),
    ),
    el("main", { className: "proofs" }, altered, el("nav", {}, ...links), ...sections),
  );
}
