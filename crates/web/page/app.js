// The page: one board at a time, which is being played, watched or drawn.

import * as api from "./api.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import { Player } from "./player.js";

const ADVICE = "Drag a piece to play, or press Solve.";

/** @type {api.Board} */
let board;
/** @type {Game | Player | Editor} */
let activity;
let running = new AbortController();

/**
 * @param {string} id
 * @returns {HTMLInputElement} any element, typed as the kind whose fields cover all that are used here
 */
function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
function say(text, isError = false) {
  Object.assign(element("status"), { textContent: text, className: isError ? "error" : "" });
}

/**
 * @param {string} id
 * @param {"click" | "change"} event
 * @param {() => unknown} work
 */
function on(id, event, work) {
  element(id).addEventListener(event, async () => {
    try {
      await work();
    } catch (error) {
      if (error instanceof Error && error.name !== "AbortError") say(error.message, true);
    }
  });
}

/**
 * Ends the activity and any search, and lays the page out for the next.
 * @param {"game" | "player" | "editor"} next
 */
function clearFor(next) {
  running.abort();
  if (activity instanceof Player) activity.close();
  element("name").textContent = next === "editor" ? "Draw a board" : (board.name ?? "Untitled");
  element("controls").replaceChildren();
  // The server has escaped all the text in it.
  Object.assign(element("stage"), { innerHTML: board.svg, className: `stage is-${next}` });
  for (const id of ["stage", "playing", "choosing"]) element(id).hidden = next === "editor";
  for (const id of ["canvas", "drawing"]) element(id).hidden = next !== "editor";
}

/** @returns {Game} */
function startGame() {
  clearFor("game");
  say(board.solvable ? ADVICE : "This board has no goal. Press Edit to give it one.");
  return (activity = new Game(/** @type {SVGSVGElement} */ (element("stage").firstElementChild), board, say));
}

/**
 * @param {api.Question} question
 * @param {string} [id] of a built-in board
 */
async function load(question, id = "") {
  board = await api.show(question);
  document.title = `${board.name ?? "Untitled"} · Slidebox`;
  element("metric").value = board.metric;
  element("boards").value = id;
  element("solve").disabled = element("hint").disabled = !board.solvable;
  startGame();
}

/**
 * @param {"solve" | "hint"} route
 * @param {string[]} moves
 * @returns {Promise<api.Result>}
 */
async function search(route, moves) {
  running.abort();
  const own = (running = new AbortController());
  const showRunning = (/** @type {boolean} */ isRunning) => {
    element("solve").hidden = isRunning;
    element("cancel").hidden = !isRunning;
  };
  showRunning(true);
  try {
    const result = await api.search(route, { board: board.text, moves }, own.signal, say);
    say(result.message, result.status === "error");
    return result;
  } finally {
    if (running === own) showRunning(false);
  }
}

/** @param {api.Board | null} from */
function startEditor(from) {
  clearFor("editor");
  const tool = () => element("tools").querySelector(":checked")?.getAttribute("value") ?? "piece";
  const editor = (activity = new Editor(element("canvas"), from, tool));
  element("rows").valueAsNumber = editor.grid.length;
  element("cols").valueAsNumber = editor.grid[0].length;
  element("title").value = from?.name ?? "My board";
  say("Each stroke draws a piece. With Goal, drag a piece to where it must end.");
}

on("solve", "click", async () => {
  const { film } = await search("solve", []);
  if (!film) return;
  clearFor("player");
  activity = new Player(element("stage"), element("controls"), film);
  activity.toggle.focus({ preventScroll: true });
});
on("hint", "click", async () => {
  const watched = activity instanceof Player ? activity.film.slice(0, activity.at) : [];
  const game = activity instanceof Game ? activity : startGame();
  game.history.push(...watched.map(({ piece, text }) => ({ piece, path: text.split(":")[1] })));
  await game.queue;
  await game.settle();
  const moves = game.moves();
  const { piece } = await search("hint", moves);
  if (`${game.moves()}` === `${moves}`) game.highlight(piece);
  else say("The position has changed; ask again.");
});
on("cancel", "click", () => {
  running.abort();
  say("Cancelled.");
});
on("undo", "click", () => (activity instanceof Player ? activity.step(-1) : activity instanceof Game && activity.undo()));
on("restart", "click", startGame);
on("metric", "change", () => load({ board: board.text, metric: element("metric").value }, element("boards").value));
on("load", "click", () => load({ board: element("text").value, format: element("format").value || undefined }));
on("new", "click", () => startEditor(null));
on("edit", "click", () => startEditor(board));
on("discard", "click", startGame);
on("done", "click", () => activity instanceof Editor && load({ board: activity.text(element("title").value) }));
for (const id of ["rows", "cols"]) {
  const size = (/** @type {string} */ id) => Math.max(1, Math.min(32, Math.floor(element(id).valueAsNumber) || 1));
  on(id, "change", () => activity instanceof Editor && activity.resize(size("rows"), size("cols")));
}
on("save", "click", () => {
  const href = URL.createObjectURL(new Blob([board.text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${board.name ?? "puzzle"}.board` }).click();
  URL.revokeObjectURL(href);
});

const boards = await api.builtIn();
const pick = (/** @type {string} */ id) => load({ board: boards.find((entry) => entry.id === id)?.text ?? "" }, id);
element("boards").append(...boards.map(({ id, name }) => new Option(name, id)));
on("boards", "change", () => pick(element("boards").value));
await pick("klotski");
