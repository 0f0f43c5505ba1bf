// Finding the part of space in which a run happens.
import { Box3, Vector3 } from "three";
import type { GrainFrame } from "../data/grain_frame";
import { anchorsOnWorld } from "../data/joints";
import { Motion, toQuaternion } from "../data/motion";
import type { Run } from "../data/run";
import type { BodyData, SceneData, SurfaceData } from "../data/types";
import { sampleOf, trimmedRange } from "./colouring";
import { UP } from "./instances";
import { boundsOf, geometryOf } from "./surface_shapes";

/** Each body at up to some hundreds of times. The motion is one object, filled again and again. */
export function* motionsOf(run: Run): Generator<[BodyData, Motion]> {
  const motion = new Motion();
  const most = Math.max(20, 20_000 / run.scene.bodies.length);
  for (const body of run.scene.bodies) {
    const series = run.series("bodies", body.name);
    const stride = Math.ceil(series.t.length / most);
    for (let row = series.t.length - 1; row >= 0; row -= stride) yield [body, motion.setRow(series, row)];
  }
}

function diagonal(box: Box3): number {
  return box.getSize(new Vector3()).length();
}

// Without the few that have strayed.
function grainBounds(frames: GrainFrame[]): Box3 {
  const box = new Box3();
  for (const frame of frames.filter(({ count }) => count > 0)) {
    const [x, y, z] = [0, 1, 2].map((axis) =>
      trimmedRange(
        sampleOf(frame, (grain) => frame.position[3 * grain + axis]),
        0.01,
      ),
    );
    const own = new Box3(new Vector3(x[0], y[0], z[0]), new Vector3(x[1], y[1], z[1]));
    box.union(own.expandByScalar(frame.identity.radius[0]));
  }
  return box;
}

// A tray or a bin is often made far taller than what it holds, only so that nothing meets its lid.
function isUprightContainer({ shape, rotation, spin }: SurfaceData): boolean {
  const staysUpright = UP.clone().applyQuaternion(toQuaternion(rotation)).z > 0.999 && !spin[0] && !spin[1];
  return (shape.kind === "box" || shape.kind === "cylinder") && shape.inside && staysUpright;
}

export function focusOf(run: Run, frames: GrainFrame[]): Box3 {
  const { surfaces, sources, periodic } = run.scene;
  const focus = grainBounds(frames);
  for (const { min, max } of sources) focus.union(new Box3(new Vector3(...min), new Vector3(...max)));
  // Among grains, a body that comes from afar does not widen the view.
  const near = focus.isEmpty() ? undefined : focus.clone().expandByScalar(0.1 * diagonal(focus));
  for (const [body, { position }] of motionsOf(run)) {
    if (near && near.distanceToPoint(position) > body.radius) continue;
    focus.union(new Box3(position.clone(), position.clone()).expandByScalar(body.radius));
  }
  if (!near) for (const anchor of anchorsOnWorld(run.scene)) focus.expandByPoint(new Vector3(...anchor));
  // Surfaces are taken in unless they would dwarf what moves, and grains are dwarfed sooner.
  const reach = diagonal(focus) > 0 ? (near ? 2 : 4) * diagonal(focus) : Infinity;
  const top = focus.isEmpty() ? Infinity : focus.max.z;
  for (const surface of surfaces.filter(({ shape }) => shape.kind !== "plane")) {
    const bounds = boundsOf(surface);
    periodic.period.forEach((length, axis) => {
      if (length === 0) return;
      bounds.min.setComponent(axis, periodic.min[axis]);
      bounds.max.setComponent(axis, periodic.min[axis] + length);
    });
    if (isUprightContainer(surface)) bounds.max.z = Math.max(bounds.min.z, Math.min(bounds.max.z, top));
    if (diagonal(bounds) < reach) focus.union(bounds);
  }
  if (focus.isEmpty()) return new Box3(new Vector3(-2.6, -1.5, 0), new Vector3(2.6, 1.5, 1));
  // A ball that hardly moves gets room round it, and so does a lone point.
  const largest = Math.max(0, ...run.scene.bodies.map((body) => body.radius));
  return focus.expandByScalar(diagonal(focus) > 0 ? Math.max(0, largest - diagonal(focus) / 8) : 1);
}

// Of a plane, or the mean over the part of a terrain that lies under the focus.
function facingOf({ shape, position, rotation }: SurfaceData, focus: Box3): Vector3 {
  const turn = toQuaternion(rotation);
  if (shape.kind === "plane") return new Vector3(...shape.normal).applyQuaternion(turn);
  const sum = new Vector3();
  if (shape.kind !== "terrain") return sum;
  const { attributes } = geometryOf(shape, 0)
    .applyQuaternion(turn)
    .translate(...position);
  const each = new Vector3();
  for (let i = 0; i < attributes.position.count; i++) {
    const isUnder = focus.containsPoint(each.fromBufferAttribute(attributes.position, i).setZ(focus.min.z));
    if (isUnder) sum.add(each.fromBufferAttribute(attributes.normal, i));
  }
  return sum.normalize();
}

/** The mean direction in which the ground faces. Walls are no ground. */
export function groundNormal({ surfaces }: SceneData, focus: Box3): Vector3 {
  const normals = surfaces.map((surface) => facingOf(surface, focus)).filter(({ z }) => z >= 0.5);
  return normals.length > 0 ? normals.reduce((sum, normal) => sum.add(normal)).normalize() : UP;
}

/** People among walls. */
export function isFloorPlan({ bodies, surfaces }: SceneData): boolean {
  const isWall = ({ shape }: SurfaceData): boolean => shape.kind !== "plane" && shape.kind !== "terrain";
  return bodies.some(({ walks }) => walks) && surfaces.some(isWall);
}
