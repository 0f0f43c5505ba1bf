// Building elements. Text only ever enters the page as a text node or a property, never as markup.

export type Child = Node | string | false | undefined;

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return el("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return el("span", { className }, ...children);
}

export function swatch(colour: string): HTMLElement {
  const element = span("swatch");
  element.style.background = colour;
  return element;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}

export function toggle(label: string, pressed: boolean, onChange: (on: boolean) => void): HTMLButtonElement {
  const element = button(label, () => {
    element.ariaPressed = String(element.ariaPressed !== "true");
    onChange(element.ariaPressed === "true");
  });
  element.ariaPressed = String(pressed);
  return element;
}

/** Replaces the options, and keeps the choice if it is among them. */
export function setOptions(select: HTMLSelectElement, options: string[]): void {
  if (options.length === select.length && options.every((text, i) => text === select.options[i].value))
    return;
  const { value } = select;
  fill(select, ...options.map((text) => el("option", { value: text }, text)));
  if (options.includes(value)) select.value = value;
}

export function chooser(label: string, options: string[], onchange: () => void): HTMLSelectElement {
  const select = el("select", { ariaLabel: label, title: label, onchange });
  setOptions(select, options);
  return select;
}

/** A titled part of a panel, with its controls beside the title. */
export function card(title: string, controls: Child[], ...content: Child[]): HTMLElement {
  const heading = div("card-head", el("h2", {}, title), ...controls);
  return el("section", { className: "card", ariaLabel: title }, heading, ...content);
}

const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  step: "M5 5v14l10-7zM16 5h3v14h-3z",
  start: "M19 5v14L9 12zM5 5h3v14H5z",
};

export function setIcon(element: HTMLElement, icon: keyof typeof ICONS, label: string): void {
  if (element.title === label) return;
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[icon]);
  fill(element, picture);
  element.title = element.ariaLabel = label;
}

export function iconButton(icon: keyof typeof ICONS, label: string, onclick: () => void): HTMLButtonElement {
  const element = button("", onclick, "icon");
  setIcon(element, icon, label);
  return element;
}

export function pageHeader(title: string, ...rest: Child[]): HTMLElement {
  document.title = `${title} · Trundle`;
  return el("header", {}, span("logo"), span("brand", "Trundle"), el("h1", {}, title), ...rest);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
