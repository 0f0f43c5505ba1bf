import { card } from "../dom";
import { Field, Form, fieldGrid } from "./fields";
import type { Send, Typed } from "./link";

const USUAL_DURATION = "1 ms";
const UNITS = { force: "N", torque: "N m" };
type Kind = keyof typeof UNITS;

function withUnit(text: string, unit: string): string {
  return Number.isNaN(Number(text)) ? text : `${text} ${unit}`;
}

/** As "a force of 3 N along x". */
function describe(kind: Kind, value: Typed): string {
  const parts = [value]
    .flat()
    .map((text, i) => `${withUnit(text, UNITS[kind])} ${kind === "force" ? "along" : "about"} ${"xyz"[i]}`)
    .filter((text) => Number.parseFloat(text) !== 0);
  return `a ${kind} of ${parts.join(", ") || "0"}`;
}

/** The card on which the chosen body is given a force or a torque. */
export class PushCard {
  readonly element: HTMLElement;
  private readonly fields = {
    force: new Field("Force", { isVector: true }),
    torque: new Field("Torque", { isVector: true }),
  };
  private readonly duration = new Field("For").show(USUAL_DURATION, USUAL_DURATION);
  private readonly form: Form;
  private isWaiting = false;

  constructor(
    private readonly send: Send,
    private readonly body: () => string,
    private readonly isPlaying: () => boolean,
  ) {
    const kinds: Kind[] = ["force", "torque"];
    for (const kind of kinds) {
      const hints = [..."xyz"].map((axis) => `${axis}, ${UNITS[kind]}`);
      this.fields[kind].show(undefined, hints);
    }
    this.form = new Form(
      [fieldGrid([this.fields.force, this.fields.torque, this.duration])],
      { "Apply force": () => this.push(["force"]), "Apply torque": () => this.push(["torque"]) },
      (box) => {
        const own = kinds.find((kind) => this.fields[kind].inputs.includes(box));
        return () => this.push(own ? [own] : kinds);
      },
    );
    this.element = card("Push", [], this.form.element);
  }

  /** The push that waited has begun, or is gone. */
  forget(): void {
    if (this.isWaiting) this.form.notice.say();
    this.isWaiting = false;
  }

  private async push(kinds: Kind[]): Promise<string> {
    const typed = kinds.flatMap((kind) => {
      const { value } = this.fields[kind];
      return value === null ? [] : [[kind, value] as const];
    });
    if (typed.length === 0) throw new Error(`Type a ${kinds.join(" or a ")} first.`);
    const name = this.body();
    const duration = String(this.duration.value ?? USUAL_DURATION);
    await this.send("push", { name, duration, ...Object.fromEntries(typed) });
    this.isWaiting = !this.isPlaying();
    const what = typed.map(([kind, value]) => describe(kind, value)).join(" and ");
    const given = `${name} ${this.isWaiting ? "gets" : "got"} ${what} for ${withUnit(duration, "s")}`;
    return this.isWaiting ? `On play, ${given}.` : `${given}.`;
  }
}
