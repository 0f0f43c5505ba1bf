import { button, div, el } from "../dom";

/** The side panel, which shows one of its pages at a time. */
export class Tabs {
  readonly element: HTMLElement;
  current = "";
  private readonly tabs: HTMLElement[];

  constructor(
    private readonly pages: Record<string, HTMLElement>,
    private readonly onShow: () => void,
  ) {
    this.tabs = Object.keys(pages).map((name) =>
      Object.assign(
        button(name, () => this.show(name)),
        { role: "tab" },
      ),
    );
    for (const [name, page] of Object.entries(pages)) page.dataset.page = name;
    const list = el("div", { className: "tabs", role: "tablist" }, ...this.tabs);
    this.element = el("aside", {}, list, div("pages", ...Object.values(pages)));
  }

  show(name: string): void {
    this.current = name;
    for (const tab of this.tabs) tab.ariaSelected = String(tab.textContent === name);
    for (const [each, page] of Object.entries(this.pages)) page.hidden = each !== name;
    this.onShow();
  }
}
