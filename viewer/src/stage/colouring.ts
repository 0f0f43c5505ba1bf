import { Color } from "three";
import type { GrainFrame } from "../data/grain_frame";
import type { Motion } from "../data/motion";
import type { Run } from "../data/run";
import type { BodyData } from "../data/types";
import type { Legend } from "../legend";
import { RAMP, seriesColour } from "../palette";
import { quantityText } from "../units";

interface Measure {
  unit: string;
  fromZero: boolean;
  ofGrain(frame: GrainFrame, grain: number): number;
  ofBody(body: BodyData, motion: Pick<Motion, "position" | "velocity" | "spin">): number;
}

const MEASURES: Record<string, Measure> = {
  Speed: {
    unit: "m/s",
    fromZero: true,
    ofGrain: (frame, grain) => frame.speed(grain),
    ofBody: (_, motion) => motion.velocity.length(),
  },
  Spin: {
    unit: "rad/s",
    fromZero: true,
    ofGrain: (frame, grain) => frame.spinRate(grain),
    ofBody: (_, motion) => motion.spin.length(),
  },
  Radius: {
    unit: "m",
    fromZero: false,
    ofGrain: (frame, grain) => frame.identity.radius[grain],
    ofBody: (body) => body.radius,
  },
  Height: {
    unit: "m",
    fromZero: false,
    ofGrain: (frame, grain) => frame.position[3 * grain + 2],
    ofBody: (_, motion) => motion.position.z,
  },
};

export const COLOURINGS = ["Name", "Material", ...Object.keys(MEASURES)];

export const MOST_LISTED = 10;
const STOPS = RAMP.map((stop) => new Color(stop));
const SHADES = Array.from({ length: 256 }, (_, i) => {
  const place = (i / 256) * (STOPS.length - 1);
  return STOPS[Math.floor(place)].clone().lerp(STOPS[Math.floor(place) + 1], place % 1);
});
const CATEGORIES = Array.from({ length: MOST_LISTED }, (_, i) => new Color(seriesColour(i)));
const NAMELESS = new Color("#cdbb9a");

/** From 0 to 1 along the ramp. */
export function shadeOf(share: number): Color {
  return SHADES[Math.max(0, Math.min(255, Math.floor(256 * share)))];
}

export function rampLegend(title: string, low: number, high: number, unit: string): Legend {
  return { title, ends: [low, high].map((value) => quantityText(value, unit, 3)) };
}

/** Some thousands of a frame's values, evenly picked. */
export function sampleOf(frame: GrainFrame, valueAt: (grain: number) => number): number[] {
  const count = Math.min(frame.count, 4000);
  return Array.from({ length: count }, (_, i) => valueAt(Math.floor((i * frame.count) / count)));
}

/** The least and the greatest value, once a share of them at each end is left out. */
export function trimmedRange(values: number[], share: number): [number, number] {
  const sorted = Float64Array.from(values).sort();
  const cut = Math.floor(share * sorted.length);
  return [sorted[cut] ?? 0, sorted[sorted.length - 1 - cut] ?? 0];
}

/** One way of colouring bodies and grains, with one scale for the whole run. */
export class Colouring {
  private readonly measure: Measure | undefined;
  private low = 0;
  private high = 0;
  private readonly materials = new Set<number>();

  constructor(
    readonly name: string,
    private readonly run: Run,
    frames: GrainFrame[],
    motions: Iterable<[BodyData, Motion]>,
  ) {
    const measure = MEASURES[name];
    this.measure = measure;
    for (const body of run.scene.bodies) this.materials.add(body.material);
    for (const frame of frames) for (const index of frame.identity.material) this.materials.add(index);
    if (!measure) return;
    const values = frames.flatMap((frame) => sampleOf(frame, (grain) => measure.ofGrain(frame, grain)));
    const hasGrains = values.length > 0;
    if (!hasGrains) for (const [body, motion] of motions) values.push(measure.ofBody(body, motion));
    // A few fast grains would leave all the others one colour.
    [this.low, this.high] = trimmedRange(values, hasGrains ? 0.01 : 0);
    if (measure.fromZero) this.low = 0;
  }

  ofBody(body: BodyData, index: number, motion: Motion): Color {
    if (this.measure) return this.shade(this.measure.ofBody(body, motion));
    return CATEGORIES[(this.name === "Name" ? index : body.material) % CATEGORIES.length];
  }

  ofGrain(frame: GrainFrame, grain: number): Color {
    if (this.measure) return this.shade(this.measure.ofGrain(frame, grain));
    return this.name === "Name" ? NAMELESS : CATEGORIES[frame.identity.material[grain] % CATEGORIES.length];
  }

  legend(): Legend {
    if (this.measure) return rampLegend(this.name, this.low, this.high, this.measure.unit);
    const { bodies, materials } = this.run.scene;
    const entries: [number, string][] =
      this.name === "Name"
        ? bodies.map((body, index) => [index, body.name])
        : [...this.materials].sort((a, b) => a - b).map((index) => [index, materials[index]]);
    // Beyond this the colours repeat, and a list would mislead.
    const listed = entries.length > MOST_LISTED ? [] : entries;
    return {
      title: this.name,
      keys: listed.map(([index, label]) => ({ label, colour: seriesColour(index) })),
    };
  }

  private shade(value: number): Color {
    const share = this.high > this.low ? (value - this.low) / (this.high - this.low) : 0;
    return shadeOf(share);
  }
}
