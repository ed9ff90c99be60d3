// The --store file: what it holds, and the question that Save asks before it replaces that.

import { byId, clipped, counted, setText } from "./dom.js";

const dialog = byId("saving");

export function showFile({ phase, progress, results, file }) {
  byId("file").hidden = !file || phase === "starting" || phase === "unknown";
  if (!file) return;
  const { is_shown, saved, has_unsaved } = file;
  setText(byId("file-note"), note(file));
  byId("show-saved").hidden = progress !== null || !saved || is_shown;
  byId("show-unsaved").hidden = progress !== null || !has_unsaved || !is_shown;
  byId("save").hidden = progress !== null || !results || is_shown;
}

/** Calls `save` if the user agrees, with the revisions of the crawls that the question named. */
export function askToSave({ results, file }, save) {
  const revisions = { new: results.revision, old: file.saved?.revision };
  if (!file.saved) return save(revisions);
  setText(byId("saving-question"), `Replace the crawl saved in ${file.name}?`);
  setText(byId("saving-old"), `You lose ${described(file.saved)}.`);
  setText(byId("saving-new"), `You keep ${described(results)}.`);
  byId("cancel").onclick = () => dialog.close();
  byId("confirm").onclick = ({ detail }) => {
    if (detail > 1) return; // The second half of a double click on Save is no answer.
    dialog.close();
    save(revisions);
  };
  dialog.showModal();
}

function note({ name, is_shown, saved, has_unsaved }) {
  if (is_shown) return `Saved in ${name}`;
  if (has_unsaved && saved) return `Not saved: ${name} still holds the earlier crawl.`;
  if (has_unsaved) return "Not saved.";
  if (saved) return `${name} holds an earlier crawl.`;
  return `${name} holds no crawl yet. The first one will be saved there.`;
}

function described({ start, pages, texts }) {
  const index = `an index of ${counted(texts, "document")}`;
  if (!start) return index;
  const crawl = `the crawl of ${clipped(start)} (${counted(pages, "page")})`;
  return texts > pages ? `${crawl} and ${index}` : crawl;
}
