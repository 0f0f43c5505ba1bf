import {
  BackSide,
  Box3,
  Box3Helper,
  DoubleSide,
  EdgesGeometry,
  FrontSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  Plane,
  Vector3,
} from "three";
import { surfaceAt } from "../data/motion";
import type { SceneData, SurfaceData } from "../data/types";
import { roundDown } from "../units";
import { setOpacity } from "./instances";
import type { Layer, Look } from "./layer";
import { RuledMaterial } from "./ruled_material";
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

class SurfaceView extends Group {
  private readonly material = new RuledMaterial({
    color: "#c9d0d9",
    polygonOffset: true,
    polygonOffsetFactor: 1,
  });
  private readonly skin: Mesh;
  private readonly opacity: number;

  constructor(
    private readonly surface: SurfaceData,
    private readonly focus: Box3,
    scene: SceneData,
    cut: Plane,
  ) {
    super();
    const { shape } = surface;
    const size = focus.getSize(new Vector3()).length();
    const clippingPlanes = [cut, ...slicePlanes(surface, scene.periodic)];
    const isContainer = "inside" in shape && shape.inside;
    // Only a container's far side is drawn, and grains are seen through a mesh, which is likely to hold them.
    const side = isContainer ? BackSide : shape.kind === "plane" ? FrontSide : DoubleSide;
    this.opacity = shape.kind === "mesh" && scene.has_grains ? 0.4 : 1;
    this.material.setValues({ side, clippingPlanes, clipShadows: true });
    this.material.spacing.setScalar(gridSpacing(focus));
    this.skin = new Mesh(geometryOf(shape, PLANE_REACH * size), this.material);
    this.skin.receiveShadow = true;
    this.add(this.skin);
    if (shape.kind === "plane") {
      this.material.color.set("#e4e8ed");
      this.material.reach = PLANE_REACH * size;
      this.skin.renderOrder = -1;
    } else if (shape.kind === "terrain") {
      this.showContours();
    } else {
      if (isContainer) this.material.color.set("#e4e8ed");
      const lines = new LineBasicMaterial({ color: "#8792a1", clippingPlanes });
      this.add(new LineSegments(new EdgesGeometry(this.skin.geometry, 30), lines));
    }
  }

  update({ time, transparent }: Look): void {
    const { surface, material } = this;
    this.visible = surface.from <= time && time < (surface.until ?? Infinity);
    surfaceAt(surface, time, this.position, this.quaternion);
    const toLocal = this.quaternion.clone().invert();
    material.shift.fromArray(surface.belt).multiplyScalar(-time).applyQuaternion(toLocal);
    if (surface.shape.kind === "plane") {
      // The piece that is drawn stays under the scene, however the plane moves along itself.
      const middle = this.focus.getCenter(this.skin.position).sub(this.position).applyQuaternion(toLocal);
      material.shift.add(middle.projectOnPlane(new Vector3(...surface.shape.normal)));
      material.transparent = true;
    } else {
      setOpacity(material, transparent ? 0.3 : this.opacity);
    }
  }

  private showContours(): void {
    const { geometry } = this.skin;
    geometry.computeBoundingBox();
    const relief = geometry.boundingBox?.getSize(new Vector3()).z ?? 0;
    this.material.color.set("#c2d4b0");
    if (relief === 0) return;
    this.material.spacing.z = roundDown(relief / 12);
    this.material.limit.set(-1, -1, 1 - 1e-7);
  }
}

export function gridSpacing(focus: Box3): number {
  return roundDown(focus.getSize(new Vector3()).length() / 8);
}

/** The surfaces, and the outlines of sources and outlets. */
export class Surfaces implements Layer {
  readonly object = new Group();
  private readonly views: SurfaceView[];

  constructor(scene: SceneData, focus: Box3, cut: Plane) {
    this.views = scene.surfaces.map((surface) => new SurfaceView(surface, focus, scene, cut));
    for (const view of this.views) this.object.add(view);
    for (const [regions, colour] of [
      [scene.sources, 0x2f9e6e],
      [scene.outlets, 0xd1467c],
    ] as const) {
      for (const { min, max } of regions) {
        // An outlet is often far larger than all else.
        const near = focus.clone().expandByScalar(0.1 * focus.getSize(new Vector3()).length());
        const box = new Box3(new Vector3(...min), new Vector3(...max)).intersect(near);
        if (!box.isEmpty()) this.object.add(new Box3Helper(box, colour));
      }
    }
  }

  update(look: Look): void {
    for (const view of this.views) view.update(look);
  }
}
