// The line to src/app/view/live_show.cpp.
import type { SceneData, Summary, TablesData } from "../data/types";

/** What a user typed for one value, or for each part of a vector. */
export type Typed = string | string[];

export interface LiveState {
  summary: Summary;
  /** The rows for this one time. */
  tables: TablesData;
  grains?: string;
  /** One grain in so many is sent. */
  stride?: number;
  contacts: number[][];
  /** Of the motors, by joint. */
  targets?: Record<string, number>;
  /** Both count up: with each change of the scene, and each time that the run starts. */
  revision: number;
  starts: number;
  /** These two come only if the page's revision is another. */
  scene?: SceneData;
  file?: SceneFile;
  /** What Undo would take back, as "removing cue". */
  last_edit?: string;
  inserted?: string;
  /** What an edit has done besides what was asked. */
  note?: string;
}

export interface SceneFile {
  text: string;
  notes: string[];
}

/** One table of the scene. */
export interface InspectedKeys {
  given: Record<string, string | undefined>;
  /** What counts, with the defaults. */
  holds: Record<string, string | undefined>;
  /** The keys that have no box, as lines of TOML. */
  others: string[];
}

export interface InspectedMaterial extends InspectedKeys {
  name: string;
  /** Only with a named material can there be a [contact] table. */
  against: (InspectedKeys & { name: string; is_named: boolean })[];
}

export interface Inspection extends InspectedKeys {
  start: string[];
  remarks: string[];
  materials: InspectedMaterial[];
}

/** Asks for a change of the run, and shows the outcome. */
export type Send = (route: string, request?: object) => Promise<LiveState>;

/** Sends requests one after the other, so that the replies come in order. */
export class Link {
  private last: Promise<unknown> = Promise.resolve();

  /** `request` is made when its turn comes. A refusal is thrown with the program's own message. */
  send<Reply>(route: string, request: () => object, take?: (reply: Reply) => void): Promise<Reply> {
    const next = this.last.then(async () => {
      const reply = await fetch(route, { method: "POST", body: JSON.stringify(request()) }).catch(() => {
        throw new Error("trundle view does not answer. Has it been ended? Save scene still works.");
      });
      if (!reply.ok) throw new Error(await reply.text());
      const data: Reply = await reply.json();
      take?.(data);
      return data;
    });
    this.last = next.catch(() => undefined);
    return next;
  }

  /** Waits for the requests made so far, however they end. */
  async drained(): Promise<void> {
    await this.last;
  }
}
