// Solve and Hint, from where the player stands. However a search ends, the game keeps the best that it has found.

import * as api from "./api.js";
import { element, say } from "./dom.js";

/** @typedef {import("./game.js").Game} Game */

/** A search that ends sooner than this many milliseconds shows no progress. */
const PATIENCE = 250;

/** @type {Search | null} */
let running = null;

/** Ends any search, and waits until the game has its best solution. */
export async function cancel() {
  running?.stop.abort();
  await running?.ended;
}

/** Ends a search from a position that the player has left. */
export function cancelIfLeft() {
  if (running?.isLeft()) running.stop.abort();
}

/**
 * @param {"solve" | "hint"} kind
 * @param {Game} game
 */
export async function search(kind, game) {
  game.hold();
  const { state, here } = await game.settled();
  if (running) return;
  if (state.solved) return say("It is solved already.", "success");
  const found = game.foundAhead();
  if (found && kind === "hint") return sayHint(game, found);
  if (found?.isShortest) return game.describe();
  running = new Search(kind, game, here);
  await running.ended.finally(() => (running = null));
}

/**
 * The hint is always the move that Next plays.
 * @param {Game} game
 * @param {import("./game.js").Way} way
 */
function sayHint(game, way) {
  say(`Move ${game.player.film[game.player.at].words}. From here it takes ${game.claim(way)}.`);
}

/**
 * @param {string} words
 * @param {number | null} fraction without one, the bar only shows that the search is running
 */
function showProgress(words, fraction) {
  element("progress").textContent = words;
  if (fraction === null) element("bar").removeAttribute("value");
  else element("bar").setAttribute("value", `${fraction}`);
}

class Search {
  /**
   * @param {"solve" | "hint"} kind
   * @param {Game} game
   * @param {string} here a board that starts where the player stands
   */
  constructor(kind, game, here) {
    this.kind = kind;
    this.game = game;
    this.played = game.link().moves;
    /** Of the best solution from here. */
    this.length = game.foundAhead()?.length ?? Infinity;
    this.stop = new AbortController();
    this.ended = this.run(kind === "solve" ? { board: here } : { board: game.board.text, moves: this.played });
  }

  isLeft() {
    return `${this.game.link().moves}` !== `${this.played}`;
  }

  /** @param {{board: string, moves?: string[]}} question */
  async run(question) {
    const timer = setTimeout(() => (element("searching").hidden = false), PATIENCE);
    showProgress("", null);
    this.showBest();
    /** @type {api.Result} */
    const result = await api.search(this.kind, question, this.stop.signal, (line) => this.hear(line)).catch((error) => {
      const wasCancelled = this.stop.signal.aborted;
      return { status: wasCancelled ? "cancelled" : "error", message: wasCancelled ? "Cancelled." : error.message };
    });
    clearTimeout(timer);
    const hadFocus = element("searching").contains(document.activeElement);
    element("searching").hidden = true;
    if (hadFocus) element(this.kind).focus();
    this.take(result);
    if (!this.isLeft()) await this.conclude(result);
  }

  /** @param {api.Progress} line */
  hear({ progress, fraction, best }) {
    showProgress(progress, fraction);
    if (best && this.take(best)) this.showBest();
  }

  /**
   * @param {api.Result} result
   * @returns {boolean} whether it has a better solution
   */
  take({ status, moves }) {
    const isShortest = status === "optimal";
    if (!moves || (moves.length >= this.length && !isShortest)) return false;
    this.length = moves.length;
    this.game.keep({ moves: [...this.played, ...moves], metric: this.game.board.draft.metric, proven: isShortest ? moves.length : 0 });
    return true;
  }

  showBest() {
    const hasOne = this.length < Infinity;
    element("cancel").textContent = hasOne ? "Cancel, and take the best so far" : "Cancel";
    say(hasOne ? `Searching… Best so far: ${this.game.claim({ length: this.length, isShortest: false })}.` : "Searching…");
  }

  /** @param {api.Result} result */
  async conclude({ status, message, next, moves_left: left }) {
    const { game } = this;
    const wasCut = status === "cancelled" || status === "error";
    if (next && left) {
      await game.offer(next);
      sayHint(game, { length: left, isShortest: status === "optimal" });
    } else if (this.length < Infinity) {
      await game.offer();
      game.describe(wasCut ? `${message} ` : "");
      game.player.toggle.focus({ preventScroll: true });
    } else if (status === "unsolvable") {
      say(`${message} If you copied the puzzle, press Edit and check its pieces, walls and goal.`, "error");
    } else {
      say(wasCut ? `${message} No solution had been found yet.` : message, status === "cancelled" ? "" : "error");
    }
  }
}
