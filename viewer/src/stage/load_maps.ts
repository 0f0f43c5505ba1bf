// The loads on the triangles of surfaces. src/app/report/map_json.cpp is the writer.
import { BufferAttribute, type BufferGeometry, Color } from "three";
import { fromBase64 } from "../data/bytes";
import { indexAt } from "../data/series";
import type { MapsData, SceneData } from "../data/types";
import type { Legend } from "../legend";
import { rampLegend, shadeOf } from "./colouring";

const QUANTITIES = {
  Pressure: { key: "pressure", unit: "Pa" },
  Shear: { key: "shear", unit: "Pa" },
  Wear: { key: "worn", unit: "m" },
} as const;
const UNLOADED = new Color("#c3c9d2");

type QuantityName = keyof typeof QUANTITIES;

/** One quantity on all surfaces that have maps, with one scale for the whole run. */
export class LoadMap {
  private readonly levels: Uint8Array;
  /** Of each surface's triangles among those of a frame; then their number. */
  private readonly starts = [0];

  static choices(maps: MapsData): string[] {
    return Object.entries(QUANTITIES).flatMap(([name, { key }]) => (maps[key].top > 0 ? [name] : []));
  }

  static of(name: string, maps: MapsData | undefined, scene: SceneData): LoadMap | undefined {
    return maps && name in QUANTITIES ? new LoadMap(name as QuantityName, maps, scene) : undefined;
  }

  private constructor(
    private readonly name: QuantityName,
    private readonly maps: MapsData,
    scene: SceneData,
  ) {
    this.levels = new Uint8Array(fromBase64(maps[QUANTITIES[name].key].levels));
    for (const [k, { map }] of scene.surfaces.entries())
      this.starts.push(this.starts[k] + (map?.triangles ?? 0));
  }

  frameAt(time: number): number {
    return Math.max(0, indexAt(this.maps.times, time));
  }

  paint(geometry: BufferGeometry, surface: number, frame: number): void {
    const count = this.starts[surface + 1] - this.starts[surface];
    const first = frame * this.starts[this.starts.length - 1] + this.starts[surface];
    if (!geometry.hasAttribute("color"))
      geometry.setAttribute("color", new BufferAttribute(new Float32Array(9 * count), 3));
    const colours = geometry.attributes.color;
    for (let corner = 0; corner < 3 * count; corner++) {
      const level = this.levels[first + Math.floor(corner / 3)];
      const { r, g, b } = level > 0 ? shadeOf(level / 255) : UNLOADED;
      colours.setXYZ(corner, r, g, b);
    }
    colours.needsUpdate = true;
  }

  legend(): Legend {
    const { key, unit } = QUANTITIES[this.name];
    return rampLegend(this.name, 0, this.maps[key].top, unit);
  }
}
