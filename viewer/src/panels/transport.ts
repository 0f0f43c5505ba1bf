import { type Child, chooser, div, el, iconButton, setIcon } from "../dom";
import { clockText, numberText, roundDown } from "../units";

const SPEED_FACTORS = [1e-4, 1e-3, 0.01, 0.1, 0.2, 0.5, 1, 2.5, 5, 10];

/** The bar with the play button, the time and the speed. */
export class Transport {
  readonly element: HTMLElement;
  private readonly playButton = iconButton("play", "Play", () => this.play(!this.isPlaying));
  private readonly clock = el("output", { className: "clock", ariaLabel: "Time shown", ariaLive: "off" });
  private readonly speeds: number[];
  private readonly speedChoice: HTMLSelectElement;
  isPlaying = false;

  /** `before` and `after` stand round the play button. */
  constructor(
    usualSpeed: number,
    before: Child,
    after: Child[],
    private readonly onPlay: () => void,
  ) {
    this.speeds = [...new Set([1, ...SPEED_FACTORS.map((factor) => roundDown(1.01 * factor * usualSpeed))])];
    this.speeds.sort((a, b) => a - b);
    this.speedChoice = chooser(
      "Speed",
      this.speeds.map((speed) => `${numberText(speed)}×`),
      () => {},
    );
    this.speedChoice.selectedIndex = this.speeds.indexOf(usualSpeed);
    this.playButton.classList.add("primary");
    this.element = div("transport", before, this.playButton, ...after, this.clock, this.speedChoice);
    // A button that was clicked would keep the space bar for itself. One that the keyboard reached still does.
    addEventListener("click", ({ target, detail }) => {
      if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
    });
    addEventListener("keydown", (event) => {
      const isFree = event.target instanceof Element && event.target.matches("body, input[type=range]");
      if (event.key !== " " || !isFree || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      this.play(!this.isPlaying);
    });
  }

  /** Simulated seconds for each on the clock. */
  get speed(): number {
    return this.speeds[this.speedChoice.selectedIndex];
  }

  play(isPlaying: boolean): void {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    setIcon(this.playButton, isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play");
    if (isPlaying) this.onPlay();
  }

  /** With enough digits to see `resolution`. */
  showTime(time: number, end: number, resolution: number): void {
    this.clock.textContent = clockText(time, end, resolution);
  }
}
