// Playing by hand. A dragged piece follows the pointer a step at a time, and the server judges each step.

import { play } from "./api.js";
import { translation } from "./player.js";

/** The side of a cell, in the units of the picture. */
const CELL = 48;
/** @type {Record<string, [number, number]>} */
const STEPS = { U: [0, -CELL], D: [0, CELL], L: [-CELL, 0], R: [CELL, 0] };

export class Game {
  /**
   * @param {SVGSVGElement} picture
   * @param {import("./api.js").Board} board
   * @param {(text: string) => void} say
   */
  constructor(picture, board, say) {
    this.picture = picture;
    this.board = board;
    this.say = say;
    this.pieces = [...picture.querySelectorAll("g[data-piece]")].filter((piece) => piece instanceof SVGElement);
    /** @type {{piece: number, path: string}[]} one for each drag */
    this.history = [];
    /** Steps are judged in turn. */
    this.queue = Promise.resolve();
    this.pieces.forEach((piece, index) => (piece.onpointerdown = (event) => this.grab(index, event)));
  }

  /** @returns {string[]} */
  moves() {
    return this.history.filter(({ path }) => path).map(({ piece, path }) => `${this.board.pieces[piece].label}:${path}`);
  }

  /**
   * How far a piece is from its start.
   * @param {number} index
   * @returns {[number, number]}
   */
  offset(index) {
    const steps = this.history.filter(({ piece }) => piece === index).flatMap(({ path }) => [...path].map((letter) => STEPS[letter]));
    return steps.reduce(([x, y], [across, down]) => [x + across, y + down], [0, 0]);
  }

  /**
   * @param {number} piece
   * @param {PointerEvent} grab
   */
  grab(piece, grab) {
    const element = this.pieces[piece];
    const scale = this.picture.getScreenCTM()?.a ?? 1;
    const move = { piece, path: "" };
    /** @type {[number, number]} */
    let wanted = [0, 0];
    this.enqueue(async () => void this.history.push(move));
    element.setPointerCapture(grab.pointerId);
    element.onpointermove = (event) => {
      wanted = [(event.clientX - grab.clientX) / scale, (event.clientY - grab.clientY) / scale];
      this.enqueue(() => this.follow(move, wanted));
    };
    element.onlostpointercapture = () => (element.onpointermove = null);
  }

  /**
   * Steps towards where the pointer is, for as long as a step is legal and gets nearer.
   * @param {{piece: number, path: string}} move
   * @param {[number, number]} wanted
   */
  async follow(move, wanted) {
    const [x, y] = [...move.path].reduce(([x, y], letter) => [x - STEPS[letter][0], y - STEPS[letter][1]], wanted);
    const pulls = Object.entries(STEPS).map(([letter, step]) => ({ letter, pull: (step[0] * x + step[1] * y) / CELL }));
    for (const { letter } of pulls.filter(({ pull }) => pull > 0.55 * CELL).sort((a, b) => b.pull - a.pull)) {
      const before = move.path;
      const undoes = before && STEPS[letter].every((part, axis) => part === -STEPS[before.slice(-1)][axis]);
      move.path = undoes ? before.slice(0, -1) : before + letter;
      if (await this.settle()) return void (await this.follow(move, wanted));
      move.path = before;
    }
  }

  undo() {
    this.enqueue(async () => {
      this.history = this.history.filter(({ path }) => path).slice(0, -1);
      await this.settle();
    });
  }

  /** @param {number | undefined} index */
  highlight(index) {
    this.pieces.forEach((piece, own) => piece.classList.toggle("is-hinted", own === index));
  }

  /** @param {() => Promise<void>} work */
  enqueue(work) {
    this.queue = this.queue.then(work);
  }

  /** @returns {Promise<boolean>} whether the moves are legal, and so have been shown */
  async settle() {
    const state = await play({ board: this.board.text, moves: this.moves() }).catch(() => null);
    if (!state) return false;
    this.pieces.forEach((piece, index) => (piece.style.transform = translation(this.offset(index))));
    this.highlight(undefined);
    this.say(state.solved ? `Solved in ${state.played}.` : `${state.played} so far`);
    return true;
  }
}
