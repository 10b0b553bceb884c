// A board and one line of moves on it: those played, and any that lie ahead. Playing, undoing and watching a
// solution all move along that line, and it changes only once the engine has accepted the change.

import * as api from "./api.js";
import { element, report, say } from "./dom.js";
import { enableHand } from "./hand.js";
import { Player } from "./player.js";

const SVG = "http://www.w3.org/2000/svg";

export class Game {
  /**
   * @param {api.Board} board
   * @param {api.Position} position
   * @param {() => void} onchange hears of every change to the line or the place on it
   */
  constructor(board, position, onchange) {
    this.board = board;
    this.onchange = onchange;
    /** The last that the engine described. */
    this.position = position;
    /** What is known of the solution that lies ahead. */
    this.claim = "";
    /** @type {Promise<unknown>} changes are made in turn */
    this.queue = Promise.resolve();
    this.isClosed = false;

    // The engine has escaped all the text in its pictures.
    element("stage").innerHTML = board.svg;
    element("goal-pictures").innerHTML = board.goals.join("");
    element("goals").hidden = board.goals.length === 0;
    element("goal-caption").textContent = board.draft.goals > 1 ? `Any of ${board.draft.goals} goals` : "Goal";
    element("stage").firstElementChild?.setAttribute("role", "group");
    this.player = new Player(element("stage"), element("controls"), [], () => this.moved());
    this.player.pieces.forEach((piece, index) => enableHand(this, piece, index));
    this.arrow = document.createElementNS(SVG, "path");
    this.arrow.classList.add("arrow");
    this.player.pieces[0].parentElement?.append(this.arrow);
    this.adopt(position);
  }

  close() {
    this.isClosed = true;
    this.player.close();
  }

  /** @returns {import("./link.js").Link} */
  link() {
    const moves = this.player.film.map(({ text }) => text);
    return { board: this.board.text, moves: moves.slice(0, this.player.at), ahead: moves.slice(this.player.at) };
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
      const [path, { label }] = [choose((await this.refresh()).reach[index]), this.board.pieces[index]];
      if (!path) {
        this.player.show(this.player.at);
        return say(`Piece ${label} cannot go that way.`);
      }
      const [{ moves, ahead }, played] = [this.link(), `${label}:${path}`];
      // One who follows the solution by hand keeps it, even a step at a time.
      const isOnTheWay = ahead[0]?.startsWith(played);
      const rest = isOnTheWay ? [`${label}:${ahead[0].slice(played.length)}`, ...ahead.slice(1)].filter((move) => !move.endsWith(":")) : [];
      this.adopt(await api.position(this.board.text, [...moves, played], rest), isOnTheWay ? this.claim : "");
    };
    this.enqueue(work).catch((error) => {
      this.player.show(this.player.at);
      report(error);
    });
  }

  /**
   * Puts a solution, or a hint, ahead of the player.
   * @param {string[]} ahead
   * @param {string} claim
   */
  async offer(ahead, claim) {
    await this.enqueue(async () => this.adopt(await api.position(this.board.text, this.link().moves, ahead), claim));
  }

  /** @param {{piece: number, stops: [number, number][]} | undefined} move */
  point(move) {
    this.player.pieces.forEach((piece, index) => piece.classList.toggle("is-hinted", index === move?.piece));
    if (!move) return this.arrow.removeAttribute("d");
    const centre = this.board.pieces[move.piece].centre;
    const points = move.stops.map(([x, y]) => [centre[0] + x, centre[1] + y]);
    // It starts clear of the label.
    points[0] = points[0].map((part, axis) => part + (points[1][axis] - part) / 3);
    const [[lastX, lastY], [x, y]] = points.slice(-2);
    const [across, down] = [10 * Math.sign(x - lastX), 10 * Math.sign(y - lastY)];
    this.arrow.setAttribute("d", `M${points.join("L")}M${x - across - down},${y - down - across}L${x},${y}L${x - across + down},${y - down + across}`);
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

  /**
   * @param {api.Position} position
   * @param {string} [claim]
   */
  adopt(position, claim = "") {
    if (this.isClosed) return;
    Object.assign(this, { position, claim });
    this.player.load(position.film, position.at, position.solves);
    this.draw();
    this.describe();
  }

  moved() {
    this.draw();
    if (!this.player.timer) this.settled().then(() => this.describe(), report);
  }

  /** @returns {Promise<api.Position>} */
  async refresh() {
    while (!this.here()) {
      const at = this.player.at;
      // The line stays as it is, though the engine would join two moves of one piece.
      this.position = { ...(await api.position(this.board.text, this.link().moves, [])), at };
    }
    return this.position;
  }

  draw() {
    const { film, at, solves, timer } = this.player;
    this.point(solves && !timer ? film[at] : undefined);
    element("controls").hidden = film.length === 0;
    this.onchange();
  }

  describe() {
    const { solved, played } = this.position.state;
    if (this.isClosed) return;
    if (solved) say(this.player.at > 0 ? `Solved in ${played}.` : "This board starts solved.", "success");
    else if (this.claim) say(this.claim);
    else if (this.player.at > 0) say(`${played} so far.`);
    else say(this.board.solvable ? "Drag a piece to play, or press Solve." : "This board has no goal. Press Edit to give it one.");
  }
}
