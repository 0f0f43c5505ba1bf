import {
  BackSide,
  Box3,
  Box3Helper,
  type BufferGeometry,
  DoubleSide,
  EdgesGeometry,
  FrontSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Plane,
  PlaneGeometry,
  Vector3,
} from "three";
import { beltTravel, Motion, surfaceAt, toQuaternion } from "../data/motion";
import type { Run } from "../data/run";
import type { Series } from "../data/series";
import type { SceneData, SurfaceData } from "../data/types";
import { roundDown } from "../units";
import { setOpacity, UP } from "./instances";
import type { Layer, Look } from "./layer";
import type { LoadMap } from "./load_maps";
import { RuledMaterial } from "./ruled_material";
import type { Solid } from "./sections";
import { boundsOf, geometryOf } from "./surface_shapes";

const PLANE_REACH = 1.6;

// Of a surface that is longer than a periodic cell, only the slice in the cell counts.
function slicePlanes(surface: SurfaceData, { min, period }: SceneData["periodic"]): Plane[] {
  if (period.every((length) => length === 0)) return [];
  const size = boundsOf(surface).getSize(new Vector3());
  return period.flatMap((length, axis) => {
    if (length === 0 || size.getComponent(axis) <= length) return [];
    const normal = new Vector3().setComponent(axis, 1);
    return [new Plane(normal, -min[axis]), new Plane(normal.clone().negate(), min[axis] + length)];
  });
}

// A box or cylinder that lies along a periodic axis is given ends just inside the cell, so that its slice
// looks solid. Returns the number of such axes.
function shorten(
  geometry: BufferGeometry,
  surface: SurfaceData,
  { min, period }: SceneData["periodic"],
): number {
  const { shape, position, rotation, velocity, spin } = surface;
  if (shape.kind !== "box" && shape.kind !== "cylinder") return 0;
  let count = 0;
  period.forEach((length, axis) => {
    const own = new Vector3()
      .setComponent(axis, 1)
      .applyQuaternion(toQuaternion(rotation).invert())
      .toArray();
    const along = own.findIndex((part) => Math.abs(part) > 1 - 1e-9);
    const extent = shape.kind === "box" ? shape.size[along] : along === 2 ? shape.length : 0;
    const staysSo = velocity[axis] === 0 && spin.every((part, other) => other === axis || part === 0);
    if (!(length > 0 && extent > length && staysSo)) return;
    const middle = own[along] * (min[axis] + length / 2 - position[axis]);
    geometry.scale(...new Vector3(1, 1, 1).setComponent(along, (0.998 * length) / extent).toArray());
    geometry.translate(...new Vector3().setComponent(along, middle).toArray());
    count++;
  });
  return count;
}

class SurfaceView extends Group {
  private readonly material = new RuledMaterial({
    color: "#a9b2bf",
    emissive: "#555a62",
    polygonOffset: true,
    polygonOffsetFactor: 1,
  });
  private readonly skin: Mesh;
  private readonly opacity: number;
  private readonly isSolid: boolean;
  /** Takes the skin's place while that is coloured by its loads. */
  private painted:
    | { skin: Mesh<BufferGeometry, MeshLambertMaterial>; map?: LoadMap; frame?: number }
    | undefined;
  private readonly motion = new Motion();

  constructor(
    private readonly surface: SurfaceData,
    private readonly poses: Series,
    private readonly focus: Box3,
    scene: SceneData,
    cut: Plane,
  ) {
    super();
    const { shape } = surface;
    const size = focus.getSize(new Vector3()).length();
    const slices = slicePlanes(surface, scene.periodic);
    const clippingPlanes = [cut, ...slices];
    const isContainer = "inside" in shape && shape.inside;
    // Only a container's far side is drawn, and grains are seen through a mesh, which is likely to hold them.
    const side =
      isContainer && slices.length === 0 ? BackSide : shape.kind === "plane" ? FrontSide : DoubleSide;
    this.opacity = shape.kind === "mesh" && scene.has_grains ? 0.4 : 1;
    this.material.setValues({ side, clippingPlanes, clipShadows: true });
    this.material.spacing.setScalar(gridSpacing(focus));
    this.skin = new Mesh(geometryOf(shape, PLANE_REACH * size), this.material);
    const fitsCell =
      !isContainer && 2 * shorten(this.skin.geometry, surface, scene.periodic) === slices.length;
    // A mesh may be a container too, and a face must not stand out of the periodic cell.
    this.isSolid = !["plane", "terrain", "mesh"].includes(shape.kind) && fitsCell;
    this.skin.receiveShadow = true;
    this.add(this.skin);
    const lines = new LineBasicMaterial({ color: "#8792a1", clippingPlanes });
    if (shape.kind === "plane") {
      this.showPlane(new Vector3(...shape.normal), lines);
    } else if (shape.kind === "terrain") {
      this.showContours();
    } else {
      if (isContainer) this.material.setValues({ color: "#b4b9c0", emissive: "#9a9ea5" });
      const edges = new EdgesGeometry(this.skin.geometry, 30);
      shorten(edges, surface, scene.periodic);
      this.add(new LineSegments(edges, lines));
    }
  }

  update({ time, transparent }: Look): void {
    const { surface, material } = this;
    this.visible = surface.from <= time && time < (surface.until ?? Infinity);
    surfaceAt(surface, this.poses, time, this.motion);
    this.position.copy(this.motion.position);
    this.quaternion.copy(this.motion.rotation);
    const toLocal = this.quaternion.clone().invert();
    material.shift
      .copy(beltTravel(surface, this.poses, time))
      .negate()
      .applyQuaternion(toLocal);
    if (surface.shape.kind === "plane") {
      // The piece that is drawn stays under the scene, however the plane moves along itself.
      const middle = this.focus.getCenter(this.skin.position).sub(this.position).applyQuaternion(toLocal);
      material.shift.add(middle.projectOnPlane(new Vector3(...surface.shape.normal)));
      material.transparent = true;
    } else {
      setOpacity(material, transparent ? 0.3 : this.opacity);
    }
  }

  get solid(): Solid | undefined {
    if (!this.isSolid || !this.visible) return undefined;
    this.updateMatrix();
    return { geometry: this.skin.geometry, pose: this.matrix, colour: this.material.color };
  }

  paint({ map, time, transparent }: Look, index: number): void {
    const { shape, map: triangles } = this.surface;
    if (!triangles) return;
    if (map && !this.painted) {
      const { corners } = triangles;
      const geometry = geometryOf(corners ? { kind: "mesh", corners, simplified: false } : shape, 0);
      const { clippingPlanes } = this.material;
      const material = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide, clippingPlanes });
      material.setValues({ polygonOffset: true, polygonOffsetFactor: 1 });
      this.painted = { skin: new Mesh(geometry, material) };
      this.add(this.painted.skin);
    }
    const { painted } = this;
    if (!painted) return;
    this.skin.visible = !map;
    painted.skin.visible = Boolean(map);
    if (!map) return;
    setOpacity(painted.skin.material, transparent ? 0.5 : 1);
    const frame = map.frameAt(time);
    if (painted.map !== map || painted.frame !== frame) map.paint(painted.skin.geometry, index, frame);
    Object.assign(painted, { map, frame });
  }

  // The ground fades away round the scene. A wall would fill the picture, so it is a pane that just covers the scene.
  private showPlane(normal: Vector3, lines: LineBasicMaterial): void {
    const { skin, material } = this;
    const rotation = toQuaternion(this.surface.rotation);
    const size = this.focus.getSize(new Vector3());
    skin.renderOrder = -1;
    if (normal.applyQuaternion(rotation).z >= 0.5) {
      material.setValues({ color: "#e4e8ed", emissive: 0 });
      material.reach = PLANE_REACH * size.length();
      return;
    }
    const across = Math.abs(normal.z) > 0.999 ? new Vector3(1, 0, 0) : UP.clone().cross(normal).normalize();
    const up = normal.clone().cross(across);
    const [width, height] = [across, up].map(({ x, y, z }) =>
      size.dot(new Vector3(Math.abs(x), Math.abs(y), Math.abs(z))),
    );
    const pane = new PlaneGeometry(width, height).applyMatrix4(new Matrix4().makeBasis(across, up, normal));
    skin.geometry = pane.applyQuaternion(rotation.invert());
    skin.receiveShadow = false;
    skin.add(new LineSegments(new EdgesGeometry(pane), lines));
    material.setValues({ opacity: 0.3, depthWrite: false });
    // A lid is mostly seen from behind.
    if (normal.z <= -0.5) material.side = DoubleSide;
  }

  private showContours(): void {
    const { geometry } = this.skin;
    geometry.computeBoundingBox();
    const relief = geometry.boundingBox?.getSize(new Vector3()).z ?? 0;
    this.material.setValues({ color: "#c2d4b0", emissive: 0 });
    if (relief === 0) return;
    this.material.spacing.z = roundDown(relief / 12);
    this.material.limit.set(-1, -1, 1 - 1e-7);
  }
}

export function gridSpacing(focus: Box3): number {
  return roundDown(focus.getSize(new Vector3()).length() / 8);
}

/** The surfaces, and the outlines of sources, outlets and probes. */
export class Surfaces implements Layer {
  readonly object = new Group();
  private readonly views: SurfaceView[];

  constructor(run: Run, focus: Box3, cut: Plane) {
    const { scene } = run;
    this.views = scene.surfaces.map(
      (surface) => new SurfaceView(surface, run.series("poses", surface.name), focus, scene, cut),
    );
    for (const view of this.views) this.object.add(view);
    for (const [regions, colour] of [
      [scene.sources, 0x74bf9d],
      [scene.outlets, 0xdf8dae],
      [scene.probes ?? [], 0x8fb0dd],
    ] as const) {
      for (const { min, max } of regions) {
        // An outlet is often far larger than all else.
        const near = focus.clone().expandByScalar(0.03 * focus.getSize(new Vector3()).length());
        const box = new Box3(new Vector3(...min), new Vector3(...max)).intersect(near);
        if (!box.isEmpty()) this.object.add(new Box3Helper(box, colour));
      }
    }
  }

  get solids(): Solid[] {
    return this.views.flatMap(({ solid }) => solid ?? []);
  }

  update(look: Look): void {
    for (const [index, view] of this.views.entries()) {
      view.update(look);
      view.paint(look, index);
    }
  }
}
