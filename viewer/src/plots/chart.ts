// What all charts share: their place in the page, enlarging, and the ways out to a file or a printer.
import uPlot from "uplot";
import { button, div, el, fill, messageOf } from "../dom";
import { type Cell, csvFile } from "../export/csv";
import { download, downloadPng } from "../export/download";
import { LINE, MARGIN, Sheet } from "../export/sheet";
import type { Key } from "../legend";
import { type AxisSpec, titleOf } from "./axes";

const ENLARGED_ZOOM = 1.3;
const FOR_FILE = { width: 640, height: 320, zoom: 2.5 };
const FOR_PRINT = { width: 400, height: 180, zoom: 2.5 };

export interface Drawing {
  /** Names it where its card is not there to do so. */
  title: string;
  x: AxisSpec;
  y: AxisSpec;
  keys: Key[];
  /** What else a picture needs to be understood. */
  notes?: string[];
  data: uPlot.AlignedData;
  /** With text and lines that are `zoom` times their usual size. */
  options(zoom: number): Omit<uPlot.Options, "width" | "height">;
  /** With a header, in SI. */
  rows(): Cell[][];
}

function makePlot(drawing: Drawing, zoom: number, width: number, height: number, host?: HTMLElement): uPlot {
  const padding: uPlot.Padding = [8 * zoom, 14 * zoom, 0, 0];
  const options = { width, height, legend: { show: false }, pxAlign: 0, padding, ...drawing.options(zoom) };
  return new uPlot(options, drawing.data, host);
}

// Draws at once, where uPlot would wait for a microtask, which a print does not.
function showRangeOf(original: uPlot | undefined, plot: uPlot): void {
  const { min, max } = original?.scales.x ?? {};
  plot.batch(() => {
    if (typeof min === "number" && typeof max === "number") plot.setScale("x", { min, max });
  });
}

export class Chart {
  readonly legend = div("readings");
  /** Beside the title of the x axis. */
  readonly corner = div("corner");
  readonly element: HTMLElement;
  plot: uPlot | undefined;
  private readonly host = div("chart");
  // Not on the canvas, since they may be longer than their axes.
  private readonly titles = { x: div("axis-title"), y: div("axis-title") };
  private readonly enlarger = button("Enlarge", () => this.enlarge(!this.isEnlarged));
  private readonly problem = el("p", { className: "note bad", role: "alert", hidden: true });
  private readonly printed = div("printed");
  private drawing: Drawing | undefined;
  private isEnlarged = false;

  /** `onMount` adds to each new plot what only the page needs. */
  constructor(private readonly onMount: (plot: uPlot) => void) {
    const tools = div(
      "chart-tools",
      this.enlarger,
      this.saver("CSV", "Save the plot's numbers", (drawing) =>
        download(csvFile(drawing.rows()), drawing.title, "csv"),
      ),
      this.saver("PNG", "Save the plot as a picture", (drawing) =>
        downloadPng(this.picture(drawing, FOR_FILE), drawing.title),
      ),
    );
    const [head, foot] = [
      div("chart-head", this.titles.y, tools),
      div("chart-foot", this.titles.x, this.corner),
    ];
    this.element = div("figure", head, this.host, foot, this.legend, this.problem, this.printed);
    new ResizeObserver(() => this.fit()).observe(this.host);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.isEnlarged && this.enlarge(false));
    addEventListener("beforeprint", () =>
      fill(this.printed, this.drawing && this.picture(this.drawing, FOR_PRINT)),
    );
    addEventListener("afterprint", () => fill(this.printed));
  }

  show(drawing: Drawing): void {
    this.drawing = drawing;
    this.mount(drawing);
  }

  /** For a drawing that differs from the last only in its numbers. */
  update(drawing: Drawing): void {
    this.drawing = drawing;
    this.plot?.setData(drawing.data);
  }

  private mount(drawing: Drawing): uPlot {
    const { host, titles } = this;
    const zoom = this.isEnlarged ? ENLARGED_ZOOM : 1;
    this.plot?.destroy();
    const plot = makePlot(drawing, zoom, host.clientWidth || 360, host.clientHeight || 140, host);
    const entitle = (): void => {
      for (const key of ["x", "y"] as const) fill(titles[key], titleOf(plot, key, drawing[key]));
    };
    plot.hooks.drawAxes = [entitle];
    this.plot = plot;
    this.onMount(plot);
    return plot;
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.host;
    const { plot } = this;
    if (plot && width > 0 && (width !== plot.width || height !== plot.height))
      plot.setSize({ width, height });
  }

  private enlarge(isEnlarged: boolean): void {
    const before = this.plot;
    this.isEnlarged = isEnlarged;
    this.element.parentElement?.classList.toggle("enlarged", isEnlarged);
    fill(this.enlarger, isEnlarged ? "Close" : "Enlarge");
    if (this.drawing) showRangeOf(before, this.mount(this.drawing));
  }

  private saver(label: string, title: string, save: (drawing: Drawing) => unknown): HTMLElement {
    const onclick = async (): Promise<void> => {
      try {
        if (this.drawing) await save(this.drawing);
        this.problem.hidden = true;
      } catch (error) {
        this.problem.hidden = false;
        fill(this.problem, messageOf(error));
      }
    };
    return Object.assign(button(label, onclick), { title });
  }

  private picture(drawing: Drawing, { width, height, zoom }: typeof FOR_FILE): HTMLCanvasElement {
    // uPlot multiplies by the screen's density, which must not show in a file.
    const scale = zoom / uPlot.pxRatio;
    const inner = width - 2 * MARGIN;
    const plot = makePlot(drawing, scale, scale * inner, scale * height);
    showRangeOf(this.plot, plot);
    const sheet = new Sheet(width, zoom);
    const [x, y] = (["x", "y"] as const).map((key) => sheet.text(titleOf(plot, key, drawing[key])));
    const head = [[sheet.text(drawing.title, true)], [y]];
    const notes = sheet.wrap((drawing.notes ?? []).map((note) => sheet.text(note)));
    const keys = [...sheet.wrap(drawing.keys.map((key) => sheet.key(key))), ...notes];
    const top = MARGIN + head.length * LINE;
    sheet.setHeight(top + height + (1 + keys.length) * LINE + MARGIN);
    sheet.write(head, MARGIN);
    sheet.pen.drawImage(plot.ctx.canvas, MARGIN, top, inner, height);
    sheet.write([[x]], top + height, (width - x.width) / 2);
    sheet.write(keys, top + height + LINE);
    plot.destroy();
    return sheet.canvas;
  }
}
