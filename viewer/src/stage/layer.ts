import type { Object3D, Plane, Vector2, Vector3 } from "three";
import type { Colouring } from "./colouring";
import type { LoadMap } from "./load_maps";

/** How the scene is to be drawn just now. */
export interface Look {
  time: number;
  colouring: Colouring;
  /** What colours the surfaces, if anything. */
  map?: LoadMap;
  transparent: boolean;
  trails: boolean;
  joints: boolean;
  /** What lies behind it is left out. While nothing is cut it keeps everything. */
  cut: Plane;
  isCut: boolean;
  eye: Vector3;
  /** The pixels that one metre takes at a distance of one metre. */
  focalLength: number;
  /** In the same pixels, of which a screen may have several for each of the page's. */
  viewport: Vector2;
  pixelRatio: number;
}

/** One kind of thing in the picture. */
export interface Layer {
  readonly object: Object3D;
  update(look: Look): void;
}
