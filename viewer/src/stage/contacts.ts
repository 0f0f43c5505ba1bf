import {
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  MeshBasicMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { Instances } from "./instances";
import type { Layer, Look } from "./layer";

/** As many as src/app/view/live_state.cpp sends. */
const MOST_CONTACTS = 2000;
const POINT = new Color("#1747d1");
const FORCE = new Color("#0e9648");

function overlay(geometry: BufferGeometry): Instances {
  const material = new MeshBasicMaterial({ depthTest: false, transparent: true });
  return Object.assign(new Instances(geometry.rotateX(Math.PI / 2), material, MOST_CONTACTS), {
    renderOrder: 2,
  });
}

/** Points of contact with their forces, drawn over all else. */
export class Contacts implements Layer {
  readonly object = new Group();
  /** Each is a point and a force. */
  contacts: number[][] = [];
  private readonly points = overlay(new SphereGeometry(1, 10, 6));
  private readonly shafts = overlay(new CylinderGeometry(1, 1, 1, 5));
  private readonly heads = overlay(new ConeGeometry(1, 1, 8));

  constructor() {
    this.object.add(this.shafts, this.heads, this.points);
  }

  get largestForce(): number {
    return Math.max(0, ...this.contacts.map((contact) => Math.hypot(...contact.slice(3))));
  }

  update(look: Look): void {
    for (const shape of [this.points, this.shafts, this.heads]) shape.begin();
    const { largestForce } = this;

    for (const contact of this.contacts) {
      const point = new Vector3().fromArray(contact);
      const force = new Vector3().fromArray(contact, 3);
      // In a crowd the weak ones shrink, which lets the chains of force stand out.
      const crowding = this.contacts.length > 100 ? 0.6 * Math.sqrt(force.length() / largestForce) : 1;
      const pixel = (crowding * look.pixelRatio * look.eye.distanceTo(point)) / look.focalLength;
      if (look.cut.distanceToPoint(point) < 0) continue;
      this.points.put(point, new Quaternion(), 5 * pixel, POINT);
      if (force.length() === 0) continue;
      // By the fourth root, so that a feather's weight still shows beside an anvil's.
      const length = 16 + 70 * (force.length() / largestForce) ** 0.25;
      const [neck, tip] = [length - 11, length].map((reach) =>
        force
          .clone()
          .setLength(reach * pixel)
          .add(point),
      );
      this.shafts.putBetween(point, neck, 1.3 * pixel, FORCE);
      this.heads.putBetween(neck, tip, 4.5 * pixel, FORCE);
    }
  }
}
