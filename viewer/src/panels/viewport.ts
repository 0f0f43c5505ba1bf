import type { Box3 } from "three";
import type { GrainFrame } from "../data/grain_frame";
import { jointsOf } from "../data/joints";
import type { Run } from "../data/run";
import { button, chooser, div, el, fill, messageOf, span, toggle } from "../dom";
import { ViewCapture } from "../export/view_capture";
import { legendElements } from "../legend";
import { VIEW_NAMES } from "../stage/camera";
import { COLOURINGS, Colouring, MOST_LISTED } from "../stage/colouring";
import { motionsOf } from "../stage/framing";
import { LoadMap } from "../stage/load_maps";
import { type Options, Stage } from "../stage/stage";
import { gridSpacing } from "../stage/surfaces";
import { quantityText } from "../units";

const MOST_WITH_TRAILS = 50;

export interface ViewportEvents {
  onChange(): void;
  onSelect(name: string | undefined): void;
  /** Absent in a live run, which keeps no past. */
  onVideo?(capture: ViewCapture): void;
}

/** The picture, with the controls and the legend that lie over it. */
export class Viewport {
  readonly element = div("viewport");
  readonly switches = div("group");
  /** Undefined without WebGL. */
  readonly stage: Stage | undefined;
  selected: string | undefined;
  private readonly options: Options;
  private readonly colourBy: HTMLSelectElement;
  private readonly legend = div("legend-keys");
  private readonly ruler = div("");
  private readonly remark = el("output", { ariaLabel: "Contacts shown", ariaLive: "off" });
  private readonly toast = el("p", { className: "note bad toast", role: "alert", hidden: true });
  private readonly tag = div("tag");
  private colouring: Colouring | undefined;
  private follows = false;
  private time = 0;
  private readonly capture: ViewCapture | undefined;

  constructor(
    private run: Run,
    private samples: GrainFrame[],
    private readonly events: ViewportEvents,
  ) {
    const { bodies, has_grains, springs } = run.scene;
    const isBusy = has_grains || bodies.length > MOST_WITH_TRAILS || springs.length > 5;
    this.options = { transparent: false, trails: !isBusy, joints: true };
    this.colourBy = chooser("Colour by", COLOURINGS, () => this.recolour());
    this.colourBy.value = has_grains || bodies.length > MOST_LISTED ? "Speed" : "Name";
    try {
      this.stage = new Stage(events.onChange);
    } catch (error) {
      fill(
        this.element,
        div("absent", `The 3D view needs WebGL 2, which this browser does not give. ${messageOf(error)}`),
        this.toast,
      );
      return;
    }
    this.capture = this.captureOf(this.stage);
    const ofSpheres = div(
      "legend-row",
      el("label", {}, span("hint", "Colour by"), this.colourBy),
      this.legend,
    );
    const legend = div("legend", ofSpheres, this.mapChooser());
    fill(
      this.element,
      this.stage.canvas,
      this.tag,
      this.toolbar(this.stage, this.capture),
      legend,
      div("ruler", this.remark, this.ruler),
      this.toast,
      this.capture.printed,
    );
    this.listen(this.stage);
  }

  load(run: Run, samples: GrainFrame[], room?: Box3): void {
    this.run = run;
    this.stage?.load(run, samples, room);
    const isRuled = run.scene.surfaces.some(({ shape }) => shape.kind !== "terrain");
    if (this.stage && isRuled) fill(this.ruler, `Grid ${quantityText(gridSpacing(this.stage.focus), "m")}`);
    this.recolour(samples);
  }

  recolour(samples = this.samples): void {
    this.samples = samples;
    this.colouring = new Colouring(this.colourBy.value, this.run, samples, motionsOf(this.run));
    fill(this.legend, ...legendElements(this.colouring.legend()));
    this.events.onChange();
  }

  draw(time: number): void {
    this.time = time;
    this.tag.hidden = true;
    if (!this.stage || this.capture?.isFilming) return;
    this.render(this.stage, time);
    const place = this.selected === undefined ? undefined : this.stage.above(this.selected);
    this.tag.hidden = !place;
    if (!place) return;
    fill(this.tag, this.selected);
    Object.assign(this.tag.style, { left: `${100 * place.x}%`, top: `${100 * place.y}%` });
  }

  alert(message: string | undefined): void {
    this.toast.hidden = message === undefined;
    fill(this.toast, message);
  }

  caption(text: string): void {
    fill(this.remark, text);
  }

  private render(stage: Stage, time: number): void {
    this.options.followed = this.follows ? (this.selected ?? this.run.scene.bodies[0]?.name) : undefined;
    if (this.colouring) stage.draw(time, this.colouring, this.options);
  }

  private captureOf(stage: Stage): ViewCapture {
    return new ViewCapture(stage, {
      time: () => this.time,
      prepare: (time) => this.run.frames.prepare(time),
      draw: (time) => {
        this.render(stage, time);
        return {
          notes: [this.ruler.textContent, this.remark.textContent].filter(Boolean),
          legends: [this.colouring, this.options.map].flatMap((each) => each?.legend() ?? []),
        };
      },
      onResize: this.events.onChange,
    });
  }

  private toolbar(stage: Stage, capture: ViewCapture): HTMLElement {
    const switchFor = (label: string, isOn: boolean, set: (on: boolean) => void): HTMLElement =>
      toggle(label, isOn, (on) => {
        set(on);
        this.events.onChange();
      });
    fill(
      this.switches,
      switchFor("Trails", this.options.trails, (trails) => Object.assign(this.options, { trails })),
      switchFor("Transparent", false, (transparent) => Object.assign(this.options, { transparent })),
      jointsOf(this.run.scene).length > 0 &&
        switchFor("Joints", true, (joints) => Object.assign(this.options, { joints })),
      switchFor("Follow", false, (follows) => Object.assign(this, { follows })),
    );
    const views = VIEW_NAMES.map((name) => button(name, () => stage.orbit.show(name, stage.focus)));
    const { onVideo } = this.events;
    const picture = button("Save picture", () =>
      capture.savePicture().catch((error) => this.alert(messageOf(error))),
    );
    const saving = div("group saving", picture, onVideo && button("Save video", () => onVideo(capture)));
    return div("toolbar", div("group", ...views), this.switches, this.cutter(), saving);
  }

  private mapChooser(): HTMLElement | undefined {
    const { maps, scene } = this.run;
    const choices = maps ? LoadMap.choices(maps) : [];
    if (choices.length === 0) return undefined;
    const scale = div("legend-keys");
    const update = (): void => {
      this.options.map = LoadMap.of(choice.value, maps, scene);
      fill(scale, ...legendElements(this.options.map?.legend()));
    };
    const choice = chooser("Surfaces by", ["Plain", ...choices], () => {
      update();
      this.events.onChange();
    });
    if (choices.includes("Wear")) choice.value = "Wear";
    update();
    return div("legend-row", el("label", {}, span("hint", "Surfaces by"), choice), scale);
  }

  private cutter(): HTMLElement {
    const update = (): void => {
      slider.hidden = axis.selectedIndex === 0;
      this.options.cut = slider.hidden
        ? undefined
        : { axis: axis.selectedIndex - 1, share: slider.valueAsNumber / 100 };
      this.events.onChange();
    };
    const axis = chooser("Cutting plane", ["No cut", "Cut x", "Cut y", "Cut z"], update);
    const slider = el("input", {
      type: "range",
      step: "any",
      ariaLabel: "Place of the cut",
      hidden: true,
      oninput: update,
    });
    return div("group", axis, slider);
  }

  private listen(stage: Stage): void {
    const { canvas } = stage;
    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", ({ x, y }) => {
      pressed = { x, y };
    });
    canvas.addEventListener("click", (event) => {
      // The end of a drag is no choice.
      if (Math.hypot(event.x - pressed.x, event.y - pressed.y) < 4) this.events.onSelect(stage.bodyAt(event));
    });
  }
}
