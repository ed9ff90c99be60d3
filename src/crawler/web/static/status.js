// The line of progress under the form, and the buttons that depend on it.

import { byId, clipped, counted, number, setText } from "./dom.js";
import { showFile } from "./file.js";

const HEADLINES = {
  empty: "",
  starting: "Reaching the site…",
  running: "Crawling…",
  stopping: "Stopping…",
  stopped: "Stopped.",
  "limit reached": "Stopped at the page limit.",
  finished: "Finished.",
  incomplete: "Incomplete.",
  cancelled: "Stopped before the site answered.",
  failed: "The new crawl did not start.",
  unknown: "Progress unknown.",
  "text only": "This file holds text, but no crawl.",
};

export function showStatus(status) {
  const { phase, progress } = status;
  const focused = document.activeElement;
  byId("status").dataset.phase = phase;
  setText(byId("phase"), HEADLINES[phase]);
  setText(byId("counts"), counts(status));
  setText(byId("notes"), status.notes.join(" "));
  // Ready is not `disabled`, so that it keeps the focus and a second Enter does nothing.
  byId("ready").ariaDisabled = progress !== null;
  byId("stop").disabled = progress === null;
  byId("resume").hidden = !status.can_continue;
  showFile(status);
  if (focused.matches("#stop:disabled, #status [hidden]")) {
    const next = focused.id === "stop" && status.can_continue ? "resume" : "status";
    byId(next).focus({ preventScroll: true });
  }
  showBar(status);
  document.title = progress ? `${counted(progress.pages, "page")} – Crawler` : "Crawler";
}

function counts({ phase, progress, results, job }) {
  if (!results?.start || phase === "unknown" || (progress && !job.is_shown)) return "";
  const pages = counted(Math.max(progress?.pages ?? 0, results.pages), "page");
  const found = `${pages} read, ${counted(results.links, "link")} found`;
  if (progress) return `${found}, ${number(progress.queued)} waiting`;
  const rest = results.queued ? `, ${number(results.queued)} not reached` : "";
  const lead = phase === "cancelled" || phase === "failed" ? "Earlier results: " : "";
  return `${lead}${found}${rest}, from ${clipped(results.start)}`;
}

function showBar({ phase, progress, form }) {
  const bar = byId("progress");
  bar.hidden = progress === null;
  if (!progress || phase === "starting") return bar.removeAttribute("value");
  bar.max = Math.min(progress.tried + progress.queued, form.max_pages || Infinity) || 1;
  bar.value = progress.tried;
}
