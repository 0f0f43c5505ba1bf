import {
  BoxGeometry,
  type BufferGeometry,
  CanvasTexture,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  MeshPhongMaterial,
  type Plane,
  Quaternion,
  type Ray,
  SphereGeometry,
  SRGBColorSpace,
  type Texture,
  TorusGeometry,
  Vector3,
} from "three";
import { bodyAt, headingAt, Motion } from "../data/motion";
import { type Run, timeOf } from "../data/run";
import type { BodyData } from "../data/types";
import { Instances, setOpacity, UP } from "./instances";
import type { Layer, Look } from "./layer";
import { Parts } from "./parts";

/** In pixels: nothing is drawn with a smaller radius, so that a ball in a wide scene can still be seen. */
const LEAST_RADIUS = 4.5;
const POINT_RADIUS = 6;
const DARK = new Color("#2b323d");
const STEEL = new Color("#77818f");
const UNTURNED = new Quaternion();

export interface Figure {
  body: BodyData;
  motion: Motion;
  isThere: boolean;
  /** As drawn. */
  radius: number;
}

// A chequer makes turning visible.
function chequer(columns: number, shade: string): Texture {
  const side = 256;
  const canvas = Object.assign(document.createElement("canvas"), { width: side * columns, height: 2 * side });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (let i = 0; i < 2 * columns; i++) {
    const row = Math.floor(i / columns);
    pen.fillStyle = (i + row) % 2 ? shade : "#fff";
    pen.fillRect((i % columns) * side, row * side, side, side);
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

function paint(cut: Plane, map: Texture | null): MeshPhongMaterial {
  return new MeshPhongMaterial({
    map,
    shininess: 60,
    specular: 0x2a2a2a,
    emissive: 0x1c1c1c,
    clippingPlanes: [cut],
    clipShadows: true,
  });
}

function makeShapes(run: Run, cut: Plane) {
  const { bodies, springs } = run.scene;
  const spheres = bodies.reduce(
    (sum, { shape }) => sum + (shape.kind === "clump" ? shape.spheres.length : 1),
    0,
  );
  const detail = spheres > 100 ? 8 : 20;
  const sphere = new SphereGeometry(1, 2 * detail, detail);
  const rod = (sides: number): BufferGeometry => new CylinderGeometry(1, 1, 1, sides);
  const make = (geometry: BufferGeometry, capacity: number, map: Texture | null = null): Instances => {
    const material = paint(cut, map);
    return Object.assign(new Instances(geometry.clone().rotateX(Math.PI / 2), material, capacity), {
      castShadow: true,
    });
  };
  const quarters = chequer(4, "#a8a8a8");
  return {
    ball: make(sphere, bodies.length, quarters),
    shell: make(sphere, bodies.length, quarters),
    plain: make(sphere, spheres),
    load: make(sphere, bodies.length),
    box: make(new BoxGeometry(), bodies.length, chequer(2, "#dedede")),
    cylinder: make(rod(48), bodies.length, chequer(2, "#b8b8b8")),
    heading: make(new ConeGeometry(1, 1, 10), bodies.length),
    goal: make(new TorusGeometry(1, 0.08, 6, 24).rotateX(Math.PI / 2), bodies.length),
    spring: make(rod(6), springs.length),
  };
}

/** The named balls, bodies and walkers, with their loads and springs. */
export class Bodies implements Layer {
  readonly object = new Group();
  readonly figures = new Map<string, Figure>();
  private readonly shapes: ReturnType<typeof makeShapes>;
  private readonly parts: Parts;

  constructor(
    private readonly run: Run,
    cut: Plane,
  ) {
    this.shapes = makeShapes(run, cut);
    this.parts = new Parts(run.scene.bodies, paint(cut, chequer(4, "#c4c4c4")), paint(cut, null));
    this.object.add(...Object.values(this.shapes), this.parts);
    for (const body of run.scene.bodies) {
      this.figures.set(body.name, { body, motion: new Motion(), isThere: false, radius: body.radius });
    }
  }

  /** Moves the figures, without drawing them. */
  place(time: number): void {
    for (const [name, figure] of this.figures) {
      figure.isThere = bodyAt(
        this.run.series("bodies", name),
        time,
        this.run.scene.periodic.period,
        figure.motion,
      );
    }
  }

  update(look: Look): void {
    const { ball, plain, box, cylinder, shell } = this.shapes;
    for (const shape of Object.values(this.shapes)) shape.begin();
    for (const { material } of [ball, plain, box, cylinder]) setOpacity(material, look.transparent ? 0.4 : 1);
    setOpacity(shell.material, 0.55);
    this.parts.begin(look.transparent ? 0.4 : 1);
    [...this.figures.values()].forEach((figure, index) => {
      if (!figure.isThere) return;
      const { body, motion } = figure;
      const pixel = (look.pixelRatio * look.eye.distanceTo(motion.position)) / look.focalLength;
      figure.radius = Math.max(body.radius, (body.radius > 0 ? LEAST_RADIUS : POINT_RADIUS) * pixel);
      const colour = look.colouring.ofBody(body, index, motion);
      if (body.walks) this.drawWalker(figure, colour, look.time);
      else this.drawBody(figure, colour);
    });
    this.drawSprings(look.time);
  }

  /** The body whose centre the ray passes most nearly, for its size, among those that it meets. */
  pick(ray: Ray, cut: Plane): string | undefined {
    let best: { name?: string; miss: number } = { miss: 1.2 };
    for (const [name, { isThere, motion, radius }] of this.figures) {
      const miss = ray.distanceToPoint(motion.position) / radius;
      if (isThere && miss < best.miss && cut.distanceToPoint(motion.position) > -radius)
        best = { name, miss };
    }
    return best.name;
  }

  private drawBody({ body, motion, radius }: Figure, colour: Color): void {
    const { shape, load } = body;
    const { position, rotation } = motion;
    const at = (local: number[]): Vector3 =>
      new Vector3().fromArray(local).applyQuaternion(rotation).add(position);
    if (shape.kind === "box") {
      this.shapes.box.put(position, rotation, new Vector3(...shape.size), colour);
    } else if (shape.kind === "cylinder") {
      this.shapes.cylinder.put(
        position,
        rotation,
        new Vector3(shape.radius, shape.radius, shape.length),
        colour,
      );
    } else if (shape.kind === "parts") {
      this.parts.put(shape, position, rotation, colour);
    } else if (shape.kind === "clump") {
      // Alternate shades let a round clump show its turning.
      const shades = [colour, colour.clone().multiplyScalar(0.45)];
      shape.spheres.forEach((sphere, i) => {
        this.shapes.plain.put(at(sphere), rotation, sphere[3], shades[i % 3 === 2 ? 1 : 0]);
      });
    } else {
      const kind = body.radius === 0 ? "plain" : load ? "shell" : "ball";
      this.shapes[kind].put(position, rotation, radius, colour);
    }
    if (load) this.shapes.load.put(at(load), rotation, 0.2 * radius, DARK);
  }

  private drawWalker({ body, motion, radius }: Figure, colour: Color, time: number): void {
    const heading = headingAt(this.run.series("walkers", body.name), time);
    const ahead = new Vector3(Math.cos(heading), Math.sin(heading), 0);
    const top = motion.position.clone().addScaledVector(UP, radius);
    const [tail, tip] = [-0.4, 1.3].map((reach) => top.clone().addScaledVector(ahead, reach * radius));
    this.shapes.plain.put(motion.position, UNTURNED, radius, colour);
    this.shapes.heading.putBetween(tail, tip, 0.36 * radius, DARK);
    if (!body.goal) return;
    const goal = new Vector3(body.goal[0], body.goal[1], motion.position.z - 0.9 * body.radius);
    this.shapes.goal.put(goal, UNTURNED, 1.4 * radius, STEEL);
  }

  private drawSprings(time: number): void {
    const { springs, periodic } = this.run.scene;
    for (const { name, between, anchors } of springs) {
      const ends = between.map((end) => (end === null ? null : this.figures.get(end)));
      const isBroken = time >= (timeOf(this.run.summary?.broken, name) ?? Infinity);
      if (isBroken || !ends.every((end) => end === null || end?.isThere)) continue;
      const [a, b] = ends.map((end, k) => {
        const anchor = new Vector3(...(anchors?.[k] ?? []));
        return end ? anchor.applyQuaternion(end.motion.rotation).add(end.motion.position) : anchor;
      });
      const reach = b.clone().sub(a).toArray();
      if (periodic.period.some((period, axis) => period > 0 && Math.abs(reach[axis]) > period / 2)) continue;
      const size = Math.min(...ends.map((end) => end?.radius ?? Infinity));
      this.shapes.spring.putBetween(a, b, (anchors ? 0.06 : 0.18) * size, STEEL);
    }
  }
}
