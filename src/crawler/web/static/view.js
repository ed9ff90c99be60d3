// What the four views share: loading, a summary line, downloads and paging.

import { address, coalesced, Fault } from "./api.js";
import { byId, element, message, number, redraw, setText, untilReleased } from "./dom.js";
import { Addresses } from "./urls.js";

/** A subclass has `load(choices)`, and `draw(data, choices)` for `{ summary, content, isEmpty }`. */
export class View {
  page = 0;
  #drawn = "";

  /** `box` is the view's filter or query, if it has one. */
  constructor(name, box = null) {
    this.name = name;
    this.box = box;
    this.panel = byId(name);
    this.tab = byId(`${name}-tab`);
    this.summary = element("p", { className: "summary" });
    this.files = ["csv", "json"].map((kind) =>
      element("a", { download: `${name}.${kind}` }, kind.toUpperCase()),
    );
    this.downloads = element("p", { className: "downloads", hidden: true }, "Download", this.files);
    this.content = element("div", { className: "content", tabIndex: -1 }, message("", "Loading…"));
    this.pager = new Pager((page) => this.#turnTo(page));
    this.panel.querySelector(".tools").append(this.summary, this.downloads);
    this.panel.append(this.content, this.pager.node);
    this.refresh = coalesced(() => this.#refresh());
    if (box) {
      box.value = sessionStorage.getItem(name) ?? ""; // What was typed before a reload.
      box.addEventListener("input", () => {
        sessionStorage.setItem(name, box.value);
        this.restart();
      });
    }
  }

  /** A filter or a query is cleared when a crawl of another site comes on show. */
  follow(status) {
    this.status = status;
    const key = `${this.name} site`;
    if (!this.box || sessionStorage.getItem(key) === status.results.home) return;
    sessionStorage.setItem(key, status.results.home);
    sessionStorage.removeItem(this.name);
    this.box.value = "";
  }

  get isRunning() {
    return this.status.progress !== null;
  }

  /** What narrows the list, both on the screen and in its downloads. */
  get choices() {
    return { q: this.box?.value ?? "" };
  }

  /** Another crawl has come on show. */
  reset() {
    this.page = 0;
    this.#drawn = "";
    redraw(this.content, message("", "Loading…"));
  }

  restart() {
    this.page = 0;
    this.refresh();
  }

  async #turnTo(page) {
    this.page = page;
    await this.refresh();
    if (this.panel.getBoundingClientRect().top < 0) this.panel.parentNode.scrollIntoView();
  }

  async #refresh() {
    const choices = this.choices;
    this.panel.ariaBusy = true;
    try {
      const data = await this.load(choices);
      await untilReleased(this.content);
      this.#show(data, choices);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.#drawn = "";
      this.downloads.hidden = true;
      redraw(this.content, message("This view could not be loaded", error.message));
    } finally {
      this.panel.ariaBusy = false;
    }
  }

  #show(data, choices) {
    // Drawing the same again would drop the user's selection while a crawl runs.
    const drawn = JSON.stringify([data, choices, this.status.phase]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.addresses = new Addresses(data.labels, this.status.results.home);
    const { summary = "", content, isEmpty = !data.total } = this.draw(data, choices);
    // Counts are said aloud in answer to typing, but not each time that a crawl adds to them.
    this.summary.ariaLive = this.isRunning ? "off" : "polite";
    setText(this.summary, summary);
    redraw(this.content, content);
    this.downloads.hidden = isEmpty;
    for (const file of this.files) file.href = address(file.download, choices);
    this.pager.show(data);
  }
}

class Pager {
  #page = 0;
  #pages = 1;

  constructor(turnTo) {
    const go = (page) => turnTo(Math.max(0, Math.min(page, this.#pages - 1)));
    const button = (text, target) => element("button", { onclick: () => go(target()) }, text);
    this.back = [button("First", () => 0), button("Previous", () => this.#page - 1)];
    this.on = [button("Next", () => this.#page + 1), button("Last", () => Infinity)];
    this.box = element("input", { type: "number", min: 1, ariaLabel: "Go to page" });
    this.box.onchange = () => go(Math.floor(this.box.valueAsNumber || 1) - 1);
    this.total = element("span");
    const place = element("span", { className: "place" }, "Page", this.box, this.total);
    this.node = element(
      "nav",
      { className: "pager", ariaLabel: "Paging", hidden: true },
      this.back,
      place,
      this.on,
    );
  }

  show({ page = 0, pages = 1 }) {
    if (page !== this.#page || document.activeElement !== this.box) this.box.value = page + 1;
    [this.#page, this.#pages] = [page, pages];
    this.node.hidden = pages === 1;
    this.total.textContent = `of ${number(pages)}`;
    // Not `disabled`, which would throw the keyboard's focus away.
    for (const button of this.back) button.ariaDisabled = page === 0;
    for (const button of this.on) button.ariaDisabled = page === pages - 1;
  }
}
