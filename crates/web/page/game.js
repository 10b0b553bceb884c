// A game is two things that are kept apart: the player's history, and the solutions that are known. Solutions are only
// ever added, so the best way from a position never gets worse. The engine derives all that is shown from those two.

import * as api from "./api.js";
import { element, report, say } from "./dom.js";
import { enableHand, holdFocus } from "./hand.js";
import { History, beginsWith, stepsOf } from "./history.js";
import { Player } from "./player.js";
import { describe } from "./wording.js";

/** @typedef {{played: string[], own: string[], solutions: api.Solution[]}} Saved */

/** The oldest solutions are forgotten once all together have more steps than this. */
const MOST_STEPS = 100_000;

export class Game {
  /**
   * Fails if a move is illegal.
   * @param {api.Board} board
   * @param {Saved} saved
   * @returns {Promise<api.View>}
   */
  static view(board, { played, own, solutions }) {
    return api.view(board.text, new History(played, own), solutions, false);
  }

  /**
   * @param {api.Board} board
   * @param {Saved} saved
   * @param {api.View} view of that
   * @param {() => void} onchange hears of every change to the history or the solutions
   */
  constructor(board, { played, own, solutions }, view, onchange) {
    this.board = board;
    this.onchange = onchange;
    this.history = new History(played, own);
    this.solutions = solutions;
    /** Whether a hint has been asked for here. */
    this.isHinted = false;
    this.view = view;
    /** Counts the changes, and has their number when the view was made. */
    this.changes = 0;
    this.viewed = 0;
    /** @type {api.Solution | undefined} the one that a link shares */
    this.followed = undefined;
    /** @type {Promise<unknown>} changes are made in turn */
    this.queue = Promise.resolve();
    this.isClosed = false;

    showPictures(board);
    this.player = new Player(element("stage"), element("controls"), [], () => this.followPlayer());
    this.player.pieces.forEach((piece, index) => enableHand(this, piece, index));
    this.show(view);
  }

  close() {
    this.isClosed = true;
    this.player.close();
  }

  /** @returns {Saved} */
  saved() {
    return { played: this.history.played, own: this.history.own, solutions: this.solutions };
  }

  /** @returns {import("./link.js").Link} */
  link() {
    const solution = this.followed ?? this.solutions.findLast(({ shown }) => shown);
    return { board: this.board.text, moves: this.history.played, ahead: this.history.ahead, solution: solution?.moves ?? [] };
  }

  /** @returns {api.View | null} the view, if it is up to date */
  here() {
    return this.viewed === this.changes ? this.view : null;
  }

  /**
   * Waits for the changes in hand, and for the engine's word on where they lead.
   * @returns {Promise<api.View>}
   */
  settled() {
    return this.enqueue(() => this.refresh());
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
   * The history changes only once the engine has accepted the move.
   * @param {number} index
   * @param {(open: string[]) => string | undefined} choose one of the paths that the piece can take
   */
  move(index, choose) {
    this.hold();
    const work = async () => {
      const path = choose((await this.refresh()).reach[index]);
      const label = this.board.labels[index];
      if (!path) return say(`Piece ${label} cannot go that way.`);
      const history = this.history.play(`${label}:${path}`);
      const view = await api.view(this.board.text, history, this.solutions, false);
      this.change(history);
      this.show(view);
    };
    this.enqueue(work).catch(report).finally(() => this.player.show(this.player.at));
  }

  /**
   * @param {"undo" | "redo"} way
   * @returns {Promise<unknown>}
   */
  travel(way) {
    this.hold();
    return this.enqueue(() => {
      this.change(this.history[way]());
      // A move of the film glides, and needs no engine.
      const { at, film } = this.player;
      const step = way === "undo" ? -1 : 1;
      const line = textsOf(film.slice(0, Math.max(0, at + step)));
      if (beginsWith(line, this.history.played) && beginsWith(this.history.played, line)) this.player.glide(step);
      return this.refresh();
    });
  }

  /**
   * @param {api.Solution} solution
   * @param {api.Solution} [replaced] a longer one from the same search
   */
  learn(solution, replaced) {
    let steps = 0;
    const fits = (/** @type {api.Solution} */ { moves }) => (steps += stepsOf(moves).length) <= MOST_STEPS;
    this.solutions = [...this.solutions.filter((other) => other !== replaced), solution].reverse().filter(fits).reverse();
    if (solution.shown) this.followed = solution;
    this.change(this.history);
  }

  /**
   * Puts the best known way ahead of the player, or as a hint only its first move.
   * @param {"solve" | "hint"} kind
   * @returns {Promise<api.View>}
   */
  offer(kind) {
    return this.enqueue(async () => {
      const { way } = await this.refresh();
      if (way && kind === "solve") this.solutions[way.solution].shown = true;
      this.change(this.history);
      this.isHinted = kind === "hint";
      return this.refresh();
    });
  }

  /** @param {string} [preface] */
  describe(preface = "") {
    const [words, tone] = describe(this.view, this);
    say(preface + words, tone);
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  enqueue(work) {
    const result = this.queue.then(work);
    const queue = result.catch(() => {});
    this.queue = queue;
    element("status").ariaBusy = "true";
    queue.then(() => this.queue === queue && (element("status").ariaBusy = "false"));
    return result;
  }

  /** @param {History} history */
  change(history) {
    this.isHinted &&= history === this.history;
    this.history = history;
    this.changes++;
    if (!this.isClosed) this.onchange();
  }

  followPlayer() {
    const { film, at } = this.player;
    const history = this.history.goTo(textsOf(film.slice(0, at)));
    if (`${history.played}` === `${this.history.played}`) return;
    this.change(history);
    this.settled().catch(report);
  }

  /** @returns {Promise<api.View>} */
  async refresh() {
    while (!this.here() && !this.isClosed) {
      const { changes } = this;
      const view = await api.view(this.board.text, this.history, this.solutions, this.isHinted);
      if (changes === this.changes) this.show(view);
    }
    return this.view;
  }

  /** @param {api.View} view of the game as it is now */
  show(view) {
    if (this.isClosed) return;
    const { played } = this.history;
    const isKnown = (/** @type {api.Solution} */ { moves }) => beginsWith(moves, played);
    if (view.solved && played.length > 0 && !this.solutions.some(isKnown)) this.learn({ moves: played, shown: true });
    const best = view.way?.shown ? this.solutions[view.way.solution] : undefined;
    if (best && !(best.shown && best === this.followed)) {
      best.shown = true;
      this.followed = best;
      this.onchange();
    }
    this.view = view;
    this.viewed = this.changes;

    const focused = this.player.pieces.find((piece) => piece === document.activeElement);
    const hasChanged = JSON.stringify([view.film, view.at]) !== JSON.stringify([this.player.film, this.player.at]);
    if (hasChanged || view.solves !== this.player.solves) this.player.load(view.film, view.at, view.solves);
    if (focused?.style.visibility === "hidden") holdFocus(element("stage"));
    if (this.isHinted) this.player.point();
    element("controls").hidden = view.film.length === 0;
    element("undo").ariaDisabled = `${played.length === 0}`;
    element("redo").ariaDisabled = `${!this.history.canRedo}`;
    this.describe();
  }
}

/** @type {(film: api.Frame[]) => string[]} */
const textsOf = (film) => film.map(({ text }) => text);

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
