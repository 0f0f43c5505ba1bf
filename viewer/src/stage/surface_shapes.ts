import {
  Box3,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  Matrix4,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { fromBase64 } from "../data/bytes";
import { toQuaternion } from "../data/motion";
import type { ShapeData, SurfaceData } from "../data/types";
import { UP } from "./instances";

function terrainGeometry({ min, max, cells, heights }: ShapeData & { kind: "terrain" }): BufferGeometry {
  const geometry = new PlaneGeometry(max[0] - min[0], max[1] - min[1], cells, cells);
  geometry.translate((min[0] + max[0]) / 2, (min[1] + max[1]) / 2, 0);
  // Its rows run from high y to low.
  new Float32Array(fromBase64(heights)).forEach((height, i) => {
    const row = cells - Math.floor(i / (cells + 1));
    geometry.attributes.position.setZ(row * (cells + 1) + (i % (cells + 1)), height);
  });
  geometry.computeVertexNormals();
  return geometry;
}

/** In the shape's own frame. A plane is a square that reaches `reach` from its middle. */
export function geometryOf(shape: ShapeData, reach: number): BufferGeometry {
  switch (shape.kind) {
    case "plane": {
      const facing = new Quaternion().setFromUnitVectors(UP, new Vector3(...shape.normal));
      return new PlaneGeometry(2 * reach, 2 * reach, 8, 8).applyQuaternion(facing);
    }
    case "box":
      return new BoxGeometry(...shape.size);
    case "cylinder":
      return new CylinderGeometry(shape.radius, shape.radius, shape.length, 96).rotateX(Math.PI / 2);
    case "sphere":
      return new SphereGeometry(shape.radius, 64, 32);
    case "capsule":
      return new CapsuleGeometry(shape.radius, shape.length, 12, 48).rotateX(Math.PI / 2);
    case "cone":
      return new ConeGeometry(shape.radius, shape.length, 96).rotateX(Math.PI / 2);
    case "ellipsoid":
      return new SphereGeometry(1, 64, 32).rotateX(Math.PI / 2).scale(...shape.radii);
    case "terrain":
      return terrainGeometry(shape);
    case "mesh": {
      const corners = new BufferAttribute(new Float32Array(fromBase64(shape.corners)), 3);
      const geometry = new BufferGeometry().setAttribute("position", corners);
      geometry.computeVertexNormals();
      return geometry;
    }
    default:
      throw new Error(`A surface cannot be a ${shape.kind}.`);
  }
}

/** At the start. A plane has no end. */
export function boundsOf(surface: SurfaceData): Box3 {
  if (surface.shape.kind === "plane") return new Box3().expandByPoint(new Vector3()).expandByScalar(Infinity);
  const pose = new Matrix4().makeRotationFromQuaternion(toQuaternion(surface.rotation));
  const corners = geometryOf(surface.shape, 0).applyMatrix4(pose.setPosition(...surface.position));
  return new Box3().setFromBufferAttribute(corners.attributes.position as BufferAttribute);
}
