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
  /** Only if the page's revision is another. */
  scene?: SceneData;
  inserted?: string;
}

export interface Inspection {
  /** By the scene. */
  given: Record<string, Typed | undefined>;
  /** Once defaults and the other side of a contact are counted. */
  holds: Record<string, string | undefined>;
}

/** Sends requests one after the other, so that the replies come in order. */
export class Link {
  private last: Promise<unknown> = Promise.resolve();

  /** `request` is made when its turn comes. A refusal is thrown with the program's own message. */
  send<Reply>(route: string, request: () => object, take: (reply: Reply) => void): Promise<Reply> {
    const next = this.last.then(async () => {
      const reply = await fetch(route, { method: "POST", body: JSON.stringify(request()) }).catch(() => {
        throw new Error("trundle view does not answer. Has it been ended?");
      });
      if (!reply.ok) throw new Error(await reply.text());
      const data: Reply = await reply.json();
      take(data);
      return data;
    });
    this.last = next.catch(() => undefined);
    return next;
  }
}
