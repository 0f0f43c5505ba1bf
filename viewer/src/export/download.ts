/** Hands a file to the browser, named after the page and `subject`. */
export function download(content: Blob, subject: string, extension: string): void {
  const page = document.querySelector("h1")?.textContent ?? "";
  const name = (`${page} ${subject}`.match(/[\p{L}\p{N}_]+(\.\p{N}+)?/gu) ?? []).join("-").slice(0, 80);
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  // The browser may first ask where to save it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

export async function downloadPng(picture: HTMLCanvasElement, subject: string): Promise<void> {
  const png = await new Promise<Blob | null>((done) => picture.toBlob(done));
  if (!png) throw new Error("The browser has no room for a picture of this size.");
  download(png, subject, "png");
}
