import type { BodyData } from "../data/types";
import { card, chooser, div, el, setOptions } from "../dom";
import { Field, Form, fieldGrid, singleClickButton } from "./fields";
import type { Inspection, Send, Typed } from "./link";
import type { Notice } from "./notice";
import { Properties } from "./properties";
import { PushCard } from "./push_card";

export interface EditorActions {
  /** Gives the new body's name. */
  insert(shape: string, size: Typed, mass: Typed): Promise<string | undefined>;
  send: Send;
  inspect(name: string): Promise<Inspection | null>;
  select(name: string): void;
  isPlaying(): boolean;
}

/** The page of the side panel on which a live scene is changed. */
export class Editor {
  readonly element: HTMLElement;
  private readonly choice: HTMLSelectElement;
  private readonly remove: HTMLButtonElement;
  private readonly insert: Form;
  private readonly push: PushCard;
  private readonly properties: Properties;
  private readonly ofBodies: HTMLElement;
  private readonly ofChosen: HTMLElement;
  private readonly prompt = el("p", { className: "card hint" }, "Click a body, or choose one from the list.");
  private bodies: BodyData[] = [];
  private chosen: string | undefined;

  constructor(
    private readonly actions: EditorActions,
    usual: { size: string; mass: string },
    private readonly notice: Notice,
  ) {
    this.choice = chooser("Body to edit", [], () => actions.select(this.choice.value));
    this.remove = singleClickButton("Remove", () =>
      notice.attempt(async () => {
        const { note } = await actions.send("remove", { name: this.choice.value });
        return `${note} Undo brings it back.`;
      }),
    );
    this.push = new PushCard(actions.send, () => this.choice.value, actions.isPlaying);
    this.properties = new Properties(actions.send, actions.inspect);
    this.ofChosen = div("", this.push.element, this.properties.element);
    const heading = div("card card-head chosen", el("h2", {}, "Body"), this.choice, this.remove);
    this.ofBodies = div("", heading, this.prompt, this.ofChosen);
    this.insert = this.insertForm(usual.size, usual.mass);
    this.element = div("", card("Insert", [], this.insert.element), this.ofBodies);
  }

  get unapplied(): string | undefined {
    return this.properties.unapplied;
  }

  /** If the chosen body has gone, no other takes its place, where it could be removed by mistake. */
  load(bodies: BodyData[]): void {
    const names = bodies.map(({ name }) => name);
    this.bodies = bodies;
    for (const notice of [this.notice, this.insert.notice]) notice.say();
    setOptions(this.choice, names);
    this.ofBodies.hidden = names.length === 0;
    this.choose(names.find((name) => name === this.chosen));
  }

  choose(name: string | undefined): void {
    const { unapplied } = this.properties;
    if (name !== this.chosen && unapplied !== undefined)
      this.notice.say(`Dropped ${unapplied}, which was not applied.`);
    this.chosen = name;
    this.choice.selectedIndex = this.bodies.findIndex((body) => body.name === name);
    const body = this.bodies[this.choice.selectedIndex];
    this.remove.disabled = !body || body.walks === true;
    this.ofChosen.hidden = !body;
    this.prompt.hidden = !!body;
    this.properties.show(name);
  }

  forgetPush(): void {
    this.push.forget();
  }

  private insertForm(usualSize: string, usualMass: string): Form {
    const size = new Field("Size").show(usualSize, usualSize);
    const mass = new Field("Mass").show(usualMass, usualMass);
    const insert = (shape: string) => async () => {
      const name = await this.actions.insert(shape, size.value ?? usualSize, mass.value ?? usualMass);
      return `Inserted ${name}.`;
    };
    const form = new Form([fieldGrid([size, mass])], { Sphere: insert("sphere"), Box: insert("box") }, () =>
      insert("sphere"),
    );
    form.element.className = "insert";
    return form;
  }
}
