// Asks the server how things stand, and keeps the form, the progress and the views in step.

import { Fault, get, post } from "./api.js";
import { BrokenView } from "./broken.js";
import { byId, number } from "./dom.js";
import { askToSave } from "./file.js";
import { clearFaults, dropDraft, fillForm, isForContinue, sendForm, showFault } from "./form.js";
import { LinksView } from "./links.js";
import { SearchView } from "./search.js";
import { showStatus } from "./status.js";
import { connectTabs } from "./tabs.js";
import { TreeView } from "./tree.js";

const BUSY_POLL_MS = 300;
const IDLE_POLL_MS = 3000;

const views = [new LinksView(), new BrokenView(), new TreeView(), new SearchView()];
const [links, broken, , search] = views;
let last = null;
/** The number of the crawl that this tab began, as opposed to another tab. */
let ownJob = null;
let timer;
let isCutOff = false;
/** Whether a command other than Stop awaits its answer. */
let isWaiting = false;
let turn = Promise.resolve();

/** Runs one exchange after another, so that an old status never overwrites a newer one. */
function exchange(task) {
  turn = turn
    .then(task)
    .catch(report)
    .finally(() => {
      clearTimeout(timer);
      timer = setTimeout(() => exchange(poll), last?.progress ? BUSY_POLL_MS : IDLE_POLL_MS);
    });
}

async function poll() {
  const wasCutOff = isCutOff;
  isCutOff = true;
  const status = await get("status").catch((error) => {
    const unknown = { phase: "unknown", progress: null, can_continue: false, notes: [] };
    if (last) showStatus({ ...last, ...unknown });
    throw error;
  });
  isCutOff = false;
  if (wasCutOff) showFault("status", "");
  show(status, wasCutOff);
}

/** Over a slow link, a button may be pressed again before the first answer comes. */
function command(name, body) {
  if (isWaiting) return;
  isWaiting = true;
  byId("ready").ariaDisabled = true;
  exchange(async () => {
    clearFaults();
    ownJob = null;
    const status = await post(name, body).finally(() => {
      isWaiting = false;
      byId("ready").ariaDisabled = false;
    });
    ownJob = status.job?.number;
    if (name.startsWith("show")) dropDraft();
    show(status);
  });
}

function report(error) {
  if (!(error instanceof Fault)) return reportError(error);
  showFault(error.field, error.message);
  // The focus goes to the field, unless the user has moved on to type or read elsewhere.
  const hasMovedOn = !document.activeElement.matches("body, #form button, #status button");
  if (error.field !== "status" && !hasMovedOn) byId(error.field).focus();
}

/** A fault goes beside its field only in the tab that holds the values which caused it. */
function showJobFault({ job, fault }, before) {
  const isNewJob = job?.number !== before?.job?.number;
  if (isNewJob) showFault("status", "");
  if (!fault || (!isNewJob && before.fault)) return;
  if (job.number === ownJob) report(new Fault(fault));
  else if (before || fault.field === "status") showFault("status", fault.message);
}

function show(status, isStale = false) {
  const before = last;
  last = status;
  fillForm(status.form, status.job?.is_shown && status.job.number === ownJob);
  showStatus(status);
  if (isWaiting) byId("ready").ariaDisabled = true;
  showJobFault(status, before);
  const { results, phase } = status;
  byId("welcome").hidden = results !== null;
  byId("results").hidden = results === null;
  byId("results").classList.toggle("outgoing", phase === "starting");
  if (!results) return;
  for (const view of views) view.follow(status);
  if (results.id !== before?.results?.id) {
    if (before) for (const view of views) view.reset();
    if (phase === "text only") search.tab.click();
  } else if (
    !isStale &&
    !status.progress &&
    results.revision === before.results.revision &&
    phase === before.phase
  ) {
    return;
  }
  links.tab.querySelector(".count").textContent = number(results.links);
  // The broken links are loaded even when out of sight, for the count on their tab.
  for (const view of views) if (!view.panel.hidden || view === broken) view.refresh();
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (byId("ready").ariaDisabled === "true") return;
  // Enter after a raised page limit or a retyped password must not throw the crawl away.
  command(last.can_continue && isForContinue() ? "resume" : "start", sendForm());
};
// A small site can be done before the second half of a double click.
byId("ready").onclick = ({ detail }) => detail < 2;
byId("stop").onclick = () => exchange(async () => show(await post("stop")));
byId("resume").onclick = () => command("resume", sendForm());
byId("save").onclick = () => askToSave(last, (revisions) => command("save", revisions));
for (const name of ["show-saved", "show-unsaved"]) byId(name).onclick = () => command(name);
connectTabs(views);
exchange(poll);
