// The page: one game, an editor that may stand in front of it, and the entries of the browser's history that hold them.

import * as address from "./address.js";
import * as api from "./api.js";
import { element, on, onPick, report, say } from "./dom.js";
import { Editor } from "./editor.js";
import { enableOpening, save, showLevels } from "./files.js";
import { Game } from "./game.js";
import * as link from "./link.js";
import { Picture } from "./picture.js";
import { copyText } from "./player.js";
import { cancel, cancelIfLeft, search } from "./search.js";

/** @typedef {import("./files.js").Pack} Pack */

/** Of the draft and of the game that an entry of the browser's history holds. */
const DRAFT_VERSION = 1;
const GAME_VERSION = 1;
/** @type {import("./game.js").Saved} */
const UNPLAYED = { played: [], own: [], solutions: [] };

/** @type {Game} */
let game;
/** @type {Pack | null} the one that the game is a level of */
let pack = null;
/** Counts the boards that were asked for, so that a slow one does not replace a later one. */
let requests = 0;
/** What to say once the editor has gone. */
let farewell = "";
const editor = new Editor((draft) => address.replace({ fragment: fragment(), state: { ...address.current().state, draft } }));
const picture = new Picture(async (board) => {
  if (board) await edit((await api.open({ board })).draft);
  else if (!isEditing()) await edit(await editor.template("empty"));
});
const isEditing = () => !element("editing").hidden;
const fragment = () => link.write(game.link());
// Every solution, and what is proven of it, goes in the state of an entry, which outlasts a reload and which no link can write.
const gameEntry = () => ({ fragment: fragment(), state: { pack, game: { version: GAME_VERSION, ...game.saved() } } });

/**
 * Begins a game. Unless it only `replaces` what is shown, the browser's Back button leads to that.
 * @param {api.Source} source
 * @param {{saved?: import("./game.js").Saved, replaces?: boolean, levels?: Pack | null}} [options]
 */
async function start(source, { saved = UNPLAYED, replaces = false, levels = null } = {}) {
  const own = ++requests;
  const board = await api.open(source);
  const view = await Game.view(board, saved);
  await cancel();
  if (own !== requests) return;
  game?.close();
  game = new Game(board, saved, view, () => queueMicrotask(remember));
  pack = levels;
  (replaces ? address.replace : address.push)(gameEntry());
  element("metric").value = board.draft.metric;
  element("note").textContent = board.note;
  const offer = (/** @type {{words: string, board: string}} */ { words, board }) =>
    Object.assign(document.createElement("button"), { textContent: words, onclick: () => start({ board }, { levels }).catch(report) });
  element("other-goals").replaceChildren(...board.other_goals.map(offer));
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
  showLevels(pack);
  if (isShown) return scrollTo(0, 0);
  editor.showOptions(false);
  picture.hide();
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
    const linked = link.read(entry.fragment);
    const levels = entry.state?.pack ?? null;
    if (game && entry.fragment === fragment()) resume(levels);
    else if (!linked) await pick("klotski", true);
    else await start({ board: linked.board }, { saved: entry.state?.game?.version === GAME_VERSION ? entry.state.game : fromLink(linked), levels, replaces: true });
  } catch (error) {
    if (!game) await pick("klotski");
    const { message } = /** @type {Error} */ (error);
    say(`This link cannot be opened: ${message}${/cut short|newer|Slidebox is not/.test(message) ? "" : " Perhaps it was cut short."}`, "error");
  }
  if (entry.state?.version !== DRAFT_VERSION) return;
  address.replace({ fragment: fragment(), state: entry.state });
  showDraft(entry.state.draft);
}

/**
 * The engine passes over any of these solutions that is none.
 * @param {link.Link} linked
 * @returns {import("./game.js").Saved}
 */
function fromLink({ moves, ahead, solution }) {
  const own = [...moves, ...ahead];
  return { played: moves, own, solutions: [own, solution].filter(({ length }) => length > 0).map((moves) => ({ moves, shown: true })) };
}

/**
 * A built-in board that has been changed is no longer the one that its name and credit are for.
 * @param {string} text
 * @returns {string}
 */
function uncredited(text) {
  const { name, source } = editor.draft;
  const isAsNamed = boards.some((board) => board.name === name) && name === game.board.draft.name && source === game.board.draft.source;
  return isAsNamed && rules(text) !== rules(game.board.text) ? `name: ${name}, edited\n${rules(text)}` : text;
}

/** @type {(text: string) => string} */
const rules = (text) => text.replace(/^(name|source): .*\n/gm, "");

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
  await start({ board: boards.find((entry) => entry.id === id)?.text ?? "", shuffle: true }, { replaces });
  scrollTo(0, 0);
}

on("solve", "click", () => search("solve", game));
on("hint", "click", () => search("hint", game));
on("cancel", "click", cancel);
on("undo", "click", () => game.travel("undo"));
on("redo", "click", () => game.travel("redo"));
on("restart", "click", async () => {
  await cancel();
  const solutions = game.solutions.map((solution) => ({ ...solution, shown: false }));
  await start({ board: game.board.text }, { saved: { ...UNPLAYED, solutions }, levels: pack });
  scrollTo(0, 0);
});
on("metric", "change", async () => {
  const metric = element("metric").value;
  element("metric").value = game.board.draft.metric;
  game.hold();
  await cancel();
  await game.settled();
  await start({ board: game.board.text, metric }, { saved: game.saved(), replaces: true, levels: pack });
});
onPick("boards", (id) => {
  // The list shows no choice, so that the same board can be chosen again.
  element("boards").value = "";
  return pick(id);
});
on("share", "click", async () => {
  game.hold();
  await game.settled();
  const isCopied = await copyText(new URL(fragment(), location.href).href);
  say(isCopied ? "The link to this position is copied." : "The browser refused to copy. The address of this page is the link to this position.");
});

on("new", "click", async () => edit(editor.isUnfinished ? editor.draft : await editor.template("klotski")));
on("edit", "click", () => edit(game.board.draft));
on("discard", "click", () => leaveEditor(editor.at > 0 ? "To get the drawing back, press Edit and then Undo." : ""));
on("done", "click", async () => {
  const board = await editor.check();
  if (board === game.board.text) return leaveEditor();
  if (!board) return element("status").scrollIntoView({ block: "nearest" });
  const isOnlyRenamed = rules(board) === rules(game.board.text);
  await start({ board: uncredited(board) }, { saved: isOnlyRenamed ? game.saved() : UNPLAYED, levels: pack, replaces: address.current().state?.followsGame });
  editor.isUnfinished = false;
  scrollTo(0, 0);
  element("solve").focus({ preventScroll: true });
});

enableOpening(async (source, levels) => {
  if (!isEditing()) return start(source, { levels });
  editor.begin((await api.open(source)).draft);
  picture.hide();
  pack = levels;
  showLevels(pack);
}, picture);
on("save", "click", async () => {
  const text = isEditing() ? await editor.check() : game.board.text;
  if (text) save(isEditing() ? uncredited(text) : text, (isEditing() ? editor.draft : game.board.draft).name);
  else element("status").scrollIntoView({ block: "nearest" });
});

const boards = await api.builtIn().catch((error) => (report(error), []));
element("boards").append(...boards.map(({ id, name }) => new Option(name, id)));
addEventListener("popstate", () => restore().catch(report));
if (boards.length > 0) await restore().catch(report);
element("app").inert = !element("stage").firstElementChild;
