import { fromBase64 } from "./bytes";
import { GrainFrame, type Identity } from "./grain_frame";
import { indexAt } from "./series";

const MOST_HELD_GRAINS = 4e6;

/** The frames of grains, which are loaded when they are first wanted. */
export class Frames {
  /** Called when a frame that `get` did not have has come, or has failed to. */
  onLoad: (error?: unknown) => void = () => {};
  private readonly held = new Map<number, GrainFrame>();
  private readonly loading = new Set<number>();

  constructor(
    readonly times: number[],
    private readonly load: (index: number) => Promise<GrainFrame>,
  ) {}

  get(index: number): GrainFrame | undefined {
    // Scrubbing passes over many frames, and must not queue them all.
    if (!this.held.has(index) && !this.loading.has(index) && this.loading.size < 2) {
      this.fetch(index).then(() => this.onLoad(), this.onLoad);
    }
    return this.held.get(index);
  }

  /** Loads the frames on both sides of a time, so that `get` has them. */
  async prepare(time: number): Promise<void> {
    const before = Math.max(0, indexAt(this.times, time));
    for (const index of [before, before + 1]) {
      if (index < this.times.length && !this.held.has(index)) await this.fetch(index);
    }
  }

  /** A few from start to end, by which the view is framed and the colours are scaled. */
  async samples(most: number): Promise<GrainFrame[]> {
    const count = Math.min(most, this.times.length);
    const samples = [];
    for (let i = count - 1; i >= 0; i--) {
      samples.unshift(await this.fetch(Math.round((i * (this.times.length - 1)) / Math.max(1, count - 1))));
    }
    return samples;
  }

  hold(index: number, frame: GrainFrame): void {
    this.held.set(index, frame);
    const room = Math.max(4, MOST_HELD_GRAINS / frame.count);
    if (this.held.size <= room) return;
    const farthest = [...this.held.keys()].sort((a, b) => Math.abs(b - index) - Math.abs(a - index));
    this.held.delete(farthest[0]);
  }

  private async fetch(index: number): Promise<GrainFrame> {
    this.loading.add(index);
    const frame = await this.load(index);
    this.loading.delete(index);
    this.hold(index, frame);
    return frame;
  }
}

export function embeddedFrames(times: number[]): Frames {
  const packed = [...document.querySelectorAll("script.frame")].map((each) => fromBase64(each.textContent));
  if (packed.length !== times.length) throw new Error("This report is cut short.");
  const identities: (Identity | undefined)[] = [];
  for (const bytes of packed) identities.push(GrainFrame.identityIn(bytes) ?? identities.at(-1));
  return new Frames(times, async (index) => new GrainFrame(packed[index], identities[index]));
}

export function servedFrames(times: number[]): Frames {
  return new Frames(times, async (index) => {
    const reply = await fetch(`frames/${index}`);
    if (!reply.ok) throw new Error(await reply.text());
    return new GrainFrame(await reply.arrayBuffer());
  });
}
