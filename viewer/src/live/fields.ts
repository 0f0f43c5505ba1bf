import { type Child, div, el, span } from "../dom";
import type { Typed } from "./link";
import { type Action, Notice } from "./notice";

/** The second click of a double click does nothing, even if the first has moved this button under it. */
export function singleClickButton(label: string, act: () => void): HTMLButtonElement {
  const onclick = ({ detail }: MouseEvent): void => {
    if (detail < 2) act();
  };
  return el("button", { type: "button", onclick }, label);
}

/** A labelled box for a quantity, or three of them for a vector. */
export class Field {
  readonly parts: HTMLElement[];
  readonly inputs: HTMLInputElement[];

  /** `name` tells it from all other fields, where the `label` beside it need not. */
  constructor(
    readonly name: string,
    { label = name, isVector = false } = {},
  ) {
    const names = isVector ? [..."xyz"].map((axis) => `${name} ${axis}`) : [name];
    this.inputs = names.map((ariaLabel) =>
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

  /** For each box, whether it differs from what was shown in it. */
  get changes(): boolean[] {
    return this.inputs.map((input) => input.value.trim() !== input.defaultValue);
  }

  get isChanged(): boolean {
    return this.changes.includes(true);
  }

  /** A box that the user has changed keeps its text. `hints` show in those that are blank. */
  show(value: Typed | undefined, hints: Typed = ""): this {
    const [texts, placeholders] = [value ?? [], hints].map((typed) => [typed].flat());
    const { changes } = this;
    this.inputs.forEach((input, i) => {
      input.defaultValue = texts[i] ?? "";
      if (!changes[i]) input.value = input.defaultValue;
      input.placeholder = placeholders[i] ?? "";
      input.title = input.defaultValue || input.placeholder;
    });
    return this;
  }

  /** What is typed now counts as shown. */
  accept(): void {
    for (const input of this.inputs) input.defaultValue = input.value.trim();
  }

  revert(): void {
    for (const input of this.inputs) input.value = input.defaultValue;
  }
}

export function fieldGrid(fields: Field[]): HTMLElement {
  return div("fields", ...fields.flatMap(({ parts }) => parts));
}

/** Fields with buttons, and the outcome of the last action under them. */
export class Form {
  readonly element: HTMLFormElement;
  readonly notice = new Notice();
  private tasks = 0;

  /** `onEnter` chooses the action for the box in which Enter is pressed. */
  constructor(content: Child[], actions: Record<string, Action>, onEnter: (box: HTMLInputElement) => Action) {
    const act = (action: Action): void => {
      this.busyWith(this.notice.attempt(action));
    };
    const buttons = Object.entries(actions).map(([label, action]) =>
      singleClickButton(label, () => act(action)),
    );
    this.element = el(
      "form",
      {},
      ...content,
      div("form-end", div("row end", ...buttons), this.notice.element),
    );
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      if (!event.repeat) act(onEnter(event.target));
    };
  }

  async busyWith(task: Promise<unknown>): Promise<void> {
    this.tasks++;
    this.element.ariaBusy = "true";
    await task.catch((error) => this.notice.complain(error));
    this.element.ariaBusy = String(--this.tasks > 0);
  }
}
