// The form: its values, the prefix that follows the start, and the messages beside the fields.

import { coalesced, post } from "./api.js";
import { byId, setText } from "./dom.js";

const FIELDS = ["start", "prefix", "max_pages"];
const [start, prefix, limit] = FIELDS.map(byId);
const [external, replace] = ["external", "replace"].map(byId);

/** Whether the prefix is the user's own, to be sent as it stands. */
let isPrefixChosen = false;
/** Whether it should also outlast a change of the start. */
let isPrefixKept = false;

const followStart = coalesced(async () => {
  const answer = await post("prefix", { start: start.value }).catch(() => ({ prefix: "" }));
  if (isPrefixChosen) return;
  prefix.value = answer.prefix;
  if (document.activeElement === prefix) prefix.select(); // The user is about to type over it.
});

start.addEventListener("input", () => {
  isPrefixChosen = isPrefixKept;
  followStart();
});
prefix.addEventListener("input", () => (isPrefixChosen = isPrefixKept = true));
// Emptying the field before it has been filled in gives no input event.
prefix.addEventListener("keydown", ({ key }) => {
  if (key === "Delete" || key === "Backspace") isPrefixChosen = isPrefixKept = true;
});
for (const field of FIELDS) byId(field).addEventListener("input", () => showFault(field, ""));

export function readForm() {
  return {
    start: start.value,
    prefix: isPrefixChosen ? prefix.value : null,
    max_pages: limit.value,
    external: external.checked,
    replace: replace.checked,
  };
}

/** Fills in what the user has not typed over. */
export function fillForm(values) {
  if (!start.value && !prefix.value) {
    start.value = values.start;
    prefix.value = values.prefix ?? "";
    isPrefixChosen = values.prefix !== null;
    isPrefixKept = isPrefixChosen && !values.start;
  }
  limit.value ||= values.max_pages || "";
  external.checked ||= values.external;
  replace.checked ||= values.replace;
}

/** A crawl has come on show. Its prefix and the consent to replace do not carry over to the next. */
export function settleForm(values) {
  if (!isPrefixChosen && values.prefix) prefix.value = values.prefix;
  isPrefixKept = replace.checked = false;
}

export function clearForm() {
  start.value = prefix.value = limit.value = "";
}

export function showFault(field, text) {
  setText(byId(`${field}-fault`), text);
  if (FIELDS.includes(field)) byId(field).ariaInvalid = text !== "";
}

export function clearFaults() {
  for (const field of [...FIELDS, "status"]) showFault(field, "");
}
