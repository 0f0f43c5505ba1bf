// What the program sends. All is in SI; a quaternion is w, x, y, z.
import type { JointData } from "./joints";

export type Triple = [number, number, number];
export type Quad = [number, number, number, number];

export type ShapeData =
  | { kind: "plane"; normal: Triple }
  | { kind: "box"; size: Triple; inside: boolean }
  | { kind: "cylinder"; radius: number; length: number; inside: boolean }
  | { kind: "sphere"; radius: number; inside: boolean }
  | { kind: "capsule" | "cone"; radius: number; length: number }
  | { kind: "ellipsoid"; radii: Triple }
  | { kind: "mesh"; corners: string; simplified: boolean }
  | { kind: "terrain"; min: Triple; max: Triple; cells: number; heights: string }
  | { kind: "clump"; spheres: Quad[] }
  | { kind: "parts"; parts: { shape: ShapeData; position: Triple; rotation: Quad }[] };

export interface SurfaceData {
  name: string;
  shape: ShapeData;
  position: Triple;
  rotation: Quad;
  /** Earlier releases give none, and spin about the position. */
  pivot?: Triple;
  /** This and the next two are those of the start. If they change, the table `poses` has the motion. */
  velocity: Triple;
  spin: Triple;
  belt: Triple;
  shake_amplitude: Triple;
  shake_rate: number;
  from: number;
  until: number | null;
  /** The triangles that carry loads. Without `corners` they are the mesh's own. */
  map?: { triangles: number; corners?: string };
}

export interface BodyData {
  name: string;
  shape: ShapeData;
  /** Of the sphere that holds it. */
  radius: number;
  mass: number;
  fixed: boolean;
  material: number;
  load?: Triple;
  walks?: boolean;
  goal?: Triple;
}

export interface RegionData {
  name: string;
  min: Triple;
  max: Triple;
}

export interface PairData {
  between: [string, string];
  keys: { key: string; value: string; default: boolean }[];
}

/** scene.json. */
export interface SceneData {
  title: string;
  periodic: { min: Triple; period: Triple };
  materials: string[];
  surfaces: SurfaceData[];
  bodies: BodyData[];
  /** An end is null on the world. Anchors are in each body's own frame, and at its centre if there are none. */
  springs: { name: string; between: (string | null)[]; anchors?: Triple[] }[];
  /** Earlier releases give none. */
  joints?: JointData[];
  sources: RegionData[];
  outlets: RegionData[];
  probes?: RegionData[];
  pairs: PairData[];
  has_grains: boolean;
  thinned: string[];
}

/** summary.json, or as much of it as a live run has. */
export interface Summary {
  status: "done" | "interrupted" | "failed" | "live";
  time: number;
  steps: number;
  step: number;
  spheres: number;
  hash?: string;
  error?: string;
  warnings: string[];
  rest: Record<string, number | null>;
  arrived?: Record<string, number>;
  exits?: Record<string, { people: number; first: number; last: number; flow: number | null }>;
  stalled?: Record<string, [number, number]>;
  broken?: Record<string, number>;
  worn?: Record<string, number>;
}

/** A column of text holds indices into `texts`. */
export interface TableData {
  texts: string[];
  columns: Record<string, { bits: 32 | 64; data: string }>;
}

export type TablesData = Record<string, TableData>;

/** For each time, a byte for each triangle that carries loads: 0 for none, and 255 for `top` or more. */
export type MapsData = { times: number[] } & Record<
  "pressure" | "shear" | "worn",
  { top: number; levels: string }
>;

export interface RecordingData {
  kind: "report" | "replay";
  scene: SceneData;
  summary?: Summary;
  tables: TablesData;
  density?: TableData;
  maps?: MapsData;
  /** The times of the frames of grains. */
  frames: number[];
  thinned: string[];
}

export interface ProofAxis {
  label: string;
  unit: string;
  log: boolean;
}

export interface ProofEvidence {
  test: "equal" | "at_most" | "order";
  measured: number | null;
  expected: number | null;
  tolerance: number | null;
  x: ProofAxis;
  y: ProofAxis;
  points?: (number | null)[][];
}

export type Proof = { law: string; kind: string; claim: string; holds: boolean } & (
  | ProofEvidence
  | { error: string }
);

export interface ProofsData {
  kind: "proofs";
  trundle: string;
  settings: string[];
  proofs: Proof[];
}

export type SweepRow = [
  values: (number | string)[],
  measures: (number | null)[],
  error: string,
  warnings: string,
];

export interface SweepData {
  kind: "sweep";
  keys: ProofAxis[];
  measures: ProofAxis[];
  rows: SweepRow[];
}

export interface FitCurve {
  x: ProofAxis;
  y: ProofAxis;
  points: [x: number, measured: number, fitted: number][];
}

export interface FitTarget {
  x: ProofAxis;
  y: ProofAxis;
  target: number;
  fitted: [number, number];
  runs: [number, number][];
}

export interface FitData {
  kind: "fit";
  values: { key: string; reading: string; low: string; high: string }[];
  runs: number;
  residual: number;
  warnings: string[];
  curves: FitCurve[];
  targets: FitTarget[];
  /** How many columns and targets have no chart. */
  omitted: number;
}

export type PageData = RecordingData | ProofsData | SweepData | FitData | { kind: "live" };
