import type { Key, Legend } from "../legend";
import { INK, RAMP, SOFT } from "../palette";

/** The height of a line of text, and the room round all. */
export const LINE = 18;
export const MARGIN = 10;

const RAMP_LENGTH = 110;
const GAP = 14;

/** One unbroken piece of a line. */
export interface Piece {
  width: number;
  paint(pen: CanvasRenderingContext2D, x: number, y: number): void;
}

function penOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser has no room for a picture of this size.");
  return pen;
}

/** A picture for a file or a printer. Lengths are in pixels of the page, each of which takes `zoom` of its own. */
export class Sheet {
  readonly canvas = document.createElement("canvas");
  readonly pen = penOf(this.canvas);

  constructor(
    readonly width: number,
    private readonly zoom: number,
  ) {
    this.canvas.width = Math.round(width * zoom);
  }

  /** Also wipes it. */
  setHeight(height: number): void {
    this.canvas.height = Math.round(height * this.zoom);
    this.pen.scale(this.zoom, this.zoom);
    this.pen.textBaseline = "middle";
    this.pen.fillStyle = "#fff";
    this.pen.fillRect(0, 0, this.width, height);
  }

  /** One that is longer than a line is squeezed. */
  text(text: string, isBold = false): Piece {
    const font = `${isBold ? 600 : 400} 12px system-ui, sans-serif`;
    this.pen.font = font;
    const width = Math.min(this.pen.measureText(text).width, this.width - 2 * MARGIN - GAP);
    const paint: Piece["paint"] = (pen, x, y) =>
      Object.assign(pen, { font, fillStyle: isBold ? INK : SOFT }).fillText(text, x, y, width);
    return { width, paint };
  }

  key({ label, colour }: Key): Piece {
    const text = this.text(label);
    const paint: Piece["paint"] = (pen, x, y) => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(x + 4.5, y, 4.5, 0, 2 * Math.PI);
      pen.fill();
      text.paint(pen, x + GAP, y);
    };
    return { width: GAP + text.width, paint };
  }

  legend(legend: Legend): Piece[] {
    const title = this.text(legend.title, true);
    if ("ends" in legend) return [title, this.ramp(legend.ends)];
    return legend.keys.length > 0 ? [title, ...legend.keys.map((key) => this.key(key))] : [];
  }

  /** Breaks pieces into lines that fit. */
  wrap(pieces: Piece[]): Piece[][] {
    const lines: Piece[][] = [];
    let left = 0;
    for (const piece of pieces) {
      if (lines.length === 0 || piece.width > left) {
        lines.push([]);
        left = this.width - 2 * MARGIN;
      }
      lines[lines.length - 1].push(piece);
      left -= piece.width + GAP;
    }
    return lines;
  }

  write(lines: Piece[][], top: number, left = MARGIN): void {
    lines.forEach((line, row) => {
      let x = left;
      for (const piece of line) {
        piece.paint(this.pen, x, top + (row + 0.5) * LINE);
        x += piece.width + GAP;
      }
    });
  }

  private ramp(ends: string[]): Piece {
    const [low, high] = ends.map((end) => this.text(end));
    const paint: Piece["paint"] = (pen, x, y) => {
      const start = x + low.width + 6;
      const shades = pen.createLinearGradient(start, 0, start + RAMP_LENGTH, 0);
      for (const [i, stop] of RAMP.entries()) shades.addColorStop(i / (RAMP.length - 1), stop);
      pen.fillStyle = shades;
      pen.fillRect(start, y - 4, RAMP_LENGTH, 8);
      low.paint(pen, x, y);
      high.paint(pen, start + RAMP_LENGTH + 6, y);
    };
    return { width: low.width + RAMP_LENGTH + 12 + high.width, paint };
  }
}
