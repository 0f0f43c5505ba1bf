import type { PageData } from "./data/types";
import { el, messageOf } from "./dom";
import { showLive } from "./live/live";
import { showProofs } from "./proofs";
import { showRecording } from "./replay";
import { showFit } from "./studies/fit";
import { showSweep } from "./studies/sweep";

async function show(): Promise<void> {
  const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
  if (data.kind === "proofs") showProofs(data);
  else if (data.kind === "sweep") showSweep(data);
  else if (data.kind === "fit") showFit(data);
  else if (data.kind === "live") await showLive();
  else await showRecording(data);
}

show().catch((error) => {
  const text = `This page cannot be shown. ${messageOf(error)}`;
  document.body.prepend(el("p", { className: "note bad", role: "alert" }, text));
  throw error;
});
