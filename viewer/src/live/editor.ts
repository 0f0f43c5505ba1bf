import type { BodyData } from "../data/types";
import { card, chooser, div, el, fill, setOptions } from "../dom";
import { Field, Form } from "./fields";
import type { Inspection, Typed } from "./link";

const EDITED = {
  mass: "Mass",
  inertia: "Inertia",
  position: "Start",
  restitution: "Restitution",
  friction: "Friction",
  rolling_friction: "Rolling friction",
  twisting_friction: "Twisting friction",
  patch_radius: "Patch radius",
  surface_radius: "Surface radius",
};

export interface EditorActions {
  insert(shape: string, size: Typed | null, mass: Typed | null): Promise<unknown>;
  send(route: "edit" | "remove" | "push", request: object): Promise<unknown>;
  inspect(name: string): Promise<Inspection>;
  select(name: string): void;
  isPlaying(): boolean;
}

/** The page of the side panel on which a live scene is changed. */
export class Editor {
  readonly element: HTMLElement;
  private readonly choice: HTMLSelectElement;
  private readonly fields = new Map(
    Object.entries(EDITED).map(([key, label]) => [key, new Field(label, key === "position")]),
  );
  private readonly bodyForm: Form;
  private readonly ofBody: HTMLElement;
  private pushStatus: HTMLElement | undefined;

  constructor(
    private readonly actions: EditorActions,
    usual: { size: string; mass: string },
  ) {
    this.choice = chooser("Body to edit", [], () => actions.select(this.choice.value));
    const remove = (): Promise<unknown> => actions.send("remove", { name: this.choice.value });
    this.bodyForm = new Form(
      [...this.fields.values()],
      { Apply: () => this.apply(), Remove: remove },
      "Grey values hold where a box is blank. Torsion needs a twisting friction; the patch is Hertz's unless one of the two radii is given.",
    );
    this.ofBody = div("", this.pushCard(), card("Properties", [], this.bodyForm.element));
    this.ofBody.prepend(el("div", { className: "card card-head chosen" }, el("h2", {}, "Body"), this.choice));
    this.element = div("", this.insertCard(usual.size, usual.mass), this.ofBody);
  }

  /** Shows the body of that name, or else the one that was shown before. */
  show(bodies: BodyData[], name?: string): void {
    setOptions(
      this.choice,
      bodies.map((body) => body.name),
    );
    if (name !== undefined) this.choice.value = name;
    this.ofBody.hidden = bodies.length === 0;
    if (bodies.length > 0) this.bodyForm.attempt(() => this.load());
  }

  noteAdvance(): void {
    this.pushStatus?.replaceChildren();
  }

  private async load(): Promise<void> {
    for (const field of this.fields.values()) field.show(undefined);
    const { given, holds } = await this.actions.inspect(this.choice.value);
    for (const [key, field] of this.fields) {
      const resistance = key === "rolling_friction" && holds.rolling_resistance;
      field.show(
        given[key],
        resistance
          ? `a resistance of ${resistance}`
          : (holds[key]?.split(", so ")[0] ?? (key === "position" ? ["0", "0", "0"] : "")),
      );
    }
  }

  private apply(): Promise<unknown> {
    const changed = [...this.fields].filter(([, field]) => field.isChanged);
    const values = Object.fromEntries(changed.map(([key, field]) => [key, field.value]));
    return this.actions.send("edit", { name: this.choice.value, values });
  }

  private insertCard(usualSize: string, usualMass: string): HTMLElement {
    const size = new Field("Size").show(usualSize, usualSize);
    const mass = new Field("Mass").show(usualMass, usualMass);
    const insert = (shape: string) => () =>
      this.actions.insert(shape, size.value ?? usualSize, mass.value ?? usualMass);
    const form = new Form([size, mass], { Sphere: insert("sphere"), Box: insert("box") });
    form.element.className = "inline";
    return card("Insert", [], form.element);
  }

  private pushCard(): HTMLElement {
    const hints = (unit: string): string[] => [..."xyz"].map((axis) => `${axis}: 0 ${unit}`);
    const force = new Field("Force", true).show(undefined, hints("N"));
    const torque = new Field("Torque", true).show(undefined, hints("N m"));
    const duration = new Field("For").show("1 ms", "1 ms");
    const push = (key: string, field: Field) => async () => {
      await this.actions.send("push", {
        name: this.choice.value,
        [key]: field.value ?? ["0", "0", "0"],
        duration: duration.value ?? "1 ms",
      });
      if (!this.actions.isPlaying()) fill(form.status, "It acts on play");
    };
    const form: Form = new Form([force, torque, duration], {
      "Apply force": push("force", force),
      "Apply torque": push("torque", torque),
    });
    // Enter in a torque's box must not apply the force.
    torque.parts[1].onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      form.attempt(push("torque", torque));
    };
    this.pushStatus = form.status;
    return card("Push", [], form.element);
  }
}
