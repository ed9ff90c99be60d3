// Broken and unverified links, with the pages and lines that they are on.

import { get } from "./api.js";
import { byId, capitalised, counted, element, message, number } from "./dom.js";
import { fullLink, shortLink } from "./urls.js";
import { View } from "./view.js";

export class BrokenView extends View {
  /** For each URL, the places that the user has asked for beyond the first few. */
  #more = new Map();
  #outcomes = byId("outcomes");

  constructor() {
    super("broken");
    this.#outcomes.addEventListener("change", () => this.restart());
  }

  get #outcome() {
    return this.#outcomes.querySelector(":checked").value;
  }

  reset() {
    super.reset();
    this.#more.clear();
    this.#outcomes.querySelector("input").checked = true;
    this.tab.querySelector(".count").textContent = "";
  }

  async load() {
    const outcome = this.#outcome;
    const data = await get("broken", { outcome, page: this.page });
    for (const row of data.rows) row.referrers.push(...(this.#more.get(row.url) ?? []));
    return { ...data, outcome };
  }

  draw({ rows, total, outcome, broken, unverified, left_out }) {
    const count = this.tab.querySelector(".count");
    count.textContent = number(broken);
    count.classList.toggle("alarm", broken > 0);
    byId("unverified-count").textContent = number(unverified);
    this.#outcomes.hidden = !unverified && outcome === "broken";
    const list = element(
      "ul",
      { className: "findings" },
      rows.map((row) => this.#finding(row, outcome)),
    );
    const summary =
      outcome === "broken"
        ? counted(total, "broken link")
        : "These may well work. Try them yourself.";
    return {
      summary: total ? summary : "",
      content: [total ? list : this.#allClear(unverified), leftOut(left_out)],
      isEmpty: !broken && !unverified,
    };
  }

  #allClear(unverified) {
    if (this.isRunning) return message("Nothing broken so far", "The crawl is still running.");
    if (this.status.phase !== "finished")
      return message("Nothing broken so far", "The crawl did not cover the whole site.");
    if (unverified)
      return message("Nothing broken", `${counted(unverified, "link")} could not be verified.`);
    return message("Nothing broken", "Every link that was checked works.", "good");
  }

  #finding(row, outcome) {
    const state = element("span", { className: `state ${outcome}` }, capitalised(row.reason));
    const hops = row.redirects.map((hop) =>
      element("li", {}, "redirects to ", shortLink(hop, this.home)),
    );
    const places = row.referrers.map((place) => this.#place(place));
    const details = element("ul", {}, hops, places, this.#moreButton(row, outcome));
    return element("li", {}, element("p", {}, fullLink(row.url, this.home), state), details);
  }

  #place({ page, line, href }) {
    const written = line > 0 && [`, line ${line}, as `, element("code", {}, href)];
    return element("li", {}, "on ", shortLink(page, this.home), written);
  }

  #moreButton({ url, places, referrers }, outcome) {
    if (places <= referrers.length) return null;
    const onclick = async () => {
      const earlier = this.#more.get(url) ?? [];
      const { rows } = await get("places", { outcome, url, offset: referrers.length });
      this.#more.set(url, [...earlier, ...rows]);
      this.refresh();
    };
    const text = `and ${counted(places - referrers.length, "more place")}`;
    return element(
      "li",
      {},
      element("button", { className: "plain", name: `more ${url}`, onclick }, text),
    );
  }
}

function leftOut(counts) {
  const reasons = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const text = reasons.map(([reason, count]) => `${reason} (${number(count)})`).join(", ");
  return text && element("p", { className: "footnote" }, `Not checked: ${text}.`);
}
