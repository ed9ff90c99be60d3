// Asks the server how things stand, and keeps the form, the progress and the views in step.

import { Fault, get, post } from "./api.js";
import { BrokenView } from "./broken.js";
import { byId, number } from "./dom.js";
import { clearFaults, clearForm, fillForm, readForm, settleForm, showFault } from "./form.js";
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
let timer;
let isCutOff = false;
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
  const status = await get("status");
  isCutOff = false;
  if (wasCutOff) showFault("status", "");
  if (!last) fillForm(status.form);
  show(status, wasCutOff);
}

function command(name, body) {
  exchange(async () => {
    clearFaults();
    const status = await post(name, body);
    if (name === "show-saved") {
      clearForm();
      fillForm(status.form);
    }
    if (last) last.fault = null;
    show(status);
  });
}

function report(error) {
  if (!(error instanceof Fault)) return reportError(error);
  showFault(error.field, error.message);
  if (error.field !== "status") byId(error.field).focus();
}

function show(status, isStale = false) {
  const before = last;
  last = status;
  showStatus(status);
  // A start that failed before this page was loaded is no longer in its field.
  if (status.fault && !before?.fault && (before || status.fault.field === "status"))
    report(new Fault(status.fault));
  const { results, phase } = status;
  byId("welcome").hidden = results !== null;
  byId("results").hidden = results === null;
  byId("results").classList.toggle("outgoing", phase === "starting");
  if (!results) return;
  for (const view of views) view.status = status;
  if (results.id !== before?.results?.id) {
    if (before) settleForm(status.form);
    for (const view of views) view.reset();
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
  command("start", readForm());
};
for (const name of ["stop", "resume", "show-saved"])
  byId(name).onclick = () => command(name, readForm());
connectTabs(views);
exchange(poll);
