// Solve and Hint, from where the player stands. However a search ends, the game keeps the best that it has found.

import * as api from "./api.js";
import { element, say } from "./dom.js";
import { stepsOf } from "./history.js";
import { length } from "./wording.js";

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
  const { solved, way, here } = await game.settled();
  if (running) return running.turnTo(kind);
  if (solved) return say("It is solved already.", "success");
  // A search that was cut short would only be cut short again, and a hint should not wait for that.
  if (way?.is_shortest || (way?.was_searched && kind === "hint")) return void (await game.offer(kind));
  running = new Search(kind, game, here);
  await running.ended.finally(() => (running = null));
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
    this.isHurried = false;
    this.game = game;
    this.played = game.history.played;
    /** Of the best way from here. */
    this.length = game.view.way?.length ?? Infinity;
    /** @type {api.Solution | undefined} the best that it has found */
    this.found = undefined;
    this.stop = new AbortController();
    this.ended = this.run(here);
  }

  /** @returns {boolean} */
  isLeft() {
    return `${this.game.history.played}` !== `${this.played}`;
  }

  /**
   * A hint during a search takes the best so far, or else the first that comes.
   * @param {"solve" | "hint"} kind
   */
  turnTo(kind) {
    this.kind = kind;
    this.isHurried = kind === "hint";
    this.showBest();
  }

  /** @param {string} board */
  async run(board) {
    const timer = setTimeout(() => (element("searching").hidden = false), PATIENCE);
    showProgress("", null);
    this.showBest();
    /** @type {api.Result} */
    const result = await api.solve(board, this.stop.signal, (line) => this.hear(line)).catch((error) => {
      const wasCancelled = this.stop.signal.aborted;
      return { status: wasCancelled ? "cancelled" : "error", message: wasCancelled ? "Cancelled." : error.message };
    });
    clearTimeout(timer);
    const hadFocus = element("searching").contains(document.activeElement);
    element("searching").hidden = true;
    if (hadFocus) element(this.kind).focus();
    this.take(result);
    await (this.isLeft() ? this.game.settled() : this.conclude(result));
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
    if (!moves || moves.length > this.length || (moves.length === this.length && this.found && !isShortest)) return false;
    const found = { metric: this.game.board.draft.metric, from: stepsOf(this.played).length, proven: isShortest };
    const solution = { moves: [...this.played, ...moves], found, shown: this.kind === "solve" };
    this.game.learn(solution, this.found);
    this.found = solution;
    this.length = moves.length;
    return true;
  }

  showBest() {
    const hasOne = this.length < Infinity;
    if (hasOne && this.isHurried) this.stop.abort();
    element("cancel").textContent = hasOne ? "Cancel, and take the best so far" : "Cancel";
    const awaited = this.isHurried ? " The hint comes with the first solution." : "";
    say(`Searching…${hasOne ? ` Best so far: ${length(this.length, this.game.board.draft.metric)}, not proven shortest.` : awaited}`);
  }

  /** @param {api.Result} result */
  async conclude({ status, message }) {
    const { game } = this;
    const wasCut = status === "cancelled" || status === "error";
    if (this.length < Infinity) {
      await game.offer(this.kind);
      if (wasCut && !this.isHurried) game.describe(`${message} `);
      if (this.kind === "solve") game.player.toggle.focus({ preventScroll: true });
    } else if (status === "unsolvable") {
      const advice = game.board.other_goals.length > 0 ? "These tiles can reach another goal." : "If you copied the puzzle, press Edit and check its pieces, walls and goal.";
      say(`${message} ${advice}`, "error");
    } else {
      say(wasCut ? `${message} No solution had been found yet.` : message, status === "cancelled" ? "" : "error");
    }
  }
}
