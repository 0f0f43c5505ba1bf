import { type JointData, unitOf } from "../data/joints";
import { card, div, el, fill } from "../dom";
import { numberText } from "../units";
import { Notice } from "./notice";

type Drive = (name: string, target: string) => Promise<unknown>;

/** A slider and a box for one motor's target. */
class MotorRow {
  readonly parts: HTMLElement[];
  private readonly slider: HTMLInputElement;
  private readonly box: HTMLInputElement;
  private wanted: string | undefined;
  private isSending = false;

  constructor(
    name: string,
    [min, max]: number[],
    private readonly unit: string,
    private readonly send: (target: string) => Promise<void>,
  ) {
    this.slider = el("input", { type: "range", min: `${min}`, max: `${max}`, ariaLabel: `Drive ${name}` });
    this.slider.step = `${(max - min) / 200}`;
    this.slider.oninput = () => this.ask(this.slider.value);
    this.box = el("input", { type: "text", ariaLabel: `Target of ${name}`, autocomplete: "off" });
    this.box.onchange = () => this.ask(this.box.value.replace("−", "-"));
    this.parts = [el("span", { className: "hint", title: name }, name), div("row", this.slider, this.box)];
  }

  show(target: number): void {
    // While it is dragged, replies tell of where it was.
    if (this.wanted === undefined) this.slider.valueAsNumber = target;
    if (document.activeElement !== this.box) this.box.value = `${numberText(target)} ${this.unit}`;
  }

  // Of the values that come while one is on its way, only the last is sent.
  private async ask(target: string): Promise<void> {
    this.wanted = target;
    if (this.isSending) return;
    this.isSending = true;
    while (this.wanted !== undefined) {
      const next = this.wanted;
      this.wanted = undefined;
      await this.send(next);
    }
    this.isSending = false;
  }
}

/** The card on which the motors of a live scene are driven. */
export class Motors {
  readonly element: HTMLElement;
  private readonly grid = div("fields motors");
  private readonly notice = new Notice();
  private readonly rows = new Map<string, MotorRow>();

  constructor(private readonly drive: Drive) {
    this.element = card("Motors", [], this.grid, this.notice.element);
  }

  load(joints: JointData[]): void {
    this.rows.clear();
    for (const joint of joints) {
      const { name, motor } = joint;
      if (!motor) continue;
      const send = (target: string): Promise<void> =>
        this.notice.attempt(async () => {
          await this.drive(name, target);
        });
      this.rows.set(name, new MotorRow(name, motor.range, unitOf(joint, motor.kind), send));
    }
    fill(this.grid, ...[...this.rows.values()].flatMap(({ parts }) => parts));
    this.element.hidden = this.rows.size === 0;
  }

  show(targets: Record<string, number> = {}): void {
    for (const [name, target] of Object.entries(targets)) this.rows.get(name)?.show(target);
  }
}
