// Boards that come as a file or as pasted text, one or a whole pack, and the file that a board is saved as.

import * as api from "./api.js";
import { element, on, onPick } from "./dom.js";

const MOST_FILE_BYTES = 1 << 20;

/** @type {api.Source} the text whose levels are listed */
let pack = { board: "" };

/** @param {(source: api.Source) => Promise<void>} open shows a board */
export function enableOpening(open) {
  /** @param {() => Promise<void>} work */
  const showingFault = async (work) => {
    try {
      await work();
      element("open-fault").textContent = "";
      scrollTo(0, 0);
    } catch (error) {
      showFault(`That board cannot be read: ${/** @type {Error} */ (error).message}`);
    }
  };
  const openText = () => showingFault(async () => open(await listLevels()));

  on("load", "click", openText);
  onPick("level", (level) => showingFault(() => open({ ...pack, level: Number(level) })));
  on("choose-file", "click", () => element("file").click());
  on("file", "change", async () => {
    const file = element("file").files?.[0];
    element("file").value = "";
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) return showFault("That file is too large: the page opens up to 1 MiB.");
    const text = await read(file);
    // The choices were made for another text.
    element("text").form?.reset();
    element("text").value = text;
    await openText();
  });
}

export function forgetLevels() {
  element("pack").hidden = true;
}

/**
 * @param {string} text
 * @param {string} name
 */
export function save(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${name || "puzzle"}.board` }).click();
  URL.revokeObjectURL(href);
}

/** @returns {Promise<api.Source>} the text in the box, and how it is to be read */
async function listLevels() {
  const source = {
    board: element("text").value,
    format: element("format").value || undefined,
    tile_goal: element("tile-goal").value,
    red: element("red").value.trim() || undefined,
    pair: element("pair").checked,
  };
  const names = await api.levels(source);
  pack = source;
  element("level").replaceChildren(...names.map((name, level) => new Option(`${level + 1} of ${names.length}${name ? `: ${name}` : ""}`, `${level}`)));
  element("pack").hidden = names.length < 2;
  return source;
}

/** @param {string} text */
function showFault(text) {
  element("opening").setAttribute("open", "");
  element("open-fault").textContent = text;
  element("open-fault").scrollIntoView({ block: "center" });
}

/**
 * Unlike `text`, a file reader heeds a byte-order mark.
 * @param {File} file
 * @returns {Promise<string>}
 */
function read(file) {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
