import { card, div, el, fill } from "../dom";
import { Field, Form, fieldGrid } from "./fields";
import type { Inspection, Send } from "./link";
import { MaterialSheet } from "./material_sheet";

const HINT =
  "A grey value holds where a box is blank. A value against a material wins. Without one, the smaller friction or restitution of the two materials counts.";

function otherKeys({ others, materials }: Inspection): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`# ${title}`, ...lines] : [];
  const ofMaterials = materials.flatMap((own) => [
    ...section(`Material ${own.name}`, own.others),
    ...own.against.flatMap((pair) => section(`Against ${pair.name}`, pair.others)),
  ]);
  return [...others, ...ofMaterials].join("\n");
}

/** The card on which the chosen body's keys are shown and changed. */
export class Properties {
  readonly element: HTMLElement;
  private readonly mass = new Field("Mass");
  private readonly inertia = new Field("Inertia");
  private readonly start = new Field("Start", { isVector: true });
  private sheets: MaterialSheet[] = [];
  private readonly remarks = el("p", { className: "hint" });
  private readonly materials = div("sheet");
  private readonly others = el("pre");
  private readonly ofWalker = el(
    "p",
    { className: "hint", hidden: true },
    "A walker can be pushed, but not edited.",
  );
  private readonly form: Form;
  private name = "";
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly send: Send,
    private readonly inspect: (name: string) => Promise<Inspection | null>,
  ) {
    const apply = (): Promise<string> => this.apply();
    this.form = new Form(
      [
        fieldGrid([this.mass, this.inertia, this.start]),
        this.remarks,
        this.materials,
        el("p", { className: "hint" }, HINT),
        el("details", {}, el("summary", {}, "Other keys in the scene"), this.others),
      ],
      { Revert: async () => this.revert(), Apply: apply },
      () => apply,
    );
    this.form.element.className = "properties";
    this.form.element.oninput = () => this.markChanges();
    this.element = card("Properties", [], this.form.element, this.ofWalker);
  }

  /** As "the new Mass of cue", if a box has been changed and not applied. */
  get unapplied(): string | undefined {
    const names = this.fields.filter(({ isChanged }) => isChanged).map(({ name }) => name);
    if (names.length === 0) return undefined;
    return `the new ${names.join(" and ")} of ${this.name}`;
  }

  /** What is typed stays if the body is the same. */
  show(name: string | undefined): void {
    if (name !== this.name) this.revert();
    this.form.notice.say();
    this.name = name ?? "";
    if (name === undefined) return;
    const take = (inspection: Inspection | null): void => {
      if (name === this.name) this.take(inspection);
    };
    this.loading = this.form.busyWith(this.inspect(name).then(take));
  }

  private get fields(): Field[] {
    return [this.mass, this.inertia, this.start, ...this.sheets.flatMap(({ fields }) => fields)];
  }

  private take(inspection: Inspection | null): void {
    this.form.element.hidden = !inspection;
    this.ofWalker.hidden = !!inspection;
    if (!inspection) return;
    const { given, holds, start, remarks, materials } = inspection;
    const focused = document.activeElement;
    this.mass.show(given.mass, holds.mass);
    this.inertia.show(given.inertia, holds.inertia);
    this.start.show(start, ["0", "0", "0"]);
    fill(this.remarks, remarks.join(" "));
    this.sheets = materials.map((material, i) => {
      const sheet = this.sheets[i] ?? new MaterialSheet(i > 0 ? ` ${i + 1}` : "");
      sheet.show(material);
      return sheet;
    });
    fill(this.materials, ...this.sheets.map(({ element }) => element));
    fill(this.others, otherKeys(inspection));
    this.markChanges();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  private markChanges(): void {
    for (const { inputs, changes } of this.fields) {
      for (const [i, input] of inputs.entries()) input.classList.toggle("changed", changes[i]);
    }
  }

  private revert(): void {
    for (const field of this.fields) field.revert();
    this.markChanges();
  }

  private async apply(): Promise<string> {
    const changed = this.fields.filter(({ isChanged }) => isChanged);
    if (changed.length === 0) return "Nothing has been changed.";
    const { mass, inertia, start } = this;
    // Which coordinates are typed decides whether the body stays on its support.
    const position = start.inputs.map(({ value }, i) => (start.changes[i] ? value.trim() || "0" : null));
    const values = {
      ...(mass.isChanged && { mass: mass.value }),
      ...(inertia.isChanged && { inertia: inertia.value }),
      ...(start.isChanged && { position }),
    };
    const materials = this.sheets.flatMap(({ edits }, material) =>
      edits.map((edit) => ({ material, ...edit })),
    );
    const { note } = await this.send("edit", { name: this.name, values, materials });
    for (const field of changed) field.accept();
    await this.loading;
    const exceptions = materials
      .filter(({ against }) => against === undefined)
      .flatMap((edit) => this.sheets[edit.material]?.exceptions(Object.keys(edit.values)) ?? []);
    if (exceptions.length > 0) exceptions.push("See Against each material.");
    return ["Applied.", ...(note === undefined ? [] : [note]), ...exceptions].join(" ");
  }
}
