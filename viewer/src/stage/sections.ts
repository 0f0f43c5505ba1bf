import {
  BufferGeometry,
  Color,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  Plane,
  Vector3,
} from "three";
import { Instances } from "./instances";
import type { Layer, Look } from "./layer";
import { slice } from "./slicing";

/** A shape that is filled, as it stands in the world. */
export interface Solid {
  geometry: BufferGeometry;
  pose: Matrix4;
  colour: Color;
}

/** What was last put in the instances under `root`. It is one object, filled again and again. */
export function* solidsIn(root: Object3D): Generator<Solid> {
  if (root instanceof Instances) {
    const solid = { geometry: root.geometry, pose: new Matrix4(), colour: new Color() };
    for (let i = 0; i < root.count; i++) {
      root.getMatrixAt(i, solid.pose);
      root.getColorAt(i, solid.colour);
      yield solid;
    }
  }
  for (const child of root.children) yield* solidsIn(child);
}

class Corners {
  private readonly places: number[] = [];
  private readonly colours: number[] = [];

  add(points: Vector3[], { pose, colour }: Solid, brightness: number): void {
    const place = new Vector3();
    for (const point of points) {
      place.copy(point).applyMatrix4(pose);
      this.places.push(place.x, place.y, place.z);
      this.colours.push(brightness * colour.r, brightness * colour.g, brightness * colour.b);
    }
  }

  replace(target: Mesh | LineSegments): void {
    target.geometry.dispose();
    target.geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.places, 3))
      .setAttribute("color", new Float32BufferAttribute(this.colours, 3));
  }
}

/** The faces that the cutting plane lays bare. Without them a solid would be an empty skin, or vanish. */
export class Sections implements Layer {
  readonly object = new Group();
  private readonly faces: Mesh<BufferGeometry, MeshBasicMaterial>;
  private readonly outlines: LineSegments;

  /** `solids` is asked after the other layers have been updated. */
  constructor(private readonly solids: () => Iterable<Solid>[]) {
    // Faces that overlap lie in one plane, where depth would flicker. So they come last, and simply in turn.
    const late = { vertexColors: true, transparent: true, depthWrite: false };
    const paint = new MeshBasicMaterial({ ...late, side: DoubleSide, forceSinglePass: true });
    paint.setValues({ polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 });
    this.faces = Object.assign(new Mesh(new BufferGeometry(), paint), { renderOrder: 1 });
    this.outlines = new LineSegments(new BufferGeometry(), new LineBasicMaterial(late));
    this.outlines.renderOrder = 1.5;
    this.object.add(this.faces, this.outlines);
  }

  update({ cut, isCut, transparent }: Look): void {
    this.object.visible = isCut;
    if (!isCut) return;
    const [faces, outlines] = [new Corners(), new Corners()];
    const [own, inverse] = [new Plane(), new Matrix4()];
    for (const solids of this.solids()) {
      for (const solid of solids) {
        own.copy(cut).applyMatrix4(inverse.copy(solid.pose).invert());
        const { face, outline } = slice(solid.geometry, own);
        faces.add(face, solid, 0.9);
        outlines.add(outline, solid, 0.3);
      }
    }
    faces.replace(this.faces);
    outlines.replace(this.outlines);
    this.faces.material.opacity = transparent ? 0.5 : 1;
  }
}
