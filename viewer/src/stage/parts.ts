import { type Color, DoubleSide, Group, type MeshPhongMaterial, type Quaternion, Vector3 } from "three";
import { toQuaternion } from "../data/motion";
import type { BodyData, ShapeData } from "../data/types";
import { Instances, setOpacity } from "./instances";
import { geometryOf } from "./surface_shapes";

/** The parts of bodies. Those of one shape and size are drawn together. */
export class Parts extends Group {
  private readonly instances = new Map<ShapeData, Instances>();

  constructor(
    bodies: BodyData[],
    private readonly chequered: MeshPhongMaterial,
    private readonly plain: MeshPhongMaterial,
  ) {
    super();
    plain.side = DoubleSide; // A mesh's triangles may face either way.
    const alike = new Map<string, ShapeData[]>();
    for (const { shape } of bodies.flatMap((body) => (body.shape.kind === "parts" ? body.shape.parts : []))) {
      const key = JSON.stringify(shape);
      if (!alike.get(key)?.push(shape)) alike.set(key, [shape]);
    }
    for (const shapes of alike.values()) {
      const material = shapes[0].kind === "mesh" ? plain : chequered;
      const copies = new Instances(geometryOf(shapes[0], 0), material, shapes.length);
      this.add(Object.assign(copies, { castShadow: true }));
      for (const shape of shapes) this.instances.set(shape, copies);
    }
  }

  begin(opacity: number): void {
    for (const copies of this.instances.values()) copies.begin();
    for (const material of [this.chequered, this.plain]) setOpacity(material, opacity);
  }

  put(
    { parts }: ShapeData & { kind: "parts" },
    position: Vector3,
    rotation: Quaternion,
    colour: Color,
  ): void {
    for (const part of parts) {
      const centre = new Vector3(...part.position).applyQuaternion(rotation).add(position);
      this.instances
        .get(part.shape)
        ?.put(centre, toQuaternion(part.rotation).premultiply(rotation), 1, colour);
    }
  }
}
