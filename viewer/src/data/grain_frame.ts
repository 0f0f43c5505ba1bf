// The reader of what src/app/report/grains.cpp packs.

const HEADER_BYTES = 48;

/** Frames with the same grains share one. The ids ascend. */
export interface Identity {
  id: Uint32Array;
  radius: Float32Array;
  material: Uint8Array;
}

export class GrainFrame {
  readonly count: number;
  readonly identity: Identity;
  readonly position: Float32Array;
  private readonly topSpeed: number;
  private readonly topSpin: number;
  private readonly speeds: Uint8Array;
  private readonly spins: Int8Array;

  /** `inherited` stands in for an identity that the frame leaves out. */
  constructor(bytes: ArrayBuffer, inherited?: Identity) {
    const header = new DataView(bytes);
    const count = header.getUint32(40, true);
    const own = GrainFrame.identityIn(bytes);
    const identity = own ?? inherited;
    if (identity?.id.length !== count) throw new Error("A frame of grains is damaged.");
    this.count = count;
    this.identity = identity;
    this.position = unpackPositions(bytes, count);
    this.topSpeed = header.getFloat32(32, true);
    this.topSpin = header.getFloat32(36, true);
    const motion = HEADER_BYTES + (own ? 17 : 8) * count;
    this.speeds = new Uint8Array(bytes, motion, count);
    this.spins = new Int8Array(bytes, motion + count, 3 * count);
  }

  static identityIn(bytes: ArrayBuffer): Identity | undefined {
    const [count, hasIdentity] = new Uint32Array(bytes, 40, 2);
    if (!hasIdentity) return undefined;
    return {
      id: new Uint32Array(bytes, HEADER_BYTES + 8 * count, count),
      radius: new Float32Array(bytes, HEADER_BYTES + 12 * count, count),
      material: new Uint8Array(bytes, HEADER_BYTES + 16 * count, count),
    };
  }

  speed(grain: number): number {
    return this.topSpeed * (this.speeds[grain] / 255) ** 2;
  }

  spin(grain: number, axis: number): number {
    const root = this.spins[3 * grain + axis] / 127;
    return this.topSpin * root * Math.abs(root);
  }

  spinRate(grain: number): number {
    return Math.sqrt(this.spin(grain, 0) ** 2 + this.spin(grain, 1) ** 2 + this.spin(grain, 2) ** 2);
  }
}

function unpackPositions(bytes: ArrayBuffer, count: number): Float32Array {
  const [x, y, z, quantum] = new Float64Array(bytes, 0, 4);
  const words = new Uint32Array(bytes, HEADER_BYTES, 2 * count);
  const position = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    const low = words[2 * i];
    const high = words[2 * i + 1];
    position[3 * i] = x + quantum * (low & 0x1fffff);
    position[3 * i + 1] = y + quantum * ((low >>> 21) | ((high & 0x3ff) << 11));
    position[3 * i + 2] = z + quantum * (high >>> 10);
  }
  return position;
}

/** Calls `visit` with the two indices of each grain that is in both. */
export function forEachShared(a: Identity, b: Identity, visit: (inA: number, inB: number) => void): void {
  for (let i = 0, j = 0; i < a.id.length && j < b.id.length; ) {
    if (a.id[i] < b.id[j]) i++;
    else if (a.id[i] > b.id[j]) j++;
    else visit(i++, j++);
  }
}
