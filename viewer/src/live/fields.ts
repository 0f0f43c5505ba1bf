import { type Child, div, el, fill, messageOf, span } from "../dom";
import type { Typed } from "./link";

/** A labelled box for a quantity, or three of them for a vector. */
export class Field {
  readonly parts: HTMLElement[];
  private readonly inputs: HTMLInputElement[];
  private shown = "";

  constructor(label: string, isVector = false) {
    const labels = isVector ? [..."xyz"].map((axis) => `${label} ${axis}`) : [label];
    this.inputs = labels.map((ariaLabel) =>
      el("input", { type: "text", ariaLabel, spellcheck: false, autocomplete: "off" }),
    );
    this.parts = [span("hint", label), div("row", ...this.inputs)];
  }

  /** Null if it is blank. A blank part of a vector is 0. */
  get value(): Typed | null {
    const texts = this.inputs.map((input) => input.value.trim());
    if (texts.every((text) => text === "")) return null;
    return texts.length === 1 ? texts[0] : texts.map((text) => text || "0");
  }

  get isChanged(): boolean {
    return JSON.stringify(this.value) !== this.shown;
  }

  /** `hints` show in the boxes that are blank. */
  show(value: Typed | undefined, hints: Typed = ""): this {
    const [texts, placeholders] = [value ?? [], hints].map((typed) => [typed].flat());
    this.inputs.forEach((input, i) => {
      input.value = texts.length === this.inputs.length ? texts[i] : "";
      input.placeholder = input.title = placeholders[i] ?? "";
    });
    this.shown = JSON.stringify(this.value);
    return this;
  }
}

/** Fields with buttons. What a button's action throws is shown under them. */
export class Form {
  readonly element: HTMLFormElement;
  readonly status = el("span", { className: "hint", role: "status" });
  private readonly problem = el("p", { className: "note bad", role: "alert", hidden: true });

  /** Enter does the first action. */
  constructor(fields: Field[], actions: Record<string, () => Promise<unknown>>, hint?: Child) {
    const buttons = Object.keys(actions).map((value) => el("button", { value }, value));
    const grid = div("fields", ...fields.flatMap(({ parts }) => parts));
    const note = hint !== undefined && el("p", { className: "hint" }, hint);
    this.element = el("form", {}, grid, note, div("row end", this.status, ...buttons), this.problem);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      this.attempt(actions[(event.submitter as HTMLButtonElement).value]);
    };
  }

  async attempt(action: () => Promise<unknown>): Promise<void> {
    this.element.ariaBusy = "true";
    fill(this.status);
    try {
      await action();
      this.problem.hidden = true;
    } catch (error) {
      fill(this.problem, messageOf(error));
      this.problem.hidden = false;
      this.problem.scrollIntoView({ block: "nearest" });
    }
    this.element.ariaBusy = "false";
  }
}
