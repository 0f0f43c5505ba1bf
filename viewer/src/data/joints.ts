import type { SceneData, Triple } from "./types";

/** Its anchor and axis are in the frame of its body or surface or, with neither, of the world. */
export interface JointSide {
  body?: string;
  surface?: string;
  anchor: Triple;
  axis: Triple;
}

export type JointQuantity = "position" | "speed" | "effort";

export interface JointData {
  name: string;
  type: "hinge" | "slider" | "ball" | "universal" | "fixed";
  /** The axis of a universal joint's second side is its second axis. */
  sides: [JointSide, JointSide];
  motor?: { kind: JointQuantity; range: [number, number] };
}

const OF_SLIDERS = { position: "m", speed: "m/s", effort: "N" };
const OF_TURNING = { position: "rad", speed: "rad/s", effort: "N m" };

export function unitOf({ type }: JointData, quantity: JointQuantity): string {
  return (type === "slider" ? OF_SLIDERS : OF_TURNING)[quantity];
}

export function jointsOf(scene: SceneData): JointData[] {
  return scene.joints ?? [];
}

/** The places at which joints and springs are fixed to the world. */
export function anchorsOnWorld(scene: SceneData): Triple[] {
  const sides = jointsOf(scene).flatMap(({ type, sides }) => (type === "fixed" ? [] : sides));
  return [
    ...sides.filter(({ body, surface }) => (body ?? surface) === undefined).map(({ anchor }) => anchor),
    ...scene.springs.flatMap(({ between, anchors = [] }) => anchors.filter((_, k) => between[k] === null)),
  ];
}
