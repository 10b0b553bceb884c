// Boards that come as a file or as pasted text, one or a whole pack, and the file that a board is saved as.

import * as api from "./api.js";
import { element, on, onPick } from "./dom.js";

const MOST_FILE_BYTES = 1 << 20;

/** @typedef {{source: api.Source, names: (string | null)[], level: number}} Pack a text of several boards, and the one that is shown */

/** @type {Pack | null} */
let listed = null;

/** @param {(source: api.Source, pack: Pack | null) => Promise<void>} open shows a board, and then its pack */
export function enableOpening(open) {
  /** @param {Pack} pack */
  const openLevel = async (pack) => {
    const isPack = pack.names.length > 1;
    try {
      await open({ ...pack.source, level: pack.level }, isPack ? pack : null);
      element("open-fault").textContent = "";
      scrollTo(0, 0);
    } catch (error) {
      // Its other levels can still be chosen.
      showLevels(isPack && pack.source !== listed?.source ? { ...pack, level: -1 } : listed);
      showFault(`${isPack ? `Level ${pack.level + 1}` : "That board"} cannot be read: ${/** @type {Error} */ (error).message}`);
    }
  };
  const openText = async () => {
    const source = typedSource();
    await openLevel({ source, names: await api.levels(source), level: 0 });
  };

  on("load", "click", openText);
  onPick("level", (level) => listed && openLevel({ ...listed, level: Number(level) }));
  on("choose-file", "click", () => element("file").click());
  on("file", "change", async () => {
    const file = element("file").files?.[0];
    element("file").value = "";
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) return showFault("That file is too large: the page opens up to 1 MiB.");
    const text = await read(file);
    if (text.includes("\0")) return showFault("That file is not plain text. To copy a puzzle from a picture, press Draw your puzzle.");
    // The choices were made for another text.
    element("text").form?.reset();
    element("text").value = text;
    await openText();
  });
}

/** @param {Pack | null} pack */
export function showLevels(pack) {
  if (pack && pack.names !== listed?.names) {
    const count = pack.names.length;
    element("level").replaceChildren();
    pack.names.forEach((name, level) => element("level").append(new Option(`${level + 1} of ${count}${name ? `: ${name}` : ""}`, `${level}`)));
  }
  listed = pack;
  element("level").value = `${pack?.level}`;
  element("pack").hidden = !pack;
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

/** @returns {api.Source} the text in the box, and how it is to be read */
function typedSource() {
  return {
    board: element("text").value,
    format: element("format").value || undefined,
    tile_goal: element("tile-goal").value || undefined,
    red: element("red").value.trim() || undefined,
    floor: element("floor").value.trim() || undefined,
    pair: element("pair").checked,
  };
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
