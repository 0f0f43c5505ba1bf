// Where bodies and surfaces are between the times that were written.
import { Quaternion, Vector3 } from "three";
import { indexAt, type Series } from "./series";
import type { Quad, SurfaceData, Triple } from "./types";

export class Motion {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly velocity = new Vector3();
  readonly spin = new Vector3();

  setRow(series: Series, row: number): this {
    const at = (name: string): number => series.column(name)[row];
    this.position.set(at("x"), at("y"), at("z"));
    this.rotation.set(at("qx"), at("qy"), at("qz"), at("qw"));
    this.velocity.set(at("vx"), at("vy"), at("vz"));
    this.spin.set(at("wx"), at("wy"), at("wz"));
    return this;
  }
}

const after = new Motion();
const axis = new Vector3();
const turn = new Quaternion();

export function toQuaternion([w, x, y, z]: Quad): Quaternion {
  return new Quaternion(x, y, z, w);
}

export function turnBy(rotation: Quaternion, spin: Vector3, time: number): Quaternion {
  return rotation.premultiply(turn.setFromAxisAngle(axis.copy(spin).normalize(), spin.length() * time));
}

/** The shortest offset that is equivalent in a periodic cell. */
export function shortest(offset: number, period: number): number {
  return period > 0 ? offset - period * Math.round(offset / period) : offset;
}

// A cubic follows a flight or a curve far better than a line, but would carry a bounce through the floor.
function move(from: Motion, to: Motion, share: number, interval: number, period: Triple): void {
  const chord = to.position.sub(from.position);
  chord.set(shortest(chord.x, period[0]), shortest(chord.y, period[1]), shortest(chord.z, period[2]));
  const misfit = axis
    .addVectors(from.velocity, to.velocity)
    .multiplyScalar(interval / 2)
    .distanceTo(chord);
  if (misfit < 0.1 * chord.length()) {
    const bulge = share * (1 - share);
    from.position.addScaledVector(from.velocity, bulge * (1 - share) * interval);
    from.position.addScaledVector(to.velocity, -bulge * share * interval);
    from.position.addScaledVector(chord, share * share * (3 - 2 * share));
  } else {
    from.position.addScaledVector(chord, share);
  }
}

/** Fills `motion`. False if the body is not there at that time. */
export function bodyAt(series: Series, time: number, period: Triple, motion: Motion): boolean {
  const { t } = series;
  const row = indexAt(t, time);
  if (row < 0 || time > t[t.length - 1]) return false;
  motion.setRow(series, row);
  if (time === t[row]) return true;
  const interval = t[row + 1] - t[row];
  const share = (time - t[row]) / interval;
  move(motion, after.setRow(series, row + 1), share, interval, period);
  // Turning on from both rows by their spin keeps the many turns that may lie between them.
  turnBy(motion.rotation, motion.spin, share * interval);
  motion.rotation.slerp(turnBy(after.rotation, after.spin, (share - 1) * interval), share);
  motion.velocity.lerp(after.velocity, share);
  motion.spin.lerp(after.spin, share);
  return true;
}

export function headingAt(series: Series, time: number): number {
  const { t } = series;
  const heading = series.column("heading");
  const row = Math.max(0, indexAt(t, time));
  if (row + 1 >= t.length) return heading[row] ?? 0;
  const share = (time - t[row]) / (t[row + 1] - t[row]);
  return heading[row] + share * shortest(heading[row + 1] - heading[row], 2 * Math.PI);
}

/** Fills `motion` with the surface's pose. `poses` has rows if its motion is not steady. */
export function surfaceAt(surface: SurfaceData, poses: Series, time: number, motion: Motion): void {
  const { position, rotation } = motion;
  const start = toQuaternion(surface.rotation);
  const pivot = new Vector3(...(surface.pivot ?? surface.position));
  if (!bodyAt(poses, Math.min(time, poses.t.at(-1) ?? 0), [0, 0, 0], motion)) {
    position.copy(pivot).addScaledVector(new Vector3(...surface.velocity), time);
    position.addScaledVector(new Vector3(...surface.shake_amplitude), Math.sin(surface.shake_rate * time));
    turnBy(rotation.copy(start), new Vector3(...surface.spin), time);
  }
  const arm = new Vector3(...surface.position).sub(pivot).applyQuaternion(start.invert());
  position.add(arm.applyQuaternion(rotation));
}

/** How far a surface's belt has run. */
export function beltTravel(surface: SurfaceData, poses: Series, time: number): Vector3 {
  const { t } = poses;
  if (t.length === 0) return new Vector3(...surface.belt).multiplyScalar(time);
  const [x, y, z] = ["bx", "by", "bz"].map((name) => {
    const speed = poses.column(name);
    let way = 0;
    for (let row = 1; row < t.length && t[row - 1] < time; row++) {
      way += 0.5 * (speed[row - 1] + speed[row]) * (Math.min(t[row], time) - t[row - 1]);
    }
    return way;
  });
  return new Vector3(x, y, z);
}
