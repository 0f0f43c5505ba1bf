import { type Box3, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { UP } from "./instances";

// A narrow lens from afar stands in for a parallel projection.
const VIEWS = {
  "3D": { from: new Vector3(0.42, -1, 0.62), lens: 30 },
  Top: { from: new Vector3(0, -1e-4, 1), lens: 4 },
  Side: { from: new Vector3(0, -1, 0.02), lens: 4 },
};

/** The 3D view of a floor plan, whose walls would hide the people. */
const STEEP = new Vector3(0.36, -0.6, 1);
/** The sine of the least angle over the ground from which it can still be made out. */
const LEAST_RISE = 0.35;

export type ViewName = keyof typeof VIEWS;
export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

/** The camera, which the user turns round a point. */
export class Orbit {
  readonly camera = new PerspectiveCamera();
  private readonly controls: OrbitControls;
  private view: ViewName = "3D";
  private isMovedByUser = false;
  private slant = VIEWS["3D"].from;

  constructor(canvas: HTMLElement, onChange: () => void) {
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", onChange);
    this.controls.addEventListener("start", () => {
      this.isMovedByUser = true;
    });
  }

  /** Takes the 3D view round to another corner if it would see sloping ground edge-on. Returns by what angle. */
  face(ground: Vector3, isFloorPlan: boolean): number {
    const usual = isFloorPlan ? STEEP : VIEWS["3D"].from;
    const turned = (angle: number): Vector3 => usual.clone().applyAxisAngle(UP, angle);
    const angles = [0, 0.5, -0.5, 1].map((share) => share * Math.PI);
    const angle = angles.find((each) => turned(each).normalize().dot(ground) > LEAST_RISE) ?? 0;
    this.slant = turned(angle);
    return angle;
  }

  /** Backs off until every corner of the box is in the picture. */
  show(view: ViewName, box: Box3): void {
    const { camera, controls } = this;
    const { lens } = VIEWS[view];
    const from = view === "3D" ? this.slant : VIEWS[view].from;
    this.view = view;
    this.isMovedByUser = false;
    camera.fov = lens;
    camera.position.copy(box.getCenter(controls.target)).addScaledVector(from, box.max.distanceTo(box.min));
    camera.lookAt(controls.target);
    const toCamera = camera.quaternion.clone().invert();
    const half = box.getSize(new Vector3()).multiplyScalar(0.5);
    const slope = 0.92 * Math.tan((lens * Math.PI) / 360);
    let distance = 0;
    for (let i = 0; i < 8; i++) {
      const corner = new Vector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1).multiply(half);
      const { x, y, z } = corner.applyQuaternion(toCamera);
      // The controls lie over the top and the bottom of the picture.
      distance = Math.max(distance, z + Math.max(Math.abs(x) / camera.aspect, 1.1 * Math.abs(y)) / slope);
    }
    camera.position.copy(from).setLength(distance).add(controls.target);
    controls.update();
  }

  /** Keeps the box in the picture, unless the user has chosen what to see. */
  refit(box: Box3): void {
    if (!this.isMovedByUser) this.show(this.view, box);
  }

  follow(point: Vector3): void {
    this.camera.position.add(point).sub(this.controls.target);
    this.controls.target.copy(point);
  }

  /** Sets the depth range for a scene of this size. */
  prepare(size: number): void {
    const { camera } = this;
    const distance = camera.position.distanceTo(this.controls.target);
    camera.near = distance / camera.fov / 2;
    camera.far = 4 * distance + 20 * size;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
