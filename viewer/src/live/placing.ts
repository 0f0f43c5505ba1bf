// What a new body is like, and where it goes.
import { type Box3, Vector3 } from "three";
import { Motion, toQuaternion } from "../data/motion";
import type { Run } from "../data/run";
import type { SceneData, SurfaceData } from "../data/types";
import { roundDown } from "../units";

export interface Place {
  position: string[];
  on?: string;
}

/** In an empty world, Gazebo's metre and kilogram. Otherwise something that suits what is there. */
export function usualNewcomer(scene: SceneData, view: Box3): { size: string; mass: string } {
  const { bodies, has_grains, periodic, surfaces } = scene;
  const like = bodies.find((body) => body.radius > 0 && !body.fixed);
  const suited = like ? 2 * like.radius : has_grains ? view.getSize(new Vector3()).length() / 8 : 1;
  // A periodic cell must hold the diagonals of two boxes.
  const cells = periodic.period.map((length) => length / 4 || Infinity);
  const bins = surfaces.flatMap(({ shape }) => (shape.kind === "box" && shape.inside ? shape.size : []));
  const size = roundDown(Math.min(suited, ...cells, ...bins.map((side) => side / 2)));
  const mass = roundDown(like?.mass ?? (has_grains ? 1000 * size ** 3 : 1));
  return { size: `${size} m`, mass: `${mass} kg` };
}

/** The height of a surface's floor, if a body can be stood on it. */
function floorOf({ shape, position, rotation, from, until }: SurfaceData): number | undefined {
  if (from > 0 || until !== null) return undefined;
  const up = shape.kind === "plane" ? new Vector3(...shape.normal) : new Vector3(0, 0, 1);
  if (up.applyQuaternion(toQuaternion(rotation)).z < 0.7) return undefined;
  if (shape.kind === "plane" || shape.kind === "terrain") return position[2];
  if (shape.kind === "box" && shape.inside) return position[2] - shape.size[2] / 2;
  return shape.kind === "cylinder" && shape.inside ? position[2] - shape.length / 2 : undefined;
}

/** Spots clear of the bodies, from the middle outward. */
function* freeSpots(run: Run, middle: Vector3, size: number): Generator<Vector3, never> {
  // It must be free both now and at the start, since it will be there from the start after a reset.
  const taken = run.scene.bodies.flatMap(({ name, radius }) => {
    const series = run.series("bodies", name);
    const rows = series.t.length > 0 ? [0, series.t.length - 1] : [];
    return rows.map((row) => ({ at: new Motion().setRow(series, row).position, radius }));
  });
  for (let spot = 0; ; spot++) {
    const [column, row] = [[0, 1, -1][spot % 3], Math.floor(spot / 3)];
    const place = new Vector3(column, row % 2 ? (row + 1) / 2 : -row / 2, 0)
      .multiplyScalar(2 * size)
      .add(middle);
    if (taken.every(({ at, radius }) => Math.hypot(at.x - place.x, at.y - place.y) >= radius + size))
      yield place;
  }
}

/**
 * Places to try in turn, since a wall may be in the way. They are on the ground; or, with grains or no ground,
 * over all else and then lower, as in a drum.
 */
export function placesFor(run: Run, view: Box3, size: number): Place[] {
  const { surfaces, has_grains } = run.scene;
  const ground = has_grains ? undefined : surfaces.find((surface) => floorOf(surface) !== undefined);
  const middle = view.getCenter(new Vector3()).divideScalar(size).round().multiplyScalar(size);
  middle.z = ((ground && floorOf(ground)) ?? view.max.z) + size / 2;
  const spots = freeSpots(run, middle, size);
  const places = [0, 1, 2].map(() => spots.next().value);
  const lower = [0.1, 0.25, 0.5].map((share) =>
    places[0].clone().setZ(middle.z - share * (middle.z - view.min.z)),
  );
  return [...places, ...(ground ? [] : lower)].map((place) => ({
    position: place.toArray().map((value) => String(Number(value.toPrecision(6)))),
    on: ground?.name,
  }));
}
