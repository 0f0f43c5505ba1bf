// Each frame is drawn for its own time and then encoded, so the speed of the machine does not show in the video.
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  WebMOutputFormat,
} from "mediabunny";

const FRAME_RATE = 30;

export interface Clip {
  /** The simulated times of the first frame and the last. */
  from: number;
  to: number;
  /** How long it plays. */
  seconds: number;
  width: number;
  height: number;
}

export interface Video {
  content: Blob;
  extension: string;
}

// Lets the page paint and take a click. A timer would crawl while its tab is hidden.
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((done) => {
    port1.onmessage = done;
    port2.postMessage(0);
  }).finally(() => port1.close());
}

/** Throws if the browser cannot encode it, or once `signal` is aborted. */
export async function recordVideo(
  { from, to, seconds, width, height }: Clip,
  pictureAt: (time: number) => Promise<HTMLCanvasElement>,
  onProgress: (done: number, count: number) => void,
  signal: AbortSignal,
): Promise<Video> {
  const quality = new Quality("very-high");
  // H.264 comes first, since programs for slides play it.
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width, height, quality });
  if (!codec) {
    throw new Error(
      "VideoEncoder" in window
        ? `This browser has no encoder for video of ${width} by ${height} pixels. Try a smaller size, or another browser.`
        : "This browser cannot encode video here. That needs WebCodecs, which current browsers give to a page from a file, from localhost or over https.",
    );
  }
  const format = codec === "avc" ? new Mp4OutputFormat({ fastStart: "in-memory" }) : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const frame = Object.assign(document.createElement("canvas"), { width, height });
  const source = new CanvasSource(frame, { codec, quality });
  const count = Math.max(2, Math.round(seconds * FRAME_RATE));
  output.addVideoTrack(source, { frameRate: FRAME_RATE });
  try {
    await output.start();
    for (let i = 0; i < count; i++) {
      onProgress(i, count);
      await nextTask();
      signal.throwIfAborted();
      const picture = await pictureAt(Math.min(to, from + ((to - from) * i) / (count - 1)));
      frame.getContext("2d")?.drawImage(picture, 0, 0, width, height);
      await source.add(i / FRAME_RATE, 1 / FRAME_RATE);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  signal.throwIfAborted();
  if (!output.target.buffer) throw new Error("The encoder gave no video.");
  return {
    content: new Blob([output.target.buffer], { type: format.mimeType }),
    extension: format.fileExtension.slice(1),
  };
}
