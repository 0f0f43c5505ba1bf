// What a new body is like, and where it goes.
import { type Box3, Vector3 } from "three";
import { Motion, toQuaternion } from "../data/motion";
import type { Run } from "../data/run";
import type { SceneData, SurfaceData } from "../data/types";
import { roundDown } from "../units";

/** In an empty world, Gazebo's metre and kilogram. Otherwise something that suits what is there. */
export function usualNewcomer({ bodies, has_grains }: SceneData, view: Box3): { size: string; mass: string } {
  const like = bodies.find((body) => body.radius > 0 && !body.fixed);
  const size = roundDown(like ? 2 * like.radius : has_grains ? view.getSize(new Vector3()).length() / 8 : 1);
  const mass = roundDown(like?.mass ?? (has_grains ? 1000 * size ** 3 : 1));
  return { size: `${size} m`, mass: `${mass} kg` };
}

function isGround({ shape, rotation, from, until }: SurfaceData): boolean {
  if (from > 0 || until !== null) return false;
  if (shape.kind !== "plane") return shape.kind === "terrain";
  return new Vector3(...shape.normal).applyQuaternion(toQuaternion(rotation)).z > 0.7;
}

/** The ground's nearest free spot to the middle of the view; or, with grains or no ground, over all else. */
export function freePlace(run: Run, view: Box3, size: number): { position: string[]; on?: string } {
  const { bodies, surfaces, has_grains } = run.scene;
  const ground = has_grains ? undefined : surfaces.find(isGround);
  // It must be free both now and at the start, since it will be there from the start after a reset.
  const taken = bodies.flatMap(({ name, radius }) => {
    const series = run.series("bodies", name);
    const rows = series.t.length > 0 ? [0, series.t.length - 1] : [];
    return rows.map((row) => ({ at: new Motion().setRow(series, row).position, radius }));
  });
  const middle = view.getCenter(new Vector3()).divideScalar(size).round().multiplyScalar(size);
  middle.z = ground ? ground.position[2] + size / 2 : view.max.z + size / 2;
  for (let spot = 0; ; spot++) {
    const [column, row] = [[0, 1, -1][spot % 3], Math.floor(spot / 3)];
    const place = new Vector3(column, row % 2 ? (row + 1) / 2 : -row / 2, 0)
      .multiplyScalar(2 * size)
      .add(middle);
    if (taken.some(({ at, radius }) => Math.hypot(at.x - place.x, at.y - place.y) < radius + size)) continue;
    return {
      position: place.toArray().map((value) => String(Number(value.toPrecision(6)))),
      on: ground?.name,
    };
  }
}
