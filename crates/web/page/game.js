// A board and one line of moves on it: those played, and any that lie ahead. Playing, undoing and watching a
// solution all move along that line, and it changes only once the engine has accepted the change.
//
// The solution is kept apart from the line. A player may leave it, and it lies ahead again wherever they rejoin it.

import * as api from "./api.js";
import { element, report, say } from "./dom.js";
import { enableHand } from "./hand.js";
import { Player } from "./player.js";

/**
 * @typedef {import("./link.js").Solution} Solution
 * @typedef {{length: number, isShortest: boolean, isHalfway?: boolean}} Way from where the player stands to the end. If they
 *   are halfway through its first move, the rest of that costs nothing.
 */

export class Game {
  /**
   * @param {api.Board} board
   * @param {api.Position} position
   * @param {Solution | null} solution
   * @param {() => void} onchange hears of every change to the line, the place on it, or the solution
   */
  constructor(board, position, solution, onchange) {
    this.board = board;
    this.onchange = onchange;
    /** The last that the engine described. */
    this.position = position;
    this.solution = solution;
    /** Whether the line ends on the solution itself, rather than with the same moves from another position. */
    this.joins = false;
    /** @type {Promise<unknown>} changes are made in turn */
    this.queue = Promise.resolve();
    this.isClosed = false;

    showPictures(board);
    this.player = new Player(element("stage"), element("controls"), [], () => this.moved());
    this.player.pieces.forEach((piece, index) => enableHand(this, piece, index));
    this.adopt(position);
  }

  close() {
    this.isClosed = true;
    this.player.close();
  }

  /** @returns {import("./link.js").Link} */
  link() {
    const { film, at } = this.player;
    const line = film.map(({ text }) => text);
    return { board: this.board.text, moves: line.slice(0, at), ahead: line.slice(at), solution: this.solution };
  }

  /** @returns {api.Position | null} where the player stands, if the engine has described it */
  here() {
    return this.position.at === this.player.at ? this.position : null;
  }

  /**
   * Waits for the changes in hand, and for the engine's word on where they lead.
   * @returns {Promise<api.Position>}
   */
  settled() {
    return this.enqueue(() => this.refresh());
  }

  /** @returns {Way | null} what lies ahead, if a search in this metric found it */
  foundAhead() {
    const { moves, ahead, solution } = this.link();
    if (!this.player.solves || ahead.length === 0 || solution?.metric !== this.board.draft.metric) return null;
    const [next, ...rest] = solution.moves.slice(-ahead.length);
    const path = ahead[0].slice(ahead[0].lastIndexOf(":") + 1);
    const isHalfway = next !== ahead[0] && next === `${moves.at(-1)}${path}`;
    if (`${rest}` !== `${ahead.slice(1)}` || (next !== ahead[0] && !isHalfway)) return null;
    return { length: ahead.length, isShortest: this.joins && ahead.length <= solution.proven, isHalfway };
  }

  /**
   * How far a piece is from its start.
   * @param {number} index
   * @returns {[number, number]}
   */
  offset(index) {
    return this.player.film.slice(0, this.player.at).findLast(({ piece }) => piece === index)?.stops.at(-1) ?? [0, 0];
  }

  /** Stops any playback, as a hand comes down. */
  hold() {
    if (this.player.timer) this.player.seek(this.player.at);
  }

  /**
   * @param {number} index
   * @param {(open: string[]) => string | undefined} choose one of the paths that the piece can take
   */
  move(index, choose) {
    this.hold();
    const work = async () => {
      const path = choose((await this.refresh()).reach[index]);
      const label = this.board.labels[index];
      if (path) return this.adopt(await this.ask([...this.link().moves, `${label}:${path}`]));
      this.player.show(this.player.at);
      say(`Piece ${label} cannot go that way.`);
    };
    this.enqueue(work).catch((error) => {
      this.player.show(this.player.at);
      report(error);
    });
  }

  /** @param {Solution} solution */
  keep(solution) {
    this.solution = solution;
    this.joins = false;
    if (!this.isClosed) this.onchange();
  }

  /**
   * Puts a move ahead of the player, or else the solution.
   * @param {string} [next]
   */
  async offer(next) {
    await this.enqueue(async () => this.adopt(await this.ask(this.link().moves, next ? [next] : [])));
    if (next) this.player.point();
  }

  /**
   * @param {string[]} moves
   * @param {string[]} [ahead] or else the rest of the solution, if the moves end on it
   * @returns {Promise<api.Position>}
   */
  ask(moves, ahead = []) {
    return api.position(this.board.text, moves, ahead, this.solution?.moves);
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  enqueue(work) {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  /** @param {api.Position} position */
  adopt(position) {
    if (this.isClosed) return;
    this.position = position;
    this.joins = position.joins;
    if (position.solves && position.film.length > 0) this.solution ??= { moves: position.film.map(({ text }) => text), metric: "", proven: 0 };
    element("controls").hidden = position.film.length === 0;
    this.player.load(position.film, position.at, position.solves);
    this.onchange();
    this.describe();
  }

  moved() {
    this.onchange();
    if (this.player.timer) this.describe();
    else this.settled().then(() => this.describe(), report);
  }

  /** @returns {Promise<api.Position>} */
  async refresh() {
    while (!this.here() && !this.isClosed) {
      const { at, solves } = this.player;
      const position = await (solves ? api.position(this.board.text, this.link().moves) : this.ask(this.link().moves));
      const hasRejoined = !solves && position.solves && at === this.player.at && !this.player.timer;
      if (hasRejoined) this.adopt(position);
      // The line stays as it is, though the engine would join two moves of one piece.
      else this.position = { ...position, at };
    }
    return this.position;
  }

  /**
   * @param {Way} way
   * @param {string} [adjective]
   * @returns {string}
   */
  claim({ length, isShortest, isHalfway }, adjective = "") {
    const count = isHalfway ? length - 1 : length;
    const unit = count === 1 ? this.board.draft.metric.slice(0, -1) : this.board.draft.metric;
    const parts = [isHalfway && "the rest of this move", count > 0 && `${count.toLocaleString("en")} ${adjective}${unit}`];
    return `${parts.filter(Boolean).join(" and ")}, ${isShortest ? "the fewest possible" : "not proven shortest"}`;
  }

  /** @param {string} [preface] */
  describe(preface = "") {
    const { at, film, solves } = this.player;
    const state = this.here()?.state;
    const found = this.foundAhead();
    if (this.isClosed) return;
    if (found) return say(`${preface}${at > 0 ? `After move ${at}: ${this.claim(found, "more ")}` : this.claim(found)}.`);
    if (!state) return say("");
    if (state.solved) return say(at > 0 ? `Solved in ${state.played}.` : "This board starts solved.", "success");
    const soFar = at > 0 ? `${state.played} so far. ` : "";
    if (solves) say(`${soFar}The way ahead takes ${this.claim({ length: film.length - at, isShortest: false })}; Solve looks for the shortest.`);
    else if (soFar) say(this.solution ? `${soFar}Undo leads back to the solution.` : soFar.trim());
    else say(this.board.solvable ? "Drag a piece to play, or press Solve." : "This board has no goal. Press Edit to give it one.");
  }
}

/** @param {api.Board} board */
function showPictures({ svg, goals, alike, draft }) {
  // The engine has escaped all the text in its pictures.
  element("stage").innerHTML = svg;
  element("stage").firstElementChild?.setAttribute("role", "group");
  element("goal-pictures").innerHTML = goals.join("");
  element("goals").hidden = goals.length === 0;
  element("goal-caption").textContent = draft.goals > 1 ? `Any of ${draft.goals} goals` : "Goal";
  const groups = alike.map((labels) => new Intl.ListFormat("en-GB").format(labels));
  element("likeness").textContent = groups.length > 0 ? `Alike, and so free to swap places in the goal: ${groups.join("; ")}.` : "";
}
