import {
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  MeshPhongMaterial,
  type Plane,
  SphereGeometry,
  Vector3,
} from "three";
import { type JointData, type JointSide, jointsOf } from "../data/joints";
import { Motion, surfaceAt } from "../data/motion";
import type { Run } from "../data/run";
import type { Figure } from "./bodies";
import { Instances } from "./instances";
import type { Layer, Look } from "./layer";

const ARM = new Color("#77818f");
const FREE = new Color("#2b323d");
const DRIVEN = new Color("#d1467c");
const WORLD = new Motion();

/** A bead at each joint's anchor, a rod along its axis, and an arm to each of its bodies. */
export class Joints implements Layer {
  readonly object = new Group();
  private readonly beads: Instances;
  private readonly rods: Instances;

  constructor(
    private readonly run: Run,
    private readonly figures: Map<string, Figure>,
    cut: Plane,
  ) {
    const make = (geometry: BufferGeometry, each: number): Instances =>
      new Instances(
        geometry.rotateX(Math.PI / 2),
        new MeshPhongMaterial({ shininess: 60, emissive: 0x1c1c1c, clippingPlanes: [cut] }),
        each * jointsOf(run.scene).length,
      );
    this.beads = make(new SphereGeometry(1, 16, 8), 1);
    this.rods = make(new CylinderGeometry(1, 1, 1, 10), 5);
    this.object.add(this.beads, this.rods);
  }

  update({ time, joints }: Look): void {
    this.beads.begin();
    this.rods.begin();
    if (joints) for (const joint of jointsOf(this.run.scene)) this.draw(joint, time);
  }

  private poseOf({ body, surface }: JointSide, time: number): Motion {
    if (body !== undefined) return this.figures.get(body)?.motion ?? WORLD;
    const data = this.run.scene.surfaces.find(({ name }) => name === surface);
    if (!data) return WORLD;
    const motion = new Motion();
    surfaceAt(data, this.run.series("poses", data.name), time, motion);
    return motion;
  }

  private draw({ type, sides, motor }: JointData, time: number): void {
    const figures = sides.flatMap(({ body }) => (body === undefined ? [] : [this.figures.get(body)]));
    if (!figures.every((figure) => figure?.isThere)) return;
    const size = Math.min(...figures.map((figure) => figure?.radius ?? 0));
    const colour = motor ? DRIVEN : FREE;
    const [first, second] = sides.map((side) => {
      const { position, rotation } = this.poseOf(side, time);
      const anchor = new Vector3(...side.anchor).applyQuaternion(rotation).add(position);
      if (side.body !== undefined) this.rods.putBetween(position, anchor, 0.04 * size, ARM);
      return { anchor, axis: new Vector3(...side.axis).applyQuaternion(rotation) };
    });
    // In a periodic cell the two sides may be drawn at opposite faces, and a slider's anchors part.
    const { anchor } = sides[1].body === undefined ? first : second;
    this.beads.put(anchor, WORLD.rotation, 0.16 * size, colour);
    if (type === "ball" || type === "fixed") return;
    for (const { axis } of type === "universal" ? [first, second] : [first]) {
      const [from, to] = [-1.25, 1.25].map((reach) => anchor.clone().addScaledVector(axis, reach * size));
      this.rods.putBetween(from, to, 0.07 * size, colour);
    }
    if (type === "slider") this.rods.putBetween(first.anchor, second.anchor, 0.04 * size, ARM);
  }
}
