// A scene that runs in `trundle view`. The page asks for each stretch of time, so nothing runs while it is shut.
import { Box3, Vector3 } from "three";
import { fromBase64 } from "../data/bytes";
import { Frames } from "../data/frames";
import { GrainFrame } from "../data/grain_frame";
import { jointsOf } from "../data/joints";
import { Motion } from "../data/motion";
import { Run } from "../data/run";
import type { SceneData } from "../data/types";
import { button, div, el, fill, iconButton, messageOf, pageHeader, span, toggle } from "../dom";
import { Plots } from "../panels/plots";
import { outcomeCards, pairsCard } from "../panels/summary";
import { Tabs } from "../panels/tabs";
import { Transport } from "../panels/transport";
import { Viewport } from "../panels/viewport";
import { focusOf } from "../stage/framing";
import { countText, numberText, quantityText, roundDown } from "../units";
import { Editor } from "./editor";
import { takeSpaceBar } from "./keys";
import { type Inspection, Link, type LiveState, type Typed } from "./link";
import { Motors } from "./motors";
import { Notice } from "./notice";
import { placesFor, usualNewcomer } from "./placing";
import { SceneButtons } from "./scene_buttons";

/** On the clock, in seconds: what the step button stands for, and how often the side panel is renewed. */
const STEP = 0.01;
const PANEL_INTERVAL = 0.25;
const MOST_VALUES = 4e6;
const MOST_IMPACTS = 300;

function newRun(scene: SceneData): Run {
  return new Run(
    scene,
    undefined,
    new Frames([], () => Promise.reject(new Error("A live run keeps no frames."))),
  );
}

class Live {
  private run: Run;
  private state: LiveState;
  private grains: GrainFrame[] = [];
  private room = new Box3();
  private wantsContacts = false;
  private isDue = false;
  private isRunning = false;
  private panelTime = 0;
  private readonly viewport: Viewport;
  private readonly plots: Plots;
  private readonly editor: Editor;
  private readonly motors = new Motors((name, target) => this.send("drive", { name, target }));
  private readonly notice = new Notice();
  private readonly sceneButtons: SceneButtons;
  private readonly tabs: Tabs;
  private readonly transport: Transport;
  private readonly outcome = div("");
  private readonly pairs = div("");
  private readonly pace = span("hint");
  private readonly chips = div("row");

  constructor(
    private readonly link: Link,
    first: LiveState,
    scene: SceneData,
  ) {
    const select = (name: string | undefined): void => this.select(name);
    this.run = newRun(scene);
    this.state = first;
    this.viewport = new Viewport(this.run, [], { onChange: () => this.redraw(), onSelect: select });
    this.plots = new Plots(() => this.run, { onSelect: select });
    this.record(first);
    this.stage();
    this.editor = new Editor(
      {
        insert: (shape, size, mass) => this.insert(shape, size, mass),
        send: (route, request) => this.send(route, request),
        inspect: (name) => link.send<Inspection | null>("inspect", () => ({ name })),
        select,
        isPlaying: () => this.transport.isPlaying,
      },
      usualNewcomer(scene, this.view),
      this.notice,
    );
    this.sceneButtons = new SceneButtons(this.notice, {
      undo: () => this.undo(),
      beforeSaving: () => this.beforeSaving(),
    });
    this.sceneButtons.take(first);
    this.tabs = new Tabs(
      {
        Edit: div("", this.motors.element, this.editor.element),
        Plots: this.plots.element,
        Summary: div("", this.outcome, this.pairs),
      },
      () => this.renewPanel(),
    );
    const step = iconButton("step", "Step", () =>
      this.command("advance", { seconds: STEP * this.transport.speed, is_step: true }),
    );
    const reset = iconButton("start", "Reset", () => {
      this.editor.forgetPush();
      this.command("reset");
    });
    const speed = first.summary.step > 1 ? roundDown(1000 * first.summary.step) : 1;
    this.transport = new Transport(speed, reset, [step, this.pace], () => this.play());
    this.layOut(scene.title);
  }

  private layOut(title: string): void {
    const { viewport } = this;
    const showContacts = (on: boolean): void => {
      this.wantsContacts = on;
      this.send("advance", { seconds: 0 }).catch((error) => this.fail(error));
    };
    // The precise solver, whose step is 0, tells of no contacts.
    if (this.state.summary.step > 0) viewport.switches.append(toggle("Contacts", false, showContacts));
    const main = el("main", {}, viewport.element, this.transport.element);
    const header = pageHeader(title, span("facts", "live"), this.chips, ...this.sceneButtons.parts);
    this.tabs.element.append(this.notice.element);
    document.body.append(div("app live", header, main, this.tabs.element));
    takeSpaceBar(() => this.transport.play(!this.transport.isPlaying));
    fill(this.pairs, pairsCard(this.run));
    this.editor.load(this.run.scene.bodies);
    this.editor.choose(this.run.scene.bodies[0]?.name);
    this.motors.load(jointsOf(this.run.scene));
    this.tabs.show("Edit");
  }

  private get view(): Box3 {
    return this.viewport.stage?.focus ?? focusOf(this.run, this.grains);
  }

  private async insert(shape: string, size: Typed, mass: Typed): Promise<string | undefined> {
    const { metres } = await this.link.send<{ metres: number }>("measure", () => ({ size }));
    let refusal: unknown;
    for (const place of placesFor(this.run, this.view, metres)) {
      try {
        const { inserted } = await this.send("insert", { shape, size, mass, ...place });
        this.select(inserted);
        return inserted;
      } catch (error) {
        refusal ??= error;
        if (!messageOf(error).includes("overlap")) break;
      }
    }
    throw refusal;
  }

  private async undo(): Promise<string> {
    this.transport.play(false);
    await this.link.drained();
    const { last_edit, summary } = this.state;
    const before = new Set(this.run.scene.bodies.map(({ name }) => name));
    const { time } = (await this.send("undo")).summary;
    const returned = this.run.scene.bodies.find(({ name }) => !before.has(name));
    if (returned) this.select(returned.name);
    const rewound = time === summary.time ? "" : ` The run is back at ${quantityText(time, "s")}.`;
    return `Undid ${last_edit}.${rewound}`;
  }

  private async beforeSaving(): Promise<void> {
    await this.link.drained();
    const unapplied = this.editor.unapplied;
    if (unapplied === undefined) return;
    this.tabs.show("Edit");
    throw new Error(`Nothing was saved, because ${unapplied} is not applied. Press Apply or Revert first.`);
  }

  private send(route: string, request: object = {}): Promise<LiveState> {
    const whole = (): object => ({ ...request, revision: this.state.revision, contacts: this.wantsContacts });
    return this.link.send<LiveState>(route, whole, (state) => this.take(state));
  }

  private command(route: string, request?: object): void {
    this.transport.play(false);
    this.send(route, request).catch((error) => this.fail(error));
  }

  private async play(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.notice.say();
    let speed = this.transport.speed;
    try {
      for (
        let last = performance.now() - 16;
        this.transport.isPlaying;
        await new Promise(requestAnimationFrame)
      ) {
        const elapsed = (performance.now() - last) / 1000;
        const before = this.state.summary.time;
        last = performance.now();
        const { summary } = await this.send("advance", {
          seconds: Math.min(elapsed, 0.25) * this.transport.speed,
        });
        speed += Math.min(1, 2 * elapsed) * ((summary.time - before) / elapsed - speed);
        const isSlow = speed > 0 && speed < 0.8 * this.transport.speed;
        fill(this.pace, isSlow && `running at ${numberText(speed, 2)}×`);
      }
    } catch (error) {
      this.fail(error);
    }
    fill(this.pace);
    this.isRunning = false;
    this.renewPanel();
  }

  private take(state: LiveState): void {
    if (state.summary.time !== this.state.summary.time) this.editor.forgetPush();
    if (state.starts !== this.state.starts) {
      this.run = newRun(state.scene ?? this.run.scene);
      // An edit at time 0 starts the run again too, and must not make the view jump.
      if (this.state.summary.time > 0) this.room = new Box3();
    }
    this.record(state);
    this.sceneButtons.take(state);
    if (state.scene) {
      this.run.scene = state.scene;
      this.stage();
      fill(this.pairs, pairsCard(this.run));
      this.editor.load(state.scene.bodies);
      this.motors.load(jointsOf(state.scene));
    }
    this.viewport.stage?.extendTrails(this.run.end);
    if (this.viewport.stage) this.viewport.stage.contacts.contacts = state.contacts;
    if (state.summary.error === undefined) this.viewport.alert(undefined);
    else this.fail(state.summary.error);
    if (!this.transport.isPlaying || performance.now() - this.panelTime > 1000 * PANEL_INTERVAL)
      this.renewPanel();
    this.redraw();
  }

  private record(state: LiveState): void {
    const { run } = this;
    const { impacts, impact_curves, ...rows } = state.tables;
    this.state = state;
    run.summary = state.summary;
    run.add(run.impacts.length < MOST_IMPACTS ? state.tables : rows);
    run.thin(Math.min(4000, MOST_VALUES / (20 * (run.scene.bodies.length + 1))));
    if (state.grains === undefined) return;
    this.grains = [new GrainFrame(fromBase64(state.grains))];
    run.frames.times[0] = state.summary.time;
    run.frames.hold(0, this.grains[0]);
  }

  // The view only ever grows, so that adding a body does not make it jump about.
  private stage(): void {
    this.viewport.load(this.run, this.grains, this.room);
    this.room = this.view.clone();
  }

  // With room to spare, since the whole picture is built again.
  private keepBodiesInView(): void {
    const { run, room } = this;
    if (run.scene.has_grains || !this.viewport.stage) return;

    const strays = run.scene.bodies
      .map(({ name }) => run.series("bodies", name))
      .map((series) => new Motion().setRow(series, series.t.length - 1).position)
      .filter((position) => room.distanceToPoint(position) > 0.05 * room.max.distanceTo(room.min));
    for (const position of strays) {
      room.expandByPoint(room.clampPoint(position, new Vector3()).lerp(position, 4));
    }
    if (strays.length > 0) this.stage();
  }

  private select(name: string | undefined): void {
    this.viewport.selected = name;
    if (name !== undefined) {
      this.plots.select(name);
      this.editor.choose(name);
    }
    this.redraw();
  }

  private fail(error: unknown): void {
    this.transport.play(false);
    this.viewport.alert(messageOf(error));
  }

  private renewPanel(): void {
    const { summary, stride = 1 } = this.state;
    this.panelTime = performance.now();
    if (this.tabs.current === "Edit") this.motors.show(this.state.targets);
    if (this.tabs.current === "Plots") this.plots.refresh();
    if (this.tabs.current === "Summary") fill(this.outcome, ...outcomeCards(this.run));
    const notes = [
      stride > 1 && `one grain in ${stride}`,
      summary.warnings.length > 0 && countText(summary.warnings.length, "warning"),
    ].filter((note) => note !== false);
    if (this.chips.textContent !== notes.join("")) {
      fill(this.chips, ...notes.map((note) => button(note, () => this.tabs.show("Summary"), "chip warn")));
    }
    this.keepBodiesInView();
    this.viewport.recolour(this.grains);
  }

  private redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      const { end } = this.run;
      const contacts = this.viewport.stage?.contacts;
      const count = contacts?.contacts.length ?? 0;
      this.isDue = false;
      this.viewport.draw(end);
      this.viewport.caption(
        contacts && count > 0
          ? `${countText(count, "contact")}, up to ${quantityText(contacts.largestForce, "N", 3)}`
          : "",
      );
      this.plots.showTime(end);
      this.transport.showTime(end, Math.max(end, this.transport.speed), (STEP * this.transport.speed) / 10);
    });
  }
}

export async function showLive(): Promise<void> {
  const link = new Link();
  const first = await link.send<LiveState>("advance", () => ({ seconds: 0 }));
  if (first.scene) new Live(link, first, first.scene);
}
