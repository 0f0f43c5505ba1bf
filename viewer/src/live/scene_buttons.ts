import { button } from "../dom";
import { download } from "../export/download";
import { singleClickButton } from "./fields";
import { takeUndoKey } from "./keys";
import type { LiveState, SceneFile } from "./link";
import type { Action, Notice } from "./notice";

export interface SceneActions {
  undo: Action;
  /** Throws if the scene is not as the page shows it. */
  beforeSaving(): Promise<void>;
}

/** Undo and Save scene. */
export class SceneButtons {
  readonly parts: HTMLElement[];
  private readonly undo: HTMLButtonElement;
  private file: SceneFile | undefined;

  constructor(notice: Notice, actions: SceneActions) {
    this.undo = button("Undo", () => notice.attempt(actions.undo));
    takeUndoKey(() => this.undo.click());
    const save = async (): Promise<string> => {
      await actions.beforeSaving();
      return this.save();
    };
    this.parts = [this.undo, singleClickButton("Save scene", () => notice.attempt(save))];
  }

  take({ file, last_edit }: LiveState): void {
    this.file = file ?? this.file;
    this.undo.disabled = last_edit === undefined;
    this.undo.title = last_edit === undefined ? "No edit to undo" : `Undo ${last_edit} (Ctrl-Z)`;
  }

  private save(): string {
    if (!this.file) throw new Error("trundle view has not sent the scene.");
    download(new Blob([this.file.text], { type: "application/toml" }), "", "toml");
    return ["Saved the scene among the browser's downloads.", ...this.file.notes].join(" ");
  }
}
