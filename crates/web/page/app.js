// The page: one game, an editor that may stand in front of it, and the address that holds them.

import * as api from "./api.js";
import { element, on, report, say } from "./dom.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import * as link from "./link.js";
import { abandonUnlessAt, cancel, search } from "./search.js";

/** Of the draft that an entry of the browser's history holds. */
const DRAFT_VERSION = 1;
const MOST_FILE_BYTES = 1 << 20;

/** @type {Game} */
let game;
/** Counts the boards that were asked for, so that a slow one does not replace a later one. */
let requests = 0;
const editor = new Editor((draft) => history.replaceState({ version: DRAFT_VERSION, draft }, ""));
const isEditing = () => !element("editing").hidden;

/**
 * Begins a game. Unless it only `replaces` the last, the browser's Back button leads to that.
 * @param {api.Source} source
 * @param {{moves?: string[], ahead?: string[], replaces?: boolean, id?: string}} [options]
 */
async function start(source, { moves = [], ahead = [], replaces = false, id = "" } = {}) {
  const own = ++requests;
  const board = await api.open(source);
  const position = await api.position(board.text, moves, ahead);
  if (own !== requests) return;
  abandonUnlessAt(null);
  if (!replaces) history.pushState(null, "");
  game?.close();
  game = new Game(board, position, () => queueMicrotask(remember));
  element("metric").value = board.draft.metric;
  element("boards").value = id;
  element("note").textContent = board.note;
  element("credit").textContent = board.draft.source;
  element("solve").disabled = element("hint").disabled = !board.solvable;
  showEditor(false);
}

function remember() {
  abandonUnlessAt(game);
  // Browsers limit how often an address may change.
  if (!game.player.timer) history.replaceState(isEditing() ? history.state : null, "", link.write(game.link()));
}

/** @param {boolean} isShown */
function showEditor(isShown) {
  for (const part of document.querySelectorAll("[data-view]")) {
    if (part instanceof HTMLElement) part.hidden = (part.dataset.view === "editor") !== isShown;
  }
  element("name").textContent = isShown ? "Draw your puzzle" : game.board.draft.name || "Untitled";
  document.title = `${element("name").textContent} · Slidebox`;
  if (!isShown) return;
  abandonUnlessAt(null);
  game.player.pause();
  scrollTo(0, 0);
}

/** @param {import("./draft.js").Draft} draft */
function edit(draft) {
  showEditor(true);
  editor.begin(draft);
  element("canvas").focus({ preventScroll: true });
}

function backToGame() {
  showEditor(false);
  remember();
  game.player.seek(game.player.at);
  element("solve").focus();
}

/** @param {string} board as a person has it, in any format */
async function openText(board) {
  const source = { board, format: element("format").value || undefined, tile_goal: element("tile-goal").value, red: element("red").value.trim() || undefined, pair: element("pair").checked };
  try {
    if (isEditing()) editor.begin((await api.open(source)).draft);
    else await start(source);
    element("open-fault").textContent = "";
    scrollTo(0, 0);
  } catch (error) {
    element("open-fault").textContent = `That board cannot be read: ${/** @type {Error} */ (error).message}`;
  }
}

/** Shows what the address holds. */
async function restore() {
  const state = history.state;
  try {
    const saved = link.read(location.hash);
    await (saved ? start({ board: saved.board }, { ...saved, replaces: true }) : pick("klotski", true));
  } catch (error) {
    if (!game) await pick("klotski");
    say(`This link cannot be opened: ${/** @type {Error} */ (error).message}`, "error");
  }
  if (state?.version === DRAFT_VERSION) edit(state.draft);
}

/**
 * @param {string} id
 * @param {boolean} [replaces]
 */
function pick(id, replaces) {
  return start({ board: boards.find((entry) => entry.id === id)?.text ?? "", shuffle: true }, { id, replaces });
}

on("solve", "click", () => search("solve", game));
on("hint", "click", () => search("hint", game));
on("cancel", "click", cancel);
on("undo", "click", () => game.enqueue(async () => game.player.step(-1)));
on("metric", "change", async () => {
  const metric = element("metric").value;
  element("metric").value = game.board.draft.metric;
  await game.settled();
  await start({ board: game.board.text, metric }, { ...game.link(), replaces: true, id: element("boards").value });
});
on("boards", "change", () => pick(element("boards").value).then(() => scrollTo(0, 0)));
on("share", "click", async () => {
  game.hold();
  const address = new URL(link.write(game.link()), location.href).href;
  await navigator.clipboard?.writeText(address);
  say(navigator.clipboard ? "The link to this position is copied." : "The address of this page is the link to this position.");
});

on("new", "click", async () => edit(await editor.template("klotski")));
on("edit", "click", () => edit(game.board.draft));
on("discard", "click", async () => {
  backToGame();
  await game.settled();
  if (editor.at > 0) say("To get the drawing back, press Edit and then Undo.");
});
on("done", "click", async () => {
  const board = await editor.check();
  if (board === game.board.text) return backToGame();
  if (!board) return element("status").scrollIntoView({ block: "nearest" });
  history.replaceState(null, "");
  await start({ board });
  scrollTo(0, 0);
  element("solve").focus({ preventScroll: true });
});

on("load", "click", () => openText(element("text").value));
on("choose-file", "click", () => element("file").click());
on("file", "change", async () => {
  const file = element("file").files?.[0];
  if (file && file.size > MOST_FILE_BYTES) element("open-fault").textContent = "That file is too large to be a board.";
  // Unlike `text`, a file reader heeds a byte-order mark.
  else if (file) Object.assign(new FileReader(), { onload: onFileRead }).readAsText(file);
  element("file").value = "";
});
on("save", "click", async () => {
  const [text, name] = isEditing() ? [await editor.check(), editor.draft.name] : [game.board.text, game.board.draft.name];
  if (!text) return element("status").scrollIntoView({ block: "nearest" });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${name || "puzzle"}.board` }).click();
  URL.revokeObjectURL(href);
});

/** @param {ProgressEvent<FileReader>} event */
function onFileRead({ target }) {
  openText((element("text").value = `${target?.result}`));
}

const boards = await api.builtIn().catch((error) => (report(error), []));
element("boards").append(...boards.map(({ id, name }) => new Option(name, id)));
addEventListener("popstate", () => restore().catch(report));
if (boards.length > 0) await restore().catch(report);
element("app").inert = !element("stage").firstElementChild;
