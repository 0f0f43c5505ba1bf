// A finished run: report.html, or a results folder that `trundle view` serves.
import { embeddedFrames, servedFrames } from "./data/frames";
import type { GrainFrame } from "./data/grain_frame";
import { Run } from "./data/run";
import type { RecordingData } from "./data/types";
import { button, type Child, div, el, iconButton, messageOf, pageHeader, span } from "./dom";
import type { ViewCapture } from "./export/view_capture";
import { densityCard } from "./panels/density";
import { Plots } from "./panels/plots";
import { omissionsCard, outcomeCards, pairsCard } from "./panels/summary";
import { Tabs } from "./panels/tabs";
import { Transport } from "./panels/transport";
import { VideoDialog } from "./panels/video_dialog";
import { Viewport } from "./panels/viewport";
import { countText, quantityText, roundDown } from "./units";

const STATUS = { done: "Done", interrupted: "Interrupted", failed: "Failed", live: "Live" };

// True speed if that is watchable, and otherwise one at which the run takes some seconds.
function usualSpeed(duration: number): number {
  return duration === 0 || (duration >= 2 && duration <= 30) ? 1 : roundDown(duration / 6);
}

class Replay {
  private readonly viewport: Viewport;
  private readonly plots: Plots;
  private readonly tabs: Tabs;
  private readonly transport: Transport;
  private readonly slider = el("input", {
    type: "range",
    min: "0",
    max: "1000",
    step: "any",
    ariaLabel: "Time",
  });

  private time: number;
  private isDue = false;
  private lastTick: number | undefined;

  constructor(
    private readonly run: Run,
    samples: GrainFrame[],
    data: RecordingData,
  ) {
    const onSelect = (name: string | undefined): void => this.select(name);
    const redraw = (): void => this.redraw();
    const omissions = omissionsCard(run, data.thinned, data.kind === "report");
    const density = data.density && densityCard(run.scene, data.density);
    const summary = div("", omissions, ...outcomeCards(run, density), pairsCard(run));
    this.time = run.start;
    this.viewport = new Viewport(run, samples, {
      onChange: redraw,
      onSelect,
      onVideo: (capture) => this.askForVideo(capture),
    });
    this.plots = new Plots(() => run, { onSeek: (time) => this.seek(time), onSelect });
    this.tabs = new Tabs({ Plots: this.plots.element, Summary: summary }, redraw);
    this.transport = new Transport(
      usualSpeed(run.end - run.start),
      iconButton("start", "To the start", () => this.seek(run.start)),
      [this.slider],
      () => this.start(),
    );
    this.slider.oninput = () =>
      this.seek(run.start + (this.slider.valueAsNumber / 1000) * (run.end - run.start));
    run.frames.onLoad = (error) => (error ? this.fail(error) : redraw());

    const main = el("main", {}, this.viewport.element, this.transport.element);
    document.body.append(
      div("app", pageHeader(run.scene.title, ...this.chips(Boolean(omissions))), main, this.tabs.element),
    );
    this.tabs.show(run.summary?.status === "failed" ? "Summary" : "Plots");
    this.viewport.load(run, samples);
    this.plots.refresh();
  }

  /** At the time that the address asks for, as in report.html#t=0.5, or else playing. */
  open(): void {
    const wanted = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t") ?? "");
    if (!Number.isNaN(wanted)) this.seek(wanted);
    else if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.transport.play(true);
  }

  private chips(hasOmissions: boolean): Child[] {
    const { summary, start, end } = this.run;
    const toSummary = (label: string, kind: string): HTMLElement =>
      button(label, () => this.tabs.show("Summary"), `chip ${kind}`);
    const spheres = this.run.mostSpheres;
    const count = this.run.scene.has_grains
      ? countText(spheres, "sphere")
      : `${spheres} ${spheres === 1 ? "body" : "bodies"}`;
    return [
      span("facts", `${count} · ${quantityText(end - start, "s")}`),
      hasOmissions && toSummary("Thinned", ""),
      Boolean(summary?.warnings.length) &&
        toSummary(countText(summary?.warnings.length ?? 0, "warning"), "warn"),
      toSummary(summary ? STATUS[summary.status] : "Unfinished", summary?.status === "done" ? "good" : "bad"),
    ];
  }

  private start(): void {
    if (this.time >= this.run.end) this.time = this.run.start;
    this.lastTick = undefined;
    this.redraw();
  }

  private askForVideo(capture: ViewCapture): void {
    this.transport.play(false);
    new VideoDialog(capture, this.run, this.transport.speed).open();
  }

  /** Returns what takes it back. */
  private seek(time: number): () => void {
    const [before, wasPlaying] = [this.time, this.transport.isPlaying];
    this.transport.play(false);
    this.time = Math.max(this.run.start, Math.min(time, this.run.end));
    this.redraw();
    return () => {
      this.seek(before);
      this.transport.play(wasPlaying);
    };
  }

  private select(name: string | undefined): void {
    this.viewport.selected = name;
    if (name !== undefined) this.plots.select(name);
    this.redraw();
  }

  private fail(error: unknown): void {
    this.transport.play(false);
    this.viewport.alert(messageOf(error));
  }

  // Nothing is drawn while nothing changes.
  private redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame((now) => this.tick(now));
  }

  private tick(now: number): void {
    const { start, end } = this.run;
    const { transport, viewport } = this;
    this.isDue = false;
    if (transport.isPlaying) {
      const elapsed = viewport.stage?.isBehind ? 0 : Math.min(0.25, (now - (this.lastTick ?? now)) / 1000);
      this.time = Math.min(end, this.time + transport.speed * elapsed);
      this.lastTick = now;
      transport.play(this.time < end);
      this.redraw();
    }
    viewport.draw(this.time);
    this.plots.showTime(this.time);
    transport.showTime(this.time, end, Math.min((end - start) / 1000 || 1, transport.speed / 20));
    this.slider.valueAsNumber = (1000 * (this.time - start)) / (end - start || 1);
    viewport.element.ariaBusy = String(viewport.stage?.isBehind ?? false);
  }
}

export async function showRecording(data: RecordingData): Promise<void> {
  const isReport = data.kind === "report";
  const run = new Run(
    data.scene,
    data.summary,
    (isReport ? embeddedFrames : servedFrames)(data.frames),
    data.maps,
  );
  run.add(data.tables);
  const samples = await run.frames.samples(isReport || run.mostSpheres < 1e6 ? 7 : 4);
  const replay = new Replay(run, samples, data);
  replay.open();
  addEventListener("hashchange", () => replay.open());
}
