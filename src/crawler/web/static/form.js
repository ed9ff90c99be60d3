// The form. It shows the settings of the current crawl, until the user changes one of them.
// From then on all of it is the user's draft, which nothing from the server overwrites.

import { coalesced, post } from "./api.js";
import { byId, clipped, setText } from "./dom.js";

const FIELDS = ["start", "prefix", "max_pages"];
const [start, prefix, limit] = FIELDS.map(byId);
const external = byId("external");

let isDraft = false;
/** Whether the draft has been sent, and not changed since. */
let isSent = false;
/** Whether the prefix is sent as it stands. If not, the crawl works it out from the start. */
let isPrefixChosen = false;
/** Whether the prefix stays whatever the start. An earlier crawl's stays only on its site. */
let isPrefixKept = false;
let settings = null;

/** Empty for a path. */
const host = (text) => text.trim().toLowerCase().match(/^(?:\w+:\/\/)?(?:[^/]*@)?([^/?#]*)/)[1];

const followStart = coalesced(async () => {
  const answer = await post("prefix", { start: start.value }).catch(() => ({ prefix: "" }));
  if (isPrefixChosen || !isDraft) return;
  prefix.value = answer.prefix;
  if (document.activeElement === prefix) prefix.select(); // The user is about to type over it.
});

byId("form").addEventListener("input", ({ target }) => {
  [isDraft, isSent] = [true, false];
  if (FIELDS.includes(target.id)) showFault(target.id, "");
  if (target === prefix) isPrefixChosen = isPrefixKept = true;
  if (target === start) {
    const isForThisSite = settings.is_prefix_chosen && host(start.value) === host(settings.start);
    if (isForThisSite && !isPrefixKept) prefix.value = settings.prefix;
    isPrefixChosen = isPrefixKept || isForThisSite;
    followStart();
  }
});
// Emptying the field before it has been filled in gives no input event.
prefix.addEventListener("keydown", ({ key }) => {
  if (key === "Delete" || key === "Backspace") isDraft = isPrefixChosen = isPrefixKept = true;
});

/** The values to send. They stay in the form until their crawl is on show. */
export function sendForm() {
  isDraft = isSent = true;
  return {
    start: start.value,
    prefix: isPrefixChosen ? prefix.value : null,
    max_pages: limit.value,
    external: external.checked,
  };
}

/** Let the next values from the server take the place of the draft. */
export function dropDraft() {
  isDraft = false;
}

/** `isAnswer` says that `values` are those of the crawl that this tab last asked for. */
export function fillForm(values, isAnswer) {
  const isFirst = settings === null;
  settings = values;
  if (isAnswer && isSent) isDraft = false;
  if (isDraft) return;
  // The server never sends a password back, so one that was typed here is left in place.
  const typed = isAnswer && values.has_password && start.value.includes("@");
  if (!typed) setValue(start, values.start);
  setValue(prefix, values.prefix);
  setValue(limit, `${values.max_pages || ""}`);
  external.checked = values.external;
  isPrefixChosen = values.is_prefix_chosen;
  isPrefixKept = isPrefixChosen && !values.start;
  for (const field of FIELDS) showFault(field, "");
  byId("fields").disabled = false;
  if (isFirst && !values.start) start.focus();
}

/** Whether the user is typing what Continue needs, a limit or a password, and changed no more. */
export function isForContinue() {
  const bareStart = start.value.trim().replace(/\/\/[^/]*@/, "//");
  const isAtPassword = document.activeElement === start && bareStart !== start.value.trim();
  return (
    (document.activeElement === limit || (isAtPassword && settings.has_password)) &&
    bareStart === settings.start &&
    (!isPrefixChosen || prefix.value === settings.prefix) &&
    external.checked === settings.external
  );
}

/** Leaves an equal value alone, so that the selection in it stays. */
function setValue(input, value) {
  if (input.value !== value) input.value = value;
}

export function showFault(field, text) {
  setText(byId(`${field}-fault`), clipped(text, 600));
  if (FIELDS.includes(field)) byId(field).ariaInvalid = text !== "";
}

export function clearFaults() {
  for (const field of [...FIELDS, "status"]) showFault(field, "");
}
