// The picture of the site: a column for each depth, and branches that open and close.

import { post } from "./api.js";
import { byId, capitalised, clipped, counted, element, message, number } from "./dom.js";
import { link } from "./urls.js";
import { View } from "./view.js";

const FIRST_SHOWN = 10;
const MORE_SHOWN = 50;
const NEAREST = { block: "nearest", inline: "nearest" };

export class TreeView extends View {
  /** How many children to show, for each branch that the user has opened or closed. */
  #chosen = new Map();
  /** The key of the page that the picture begins at, after a jump. "" is the whole site. */
  #root = "";
  #back = byId("whole-tree");

  constructor() {
    super("tree");
    this.content.tabIndex = 0; // So that the arrow keys can scroll it sideways.
    this.#back.onclick = () => {
      this.reset();
      this.content.focus();
      this.refresh();
    };
  }

  reset() {
    super.reset();
    this.#chosen.clear();
    this.#root = "";
  }

  load() {
    return post("tree", { root: this.#root, chosen: Object.fromEntries(this.#chosen) });
  }

  draw({ nodes, levels }) {
    if (!levels.length) return { content: message("No pages", "This crawl has read none.") };
    const [root] = nodes;
    const top = element("ul");
    const lists = new Map(root.key ? [[root.parent, top]] : []);
    for (const node of nodes) {
      const list = node.key ? node.shown > 0 && element("ul") : top;
      lists.get(node.parent)?.append(this.#branch(node, list));
      lists.set(node.key, list);
    }
    for (const node of nodes) {
      if (node.shown && node.shown < node.children) lists.get(node.key).append(this.#more(node));
    }
    this.#back.hidden = !root.key;
    const headings = levels.map((level, index) => heading(level, Math.max(0, root.depth) + index));
    const content = element(
      "div",
      { className: "tree" },
      element("div", { className: "levels" }, headings),
      top,
    );
    const summary =
      "Each page hangs from the first page that links to it. Red lines lead to broken links.";
    return { summary, content, isEmpty: false };
  }

  #branch(node, children) {
    const isBroken = node.reason !== null;
    const name = link(node.url, "name", clipped(node.label) || this.addresses.short(node.url));
    if (node.title) name.title = `${clipped(node.title, 600)}\n${name.title}`;
    const text = element("div", {}, name, this.#caption(node));
    const box = element(
      "div",
      { className: isBroken ? "node broken" : "node" },
      text,
      this.#toggle(node),
    );
    return element(
      "li",
      { className: isBroken || node.broken_below ? "troubled" : "" },
      box,
      children,
    );
  }

  #caption(node) {
    const { url, reason, faults, repeats, broken_hidden, shown } = node;
    const own = faults > 0 && `has ${counted(faults, "broken link")}`;
    if (!shown && broken_hidden > faults - repeats)
      return this.#jump(node, `${number(broken_hidden)} broken further on`);
    if (repeats || (!shown && broken_hidden)) return this.#jump(node, own, [node.key], 0);
    const alarm = reason ? `✕ ${capitalised(clipped(reason))}` : own;
    const text = alarm || this.addresses.short(url);
    return element("small", { className: alarm ? "alarm" : "", title: text }, text);
  }

  /** A button that opens the way to the first broken link that is out of sight below `node`. */
  #jump({ key, shown, way: usual }, text, way = usual, place = shown) {
    const onclick = async () => {
      for (const step of way) this.#chosen.set(step, FIRST_SHOWN + (step === key ? shown : 0));
      if (way[0] !== key) this.#root = way[0]; // It is too far to draw every page on the way.
      await this.refresh();
      const last = this.content.querySelector(`[name="branch ${CSS.escape(way.at(-1))}"]`);
      const found = last?.closest("li").querySelectorAll(":scope > ul > li > .broken");
      last?.focus();
      found?.[way.at(-1) === key ? place : 0]?.scrollIntoView(NEAREST);
    };
    const looks = { className: "jump", title: "Show the broken link" };
    return element("button", { ...looks, name: `jump ${key}`, onclick }, `${text} →`);
  }

  #toggle(node) {
    if (!node.children) return null;
    const isOpen = node.shown > 0;
    const button = this.#button(
      node,
      isOpen ? 0 : FIRST_SHOWN,
      isOpen ? "−" : `+${number(node.children)}`,
    );
    return Object.assign(button, {
      ariaExpanded: isOpen,
      ariaLabel: `Branches of ${clipped(node.title || node.url)}`,
    });
  }

  #more(node) {
    const button = this.#button(
      node,
      node.shown + MORE_SHOWN,
      `${number(node.children - node.shown)} more`,
    );
    return element(
      "li",
      { className: node.broken_hidden ? "rest troubled" : "rest" },
      Object.assign(button, { className: "more", name: `more ${node.key}` }),
      node.broken_hidden > 0 && this.#jump(node, `${number(node.broken_hidden)} broken`),
    );
  }

  #button({ key }, count, text) {
    const onclick = async () => {
      this.#chosen.set(key, count);
      await this.refresh();
      const opened = this.content.querySelector(".node:focus-within + ul .node");
      opened?.scrollIntoView(NEAREST);
    };
    return element("button", { name: `branch ${key}`, onclick }, text);
  }
}

function heading({ pages, broken }, depth) {
  const counts = [
    pages > 0 && counted(pages, "page"),
    pages > 0 && broken > 0 && ", ",
    broken > 0 && element("span", { className: "alarm" }, `${number(broken)} broken`),
  ];
  return element("p", {}, element("b", {}, `Depth ${depth}`), " ", counts);
}
