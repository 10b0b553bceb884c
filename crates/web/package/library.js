// The package's functions, each a request to the engine. `index.d.ts` documents them.

import { ask } from "./slidebox.js";

/** @import * as types from "./index.d.ts" */

const MEBIBYTE = 2 ** 20;

// The names of the options. The engine checks the values of all but the last.
const COUNTING = ["metric", "max_slide"];
const READING = ["format", "tile_goal", "red", "floor", "pair"];
const RUNNING = ["timeout", "memory", "progress"];

/**
 * Refuses any other option than these, since ignoring one would answer another question.
 * @template {object} T
 * @param {T} options
 * @param {string[]} names
 * @returns {T}
 */
function only(options, names) {
  if (typeof options !== "object" || options === null) throw new TypeError("the options must be an object");
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TypeError(`there is no option \`${unknown}\` here; the options are ${names.join(", ")}`);
  return options;
}

/**
 * JSON would make null of a number that is not finite, and the engine would take that for no value.
 * @param {object | null} question
 * @returns {string}
 */
function json(question) {
  return JSON.stringify(question, (_, value) => (typeof value === "number" && !Number.isFinite(value) ? `${value}` : value));
}

/**
 * What the server would answer at `route`. It serves the page too, and is not stable.
 * @param {string} route
 * @param {object | null} question
 * @param {{timeout?: number, memory?: number, progress?: (line: any) => void}} options
 * @returns {any}
 */
export function request(route, question, { timeout = Infinity, memory = 512 * MEBIBYTE, progress } = {}) {
  for (const [name, value] of Object.entries({ timeout, memory })) {
    if (!(typeof value === "number" && value > 0)) throw new RangeError(`\`${name}\` must be a number above 0`);
  }
  if (progress && typeof progress !== "function") throw new TypeError("`progress` must be a function");
  /** @type {unknown[]} */
  const thrown = [];
  // An exception must not unwind the engine, so the search is asked to stop instead.
  const hear = (/** @type {string} */ line) => {
    try {
      if (thrown.length === 0) progress?.(JSON.parse(line));
    } catch (error) {
      thrown.push(error);
    }
    return thrown.length === 0;
  };
  const answer = JSON.parse(ask(route, json(question), Math.ceil(Math.min(memory / MEBIBYTE, 2048)), timeout, { hear }));
  if (thrown.length > 0) throw thrown[0];
  return answer;
}

/** @type {typeof request} */
function demand(route, question, options) {
  const answer = request(route, question, options);
  if (answer.status === "error") throw new Error(answer.message);
  return answer;
}

/**
 * @param {string} route
 * @param {{board: string, moves?: string[]}} game
 * @param {types.Options} options
 * @returns {any}
 */
function search(route, game, options) {
  const { timeout, memory, progress, ...counting } = only(options, [...COUNTING, ...RUNNING]);
  return demand(route, { ...game, ...counting }, { timeout, memory, progress });
}

/**
 * @param {types.Moves} moves
 * @returns {string[]}
 */
function words(moves) {
  if (typeof moves === "string") return moves.split(/\s+/).filter(Boolean);
  return moves.map((move) => (typeof move === "string" ? move : `${move.piece}:${move.path}`));
}

export class Puzzle {
  /** @param {{name: string | null, metric: types.Metric, level: types.Level, note: string | null, text: string}} shown */
  constructor({ name, metric, level, note, text }) {
    this.name = name;
    this.metric = metric;
    this.level = level;
    this.note = note;
    this.text = text;
  }

  /**
   * @param {string | object} source
   * @param {types.Reading} options
   * @returns {Puzzle}
   */
  static parse(source, options = {}) {
    const board = typeof source === "string" ? source : JSON.stringify(source);
    return new Puzzle(demand("/api/show", { board, ...only(options, [...READING, ...COUNTING]) }));
  }

  /**
   * @param {string} name
   * @param {types.Counting} options
   * @returns {Puzzle}
   */
  static builtin(name, options = {}) {
    /** @type {{id: string, text: string}[]} */
    const boards = demand("/api/boards", null);
    const board = boards.find(({ id }) => id === name);
    if (!board) throw new Error(`no built-in board is called ${JSON.stringify(name)}; they are ${boards.map(({ id }) => id).join(", ")}`);
    return Puzzle.parse(board.text, only(options, COUNTING));
  }

  /** @returns {Position} */
  get start() {
    return new Position({ board: this.text, moves: [] });
  }

  /** @returns {string} */
  toString() {
    return this.text;
  }
}

export class Position {
  /** @param {{board: string, moves: string[]}} game */
  constructor(game) {
    this.game = game;
    /** @type {{solved: boolean, legal_moves: string[], board: string}} */
    this.state = demand("/api/play", game);
    this.solved = this.state.solved;
  }

  /** @returns {string[]} */
  legal_moves() {
    return [...this.state.legal_moves];
  }

  /**
   * @param {types.Moves} moves
   * @returns {Position}
   */
  play(moves) {
    return new Position({ board: this.game.board, moves: [...this.game.moves, ...words(moves)] });
  }

  /** @returns {Puzzle} */
  as_puzzle() {
    return Puzzle.parse(this.state.board);
  }
}

/**
 * @param {Puzzle} puzzle
 * @param {types.Options} [options]
 * @returns {types.Solution}
 */
export function solve(puzzle, options = {}) {
  const { status, length = null, moves = null, lower_bound = length, reason = null } = search("/api/solve", { board: puzzle.text }, options);
  return { status, length, moves, lower_bound, reason };
}

/**
 * @param {Position} position
 * @param {types.Options} [options]
 * @returns {types.Hint}
 */
export function hint(position, options = {}) {
  const { status, next = null, moves_left = null } = search("/api/hint", position.game, options);
  return { status, next, moves_left };
}

/**
 * @param {Puzzle} puzzle
 * @param {types.Moves} moves
 * @param {types.Counting} [options]
 * @returns {types.Verdict}
 */
export function verify(puzzle, moves, options = {}) {
  const { solved, length, illegal_move, message } = demand("/api/verify", { board: puzzle.text, moves: words(moves), ...only(options, COUNTING) });
  return { solved, length, illegal_move, message };
}
