// Builds elements. Strings only ever become text nodes, so a crawled page cannot add markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Swaps the content. The keyboard's focus goes to what has the same `name`, or else stays near. */
export function redraw(container, ...children) {
  const focused = document.activeElement;
  const twins = () =>
    [...container.querySelectorAll("[name]")].filter((node) => node.name === focused.name);
  const place = twins().indexOf(focused);
  container.replaceChildren(...children.flat().filter(Boolean));
  if (place >= 0) (twins()[place] ?? container).focus({ preventScroll: true });
}

/** A click is lost if its button is replaced between the press and the release. */
export async function untilReleased(container) {
  while (container.querySelector(":active")) await new Promise((wake) => setTimeout(wake, 30));
}

export const number = (value) => value.toLocaleString("en");

export const counted = (value, noun, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;

/** Cuts the middle out of a text that would fill more than a few lines. */
export function clipped(text, most = 160) {
  const letters = [...text];
  if (letters.length <= most) return text;
  return `${letters.slice(0, most * 0.75).join("")}…${letters.slice(-most / 4).join("")}`;
}

/** An address or a file name at the start keeps its case. */
export const capitalised = (text) =>
  text.replace(/^[a-z](?=[a-z]*(?: |$))/, (letter) => letter.toUpperCase());

export const message = (heading, detail, className = "") =>
  element(
    "div",
    { className: `message ${className}` },
    element("h2", {}, heading),
    element("p", {}, detail),
  );
