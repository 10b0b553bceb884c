// The page: one game, an editor that may stand in front of it, and the entries of the browser's history that hold them.

import * as address from "./address.js";
import * as api from "./api.js";
import { element, on, onPick, report, say } from "./dom.js";
import { Editor } from "./editor.js";
import { enableOpening, save, showLevels } from "./files.js";
import { Game } from "./game.js";
import * as link from "./link.js";
import { cancel, cancelIfLeft, search } from "./search.js";

/** @typedef {import("./files.js").Pack} Pack */

/** Of the draft that an entry of the browser's history holds. */
const DRAFT_VERSION = 1;

/** @type {Game} */
let game;
/** @type {Pack | null} the one that the game is a level of */
let pack = null;
/** Counts the boards that were asked for, so that a slow one does not replace a later one. */
let requests = 0;
/** What to say once the editor has gone. */
let farewell = "";
const editor = new Editor((draft) => address.replace({ fragment: fragment(), state: { ...address.current().state, draft } }));
const isEditing = () => !element("editing").hidden;
const fragment = () => link.write(game.link());
// What is proven goes in the state of an entry, which outlasts a reload and which no link can write.
const gameEntry = () => ({ fragment: fragment(), state: { pack, proven: game.solution?.proven } });

/**
 * Begins a game. Unless it only `replaces` what is shown, the browser's Back button leads to that.
 * @param {api.Source} source
 * @param {Partial<link.Link> & {replaces?: boolean, id?: string, levels?: Pack | null}} [options]
 */
async function start(source, { moves = [], ahead = [], solution = null, replaces = false, id = "", levels = null } = {}) {
  const own = ++requests;
  const board = await api.open(source);
  const position = await api.position(board.text, moves, ahead, solution?.moves);
  await cancel();
  if (own !== requests) return;
  game?.close();
  game = new Game(board, position, solution, () => queueMicrotask(remember));
  pack = levels;
  (replaces ? address.replace : address.push)(gameEntry());
  element("metric").value = board.draft.metric;
  element("boards").value = id;
  element("note").textContent = board.note;
  element("credit").textContent = board.draft.source;
  element("solve").disabled = element("hint").disabled = !board.solvable;
  showEditor(false);
}

function remember() {
  cancelIfLeft();
  if (!isEditing()) address.replace(gameEntry());
}

/** @param {boolean} isShown */
function showEditor(isShown) {
  for (const part of document.querySelectorAll("[data-view]")) {
    if (part instanceof HTMLElement) part.hidden = (part.dataset.view === "editor") !== isShown;
  }
  element("name").textContent = isShown ? "Your puzzle" : game.board.draft.name || "Untitled";
  document.title = `${element("name").textContent} · Slidebox`;
  showLevels(isShown ? null : pack);
  if (isShown) scrollTo(0, 0);
}

/**
 * The editor gets an entry of its own, so that Back leads to the game.
 * @param {import("./draft.js").Draft} draft
 */
async function edit(draft) {
  game.hold();
  await cancel();
  await game.settled();
  if (!isEditing()) address.push({ fragment: fragment(), state: { ...gameEntry().state, version: DRAFT_VERSION, draft, followsGame: true } });
  showDraft(draft);
}

/** @param {import("./draft.js").Draft} draft */
function showDraft(draft) {
  showEditor(true);
  editor.begin(draft);
  element("canvas").focus({ preventScroll: true });
}

/** @param {string} [words] */
async function leaveEditor(words = "") {
  farewell = words;
  editor.isUnfinished = false;
  if (address.current().state?.followsGame) return history.back();
  address.replace(gameEntry());
  await restore();
}

/** Shows what the address holds. */
async function restore() {
  const entry = address.current();
  try {
    const saved = link.read(entry.fragment, entry.state?.proven ?? 0);
    const levels = entry.state?.pack ?? null;
    if (game && entry.fragment === fragment()) resume(levels);
    else await (saved ? start({ board: saved.board }, { ...saved, levels, replaces: true }) : pick("klotski", true));
  } catch (error) {
    if (!game) await pick("klotski");
    say(`This link cannot be opened: ${/** @type {Error} */ (error).message}`, "error");
  }
  if (entry.state?.version !== DRAFT_VERSION) return;
  address.replace({ fragment: fragment(), state: entry.state });
  showDraft(entry.state.draft);
}

/** @param {Pack | null} levels */
function resume(levels) {
  pack = levels;
  showEditor(false);
  game.player.show(game.player.at);
  game.describe();
  element("status").append(farewell && ` ${farewell}`);
  farewell = "";
  element("solve").focus({ preventScroll: true });
}

/**
 * @param {string} id
 * @param {boolean} [replaces]
 */
async function pick(id, replaces) {
  await start({ board: boards.find((entry) => entry.id === id)?.text ?? "", shuffle: true }, { id, replaces });
  scrollTo(0, 0);
}

on("solve", "click", () => search("solve", game));
on("hint", "click", () => search("hint", game));
on("cancel", "click", cancel);
on("undo", "click", () => game.enqueue(async () => game.player.step(-1)));
on("metric", "change", async () => {
  const metric = element("metric").value;
  element("metric").value = game.board.draft.metric;
  game.hold();
  await cancel();
  await game.settled();
  await start({ board: game.board.text, metric }, { ...game.link(), replaces: true, id: element("boards").value, levels: pack });
});
onPick("boards", (id) => pick(id));
on("share", "click", async () => {
  game.hold();
  await game.settled();
  await navigator.clipboard?.writeText(new URL(fragment(), location.href).href);
  say(navigator.clipboard ? "The link to this position is copied." : "The address of this page is the link to this position.");
});

on("new", "click", async () => edit(editor.isUnfinished ? editor.draft : await editor.template("klotski")));
on("edit", "click", () => edit(game.board.draft));
on("discard", "click", () => leaveEditor(editor.at > 0 ? "To get the drawing back, press Edit and then Undo." : ""));
on("done", "click", async () => {
  const board = await editor.check();
  if (board === game.board.text) return leaveEditor();
  if (!board) return element("status").scrollIntoView({ block: "nearest" });
  const rules = (/** @type {string} */ text) => text.replace(/^(name|source): .*\n/gm, "");
  const isOnlyRenamed = rules(board) === rules(game.board.text);
  await start({ board }, { ...(isOnlyRenamed ? game.link() : {}), replaces: address.current().state?.followsGame });
  editor.isUnfinished = false;
  scrollTo(0, 0);
  element("solve").focus({ preventScroll: true });
});

enableOpening(async (source, levels) => {
  if (!isEditing()) return start(source, { levels });
  editor.begin((await api.open(source)).draft);
  showLevels(levels);
});
on("save", "click", async () => {
  const text = isEditing() ? await editor.check() : game.board.text;
  if (text) save(text, (isEditing() ? editor.draft : game.board.draft).name);
  else element("status").scrollIntoView({ block: "nearest" });
});

const boards = await api.builtIn().catch((error) => (report(error), []));
element("boards").append(...boards.map(({ id, name }) => new Option(name, id)));
addEventListener("popstate", () => restore().catch(report));
if (boards.length > 0) await restore().catch(report);
element("app").inert = !element("stage").firstElementChild;
