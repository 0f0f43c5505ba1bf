// Where people crowded, seen from above.
import { Box2, Matrix4, Triangle, Vector2, Vector3 } from "three";
import { toQuaternion } from "../data/motion";
import { decode } from "../data/run";
import type { SceneData, SurfaceData, TableData } from "../data/types";
import { type Child, card, chooser, div, el, fill, span, swatch } from "../dom";
import { INK, RAMP } from "../palette";
import { geometryOf } from "../stage/surface_shapes";
import { numberText } from "../units";

const PIXELS = 900;
/** The height of a walker's centre. */
const CUT = 0.2;

function traceWall(pen: CanvasRenderingContext2D, surface: SurfaceData, reach: number): void {
  const pose = new Matrix4().makeRotationFromQuaternion(toQuaternion(surface.rotation));
  const geometry = geometryOf(surface.shape, reach).applyMatrix4(pose.setPosition(...surface.position));
  const { position } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  for (let first = 0; first < position.count; first += 3) {
    const { a, b, c } = new Triangle().setFromAttributeAndIndices(position, first, first + 1, first + 2);
    const [from, to] = [
      [a, b],
      [b, c],
      [c, a],
    ]
      .filter(([p, q]) => p.z < CUT !== q.z < CUT)
      .map(([p, q]) => new Vector3().lerpVectors(p, q, (CUT - p.z) / (q.z - p.z)));
    if (!to) continue;
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
  }
}

export function densityCard(scene: SceneData, table: TableData): Child {
  const { x, y, mean, peak } = decode(table);
  if (x.length === 0) return false;
  const floor = new Box2();
  for (let i = 0; i < x.length; i++) floor.expandByPoint(new Vector2(x[i], y[i]));
  const size = floor.expandByScalar(1.5).getSize(new Vector2());
  const scale = PIXELS / Math.max(size.x, size.y);
  const canvas = el("canvas", {
    className: "density",
    width: PIXELS,
    height: Math.ceil(scale * size.y),
    role: "img",
    ariaLabel: "Map of density",
  });
  const keys = div("legend-keys");

  const draw = (): void => {
    const values = choice.value === "Peak" ? peak : mean;
    const step = [...values].reduce((most, value) => Math.max(most, value), 0) / RAMP.length;
    fill(keys, ...RAMP.map((colour, i) => span("", swatch(colour), ` to ${numberText((i + 1) * step, 2)}`)));
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.reset();
    pen.setTransform(
      scale,
      0,
      0,
      -scale,
      (PIXELS - scale * size.x) / 2 - scale * floor.min.x,
      scale * floor.max.y,
    );
    const side = 1 + 0.5 / scale;
    values.forEach((value, i) => {
      pen.fillStyle = RAMP[Math.min(RAMP.length, Math.ceil(value / step - 1e-6)) - 1] ?? RAMP[0];
      pen.fillRect(x[i] - 0.5, y[i] - 0.5, side, side);
    });
    for (const surface of scene.surfaces) traceWall(pen, surface, floor.min.length() + size.length());
    pen.strokeStyle = INK;
    pen.lineWidth = 2 / scale;
    pen.stroke();
  };
  const choice = chooser("Which density", ["Mean", "Peak"], draw);
  draw();
  const caption = `People a square metre, on a floor of ${size.x} m by ${size.y} m.`;
  return card("Density", [choice], canvas, keys, el("p", { className: "hint" }, caption));
}
