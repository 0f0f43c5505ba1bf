// The face that a plane cuts from a solid, found from the triangles of its surface.
import { type BufferGeometry, type Plane, ShapeUtils, Vector2, Vector3 } from "three";

type Segment = [Vector3, Vector3];

export interface Slice {
  /** Two points for each line, and three for each triangle. */
  outline: Vector3[];
  face: Vector3[];
}

/** All but a mesh and a ring. */
const CONVEX = /^(Box|Capsule|Cone|Cylinder|Sphere)Geometry$/;

// A corner within `noise` of the plane counts as in it, or the plane could slip through the seam of a sphere.
function segmentsOf(
  { attributes: { position }, index }: BufferGeometry,
  plane: Plane,
  noise: number,
): Segment[] {
  const point = new Vector3();
  const heights = new Float64Array(position.count).map((_, i) => {
    const height = plane.distanceToPoint(point.fromBufferAttribute(position, i));
    return Math.abs(height) < noise ? 0 : height;
  });
  // Always from the kept end, so that both triangles of an edge get the same bits.
  const crossing = (kept: number, lost: number): Vector3 =>
    new Vector3()
      .fromBufferAttribute(position, kept)
      .lerp(point.fromBufferAttribute(position, lost), heights[kept] / (heights[kept] - heights[lost]));
  const cornerAt = (i: number): number => (index ? index.getX(i) : i);
  const segments: Segment[] = [];
  for (let first = 0; first < (index ?? position).count; first += 3) {
    let start: Vector3 | undefined;
    for (let k = 0; k < 3; k++) {
      const a = cornerAt(first + k);
      const b = cornerAt(first + ((k + 1) % 3));
      if (heights[a] < 0 === heights[b] < 0) continue;
      const end = heights[a] < 0 ? crossing(b, a) : crossing(a, b);
      if (start && !start.equals(end)) segments.push([start, end]);
      start = end;
    }
  }
  return segments;
}

function convexFace(segments: Segment[]): Vector3[] {
  return segments.flatMap((segment) => [segments[0][0], ...segment]);
}

// A chain that does not close, as on a sheet, holds nothing.
function loopsOf(segments: Segment[]): Vector3[][] {
  const keyOf = (point: Vector3): string => point.toArray().join();
  const meeting = new Map<string, Segment[]>();
  for (const segment of segments) {
    for (const key of segment.map(keyOf)) if (!meeting.get(key)?.push(segment)) meeting.set(key, [segment]);
  }
  const unused = new Set(segments);
  const loops = [];
  for (const first of unused) {
    const chain = [first[0]];
    for (let next: Segment | undefined = first; next; ) {
      unused.delete(next);
      const end: Vector3 = next[next[0].equals(chain[chain.length - 1]) ? 1 : 0];
      chain.push(end);
      next = meeting.get(keyOf(end))?.find((segment) => unused.has(segment));
    }
    if (chain.length > 3 && chain[0].equals(chain[chain.length - 1])) loops.push(chain.slice(1));
  }
  return loops;
}

function holds(polygon: Vector2[], { x, y }: Vector2): boolean {
  const crossed = polygon.filter((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    return a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y);
  });
  return crossed.length % 2 === 1;
}

// A loop that lies in an odd number of others is a hole.
function generalFace(segments: Segment[], { normal }: Plane): Vector3[] {
  const across = new Vector3(Math.abs(normal.x) < 0.6 ? 1 : 0, Math.abs(normal.x) < 0.6 ? 0 : 1, 0).cross(
    normal,
  );
  const along = normal.clone().cross(across);
  const loops = loopsOf(segments).map((points) => ({
    points,
    flat: points.map((point) => new Vector2(point.dot(across), point.dot(along))),
  }));
  const outer = loops.map((loop) =>
    loops.filter((other) => other !== loop && holds(other.flat, loop.flat[0])),
  );
  return loops.flatMap((loop, i) => {
    if (outer[i].length % 2 === 1) return [];
    const holes = loops.filter((_, k) => outer[k].length === outer[i].length + 1 && outer[k].includes(loop));
    const triangles = ShapeUtils.triangulateShape(
      [...loop.flat],
      holes.map(({ flat }) => [...flat]),
    );
    const points = [loop, ...holes].flatMap((each) => each.points);
    return triangles.flat().map((corner) => points[corner]);
  });
}

/** The plane and the result are in the geometry's own frame. */
export function slice(geometry: BufferGeometry, plane: Plane): Slice {
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const bounds = geometry.boundingSphere;
  if (!bounds?.intersectsPlane(plane)) return { outline: [], face: [] };
  const segments = segmentsOf(geometry, plane, 1e-9 * bounds.radius);
  const face = CONVEX.test(geometry.type) ? convexFace(segments) : generalFace(segments, plane);
  return { outline: segments.flat(), face };
}
