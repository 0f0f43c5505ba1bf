import { BufferAttribute, BufferGeometry, Points, Quaternion, Vector3 } from "three";
import { forEachShared, type GrainFrame } from "../data/grain_frame";
import { shortest, turnBy } from "../data/motion";
import type { Run } from "../data/run";
import { indexAt } from "../data/series";
import type { Colouring } from "./colouring";
import { grainMaterial } from "./grain_material";
import { setOpacity } from "./instances";
import type { Layer, Look } from "./layer";

/** More than this are too small to show their spin, and too many to turn one by one. */
const MOST_TURNED = 50_000;

/** The grains, which glide from each frame to the next. */
export class Grains implements Layer {
  readonly object = new Points(new BufferGeometry(), grainMaterial());
  /** True while the frame for the time is still being loaded. */
  isBehind = false;
  private frame: GrainFrame | undefined;
  private next: GrainFrame | undefined;
  private colouring: Colouring | undefined;
  private turns = new Float32Array();
  private time = 0;

  constructor(private readonly run: Run) {
    this.object.frustumCulled = false;
    this.object.visible = false;
  }

  update(look: Look): void {
    const { frames } = this.run;
    if (frames.times.length === 0) return;
    const index = Math.max(0, indexAt(frames.times, look.time));
    const isBetween = index + 1 < frames.times.length && look.time > frames.times[index];
    const frame = frames.get(index);
    const next = isBetween ? frames.get(index + 1) : frame;
    const { uniforms } = this.object.material;
    this.isBehind = !frame || !next;
    if (frame && next) {
      if (frame !== this.frame || next !== this.next || look.colouring !== this.colouring) {
        this.load(frame, next, look.colouring);
      }
      const [from, to] = frames.times.slice(index, index + 2);
      uniforms.blend.value = isBetween ? (look.time - from) / (to - from) : 0;
      this.turn(frame, look.time);
    }
    uniforms.focalLength.value = look.focalLength;
    uniforms.viewport.value.copy(look.viewport);
    uniforms.cut.value.set(...look.cut.normal.toArray(), look.cut.constant);
    uniforms.opacity.value = look.transparent ? 0.25 : 1;
    setOpacity(this.object.material, uniforms.opacity.value);
  }

  private load(frame: GrainFrame, next: GrainFrame, colouring: Colouring): void {
    const isTurned = frame.count <= MOST_TURNED;
    this.turns = isTurned ? this.carriedTurns(frame) : new Float32Array();
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(frame.position, 3))
      .setAttribute("next", new BufferAttribute(this.destinations(frame, next), 3))
      .setAttribute("radius", new BufferAttribute(frame.identity.radius, 1))
      .setAttribute("shade", new BufferAttribute(shadesOf(frame, colouring), 3, true));
    if (isTurned) geometry.setAttribute("turn", new BufferAttribute(this.turns, 4));
    this.object.geometry.dispose();
    this.object.geometry = geometry;
    this.object.material.uniforms.marking.value = isTurned ? 0.35 : 0;
    this.object.visible = frame.count > 0;
    Object.assign(this, { frame, next, colouring });
  }

  private destinations(frame: GrainFrame, next: GrainFrame): Float32Array {
    const { period } = this.run.scene.periodic;
    const places = frame.position.slice();
    forEachShared(frame.identity, next.identity, (i, j) => {
      for (let axis = 0; axis < 3; axis++) {
        places[3 * i + axis] += shortest(next.position[3 * j + axis] - places[3 * i + axis], period[axis]);
      }
    });
    return places;
  }

  private carriedTurns(frame: GrainFrame): Float32Array<ArrayBuffer> {
    // Any start will do, as long as the markings do not all line up.
    const turns = new Float32Array(4 * frame.count);
    const turn = new Quaternion();
    frame.identity.id.forEach((id, i) => {
      turn.set(Math.sin(id), Math.sin(2.3 * id), Math.sin(3.7 * id), Math.cos(5.1 * id));
      turn.normalize().toArray(turns, 4 * i);
    });
    if (this.frame && this.turns.length > 0) {
      forEachShared(this.frame.identity, frame.identity, (i, j) => {
        turns.set(this.turns.subarray(4 * i, 4 * i + 4), 4 * j);
      });
    }
    return turns;
  }

  // A grain has a spin but no orientation, so its marking is turned on as the time shown moves.
  private turn(frame: GrainFrame, time: number): void {
    const elapsed = time - this.time;
    this.time = time;
    if (elapsed === 0 || this.turns.length === 0) return;
    const turn = new Quaternion();
    const spin = new Vector3();
    for (let i = 0; i < frame.count; i++) {
      spin.set(frame.spin(i, 0), frame.spin(i, 1), frame.spin(i, 2));
      turnBy(turn.fromArray(this.turns, 4 * i), spin, elapsed)
        .normalize()
        .toArray(this.turns, 4 * i);
    }
    this.object.geometry.getAttribute("turn").needsUpdate = true;
  }
}

// As square roots, since a byte is too coarse for dark linear colours.
function shadesOf(frame: GrainFrame, colouring: Colouring): Uint8Array {
  const shades = new Uint8Array(3 * frame.count);
  for (let i = 0; i < frame.count; i++) {
    const { r, g, b } = colouring.ofGrain(frame, i);
    shades[3 * i] = 255 * Math.sqrt(r);
    shades[3 * i + 1] = 255 * Math.sqrt(g);
    shades[3 * i + 2] = 255 * Math.sqrt(b);
  }
  return shades;
}
