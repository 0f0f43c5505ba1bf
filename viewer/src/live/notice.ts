import { div, el, fill, messageOf } from "../dom";

/** Something that the user has asked for. It may return words about its outcome. */
export type Action = () => Promise<unknown>;

/** Where the outcome of an action is told. */
export class Notice {
  private readonly status = el("p", { className: "hint", role: "status" });
  private readonly problem = el("p", { className: "note bad", role: "alert", hidden: true });
  readonly element = div("notice", this.status, this.problem);

  /** Without words, it clears. */
  say(words?: string): void {
    fill(this.status, words);
    this.problem.hidden = true;
  }

  complain(error: unknown): void {
    fill(this.status);
    fill(this.problem, messageOf(error));
    this.problem.hidden = false;
    this.problem.scrollIntoView({ block: "nearest" });
  }

  async attempt(action: Action): Promise<void> {
    try {
      const words = await action();
      this.say(typeof words === "string" ? words : undefined);
    } catch (error) {
      this.complain(error);
    }
  }
}
