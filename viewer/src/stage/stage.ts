import {
  Box3,
  DirectionalLight,
  HemisphereLight,
  type Material,
  type Mesh,
  type Object3D,
  Plane,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { GrainFrame } from "../data/grain_frame";
import type { Run } from "../data/run";
import { Bodies } from "./bodies";
import { Orbit } from "./camera";
import type { Colouring } from "./colouring";
import { Contacts } from "./contacts";
import { focusOf, groundNormal, isFloorPlan } from "./framing";
import { Grains } from "./grains";
import { UP } from "./instances";
import { Joints } from "./joints";
import type { LoadMap } from "./load_maps";
import { Sections, solidsIn } from "./sections";
import { Surfaces } from "./surfaces";
import { MOST_SEGMENTS, Trails } from "./trails";

export interface Options {
  transparent: boolean;
  trails: boolean;
  map?: LoadMap;
  joints: boolean;
  /** The body that the camera stays with. */
  followed?: string;
  /** The axis, and how far across the scene the plane stands, from 0 to 1. */
  cut?: { axis: number; share: number };
}

interface Layers {
  surfaces: Surfaces;
  bodies: Bodies;
  joints: Joints;
  grains: Grains;
  trails: Trails;
  /** Last, since it cuts what the others have placed. */
  sections: Sections;
}

/** The picture of a run. Making one throws if the browser has no WebGL. */
export class Stage {
  readonly orbit: Orbit;
  readonly contacts = new Contacts();
  focus = new Box3();
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly scene = new Scene();
  private readonly sun = new DirectionalLight(0xffffff, 1.5);
  private readonly cut = new Plane();
  private layers: Layers | undefined;
  // Kept until their successors are drawn, which then need not compile the same shaders again.
  private readonly retired: Object3D[] = [];

  constructor(onChange: () => void) {
    this.renderer.shadowMap.enabled = true;
    this.renderer.localClippingEnabled = true;
    this.orbit = new Orbit(this.canvas, onChange);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(innerWidth * devicePixelRatio < 1000 ? 1024 : 2048);
    this.sun.shadow.intensity = 0.75;
    this.sun.shadow.radius = 2.5;
    const sky = new HemisphereLight(0xffffff, 0xb9bec6, 1.9);
    sky.position.set(0, 0, 1);
    this.scene.add(sky, this.sun, this.sun.target, this.contacts.object);
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  get isBehind(): boolean {
    return this.layers?.grains.isBehind ?? false;
  }

  /** Builds everything anew. The view takes in at least `room`. */
  load(run: Run, samples: GrainFrame[], room = new Box3()): void {
    for (const { object } of Object.values(this.layers ?? {})) this.retired.push(object.removeFromParent());
    this.focus = focusOf(run, samples).union(room);
    const size = this.focus.max.distanceTo(this.focus.min);
    const bodies = new Bodies(run, this.cut);
    const surfaces = new Surfaces(run, this.focus, this.cut);
    const joints = new Joints(run, bodies.figures, this.cut);
    this.layers = {
      surfaces,
      bodies,
      joints,
      grains: new Grains(run),
      trails: new Trails(run.scene.periodic.period, size / 1000, this.cut),
      sections: new Sections(() => [surfaces.solids, solidsIn(bodies.object), solidsIn(joints.object)]),
    };
    this.scene.add(...Object.values(this.layers).map((layer) => layer.object));
    const times = Math.min(1500, Math.floor(MOST_SEGMENTS / Math.max(1, run.scene.bodies.length)));
    for (let i = 0; i <= times; i++) this.extendTrails(run.start + (i / times) * (run.end - run.start));
    this.aimSun(size, this.orbit.face(groundNormal(run.scene, this.focus), isFloorPlan(run.scene)));
    this.orbit.refit(this.focus);
  }

  extendTrails(time: number): void {
    this.layers?.bodies.place(time);
    this.layers?.trails.extend(this.layers.bodies.figures.values(), time);
  }

  /** To so many pixels of the canvas, of which `pixelRatio` make one of the page. */
  resize(width: number, height: number, pixelRatio: number): void {
    // The renderer rounds down.
    this.renderer.setDrawingBufferSize((width + 0.01) / pixelRatio, (height + 0.01) / pixelRatio, pixelRatio);
    this.orbit.camera.aspect = width / height;
    this.orbit.refit(this.focus);
  }

  draw(time: number, colouring: Colouring, options: Options): void {
    if (!this.layers) return;
    const { camera } = this.orbit;
    this.layers.bodies.place(time);
    const followed = this.layers.bodies.figures.get(options.followed ?? "");
    if (followed?.isThere) this.orbit.follow(followed.motion.position);
    this.orbit.prepare(this.focus.max.distanceTo(this.focus.min));
    this.placeCut(options.cut);
    const viewport = this.renderer.getDrawingBufferSize(new Vector2());
    const focalLength = (viewport.y * camera.projectionMatrix.elements[5]) / 2;
    const pixelRatio = this.renderer.getPixelRatio();
    const look = {
      ...options,
      time,
      colouring,
      cut: this.cut,
      isCut: options.cut !== undefined,
      eye: camera.position,
      focalLength,
      viewport,
      pixelRatio,
    };
    for (const layer of [...Object.values(this.layers), this.contacts]) layer.update(look);
    this.renderer.render(this.scene, camera);
    for (const object of this.retired.splice(0)) discard(object);
  }

  bodyAt(event: MouseEvent): string | undefined {
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new Raycaster();
    const place = new Vector2((2 * event.offsetX) / clientWidth - 1, 1 - (2 * event.offsetY) / clientHeight);
    caster.setFromCamera(place, this.orbit.camera);
    return this.layers?.bodies.pick(caster.ray, this.cut);
  }

  /** The place just above a body, as shares of the picture's width and height. */
  above(name: string): Vector2 | undefined {
    const figure = this.layers?.bodies.figures.get(name);
    if (!figure?.isThere) return undefined;
    const { camera } = this.orbit;
    const up = new Vector3(0, figure.radius, 0).applyQuaternion(camera.quaternion);
    const { x, y, z } = up.add(figure.motion.position).project(camera);
    return Math.abs(z) < 1 ? new Vector2((1 + x) / 2, (1 - y) / 2) : undefined;
  }

  // It takes away the side that the camera is on.
  private placeCut(cut: Options["cut"]): void {
    if (!cut) {
      this.cut.set(new Vector3(0, 0, 1), 1e30);
      return;
    }
    const [low, high] = [this.focus.min, this.focus.max].map((corner) => corner.getComponent(cut.axis));
    const side = this.orbit.camera.position.getComponent(cut.axis) > (low + high) / 2 ? -1 : 1;
    this.cut.set(new Vector3().setComponent(cut.axis, side), -side * (low + cut.share * (high - low)));
  }

  private aimSun(size: number, turn: number): void {
    const { sun } = this;
    this.focus.getCenter(sun.target.position);
    sun.position
      .set(-0.3, -0.45, 1)
      .applyAxisAngle(UP, turn)
      .setLength(2 * size)
      .add(sun.target.position);
    const reach = 0.65 * size;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      near: size / 2,
      far: 5 * size,
    });
    sun.shadow.camera.updateProjectionMatrix();
  }
}

function discard(object: Object3D): void {
  object.traverse((part) => {
    const { geometry, material } = part as Partial<
      Mesh<Mesh["geometry"], Material & { map?: { dispose(): void } }>
    >;
    geometry?.dispose();
    material?.map?.dispose();
    material?.dispose();
  });
}
