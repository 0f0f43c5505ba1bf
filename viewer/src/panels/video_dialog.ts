import { button, el, fill, messageOf } from "../dom";
import { download } from "../export/download";
import { recordVideo } from "../export/video";
import type { ViewCapture } from "../export/view_capture";
import { clockText } from "../units";

const HEIGHTS = [360, 720, 1080];
/** In seconds. The whole file is held in memory. */
const LONGEST = 600;
const LONGEST_PROPOSED = 60;

function numberBox(label: string, min: number, max: number, value: number): HTMLInputElement {
  const [low, high, text] = [min, max, value].map(String);
  return el("input", {
    type: "number",
    ariaLabel: label,
    step: "any",
    required: true,
    min: low,
    max: high,
    value: text,
  });
}

/** Asks what to record, and shows how far it has come. Closing it cancels. */
export class VideoDialog {
  private readonly from: HTMLInputElement;
  private readonly to: HTMLInputElement;
  private readonly seconds: HTMLInputElement;
  private readonly sizes: [number, number][];
  private readonly size = el("select", { ariaLabel: "Size (pixels)" });
  private readonly fields = el("fieldset");
  private readonly start = el("button", { type: "submit", className: "primary" }, "Record");
  private readonly progress = el("progress", { ariaLabel: "Frames recorded", hidden: true });
  private readonly status = el("p", { className: "hint" });
  private readonly problem = el("p", { className: "note bad", role: "alert", hidden: true });
  private readonly dialog = el("dialog", { ariaLabel: "Save video" });
  private readonly cancelling = new AbortController();

  /** It proposes the whole run at the replay's `speed`. */
  constructor(
    private readonly capture: ViewCapture,
    { start, end }: { start: number; end: number },
    speed: number,
  ) {
    const seconds = Math.max(1, Math.min(LONGEST_PROPOSED, (end - start) / speed));
    this.from = numberBox("From (s)", start, end, start);
    this.to = numberBox("To (s)", start, end, end);
    this.seconds = numberBox("Length of the video (s)", 0.1, LONGEST, Number(seconds.toPrecision(3)));
    // Encoders take only even sizes.
    this.sizes = HEIGHTS.map((height) => [2 * Math.round((height * capture.aspect) / 2), height]);
    fill(this.size, ...this.sizes.map((size) => el("option", {}, size.join(" × "))));
    this.size.selectedIndex = 1;
    const controls = [this.from, this.to, this.seconds, this.size];
    fill(this.fields, ...controls.flatMap((each) => [el("span", {}, each.ariaLabel ?? ""), each]));
    const cancel = button("Cancel", () => this.close());
    const parts = [
      this.fields,
      this.progress,
      this.status,
      this.problem,
      el("footer", {}, cancel, this.start),
    ];
    const form = el("form", {}, el("h2", {}, "Save video"), ...parts);
    // Not the form's own event, which a notebook's frame holds back.
    this.start.onclick = (event) => {
      event.preventDefault();
      if (form.reportValidity()) this.submit();
    };
    fill(this.dialog, form);
    this.dialog.oncancel = this.dialog.onclose = () => this.close();
  }

  open(): void {
    document.body.appendChild(this.dialog).showModal();
  }

  private close(): void {
    this.cancelling.abort();
    this.dialog.remove();
  }

  private async submit(): Promise<void> {
    this.showBusy(true);
    try {
      await this.record();
      this.close();
    } catch (error) {
      this.showBusy(false);
      this.problem.hidden = false;
      fill(this.problem, messageOf(error));
    }
  }

  private showBusy(isBusy: boolean): void {
    this.fields.disabled = this.start.disabled = isBusy;
    this.progress.hidden = !isBusy;
    this.problem.hidden = true;
    fill(this.status);
  }

  private async record(): Promise<void> {
    const [from, to, seconds] = [this.from, this.to, this.seconds].map((box) => box.valueAsNumber);
    if (from >= to) throw new Error("“To” must be later than “From”.");
    const [width, height] = this.sizes[this.size.selectedIndex];
    const onProgress = (value: number, max: number): void => {
      Object.assign(this.progress, { max, value });
      fill(this.status, `Frame ${value + 1} of ${max}`);
    };
    const timeText = (time: number): string => clockText(time, to, (to - from) / Math.max(100, 30 * seconds));
    const { content, extension } = await this.capture.film(width, height, timeText, (pictureAt) =>
      recordVideo({ from, to, seconds, width, height }, pictureAt, onProgress, this.cancelling.signal),
    );
    download(content, "", extension);
  }
}
