import type { Run } from "../data/run";
import { indexAt } from "../data/series";
import { button, card, chooser, div, el, fill, setOptions } from "../dom";
import { seriesColour } from "../palette";
import type { Topic } from "../plots/quantity";
import { type Curve, type Seek, TimeChart } from "../plots/time_chart";
import { BODY_TOPIC, TOPICS } from "../plots/topics";
import { type Point, XyChart } from "../plots/xy_chart";
import { numberText, quantityText } from "../units";

export interface PlotEvents {
  /** Absent in a live run, which cannot go back. */
  onSeek?: Seek;
  onSelect(name: string): void;
}

class TopicCard {
  readonly element: HTMLElement;
  readonly chart: TimeChart;
  readonly subject: HTMLSelectElement;
  private readonly quantity: HTMLSelectElement;
  private readonly remark = el("p", { className: "hint" });

  constructor(
    readonly topic: Topic,
    private readonly run: () => Run,
    events: PlotEvents,
  ) {
    this.chart = new TimeChart(events.onSeek);
    this.subject = chooser("Of", [], () =>
      topic === BODY_TOPIC ? events.onSelect(this.subject.value) : this.refresh(),
    );
    this.quantity = chooser("Quantity", [], () => this.refresh());
    this.element = card(topic.title, [this.subject, this.quantity], this.chart.element, this.remark);
  }

  refresh(): void {
    const run = this.run();
    const subjects = this.topic.subjects(run);
    this.element.hidden = subjects.length === 0;
    if (this.element.hidden) return;
    const isFirst = this.subject.length === 0;
    setOptions(this.subject, subjects);
    if (isFirst) this.subject.value = subjects.find((name) => this.liveliest(run, name) >= 0) ?? subjects[0];
    this.subject.hidden = subjects[0] === "";
    const subject = this.subject.value;
    const quantities = this.topic.quantities(run, subject);
    setOptions(
      this.quantity,
      quantities.map(({ label }) => label),
    );
    if (isFirst) this.quantity.selectedIndex = Math.max(0, this.liveliest(run, subject));
    const { label, axis = label, unit, curves } = quantities[this.quantity.selectedIndex];
    const title = `${this.topic.title}${subject && ` ${subject}`}: ${label}`;
    this.chart.set({ title, label: axis, unit, curves: curves(run, subject) });
    fill(this.remark, this.topic.remark?.(run, subject));
  }

  /** The first quantity in which something happens, or -1. A card opens on it. */
  private liveliest(run: Run, subject: string): number {
    const varies = ({ values }: Curve): boolean => values.some((value) => Math.abs(value - values[0]) > 1e-6);
    return this.topic.quantities(run, subject).findIndex(({ curves }) => curves(run, subject).some(varies));
  }
}

class ImpactCard {
  readonly element: HTMLElement;
  private readonly chart = new XyChart();
  private readonly choice: HTMLSelectElement;
  private readonly facts = el("p", { className: "hint" });
  private shown: number[] | undefined;

  constructor(
    private readonly run: () => Run,
    { onSeek }: PlotEvents,
  ) {
    const seek = (): unknown => onSeek?.(this.run().impacts[this.choice.selectedIndex].touch);
    this.choice = chooser("Impact", [], () => this.refresh());
    this.element = card(
      "Impact",
      [this.choice, onSeek && button("Go to", seek)],
      this.chart.element,
      this.facts,
    );
  }

  refresh(): void {
    const run = this.run();
    const impacts = run.impacts.filter((_, i) => run.series("impact_curves", String(i + 1)).t.length > 0);
    this.element.hidden = impacts.length === 0;
    if (this.element.hidden) return;
    setOptions(
      this.choice,
      impacts.map(({ a, b, touch }, i) => `${i + 1}. ${a} – ${b}, ${quantityText(touch, "s")}`),
    );
    const { t } = this.curve();
    if (t === this.shown) return;
    this.shown = t;
    const points = t.map((_, row) => this.point(row));
    this.chart.set({
      title: `Impact ${this.choice.value}`,
      x: { label: "Depth", unit: "m" },
      y: { label: "Force", unit: "N" },
      traces: [{ label: "normal force", colour: seriesColour(0), style: "loop", points }],
    });
    const { touch, release, approach, separation } = impacts[this.choice.selectedIndex];
    const speeds = `In at ${quantityText(approach, "m/s")}, out at ${quantityText(separation, "m/s")}`;
    const ratio = approach > 0 ? ` (${numberText(separation / approach, 3)})` : "";
    fill(
      this.facts,
      `${speeds}${ratio}, after ${quantityText(release - touch, "s")}. The loop's area is the energy lost.`,
    );
  }

  showTime(time: number): void {
    const t = this.shown ?? [];
    this.chart.mark(t[0] <= time && time <= t[t.length - 1] ? this.point(indexAt(t, time)) : undefined);
  }

  private curve(): ReturnType<Run["series"]> {
    return this.run().series("impact_curves", String(this.choice.selectedIndex + 1));
  }

  private point(row: number): Point {
    return [this.curve().column("depth")[row], this.curve().column("force")[row]];
  }
}

export class Plots {
  readonly element = div("");
  private readonly topics: TopicCard[];
  private readonly impact: ImpactCard;

  constructor(run: () => Run, events: PlotEvents) {
    // A live run renews its plots only while they are in sight. This must come before the charts' own listeners.
    if (!events.onSeek) addEventListener("beforeprint", () => this.refresh());
    this.topics = TOPICS.map((topic) => new TopicCard(topic, run, events));
    this.impact = new ImpactCard(run, events);
    fill(this.element, ...this.topics.map(({ element }) => element), this.impact.element);
  }

  refresh(): void {
    for (const each of [...this.topics, this.impact]) each.refresh();
  }

  select(name: string): void {
    for (const each of this.topics.filter(({ topic }) => topic === BODY_TOPIC)) {
      each.refresh();
      each.subject.value = name;
      each.refresh();
    }
  }

  showTime(time: number): void {
    for (const { chart } of this.topics) chart.showTime(time);
    this.impact.showTime(time);
  }
}
