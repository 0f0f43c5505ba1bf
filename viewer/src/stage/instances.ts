import {
  type BufferGeometry,
  Color,
  InstancedMesh,
  type Material,
  Matrix4,
  Quaternion,
  Vector3,
} from "three";

const matrix = new Matrix4();
const along = new Vector3();
const scale = new Vector3();
const turn = new Quaternion();
const middle = new Vector3();

export const UP = new Vector3(0, 0, 1);

/** Copies of one shape, which are listed anew for each picture. */
export class Instances extends InstancedMesh<BufferGeometry, Material> {
  constructor(geometry: BufferGeometry, material: Material, capacity: number) {
    super(geometry, material, Math.max(1, capacity));
    this.setColorAt(0, new Color());
    this.frustumCulled = false;
    this.count = 0;
  }

  begin(): void {
    this.count = 0;
    this.visible = false;
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }

  put(position: Vector3, rotation: Quaternion, size: Vector3 | number, colour: Color): void {
    this.setMatrixAt(
      this.count,
      matrix.compose(position, rotation, typeof size === "number" ? scale.setScalar(size) : size),
    );
    this.setColorAt(this.count++, colour);
    this.visible = true;
  }

  /** For a shape of radius 1 and length 1, centred and along z. */
  putBetween(from: Vector3, to: Vector3, radius: number, colour: Color): void {
    const length = along.subVectors(to, from).length();
    if (length === 0) return;
    turn.setFromUnitVectors(UP, along.divideScalar(length));
    this.put(middle.lerpVectors(from, to, 0.5), turn, scale.set(radius, radius, length), colour);
  }
}

export function setOpacity(material: Material, opacity: number): void {
  if (material.transparent !== opacity < 1) material.needsUpdate = true;
  material.opacity = opacity;
  material.transparent = opacity < 1;
  material.depthWrite = opacity === 1;
}
