// Shows URLs from crawled pages.

import { element } from "./dom.js";

/** Only http and https are clickable: `javascript:`, `data:` and the rest stay text. */
export function link(url, className, ...content) {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    return element("span", { className, title: url }, ...content);
  const safe = { target: "_blank", rel: "noopener noreferrer" };
  return element("a", { className, href: url, name: url, title: url, ...safe }, ...content);
}

/** The whole URL, with the part that the site's pages share set back. */
export function fullLink(url, home) {
  const rest = shortened(url, home);
  const shared = rest !== readable(url) && element("span", { className: "shared" }, readable(home));
  return link(url, "url", shared, rest);
}

export const shortLink = (url, home) => link(url, "url", shortened(url, home));

export function shortened(url, home) {
  return readable(url.startsWith(home) && url !== home ? url.slice(home.length) : url);
}

/** The folder that a crawl's URLs are shown as relative to. */
export function homeOf({ start, prefix }) {
  const url = (/\/\/.*\//.test(prefix) ? prefix : start).split("?")[0];
  return url.slice(0, url.lastIndexOf("/") + 1);
}

/** Spells out escaped letters, but nothing that is invisible or could reorder the text. */
function readable(url) {
  return url.replace(/(?:%[89a-f][0-9a-f])+/gi, (escaped) => {
    try {
      const text = decodeURIComponent(escaped);
      return /^[\p{L}\p{M}\p{N}]+$/u.test(text) ? text : escaped;
    } catch {
      return escaped;
    }
  });
}
