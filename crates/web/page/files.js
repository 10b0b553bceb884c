// Boards that come as a file, a screenshot or pasted text, one or a whole pack, and the file that a board is saved as.

import * as api from "./api.js";
import { element, on, onPick, report } from "./dom.js";

const MOST_FILE_BYTES = 1 << 20;
const MOST_PICTURE_BYTES = 64 << 20;
const CHOICES = ["format", "tile-goal", "pair", "red", "floor"];

/** @typedef {{source: api.Source, names: (string | null)[], level: number}} Pack a text of several boards, and the one that is shown */

/** @type {Pack | null} */
let listed = null;
/** The text that the choices were last used for. */
let loaded = "";

/**
 * @param {(source: api.Source, pack: Pack | null) => Promise<void>} open shows a board, and then its pack
 * @param {import("./picture.js").Picture} picture
 */
export function enableOpening(open, picture) {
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
    loaded = source.board;
    await openLevel({ source, names: await api.levels(source), level: 0 });
  };

  on("load", "click", openText);
  for (const id of CHOICES) on(id, "change", () => element("text").value && openText());
  on("text", "input", () => {
    const text = element("text").value;
    if (!loaded || resembles(text, loaded)) return;
    putInBox(text);
  });
  onPick("level", (level) => listed && openLevel({ ...listed, level: Number(level) }));

  /** @param {File} file */
  const openFile = async (file) => {
    if (file.type.startsWith("image/")) {
      if (file.size > MOST_PICTURE_BYTES) throw new Error("That picture is too large: it may have up to 64 MiB.");
      return picture.open(await read(file, "readAsDataURL"));
    }
    if (file.size > MOST_FILE_BYTES) return showFault("That file is too large: the page opens up to 1 MiB.");
    const text = await read(file, "readAsText");
    if (text.includes("\0")) return showFault("That file is neither plain text nor a picture.");
    putInBox(text);
    await openText();
  };
  for (const id of ["file", "screenshot"]) {
    on(`choose-${id}`, "click", () => element(id).click());
    on(id, "change", () => {
      const file = element(id).files?.[0];
      element(id).value = "";
      return file && openFile(file);
    });
  }
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    if (!data?.files[0]) return;
    event.preventDefault();
    openFile(data.files[0]).catch(report);
  };
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  // Cells that are copied from a spreadsheet come as text and as a picture of them.
  addEventListener("paste", (event) => (event.target === element("text") && event.clipboardData?.getData("text")) || receive(event, event.clipboardData));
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

/** @param {string} text it is a new one, so the choices that were made for the last are forgotten */
function putInBox(text) {
  const { selectionStart, selectionEnd, form } = element("text");
  form?.reset();
  Object.assign(element("text"), { value: text, selectionStart, selectionEnd });
  loaded = "";
}

/**
 * @param {string} text
 * @param {string} earlier
 * @returns {boolean} whether it is that text with a correction: at most two of its lines are gone, and not all
 */
function resembles(text, earlier) {
  const [now, before] = [text.split("\n"), earlier.split("\n")];
  const gone = before.filter((line) => !now.includes(line)).length;
  return gone < Math.min(3, before.length) || (before.length === 1 && Math.abs(text.length - earlier.length) === 1);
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
 * @param {"readAsText" | "readAsDataURL"} method
 * @returns {Promise<string>}
 */
function read(file, method) {
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(reader.error);
    reader[method](file);
  });
}
