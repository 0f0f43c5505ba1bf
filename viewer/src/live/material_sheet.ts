import { button, chooser, div, el, fill } from "../dom";
import { Field, fieldGrid } from "./fields";
import type { InspectedKeys, InspectedMaterial, Typed } from "./link";

const LABELS: Record<string, string> = {
  restitution: "Restitution",
  friction: "Friction",
  rolling_friction: "Rolling friction",
  rolling_resistance: "Rolling resistance",
  twisting_friction: "Twisting friction",
  patch_radius: "Patch radius",
  surface_radius: "Surface radius",
};
const KEYS = Object.keys(LABELS);
/** Each says the same in two ways, and a contact has one of them. */
const RIVALS = [
  ["rolling_friction", "rolling_resistance"],
  ["patch_radius", "surface_radius"],
];

function holding({ holds }: InspectedKeys, key: string): string {
  const rival = RIVALS.find((pair) => pair.includes(key))?.find((each) => holds[each] !== undefined);
  if (rival === undefined) return holds[key] ?? "Hertz's patch";
  return holds[key] ?? (holds[rival] === "0" ? "0" : `by ${LABELS[rival].toLowerCase()}`);
}

/** For a blank box of the material itself, whose default may count against nothing. */
function usualValue(material: InspectedMaterial, key: string): string {
  const values = [...new Set(material.against.map((pair) => holding(pair, key)))];
  return values.length > 1 ? "varies, see below" : (values[0] ?? holding(material, key));
}

type Fields = Record<string, Field>;

function makeFields(make: (label: string) => Field): Fields {
  return Object.fromEntries(KEYS.map((key) => [key, make(LABELS[key])]));
}

function changedValues(fields: Fields): Record<string, Typed | null> {
  return Object.fromEntries(
    KEYS.filter((key) => fields[key].isChanged).map((key) => [key, fields[key].value]),
  );
}

export interface MaterialEdit {
  against?: string;
  values: Record<string, Typed | null>;
}

/** The contact keys of one of a body's materials: its own, and those against each material that it can meet. */
export class MaterialSheet {
  readonly element: HTMLElement;
  private readonly title = el("h3");
  private readonly own: Fields;
  private against = new Map<string, Fields>();
  private readonly pairs = div("");
  private readonly copy = button("Same against all", () => this.copyToPairs());
  private readonly pairsPart: HTMLElement;
  private readonly choice: HTMLSelectElement;
  private material: InspectedMaterial | undefined;

  /** `suffix` tells the boxes of a body's second material from those of its first. */
  constructor(private readonly suffix: string) {
    this.own = makeFields((label) => new Field(label + suffix, { label }));
    this.choice = chooser(`Key against each material${suffix}`, Object.values(LABELS), () =>
      this.showPairs(),
    );
    this.choice.value = LABELS.friction;
    // Whoever changes a key sees at once against which materials it does not count.
    for (const key of KEYS) this.own[key].inputs[0].onfocus = () => this.showPairs(key);
    const heading = div("card-head", el("h3", {}, "Against each material"), this.choice);
    this.copy.title = "Copies the material's own value into these boxes";
    this.pairsPart = div("sheet", heading, this.pairs, div("row end", this.copy));
    this.element = div("sheet", this.title, fieldGrid(Object.values(this.own)), this.pairsPart);
  }

  get fields(): Field[] {
    return [this.own, ...this.against.values()].flatMap((fields) => Object.values(fields));
  }

  get edits(): MaterialEdit[] {
    const ofPairs = [...this.against].map(([against, fields]) => ({
      against,
      values: changedValues(fields),
    }));
    return [{ values: changedValues(this.own) }, ...ofPairs].filter(
      ({ values }) => Object.keys(values).length > 0,
    );
  }

  show(material: InspectedMaterial): void {
    this.material = material;
    fill(this.title, material.name === "" ? "Material" : `Material ${material.name}`);
    for (const key of KEYS) this.own[key].show(material.given[key], usualValue(material, key));
    const before = this.against;
    this.against = new Map();
    for (const pair of material.against) {
      const { name } = pair;
      const make = (label: string): Field =>
        new Field(`${label}${this.suffix} against ${name}`, { label: name });
      const fields = before.get(name) ?? makeFields(make);
      for (const key of KEYS) {
        const [input] = fields[key].show(pair.given[key], holding(pair, key)).inputs;
        input.disabled = !pair.is_named;
        if (input.disabled) input.title = "This has no material to name in a pair. Change the value above.";
      }
      this.against.set(name, fields);
    }
    this.showPairs();
  }

  /** Sentences on the materials against which the own value of these keys does not count. It shows them too. */
  exceptions(keys: string[]): string[] {
    const { material } = this;
    if (!material) return [];
    return keys.flatMap((key) => {
      const others = material.against
        .filter((pair) => material.given[key] !== undefined && holding(pair, key) !== holding(material, key))
        .map((pair) => `${holding(pair, key)} against ${pair.name}`);
      if (others.length === 0) return [];
      this.showPairs(key);
      const listed =
        others.length > 3 ? [...others.slice(0, 2), `differs against ${others.length - 2} more`] : others;
      return [`${LABELS[key]} is ${listed.join(", and ")}.`];
    });
  }

  // A Gazebo world has a table for every pair, so the material's own value alone would count nowhere.
  private copyToPairs(): void {
    const key = KEYS[this.choice.selectedIndex];
    for (const fields of this.against.values()) {
      const [input] = fields[key].inputs;
      if (!input.disabled) input.value = this.own[key].inputs[0].value;
    }
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  private showPairs(key = KEYS[this.choice.selectedIndex]): void {
    this.choice.value = LABELS[key];
    this.copy.hidden = !this.material?.against.some(({ is_named }) => is_named);
    this.pairsPart.hidden = this.against.size === 0;
    fill(this.pairs, fieldGrid([...this.against.values()].map((fields) => fields[key])));
  }
}
