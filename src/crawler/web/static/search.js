// Search as you type.

import { get } from "./api.js";
import { byId, counted, element, message } from "./dom.js";
import { link, shortened } from "./urls.js";
import { View } from "./view.js";

export class SearchView extends View {
  constructor() {
    super("search", byId("query"));
  }

  load() {
    return get("search", { q: this.query, page: this.page });
  }

  draw({ rows, total }, query) {
    if (!total) return { content: this.#nothing(query.trim()) };
    const list = element(
      "ol",
      { className: "hits" },
      rows.map((row) => this.#hit(row)),
    );
    return { summary: counted(total, "page matches", "pages match"), content: list };
  }

  #nothing(query) {
    if (!this.status.results.has_text && !this.isRunning) {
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
      `No page ${this.isRunning ? "so far " : ""}has every word of “${query}”.`,
    );
  }

  #hit({ url, title, snippet }) {
    const heading = element("h3", {}, link(url, "", title || shortened(url, this.home)));
    const parts = snippet.map(([text, isMatch]) => (isMatch ? element("mark", {}, text) : text));
    const where = element("p", { className: "url" }, shortened(url, ""));
    return element("li", {}, heading, where, element("p", { dir: "auto" }, parts));
  }
}
