// Search as you type.

import { get } from "./api.js";
import { byId, clipped, counted, element, message } from "./dom.js";
import { link } from "./urls.js";
import { View } from "./view.js";

export class SearchView extends View {
  constructor() {
    super("search", byId("query"));
  }

  load(choices) {
    return get("search", { ...choices, page: this.page });
  }

  draw({ rows, total }, { q: query }) {
    if (!total) return { content: this.#nothing(query.trim()) };
    const list = element(
      "ol",
      { className: "hits" },
      rows.map((row) => this.#hit(row)),
    );
    return { summary: counted(total, "page matches", "pages match"), content: list };
  }

  #nothing(query) {
    if (!this.status.results.texts && !this.isRunning) {
      const cause = "This crawl was saved without its text, or its pages ask not to be indexed.";
      return message(
        "There is no text to look through",
        `${cause} A new crawl from this page keeps the text.`,
      );
    }
    if (!query)
      return message(
        "Type a word or two",
        "The start of a word is enough. A page must have every word.",
      );
    return message(
      "No page matches",
      `No page ${this.isRunning ? "so far " : ""}has every word of “${clipped(query)}”.`,
    );
  }

  #hit({ url, title, snippet, is_foreign }) {
    const name = clipped(title) || this.addresses.short(url);
    const heading = element("h3", {}, link(url, "name", name));
    const parts = snippet.map(([text, isMatch]) =>
      element(isMatch ? "mark" : "span", {}, clipped(text, 400)),
    );
    const mark =
      is_foreign && element("span", { className: "state unverified" }, "From another crawl");
    const where = element("p", { className: "url" }, this.addresses.whole(url), mark && " ", mark);
    return element("li", {}, heading, where, element("p", { dir: "auto" }, parts));
  }
}
