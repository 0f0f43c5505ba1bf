import type { Legend } from "../legend";
import { LINE, MARGIN, Sheet } from "./sheet";

/** The 3D view as the page shows it: on its backdrop, with notes such as the time, and with its legends. */
export function viewPicture(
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
