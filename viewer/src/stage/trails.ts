import { Color, type InterleavedBufferAttribute, type Plane, type Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { indexAt } from "../data/series";
import type { Triple } from "../data/types";
import { seriesColour } from "../palette";
import type { Figure } from "./bodies";
import { MOST_LISTED } from "./colouring";
import type { Layer, Look } from "./layer";

export const MOST_SEGMENTS = 24_000;

/** The paths of the bodies' centres, as segments in the order of time. */
export class Trails implements Layer {
  readonly object: LineSegments2;
  private readonly points = new Float32Array(6 * MOST_SEGMENTS);
  private readonly colours = new Float32Array(6 * MOST_SEGMENTS);
  private times: number[] = [];
  private readonly ends = new Map<string, Vector3>();

  /** A body adds a segment once it has moved by `leastStep`. */
  constructor(
    private readonly period: Triple,
    private readonly leastStep: number,
    cut: Plane,
  ) {
    const geometry = new LineSegmentsGeometry().setPositions(this.points).setColors(this.colours);
    this.object = new LineSegments2(
      geometry,
      new LineMaterial({ vertexColors: true, clippingPlanes: [cut] }),
    );
    this.object.frustumCulled = false;
  }

  extend(figures: Iterable<Figure>, time: number): void {
    const all = [...figures];
    all.forEach(({ body, motion: { position }, isThere }, index) => {
      if (!isThere) return;
      const end = this.ends.get(body.name);
      if (end && end.distanceTo(position) < this.leastStep) return;
      this.ends.set(body.name, position.clone());
      const isWrapped = (period: number, axis: number): boolean =>
        period > 0 && Math.abs(position.getComponent(axis) - (end?.getComponent(axis) ?? 0)) > period / 2;
      if (end && !this.period.some(isWrapped))
        this.add(end, position, new Color(all.length > MOST_LISTED ? "#7d93b2" : seriesColour(index)), time);
    });
  }

  update(look: Look): void {
    this.object.geometry.instanceCount = indexAt(this.times, look.time) + 1;
    this.object.visible = look.trails && this.object.geometry.instanceCount > 0;
    this.object.material.linewidth = this.ends.size > MOST_LISTED ? 1.2 : 1.8;
  }

  private add(from: Vector3, to: Vector3, colour: Color, time: number): void {
    if (this.times.length === MOST_SEGMENTS) {
      for (const array of [this.points, this.colours]) array.copyWithin(0, array.length / 2);
      this.times = this.times.slice(MOST_SEGMENTS / 2);
    }
    const offset = 6 * this.times.length;
    this.points.set([...from, ...to], offset);
    this.colours.set([...colour, ...colour], offset);
    this.times.push(time);
    for (const name of ["instanceStart", "instanceColorStart"]) {
      (this.object.geometry.getAttribute(name) as InterleavedBufferAttribute).data.needsUpdate = true;
    }
  }
}
