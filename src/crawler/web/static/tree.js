// The picture of the site: a column for each depth, and branches that open and close.

import { post } from "./api.js";
import { capitalised, counted, element, message, number } from "./dom.js";
import { link, shortened } from "./urls.js";
import { View } from "./view.js";

const FIRST_SHOWN = 10;
const MORE_SHOWN = 50;

export class TreeView extends View {
  /** How many children to show, for each branch that the user has opened or closed. */
  #chosen = new Map();

  constructor() {
    super("tree");
    this.content.tabIndex = 0; // So that the arrow keys can scroll it sideways.
  }

  reset() {
    super.reset();
    this.#chosen.clear();
  }

  load() {
    return post("tree", Object.fromEntries(this.#chosen));
  }

  draw({ nodes, levels }) {
    if (!levels.length) return { content: message("No pages", "This crawl has read none.") };
    const lists = new Map();
    for (const node of nodes) {
      const list = node.shown > 0 && element("ul");
      lists.get(node.parent)?.append(this.#branch(node, list));
      lists.set(node.key, list);
    }
    for (const node of nodes) {
      if (node.shown && node.shown < node.children) lists.get(node.key).append(this.#more(node));
    }
    // One heading more than is open, to show that the site goes on.
    const headings = levels.slice(0, nodes.at(-1).depth + 2).map(heading);
    const content = element(
      "div",
      { className: "tree" },
      element("div", { className: "levels" }, headings),
      lists.get(""),
    );
    const summary =
      "Each page hangs from the first page that links to it. Red lines lead to broken links.";
    return { summary, content, isEmpty: false };
  }

  #branch(node, children) {
    const isBroken = node.reason !== null;
    const name = link(node.url, "name", node.title || shortened(node.url, this.home));
    if (node.title) name.title = `${node.title}\n${node.url}`; // The box may cut the title short.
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

  #caption({ url, reason, faults, broken_below, shown }) {
    let alarm = reason && `✕ ${capitalised(reason)}`;
    if (faults) alarm = `has ${counted(faults, "broken link")}`;
    if (!shown && broken_below > faults) alarm = `${number(broken_below)} broken further on`;
    const text = alarm || shortened(url, this.home);
    return element("small", { className: alarm ? "alarm" : "", title: text }, text);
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
      ariaLabel: `Branches of ${node.title || node.url}`,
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
      {},
      Object.assign(button, { className: "more", name: `more ${node.key}` }),
    );
  }

  #button({ key }, count, text) {
    const onclick = async () => {
      this.#chosen.set(key, count);
      await this.refresh();
      const opened = this.content.querySelector(".node:focus-within + ul .node");
      opened?.scrollIntoView({ block: "nearest", inline: "nearest" });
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
