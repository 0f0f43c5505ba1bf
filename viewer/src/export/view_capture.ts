// Pictures of the 3D view for a file, a video or a printer.
import { div, fill } from "../dom";
import type { Legend } from "../legend";
import type { Stage } from "../stage/stage";
import { quantityText } from "../units";
import { downloadPng } from "./download";
import { LINE, MARGIN, Sheet } from "./sheet";

/** The pixels of a still picture for each of the page. */
const STILL_ZOOM = 2;

export interface Subject {
  /** The time that the page shows. */
  time(): number;
  /** Loads what `draw` needs for a time. */
  prepare(time: number): Promise<void>;
  /** Draws it on the stage, and returns what the page says beside that. */
  draw(time: number): { notes: string[]; legends: Legend[] };
  /** The stage has been wiped. */
  onResize(): void;
}

function compose(
  view: HTMLCanvasElement,
  zoom: number,
  notes: string[],
  legends: Legend[],
): HTMLCanvasElement {
  const [width, height] = [view.width / zoom, view.height / zoom];
  const sheet = new Sheet(width, zoom);
  const { pen } = sheet;
  sheet.setHeight(height);
  // That of .viewport in style.css.
  const backdrop = pen.createLinearGradient(0, 0, 0, 0.7 * height);
  backdrop.addColorStop(0, "#e6ebf2");
  backdrop.addColorStop(1, "#f8f9fb");
  pen.fillStyle = backdrop;
  pen.fillRect(0, 0, width, height);
  pen.drawImage(view, 0, 0, width, height);

  sheet.write(sheet.wrap(notes.map((note, i) => sheet.text(note, i === 0))), MARGIN);
  const lines = legends.flatMap((legend) => sheet.wrap(sheet.legend(legend)));
  if (lines.length > 0) {
    const top = height - LINE * lines.length - MARGIN;
    pen.fillStyle = "#ffffffd8";
    pen.fillRect(0, top, width, height - top);
    sheet.write(lines, top + MARGIN / 2);
  }
  return sheet.canvas;
}

/** It borrows the stage's canvas at other sizes, and so is in charge of its size. */
export class ViewCapture {
  readonly printed = div("printed");
  /** The page must not draw meanwhile. */
  isFilming = false;
  /** On the screen, in pixels of the page. */
  private size = [640, 400];

  constructor(
    private readonly stage: Stage,
    private readonly subject: Subject,
  ) {
    const { canvas } = stage;
    new ResizeObserver(() => {
      if (canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
      this.size = [canvas.clientWidth, canvas.clientHeight];
      this.fitScreen();
    }).observe(canvas);
    addEventListener("beforeprint", () => this.isFilming || fill(this.printed, this.still()));
    addEventListener("afterprint", () => fill(this.printed));
  }

  get aspect(): number {
    return this.size[0] / this.size[1];
  }

  async savePicture(): Promise<void> {
    await this.subject.prepare(this.subject.time());
    await downloadPng(this.still(), quantityText(this.subject.time(), "s"));
  }

  /** Lends the stage to `record`, which asks for pictures of so many pixels. */
  async film<T>(
    width: number,
    height: number,
    timeText: (time: number) => string,
    record: (pictureAt: (time: number) => Promise<HTMLCanvasElement>) => Promise<T>,
  ): Promise<T> {
    const zoom = height / this.size[1];
    this.isFilming = true;
    this.stage.resize(width, height, zoom);
    try {
      return await record(async (time) => {
        await this.subject.prepare(time);
        return this.picture(time, timeText(time), zoom);
      });
    } finally {
      this.isFilming = false;
      this.fitScreen();
    }
  }

  // The canvas is wiped once the page has shown it, so it is drawn and copied in one go.
  private picture(time: number, timeText: string, zoom: number): HTMLCanvasElement {
    const { notes, legends } = this.subject.draw(time);
    return compose(this.stage.canvas, zoom, [`t = ${timeText}`, ...notes], legends);
  }

  private still(): HTMLCanvasElement {
    const time = this.subject.time();
    this.stage.resize(STILL_ZOOM * this.size[0], STILL_ZOOM * this.size[1], STILL_ZOOM);
    try {
      return this.picture(time, quantityText(time, "s"), STILL_ZOOM);
    } finally {
      this.fitScreen();
    }
  }

  private fitScreen(): void {
    if (this.isFilming) return;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = this.size.map((length) => Math.round(ratio * length));
    this.stage.resize(width, height, ratio);
    this.subject.onResize();
  }
}
